"""An experiment's findings as blocks, and as JSON."""

import math
from typing import Any

import numpy as np

from fitbench.engine.core.blocks import Block, Text
from fitbench.engine.core.diagram import Diagram, Stroke, Word
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted, fixed
from fitbench.engine.metrics.ranks import Ranking
from fitbench.engine.reports.comparison import correction_text, p_value_text
from fitbench.engine.reports.record import plain
from fitbench.engine.studies.experiment.analysis import Analysis
from fitbench.engine.studies.experiment.design import Experiment

BETTER, WORSE = "▲", "▼"
_VERDICTS = {1: "better", 0: "same", -1: "worse", None: None}
_LETTER, _AXIS_LENGTH, _AXIS_Y, _LINE = 7, 360, 34, 20  # pixels


def experiment_blocks(analysis: Analysis) -> list[Block]:
    """The table, its method, the diagram of ranks, and what failed."""
    blocks = [score_grid(analysis), Text(method(analysis), "Method", is_preformatted=False)]
    if diagram := rank_diagram(analysis):
        blocks.append(diagram)
    if failed := failures(analysis.experiment):
        blocks.append(Text("\n".join(failed), "Skipped"))
    return blocks


def score_grid(analysis: Analysis) -> Grid:
    """Mean ± standard deviation for each data set and recipe, then the totals."""
    experiment = analysis.experiment
    columns = range(len(experiment.recipes))
    rows = [
        [name, *(_cell_text(analysis, row, column) for column in columns)]
        for row, name in enumerate(experiment.data_names)
    ]
    tallies = [" / ".join(map(str, analysis.tally(column))) for column in columns]
    tallies[analysis.baseline] = "baseline"
    rows.append(["Wins / ties / losses", *tallies])
    rows.append(["Mean rank", *(fixed(rank, 2) for rank in analysis.mean_ranks)])
    return Grid(analysis.measure.title, ["Data set", *experiment.recipe_names], rows)


def _cell_text(analysis: Analysis, row: int, column: int) -> str:
    entry, places = analysis.entries[row][column], analysis.measure.places
    if entry is None:
        return "failed" if analysis.experiment.cell(row, column) else ""
    spread = "" if math.isnan(entry.spread) else f" ± {fixed(entry.spread, places)}"
    mark = {1: f"{BETTER} ", -1: f"{WORSE} "}.get(analysis.standing(row, column) or 0, "")
    return f"{mark}{fixed(entry.mean, places)}{spread}"


def method(analysis: Analysis) -> str:
    """How the table was made, and what its marks mean."""
    experiment = analysis.experiment
    first, baseline = experiment.recipes[0], experiment.recipe_names[analysis.baseline]
    scores = f"Mean ± standard deviation over the folds of {first.test.summary}, seed {first.seed}."
    obstacles = {cell.obstacle for cell in list(experiment.cells.values())} - {""}
    untested = "".join(f" No test is offered where {reason}." for reason in sorted(obstacles))
    return (
        f"{scores} {BETTER} is clearly better than {baseline}, and {WORSE} clearly worse, by the "
        f"corrected resampled t-test at the 5% level, {correction_text(analysis.is_corrected)} "
        f"on each data set.{untested}"
    )


def failures(experiment: Experiment) -> list[str]:
    """Each file, or recipe on a file, that was skipped, with the reason."""
    found = []
    for row, data in enumerate(experiment.data_names):
        cells = (experiment.cell(row, column) for column in range(len(experiment.recipes)))
        reasons = [cell.failure if cell else "" for cell in cells]
        if len(set(reasons)) == 1:
            found += [f"{data}: {reasons[0]}"] if reasons[0] else []
            continue
        named = zip(experiment.recipe_names, reasons, strict=True)
        found += [f"{recipe} on {data}: {reason}" for recipe, reason in named if reason]
    return found


