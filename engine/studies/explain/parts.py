"""Why this row: each attribute's part in its probability, by sampled Shapley values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.chart import MOST_NAMED_ROWS, Chart, Series
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.listing import shortened
from fitbench.engine.learners.model import Model
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.studies.explain.case import Case
from fitbench.engine.studies.explain.folds import explained_model, training_rows
from fitbench.engine.studies.explain.mixing import (
    OTHERS,
    Mixer,
    bundle_name,
    bundled,
    columns_read,
    evenly_by_weight,
    formula_notes,
    typical_rows,
)
from fitbench.engine.workers import SERIAL, Workers, run_jobs

BACKGROUND = 32
_CANDIDATES = 500  # the rows from which the background is chosen
_STEPS = 2_500  # with few attributes, more orders are tried, up to about this many steps
_MOST_ORDERS = 8  # for each background row, not counting their reverses


@dataclass(frozen=True, eq=False)
class Parts:
    """`base` and the parts add up to `probability`. The largest part is first."""

    label: int  # the class whose probability it is
    base: float  # of the background rows
    names: tuple[str, ...]
    values: tuple[str, ...]
    parts: Floats
    probability: float
    decision: int
    unchanged: Floats  # the probabilities before any value was changed
    unchanged_decision: int


@dataclass(frozen=True, eq=False)
class Explanation:
    """A row's parts, with the words that present them."""

    case: Case
    found: Parts
    labels: tuple[str, ...]
    model: str  # which one was asked, in words

    @property
    def verdict(self) -> str:
        """The probability and the answer, beside what they were before any change."""
        found = self.found
        probability, answer = fixed(found.probability), self._answer(found.decision)
        if self.case.changes:
            probability += f" (was {fixed(found.unchanged[found.label])})"
        if found.decision != found.unchanged_decision:
            answer += f" (was {self._answer(found.unchanged_decision)})"
        return f"Probability of {self.labels[found.label]}: {probability}. Answer: {answer}."

    def chart(self) -> Chart:
        """A bar for each of the largest parts, and one for the sum of the rest."""
        found, label = self.found, self.labels[self.found.label]
        title = f"Why {self.case.title} gets its answer"
        lines = [
            [name, shortened(value, 60), _signed(part)]
            for name, value, part in zip(found.names, found.values, found.parts, strict=True)
        ]
        lines.insert(0, ["(base)", "", fixed(found.base, 4)])
        lines.append([f"(probability of {label})", "", fixed(found.probability, 4)])
        names = [
            f"{name} = {shortened(value, 24)}" if value else name
            for name, value in zip(found.names, found.values, strict=True)
        ]
        parts = found.parts
        if len(parts) > MOST_NAMED_ROWS:
            names = [*names[: MOST_NAMED_ROWS - 1], OTHERS]
            parts = np.append(parts[: MOST_NAMED_ROWS - 1], parts[MOST_NAMED_ROWS - 1 :].sum())
        series = (
            Series.in_rows("Raises it", np.where(parts >= 0, parts, np.nan), "wrong", "row-bars"),
            Series.in_rows("Lowers it", np.where(parts < 0, parts, np.nan), "right", "row-bars"),
        )
        caption = (
            f"Typical training rows get {fixed(found.base)}, and the parts lead from that base to "
            f"this row's {fixed(found.probability)}. {self.model}"
        )
        figures = Grid(title, ["Attribute", "Value", "Part"], lines)
        x_title = f"Part in the probability of {label}"
        return Chart(title, x_title, "", series, figures, caption, row_names=tuple(names))

    def _answer(self, decision: int) -> str:
        return "none" if decision == UNCLASSIFIED else self.labels[decision]


def explain_row(
    result: Result,
    case: Case,
    label: int | None = None,
    workers: Workers = SERIAL,
    progress: Progress = silent,
) -> Explanation:
    """Split one class's probability into parts.

    By default that is the positive one of two classes, and else the row's likeliest.
    """
    if label is None and len(result.labels) == 2:
        label = result.positive
    model, notes = explained_model(result, case.split, workers, progress)
    job = _parts, model, result.table, result.recipe, case.alone(), label
    (found,) = run_jobs([job], f"Explaining {case.title}", workers, progress)
    if case.changes:
        notes = (*notes, *formula_notes(result.recipe.preparation))
    which = " ".join([_which_model(result, case, found), *notes])
    return Explanation(case, found, result.labels, which)


