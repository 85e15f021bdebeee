"""Runs as one self-contained HTML page."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from fitbench.engine.core.blocks import Block, Text
from fitbench.engine.core.grid import Grid
from fitbench.engine.metrics.measures import ACCURACY
from fitbench.engine.reports import tables
from fitbench.engine.reports.comparison import comparison_grid, verdict
from fitbench.engine.reports.curve_charts import CHARTS, RunCurves
from fitbench.engine.reports.curves import curves_of
from fitbench.engine.reports.headline import headline
from fitbench.engine.reports.html_blocks import as_html
from fitbench.engine.reports.methods import methods_paragraph
from fitbench.engine.result import Result, titles
from fitbench.engine.studies.comparison import compare, same_folds

_MOST_COLUMNS = 9  # a wider table is printed in smaller type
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
.curves { display: flex; flex-wrap: wrap; gap: 0 4% }
figure { margin: 0; width: 48% }
figure svg { max-width: 100%; height: auto }
figure p { color: #5a6474; font-size: .9em; margin: 0 }
svg text { font-size: 12px; fill: #1c2330; text-anchor: middle }
svg .start { text-anchor: start } svg .end { text-anchor: end }
svg .halo { fill: #5a6474; stroke: #fff; stroke-width: 5; paint-order: stroke }
svg polyline { fill: none; stroke-width: 2 }
svg path, svg .frame { fill: none; stroke: #c6cbd5 }
@page { margin: 15mm }
@media print {
  body { font-size: 9pt; max-width: none; margin: 0; padding: 0; print-color-adjust: exact }
  div, pre { overflow: visible; max-height: none }
  pre { white-space: pre-wrap; overflow-wrap: anywhere }
  pre { font-size: clamp(4pt, 790pt / var(--letters, 1), 8pt) }
  svg { max-width: 100%; max-height: 240mm; height: auto }
  th, td { padding: 2px 5px }
  th:first-child, td:first-child, .words td { overflow-wrap: anywhere }
  th:first-child, td:first-child { min-width: 9em }
  .wide table { font-size: min(9pt, 130pt / var(--columns)) }
  .wide th, .wide td { padding: 1px .2em; min-width: 0 }
  .wide th + th { writing-mode: vertical-rl; max-height: 14em; overflow-wrap: anywhere }
  .wide td:first-child { min-width: 10em }
  h2, h3 { break-after: avoid }
  table, tr, svg, figure, .figures p { break-inside: avoid }
}
"""


def comparison_of(results: Sequence[Result]) -> tuple[Grid, str] | None:
    """Against the first run, if any other shares its folds."""
    if not any(same_folds(results[0], other) for other in results[1:]):
        return None
    comparison = compare(titles(results), results[0], ACCURACY)
    return comparison_grid(comparison), verdict(comparison)


def html_report(results: Sequence[Result]) -> str:
    """The runs' reports and figures, after their comparison."""
    title = escape(", ".join(dict.fromkeys(each.table.name for each in results)))
    parts = [f"<h1>{title}</h1>"]
    if compared := comparison_of(results):
        parts += [_titled(compared[0]), f"<p>{escape(compared[1])}</p>"]
    for result, name in titles(results).items():
        parts += [f"<h2>{escape(name)}</h2>", *_sections(result)]
    return _page(title, parts)


def blocks_as_page(blocks: Sequence[Block]) -> str:
    """A page of these blocks alone."""
    return _page(escape(", ".join(block.title for block in blocks)), map(_titled, blocks))


def _page(title: str, parts: Iterable[str]) -> str:
    head = f'<meta charset="utf-8"><title>{title} – Fitbench</title><style>{_STYLE}</style>'
    body = "\n".join(parts)
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'


def _sections(result: Result) -> Iterator[str]:
    tiles = (
        f"<p>{escape(each.title)}<b>{escape(each.value)}</b>{escape(each.detail)}</p>"
        for each in headline(result)
    )
    yield f'<div class="figures">{"".join(tiles)}</div>'
    yield f"<h3>Methods</h3><p>{escape(methods_paragraph(result))}</p>"
    yield _titled(tables.run_information(result), "words")
    yield from (_titled(grid, "words") for grid in tables.note_grids(result))
    yield "<h3>Model (full training set)</h3>"
    yield from map(_fitted, result.description.blocks)
    yield from (f"<p>{escape(remark)}</p>" for remark in result.description.remarks)
    yield from map(_titled, [*tables.wrapper_blocks(result), *tables.score_grids(result)])
    yield f'<div class="curves">{"".join(_curves(result))}</div>'
    yield from map(_titled, tables.study_blocks(result))


def _curves(result: Result) -> Iterator[str]:
    curves, name = curves_of(result, result.positive), result.labels[result.positive]
    if curves.withheld:
        yield f"<p>{escape(curves.withheld)}</p>"
    for draw in CHARTS.values():
        chart = draw([RunCurves("This run", 0, curves)], name)
        if chart.series:
            yield f"<figure><h3>{escape(chart.title)}</h3>{as_html(chart)}</figure>"


def _titled(block: Block, style: str = "") -> str:
    return f"<h3>{escape(block.title)}</h3>{_fitted(block, style)}"


def _fitted(block: Block, style: str = "") -> str:
    """The block, with how wide it is, so that the printer can make its type small enough."""
    attributes = f'class="{style}"'
    if isinstance(block, Grid) and len(block.header) > _MOST_COLUMNS:
        attributes = f'class="wide" style="--columns: {len(block.header)}"'
    elif isinstance(block, Text):
        letters = max(map(len, block.text.splitlines()), default=1)
        attributes += f' style="--letters: {letters}"'
    return f"<div {attributes}>{as_html(block)}</div>"