def rank_diagram(analysis: Analysis) -> Diagram | None:
    """The critical-difference diagram. It needs two recipes and two data sets."""
    ranking = analysis.ranking
    if ranking is None or min(analysis.ranked_means.shape) < 2:
        return None
    names = [analysis.experiment.recipe_names[at] for at in analysis.ranked_recipes]
    labels = [f"{name} ({rank:.2f})" for name, rank in zip(names, ranking.mean_ranks, strict=True)]
    margin, groups = _LETTER * max(map(len, labels)) + 24, ranking.groups()

    def across(rank: float) -> float:
        return margin + _AXIS_LENGTH * (rank - 1) / (len(names) - 1)

    strokes = [Stroke(((across(1), _AXIS_Y), (across(len(names)), _AXIS_Y)))]
    words = [Word(across((1 + len(names)) / 2), 6, "Mean rank (1 is best)")]
    for rank in range(1, len(names) + 1):
        strokes.append(Stroke(((across(rank), _AXIS_Y - 5), (across(rank), _AXIS_Y))))
        words.append(Word(across(rank), _AXIS_Y - 12, str(rank)))
    for level, ends in enumerate(groups):
        first, last = (across(ranking.mean_ranks[end]) for end in ends)
        y = _AXIS_Y + 10 + 8 * level
        strokes.append(Stroke(((first - 4, y), (last + 4, y)), 4))
    top, half = _AXIS_Y + 20 + 8 * len(groups), (len(names) + 1) // 2
    for place, recipe in enumerate(np.argsort(ranking.mean_ranks, stable=True)):
        x, is_left = across(ranking.mean_ranks[recipe]), place < half
        y = top + _LINE * (place if is_left else len(names) - 1 - place)
        side = margin - 10 if is_left else margin + _AXIS_LENGTH + 10
        strokes.append(Stroke(((x, _AXIS_Y), (x, y), (side, y))))
        words.append(
            Word(side - 4, y, labels[recipe], "end")
            if is_left
            else Word(side + 4, y, labels[recipe], "start")
        )
    size = 2 * margin + _AXIS_LENGTH, top + _LINE * (half - 0.4)
    caption = _rank_caption(analysis, ranking, names)
    return Diagram("Across the data sets", *size, tuple(strokes), tuple(words), caption)


def _rank_caption(analysis: Analysis, ranking: Ranking, names: list[str]) -> str:
    order = np.argsort(ranking.mean_ranks, stable=True).tolist()
    runs = (order[order.index(first) : order.index(last) + 1] for first, last in ranking.groups())
    alike = "; ".join(" = ".join(names[at] for at in run) for run in runs) or "none"
    return (
        f"Friedman's test on {counted(len(analysis.ranked_means), 'data set')}: p "
        f"{p_value_text(ranking.friedman_p, with_sign=True)}. Joined are the recipes that "
        f"Wilcoxon's signed-rank tests, {correction_text(analysis.is_corrected)}, cannot tell "
        f"apart: {alike}."
    )


def experiment_record(analysis: Analysis) -> dict[str, Any]:
    """The findings as the command line's JSON gives them."""
    experiment, rows = analysis.experiment, analysis.entries
    verdicts = [
        [_VERDICTS[analysis.standing(row, column)] for column in range(len(experiment.recipes))]
        for row in range(len(rows))
    ]
    record = {
        "files": [str(each.file) for each in experiment.data_sets],
        "recipes": experiment.recipe_names,
        "measure": analysis.measure.id,
        "correction": "holm" if analysis.is_corrected else "none",
        "mean": analysis.means,
        "sd": [[each and each.spread for each in row] for row in rows],
        "p": [[each and each.adjusted_p for each in row] for row in rows],
        "verdict": verdicts,
        "mean_rank": analysis.mean_ranks,
        "friedman_p": analysis.ranking and analysis.ranking.friedman_p,
        "failures": failures(experiment),
    }
    return plain(record)
