"""A tree as Graphviz DOT."""

from fitbench.engine.core.colours import class_hex
from fitbench.engine.learners.tree.structure import Tree


def dot(tree: Tree) -> str:
    """The tree in Graphviz's language."""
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
