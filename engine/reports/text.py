"""A run's report in the layout that Weka's users know."""

from collections.abc import Iterable
from string import ascii_lowercase

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.reports import tables
from fitbench.engine.reports.headline import unlabelled_figure
from fitbench.engine.reports.intervals import interval_grids
from fitbench.engine.reports.repeats import repeat_grids
from fitbench.engine.reports.subgroups import subgroup_grids
from fitbench.engine.result import Result


def text_report(result: Result, most_branches: int | None = None, names_first: bool = False) -> str:
    """The whole report. A tree is cut short after `most_branches` lines.

    `names_first` starts each class's scores with its name, for a pane that hides the lines' ends.
    """
    per_class = tables.per_class(result)
    unlabelled = unlabelled_figure(result)
    sections = {
        **({unlabelled.title: unlabelled.help} if unlabelled else {}),
        "Run information": _information(tables.run_information(result)),
        **{
            grid.title: bulleted(note for (note,) in grid.rows)
            for grid in tables.note_grids(result)
        },
        "Classifier model (full training set)": _model(result, most_branches),
        **{block.title: block.as_text() for block in tables.wrapper_blocks(result)},
        _heading(result): f"Time taken, the final model included: {result.seconds:.2f} seconds",
        "Summary": _summary(tables.summary(result)),
        **{grid.title: grid.as_text() for grid in (*repeat_grids(result), *interval_grids(result))},
        "Detailed Accuracy By Class": per_class.as_text() if names_first else _per_class(per_class),
        "Confusion Matrix": _confusion(tables.confusion(result), len(result.labels)),
        **{grid.title: grid.as_text() for grid in subgroup_grids(result)},
    }
    return _sections(sections.items(), blocks_as_text(tables.study_blocks(result)))


def bulleted(notes: Iterable[str]) -> str:
    """Each note on a line of its own, after a dash."""
    return "\n".join(f"- {note}" for note in notes)


def blocks_as_text(blocks: Iterable[Block]) -> str:
    """Each block under its title."""
    return _sections((block.title, block.as_text()) for block in blocks)


def _sections(sections: Iterable[tuple[str, str]], ending: str = "") -> str:
    parts = [f"=== {title} ===\n\n{body}\n" for title, body in sections]
    return "\n".join([*parts, ending] if ending else parts)


def _heading(result: Result) -> str:
    if result.is_on_training:
        return "Evaluation on training set (optimistic)"
    return f"Evaluation by {tables.how_tested(result)}"


def _information(grid: Grid) -> str:
    width = max(len(name) for name, _ in grid.rows) + 3
    return "\n".join(f"{name + ':':<{width}}{value}" for name, value in grid.rows)


def _model(result: Result, most_branches: int | None) -> str:
    parts = [block.as_text(most_branches) for block in result.description.blocks]
    if tree := result.tree:
        parts += [f"Number of Leaves  : \t{tree.leaves}", f"Size of the tree : \t{tree.size}"]
    return "\n\n".join([*parts, *result.description.remarks])


def _summary(grid: Grid) -> str:
    def on_the_point(figure: str) -> str:
        whole, point, fraction = figure.partition(".")
        return f"{whole:>7}{point + fraction:<5}"

    lines = []
    for name, value, share in grid.rows:
        figures = [on_the_point(figure) for figure in (value, share) if figure]
        lines.append(f"{name:<35}{'     '.join(figures)}{' %' if share else ''}".rstrip())
    return "\n".join(lines)


def _per_class(grid: Grid) -> str:
    widths = [max(len(title) + 2, 9) for title in grid.header[1:]]
    *classes, (average, *averages) = [grid.header, *grid.rows]
    lines = [f"{'':17}{''.join(map(str.ljust, cells, widths))}{name}" for name, *cells in classes]
    return "\n".join([*lines, f"{average:17}{''.join(map(str.ljust, averages, widths))}".rstrip()])


def class_letters(index: int) -> str:
    """What stands for a class in a confusion matrix: a to z, then aa, ab and so on."""
    return (class_letters(index // 26 - 1) if index >= 26 else "") + ascii_lowercase[index % 26]


def _confusion(grid: Grid, classes: int) -> str:
    rows = [row[:-1] for row in grid.rows[:-1]]
    letters = [*map(class_letters, range(classes)), "?"][: len(rows[0]) - 1]
    width = max(len(cell) for cells in (letters, *(row[1:] for row in rows)) for cell in cells) + 1
    lines = ["".join(letter.rjust(width) for letter in letters) + "   <-- classified as"]
    for letter, (name, *cells) in zip(letters, rows, strict=False):
        lines.append(f"{''.join(cell.rjust(width) for cell in cells)} |{letter:>{width}} = {name}")
    return "\n".join(lines + ["\n? = no answer"] * (len(letters) > classes))
