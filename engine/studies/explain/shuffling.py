"""Shuffling attributes among one model's held-out rows, and pooling what the folds lose by it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.model import Model
from fitbench.engine.metrics.predictions import Prediction
from fitbench.engine.studies.explain.mixing import (
    MOST_APART,
    SHORTLIST,
    Mixer,
    bundle_name,
    bundled,
    cells_per_row,
)

FEWEST_ROWS, MOST_ROWS = 200, 5_000  # that are scored, in all folds together
MOST_SHUFFLES = 10
_MIXED_ROWS = 40_000  # a small table is shuffled again until it has given about so many
_MIXED_CELLS = 100_000_000  # beyond this, a wide table has fewer of its rows scored
_FEWEST_DONORS = 5  # rows or groups; a smaller fold takes its values from the whole table


@dataclass(frozen=True, eq=False)
class Rises:
    """How much each scored row of one fold loses when each attribute is shuffled."""

    names: list[str]
    rows: Ints
    families: Ints
    weights: Floats
    rises: Floats  # rows × names × (Brier score, cost of 100 rows)


@dataclass(frozen=True, eq=False)
class Shuffling:
    """What is shuffled, how often, and among how many rows of a fold."""

    columns: Sequence[int]
    rows_per_fold: int
    shuffles: int
    costs: Floats
    seed: int

    @classmethod
    def planned(
        cls, table: Table, columns: Sequence[int], folds: Sequence[int], costs: Floats, seed: int
    ) -> "Shuffling":
        """Bounded by the table's shape, and never by the clock. `folds` are their sizes."""
        bundles = len(columns) if len(columns) <= MOST_APART else SHORTLIST + 1
        affordable = _MIXED_CELLS // (bundles * cells_per_row(table))
        rows = min(max(affordable, FEWEST_ROWS), MOST_ROWS)
        scored = min(rows, sum(folds))
        shuffles = min(_MIXED_ROWS // (scored * bundles), affordable // scored, MOST_SHUFFLES)
        return cls(columns, rows // len(folds), max(shuffles, 1), costs, seed)

    def rises(self, model: Model, held_out: Sample) -> Rises:
        """Score labelled rows as they are, and with each attribute taken from other rows."""
        table = held_out.table
        random = np.random.default_rng([self.seed, held_out.rows[0]])
        scored, weights = _sampled(held_out, self.rows_per_fold, random)
        pool = held_out
        if len(np.unique(held_out.families)) < _FEWEST_DONORS:
            pool = Sample.of(table).labelled()
        shape = self.shuffles, len(scored)
        donors = random.choice(pool.rows, shape, p=pool.weights / pool.weights.sum())
        bundles = bundled(model, table, self.columns, scored.rows, donors[0])
        before = self._losses(model.predict(scored), scored.classes)
        rises = np.zeros((len(scored), len(bundles), 2))
        mixer, rows = Mixer(model, table, bundles), np.tile(scored.rows, self.shuffles)
        for pairs, switched, answer in mixer.one_by_one(rows, donors.ravel()):
            places = pairs % len(scored)
            after = self._losses(answer, scored.classes[places])
            np.add.at(rises, (places, switched), (after - before[places]) / self.shuffles)
        names = [bundle_name(table, columns) for columns in bundles]
        return Rises(names, scored.rows, scored.families, weights, rises)

    def _losses(self, answer: Prediction, truth: Ints) -> Floats:
        shares = answer.shares
        squared = (shares**2).sum(axis=1) - 2 * shares[np.arange(len(truth)), truth] + 1
        if shares.shape[1] == 2:  # by custom, only one of two classes is counted
            squared /= 2
        return np.column_stack([squared, 100 * self.costs[truth, answer.decisions]])


def _sampled(rows: Sample, most: int, random: np.random.Generator) -> tuple[Sample, Floats]:
    """About so many rows, with weights that stand for all. A rare class keeps all its rows."""
    if len(rows) <= most:
        return rows, rows.weights
    counts = np.bincount(rows.classes)
    quotas = np.maximum(counts * most / len(rows), most / 2 / np.count_nonzero(counts))
    chances = np.minimum(quotas[rows.classes] / counts[rows.classes], 1)
    is_kept = random.random(len(rows)) < chances
    return rows.take(is_kept), (rows.weights / chances)[is_kept]


def means_and_spreads(parts: Sequence[Rises]) -> tuple[tuple[str, ...], Floats, Floats]:
    """The names, largest first; their mean rises; and two standard errors of those.

    A family of rows, or a row that several splits test, counts as one observation.
    """
    names = list(dict.fromkeys(name for part in parts for name in part.names))
    places = {name: at for at, name in enumerate(names)}
    families = np.unique(np.concatenate([part.families for part in parts]))
    sums, weights = np.zeros((len(families), len(names), 2)), np.zeros(len(families))
    for part in parts:
        family = families.searchsorted(part.families)
        cells = np.ix_(family, np.array([places[name] for name in part.names]))
        np.add.at(sums, cells, part.weights[:, None, None] * part.rises)
        np.add.at(weights, family, part.weights)
    means = sums.sum(axis=0) / weights.sum()
    deviations = (sums - weights[:, None, None] * means) / weights.sum()
    correction = len(families) / (len(families) - 1) if len(families) > 1 else np.nan
    spreads = 2 * np.sqrt(correction * (deviations**2).sum(axis=0))
    order = np.argsort(-means[:, 0], stable=True)
    return tuple(names[at] for at in order), means[order], spreads[order]
