"""A tree as if-then rules, and as Graphviz DOT."""

from fitbench.engine.core.colours import class_hex
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import percent
from fitbench.engine.learners.tree.structure import Tree, weight_text


def rules_grid(tree: Tree) -> Grid:
    """One rule for each leaf. Of two bounds on one side of a number, the tighter is kept."""
    rows, tests = [], {0: dict[object, str]()}
    for node in tree.depth_first():
        own = tests.pop(node)
        for child in tree.children(node):
            condition = tree.condition(child)
            key = tree.tests[node], condition[0]
            tests[child] = own | {key: f"{tree.attribute_name(node)} {condition}"}
        if not tree.widths[node]:
            weight = tree.weights[node]
            accuracy = (
                percent(1 - tree.errors[node] / weight)
                if weight and tree.answers[node] >= 0
                else ""
            )
            support = weight_text(weight).removesuffix(".0"), percent(weight / tree.weights[0])
            answer = tree.answer_text(node)
            rows.append([" and ".join(own.values()) or "always", answer, *support, accuracy])
    return Grid("Rules", ["If", "Then", "Rows", "Support", "Accuracy"], rows)


def dot(tree: Tree) -> str:
    lines = ["digraph tree {", '  node [shape=box, style="rounded,filled", fillcolor=white];']
    for node in tree.depth_first():
        if tree.widths[node]:
            lines.append(f"  n{node} [label={_quoted(tree.attribute_name(node))}];")
        else:
            fill = f'fillcolor="{class_hex(tree.answers[node])}40"'
            lines.append(f"  n{node} [label={_quoted(tree.leaf_text(node))}, {fill}];")
        if node:
            label = _quoted(tree.condition(node))
            lines.append(f"  n{tree.parents[node]} -> n{node} [label={label}];")
    return "\n".join([*lines, "}", ""])


def _quoted(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "&": "&amp;"}
    return f'"{text.translate(str.maketrans(escapes))}"'
