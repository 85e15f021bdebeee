"""Each kind of block as HTML."""

from collections.abc import Sequence
from functools import singledispatch
from html import escape

from fitbench.engine.core.blocks import Block, Text
from fitbench.engine.core.chart import Chart
from fitbench.engine.core.diagram import Diagram
from fitbench.engine.core.grid import Grid
from fitbench.engine.learners.bayes.graph import BayesGraph
from fitbench.engine.learners.rules.rule_list import RuleList
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.reports import svg

MOST_RULES_IN_TABLE = 500


@singledispatch
def as_html(block: Block) -> str:
    """The block without its title. A kind with no drawing of its own is shown as its text."""
    return _preformatted(block)


def _preformatted(block: Block) -> str:
    return f"<pre>{escape(block.as_text())}</pre>"


@as_html.register
def _text(text: Text) -> str:
    return _preformatted(text) if text.is_preformatted else f"<p>{escape(text.text)}</p>"


@as_html.register
def _table(grid: Grid) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    lines = "\n".join([line(grid.header, "th"), *(line(cells, "td") for cells in grid.rows)])
    return f"<table>{lines}</table>"


@as_html.register
def _chart(chart: Chart) -> str:
    caption = f"<p>{escape(chart.caption)}</p>" if chart.caption else ""
    return svg.chart_picture(chart) + caption + (as_html(chart.figures) if chart.figures else "")


@as_html.register
def _network(graph: BayesGraph) -> str:
    return f"<div>{svg.network_picture(graph)}</div>{_preformatted(graph)}"


@as_html.register
def _tree(tree: Tree) -> str:
    return f"<div>{svg.tree_picture(tree)}</div>{_preformatted(tree)}"


@as_html.register
def _diagram(diagram: Diagram) -> str:
    return f"{svg.diagram_picture(diagram)}<p>{escape(diagram.caption)}</p>"


@as_html.register
def _rules(rules: RuleList) -> str:
    caption = rules.reading
    if len(rules) > MOST_RULES_IN_TABLE:
        caption += f" The table has the first {MOST_RULES_IN_TABLE} of {len(rules):,} rules."
    table = as_html(rules.grid(MOST_RULES_IN_TABLE))
    return f"<p>{escape(caption)}</p>{table}{_preformatted(rules)}"
