"""Partial dependence: the mean probability, as all rows are given one value of an attribute."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, label_codes
from fitbench.engine.core.cancelling import check_cancelled
from fitbench.engine.core.chart import MOST_NAMED_ROWS, Chart, Series
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted, fixed
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.cells import replace_columns, take_rows
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.model import Model
from fitbench.engine.result import Result
from fitbench.engine.studies.explain.folds import explained_model
from fitbench.engine.studies.explain.mixing import (
    columns_read,
    formula_notes,
    holding,
    typical_rows,
)
from fitbench.engine.workers import SERIAL, Workers, run_jobs

MOST_ROWS = 300
_DAY = 86_400_000  # milliseconds


@dataclass(frozen=True, eq=False)
class Dependence:
    """The mean probabilities at some of the values that an attribute really takes."""

    attribute: Attribute
    values: Floats
    probabilities: Floats  # values × classes
    labels: tuple[str, ...]
    method: str

    def chart(self, label: int) -> Chart:
        """One class's probability: a line over numbers or dates, or a bar for each label."""
        attribute, means = self.attribute, self.probabilities[:, label]
        title = f"Partial dependence on {attribute.name}"
        measure = f"Mean probability of {self.labels[label]}"
        texts = tuple(map(attribute.text, self.values))
        lines = [[text, fixed(mean, 4)] for text, mean in zip(texts, means, strict=True)]
        figures = Grid(title, [attribute.name, measure], lines)
        if attribute.is_nominal:
            bars = Series.in_rows("", means, label, "row-bars")
            return Chart(title, measure, "", (bars,), figures, self.method, row_names=texts)
        x, x_title = self.values, attribute.name
        if attribute.kind is Kind.DATE:
            x, x_title = (x - x[0]) / _DAY, f"{attribute.name} (days since {texts[0]})"
        line = Series("", x, means, label, "points")
        span = 0, min(1.25 * means.max(), 1) or 1  # from 0, so that a slight effect looks slight
        return Chart(title, x_title, measure, (line,), figures, self.method, y_span=span)


def varied_columns(result: Result) -> list[int]:
    """The attributes whose values can be laid along an axis, which is all but free text."""
    table = result.table
    columns = columns_read(table, result.recipe.preparation)
    return [column for column in columns if table.attributes[column].kind is not Kind.TEXT]


def partial_dependence(
    result: Result, name: str, workers: Workers = SERIAL, progress: Progress = silent
) -> Dependence:
    """How the run's model from all rows responds to one attribute."""
    table = result.table
    column = table.index_of(name)
    if column not in varied_columns(result):
        raise InputError(f"“{name}” is not a number, date or label that this run learns from.")
    model, notes = explained_model(result, None, workers, progress)
    job = _mean_probabilities, model, table, column
    ((values, means, rows),) = run_jobs([job], f"Varying {name}", workers, progress)
    method = (
        f"The model from all rows, with each value given in turn to {counted(rows, 'training row')}"
        " that keep their other values. It shows what the model does, and not what causes what."
    )
    attribute = table.attributes[column]
    if attribute.is_nominal and len(values) == MOST_NAMED_ROWS < len(attribute.labels):
        method += f" Only the {MOST_NAMED_ROWS} commonest labels are shown."
    method = " ".join([method, *notes, *formula_notes(result.recipe.preparation)])
    return Dependence(attribute, values, means, result.labels, method)


def _mean_probabilities(model: Model, table: Table, column: int) -> tuple[Floats, Floats, int]:
    values, rows = _real_values(table, column), typical_rows(Sample.of(table), MOST_ROWS)
    cells, means = take_rows(table.values, rows.rows), []
    for value in values:
        check_cancelled()
        changed = replace_columns(cells, {column: np.full(len(rows), value)})
        means.append(model.predict(Sample.of(holding(table, changed))).shares.mean(axis=0))
    return values, np.array(means), len(np.unique(rows.rows))


def _real_values(table: Table, column: int) -> Floats:
    """The commonest labels; or values from the least to the greatest, most where most rows are."""
    attribute, cells = table.attributes[column], Sample.of(table).labelled().column(column)
    known = cells[np.isfinite(cells)]
    if not len(known):
        raise InputError(f"No training row has a value for “{attribute.name}”.")
    if attribute.is_nominal:
        counts = np.bincount(label_codes(known))
        commonest = np.argsort(-counts, stable=True)[:MOST_NAMED_ROWS]
        return np.sort(commonest[counts[commonest] > 0]).astype(float)
    steps = np.linspace(0, 1, 21)
    of_rows = np.quantile(known, steps, method="nearest")
    return np.union1d(of_rows, np.quantile(np.unique(known), steps, method="nearest"))