def shapley_parts(mixer: Mixer, row: int, background: Ints, label: int, seed: int) -> Floats:
    """Each bundle's mean step in one class's probability, on the way from a background row.

    The bundles that differ are switched to the row's values in a random order, and in its reverse.
    """
    random, count = np.random.default_rng(seed), len(mixer.bundles)
    orders = min(max(_STEPS // (2 * len(background) * count), 1), _MOST_ORDERS)
    starts = np.tile(background, orders)
    places = random.permuted(np.tile(np.arange(count), (len(starts), 1)), axis=1)
    starts, places = np.tile(starts, 2), np.vstack([places, count - 1 - places])
    differs = mixer.differing(starts, np.full(len(starts), row))
    in_order = np.argsort(places, axis=1)
    walks, turns = np.nonzero(np.take_along_axis(differs, in_order, axis=1))
    taken = places.astype(np.int16)[walks] <= turns[:, None]
    reached = np.zeros(len(walks))
    for block, answer in mixer.answers(starts[walks], np.full(len(walks), row), taken):
        reached[block] = answer.shares[:, label]
    at_start = mixer.model.predict(Sample(mixer.table, starts)).shares[:, label]
    is_first = np.diff(walks, prepend=-1) > 0
    before = np.where(is_first, at_start[walks], np.roll(reached, 1))
    return np.bincount(in_order[walks, turns], reached - before, count) / len(starts)


def background_rows(model: Model, training: Sample, label: int) -> Ints:
    """Training rows spread evenly over the model's probabilities, so that their mean is usual."""
    rows = typical_rows(training, _CANDIDATES)
    order = np.argsort(model.predict(rows).shares[:, label], stable=True)
    return rows.rows[order[evenly_by_weight(np.ones(len(rows)), min(BACKGROUND, len(rows)))]]


def _parts(model: Model, table: Table, recipe: Recipe, case: Case, label: int | None) -> Parts:
    own = model.predict(Sample.of(case.after(table, np.arange(0))))
    if label is None:
        label = int(own.shares[0].argmax())
    training = training_rows(table, recipe, case.split)
    both = case.after(table, background_rows(model, training, label))
    background, row = np.arange(len(both) - 2), len(both) - 1
    columns = columns_read(table, recipe.preparation)
    bundles = bundled(model, both, columns, np.full(len(background), row), background)
    parts = np.zeros(0)
    if bundles:
        parts = shapley_parts(Mixer(model, both, bundles), row, background, label, recipe.seed)
    order = np.argsort(-abs(parts), stable=True)
    return Parts(
        label=label,
        base=float(model.predict(Sample(both, background)).shares[:, label].mean()),
        names=tuple(bundle_name(table, bundles[at]) for at in order),
        values=tuple(_value_text(case, bundles[at]) for at in order),
        parts=parts[order],
        probability=float(own.shares[1, label]),
        decision=int(own.decisions[1]),
        unchanged=own.shares[0],
        unchanged_decision=int(own.decisions[0]),
    )


def _value_text(case: Case, columns: Sequence[int]) -> str:
    return case.text(columns[0]) if len(columns) == 1 else ""


def _which_model(result: Result, case: Case, found: Parts) -> str:
    if case.split is None:
        seen = ", this one included" if case.table is result.table else ""
        return f"This is the model from all training rows{seen}."
    tested = result.predictions
    (entry,) = np.flatnonzero((tested.rows == case.row) & (tested.splits == case.split))
    if np.allclose(tested.shares[entry], found.unchanged, atol=1e-6):
        return "This is the model that was tested on this row, and never saw it in training."
    return (
        "This model was fitted again without the row, and differs from the one tested on it, which "
        f"gave {fixed(tested.shares[entry, found.label])}. The run was made with {result.versions}."
    )


def _signed(part: float) -> str:
    text = fixed(part, 4)
    return f"+{text}" if float(text) > 0 else text
