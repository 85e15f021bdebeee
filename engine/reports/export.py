"""The forms in which reports leave the program."""

from collections.abc import Callable, Sequence

from fitbench.engine.core.blocks import Block, Text
from fitbench.engine.core.chart import Chart
from fitbench.engine.core.diagram import Diagram
from fitbench.engine.core.grid import Grid, grids_as_csv
from fitbench.engine.reports import tables
from fitbench.engine.reports.latex import blocks_as_latex
from fitbench.engine.reports.page import blocks_as_page, comparison_of, html_report
from fitbench.engine.reports.text import blocks_as_text, text_report
from fitbench.engine.result import Result


def _text(results: Sequence[Result]) -> str:
    parts = [*map(text_report, results)]
    if compared := comparison_of(results):
        parts.append(f"=== Comparison ===\n\n{compared[0].as_text()}\n\n{compared[1]}\n")
    return "\n\n".join(parts)


def _csv(results: Sequence[Result]) -> str:
    compared = comparison_of(results)
    blocks: list[Block] = []
    for result in results:
        blocks += [tables.run_information(result), *tables.note_grids(result)]
        blocks += tables.wrapper_blocks(result)
        blocks += [*tables.score_grids(result), *tables.study_blocks(result)]
    return _blocks_as_csv([*blocks, compared[0]] if compared else blocks)


def _as_grids(blocks: Sequence[Block]) -> list[Grid]:
    """Tables, and the figures behind charts."""
    grids = (block.figures if isinstance(block, Chart) else block for block in blocks)
    return [grid for grid in grids if isinstance(grid, Grid)]


def _blocks_as_csv(blocks: Sequence[Block]) -> str:
    grids = _as_grids(blocks)
    prose = [block for block in blocks if isinstance(block, Text | Diagram)]
    return grids_as_csv([*grids, *(Grid(each.title, [each.as_text()], []) for each in prose)])


def blocks_record(blocks: Sequence[Block]) -> dict[str, object]:
    """The tables among some blocks, for JSON."""
    grids = _as_grids(blocks)
    return {"tables": [{"title": g.title, "header": g.header, "rows": g.rows} for g in grids]}


FORMATS: dict[str, Callable[[Sequence[Result]], str]] = {
    "text": _text,
    "csv": _csv,
    "html": html_report,
}
"""How runs are written, by the format's name."""

BLOCK_FORMATS: dict[str, Callable[[Sequence[Block]], str]] = {
    "text": blocks_as_text,
    "csv": _blocks_as_csv,
    "html": blocks_as_page,
    "latex": blocks_as_latex,
}
"""How a study's blocks are written on their own."""
