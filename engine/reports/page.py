"""Runs as one self-contained HTML page."""

from collections.abc import Iterator, Sequence
from html import escape

from fitbench.engine.core.grid import Grid
from fitbench.engine.metrics.measures import ACCURACY
from fitbench.engine.reports import svg
from fitbench.engine.reports.choosing import loss_axis
from fitbench.engine.reports.comparison import comparison_grid, verdict
from fitbench.engine.reports.curves import curves_of
from fitbench.engine.reports.headline import headline
from fitbench.engine.reports.tables import report_grids
from fitbench.engine.result import Result, titles
from fitbench.engine.studies.comparison import compare, same_folds
from fitbench.engine.studies.error_graph import ErrorGraph
from fitbench.engine.studies.fitting_graph import FittingPoints

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2330; max-width: 1000px; margin: 2em auto;
  padding: 0 1em }
h2 { border-top: 1px solid #e0e3e9; padding-top: 1em; margin-top: 1.5em }
h3 { font-size: 1em; margin: 1.6em 0 .4em }
div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 3px 12px; text-align: right; border-bottom: 1px solid #e0e3e9 }
th { color: #5a6474; font-weight: 500 }
th:first-child, td:first-child, .words td, .words th { text-align: left }
.figures { display: flex; flex-wrap: wrap; gap: 1em }
.figures p { border: 1px solid #e0e3e9; border-radius: 8px; padding: .6em 1em; margin: 0;
  color: #5a6474; white-space: pre-line }
.figures b { display: block; font-size: 1.6em; color: #1c2330 }
pre { background: #f3f4f7; padding: 1em; overflow: auto; max-height: 30em }
svg text { font-size: 12px; fill: #1c2330; text-anchor: middle }
svg .start { text-anchor: start } svg .end { text-anchor: end }
svg .halo { fill: #5a6474; stroke: #fff; stroke-width: 5; paint-order: stroke }
svg polyline { fill: none; stroke-width: 2 }
svg path, svg .frame { fill: none; stroke: #c6cbd5 }
"""


def comparison_of(results: Sequence[Result]) -> tuple[Grid, str] | None:
    """Against the first run, if any other shares its folds."""
    if not any(same_folds(results[0], other) for other in results[1:]):
        return None
    comparison = compare(titles(results), results[0], ACCURACY)
    return comparison_grid(comparison), verdict(comparison)


def html_report(results: Sequence[Result]) -> str:
    title = escape(", ".join(dict.fromkeys(each.table.name for each in results)))
    parts = [f"<h1>{title}</h1>"]
    if compared := comparison_of(results):
        parts += [_table(compared[0]), f"<p>{escape(compared[1])}</p>"]
    for result, name in titles(results).items():
        parts += [f"<h2>{escape(name)}</h2>", *_sections(result)]
    head = f'<meta charset="utf-8"><title>{title} – Fitbench</title><style>{_STYLE}</style>'
    body = "\n".join(parts)
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def _sections(result: Result) -> Iterator[str]:
    tiles = (
        f"<p>{escape(each.title)}<b>{escape(each.value)}</b>{escape(each.detail)}</p>"
        for each in headline(result)
    )
    yield f'<div class="figures">{"".join(tiles)}</div>'
    information, *grids = report_grids(result)
    yield _table(information, "words")
    yield "<h3>Model (full training set)</h3>"
    if (tree := result.description.tree) is not None:
        yield f"<div>{svg.tree_picture(tree)}</div>"
    yield f"<pre>{escape(result.description.text)}</pre>"
    yield from (f"<p>{escape(remark)}</p>" for remark in result.description.remarks)
    yield from map(_table, grids)
    yield f'<h3>Curves</h3><div class="figures">{"".join(_plots(result))}</div>'


def _plots(result: Result) -> Iterator[str]:
    curves, name = curves_of(result, result.positive), result.labels[result.positive]
    if curves.withheld:
        yield f"<p>{escape(curves.withheld)}</p>"
    else:
        yield svg.line_plot("False positive rate", "True positive rate", [(name, curves.roc)])
        yield svg.line_plot("Recall", "Precision", [(name, curves.precision_recall)])
    for study in result.studies.values():
        title, graph = (
            (study.axis.title, study.graph)
            if isinstance(study, FittingPoints)
            else ("Training rows", study)
        )
        if isinstance(graph, ErrorGraph):
            sides = {"Training": graph.training, "Held-out": graph.held_out}
            lines = [(side, (graph.places, graph.mean(costs))) for side, costs in sides.items()]
            yield svg.line_plot(title, loss_axis(result), lines, graph.is_spread_widely)


def _table(grid: Grid, style: str = "") -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    lines = "\n".join([line(grid.header, "th"), *(line(cells, "td") for cells in grid.rows)])
    return f'<h3>{escape(grid.title)}</h3><div><table class="{style}">{lines}</table></div>'
