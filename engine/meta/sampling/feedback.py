"""ASMO's feedback: rates are tried out with the learner, on real validation rows."""

import math
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import inner_splits, stratified_sample
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.meta.sampling.base import Resampling, Skew, rates_text
from fitbench.engine.meta.sampling.space import NeighbourSpace
from fitbench.engine.meta.sampling.synthesis import NEIGHBOURS, Synthetic
from fitbench.engine.metrics.measures import F_MEASURE, G_MEAN, PRC_AREA, ROC_AREA
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import Scores

Rates = tuple[tuple[float, float], ...]
"""For each cell: the new rows per rare row, and the share of common rows kept."""

OVER, KEEP = (1.0, 3.0, 7.0), (1.0, 0.5, 0.25)
INNER_FOLDS = 3
ENOUGH_ROWS, ENOUGH_RARE_ROWS = 1_500, 90
LEAST_GAIN = 0.01
TWO_CLASS_REACH = 0.5  # a new row stays nearer its rare parent


@dataclass(frozen=True)
class Cell:
    """One cluster of rare rows, with the common rows that are nearest to it."""

    size: int  # its rare rows
    made: Synthetic  # as many new rows as any rate could ask for
    common: Ints  # shuffled


@dataclass(frozen=True)
class Pool:
    """All that any rates could add or drop, so that trials differ in their rates alone."""

    skew: Skew
    cells: list[Cell]

    @classmethod
    def of(cls, skew: Skew, cell_of: Ints, count: int, two_class: bool, seed: int) -> "Pool":
        """For so many cells, given the cell of each of the table's rows."""
        random, rare, common = np.random.default_rng(seed), skew.rare, skew.common
        towards = skew.without(rare) if two_class else rare
        reach = TWO_CLASS_REACH if two_class else 1.0
        neighbours = NeighbourSpace.of(skew.sample).nearest(rare, np.sort(towards), NEIGHBOURS)
        room = int(min(max(OVER) * len(rare), _balance(skew) - len(rare)))
        cells = []
        for cell in range(count):
            inside = cell_of[rare] == cell
            size = int(inside.sum())
            most = size * room // len(rare)
            made = Synthetic.between(
                skew.sample, rare[inside], neighbours[inside], most, reach, random
            )
            cells.append(Cell(size, made, random.permutation(common[cell_of[common] == cell])))
        return cls(skew, cells)

    def counts(self, rates: Rates) -> tuple[tuple[int, int], ...]:
        """The rows to make and to keep in each cell, never so many or so few as to pass balance."""
        pairs = list(zip(self.cells, rates, strict=True))
        made = [min(round(over * cell.size), len(cell.made.seeds)) for cell, (over, _) in pairs]
        least = (len(self.skew.rare) + sum(made)) / _balance(self.skew)
        kept = [math.ceil(min(max(keep, least), 1) * len(cell.common)) for cell, (_, keep) in pairs]
        return tuple(zip(made, kept, strict=True))

    def limit(self, rates: Rates) -> Rates:
        """The rates that these come to, once held back from passing balance."""
        return tuple(
            (made / max(cell.size, 1), kept / len(cell.common) if len(cell.common) else 1.0)
            for cell, (made, kept) in zip(self.cells, self.counts(rates), strict=True)
        )

    def at(self, rates: Rates) -> Resampling:
        """The rows that these rates keep and make."""
        pairs = list(zip(self.cells, self.counts(rates), strict=True))
        dropped = np.concatenate([cell.common[kept:] for cell, (_, kept) in pairs])
        made = Synthetic.joined([cell.made.first(count) for cell, (count, _) in pairs])
        return Resampling(self.skew.without(dropped), made)


def choose_rates(
    skew: Skew, cell_of: Ints, two_class: bool, learner: Learner, context: Context
) -> tuple[Rates, dict[str, float]] | None:
    """The best rates and each trial's score; None if no inner fold has rare rows on both sides."""
    rows, count, seed = skew.sample, int(cell_of.max()) + 1, context.seed
    share = max(ENOUGH_ROWS / len(rows), ENOUGH_RARE_ROWS / len(skew.rare))
    rows = rows.take(stratified_sample(rows.classes, round(share * len(rows)), seed))
    splits = list[tuple[Pool, Sample]]()
    for split in inner_splits(rows, INNER_FOLDS, seed):
        inner = replace(skew, sample=split.training)
        if inner.is_skewed and (split.held_out.classes == skew.target).any():
            splits.append((Pool.of(inner, cell_of, count, two_class, seed), split.held_out))
    if not splits:
        return None
    known: dict[object, Predictions] = {}

    @cache
    def score(rates: Rates) -> float:
        keys = [(at, pool.counts(rates)) for at, (pool, _) in enumerate(splits)]
        for key, (pool, validation) in zip(keys, splits, strict=True):
            if key not in known:  # the limits make many rates come to the same
                training = pool.at(rates).sample(rows.table)
                model = learner.fit(training, context.inner())
                known[key] = Predictions.of(model.predict, validation, training)
        scores = Scores(Predictions.pooled([known[key] for key in keys]))
        measures = ROC_AREA, PRC_AREA, F_MEASURE, G_MEAN
        return float(
            np.nanmean([each.of(scores, skew.target, scores.actions) for each in measures])
        )

    alike = [(rate,) * count for rate in product(OVER, KEEP)]
    trials = {_spelled("All clusters" if count > 1 else "All rows", r[0]): score(r) for r in alike}
    best: Rates = max(alike, key=score)
    for cell in range(count if count > 1 else 0):
        moves = [(*best[:cell], rate, *best[cell + 1 :]) for rate in _one_step_from(best[cell])]
        trials |= {_spelled(f"Cluster {cell + 1}", move[cell]): score(move) for move in moves}
        best_move = max(moves, key=score)
        if score(best_move) > score(best) + LEAST_GAIN:
            best = best_move
    return best, trials


def _balance(skew: Skew) -> float:
    """How many rare rows would weigh as much as the common class."""
    rare, common = skew.sizes
    return common / (rare / len(skew.rare))


def _one_step_from(rate: tuple[float, float]) -> list[tuple[float, float]]:
    row, column = OVER.index(rate[0]), KEEP.index(rate[1])
    return [
        (over, keep)
        for (i, over), (j, keep) in product(enumerate(OVER), enumerate(KEEP))
        if abs(i - row) + abs(j - column) == 1
    ]


def _spelled(where: str, rate: tuple[float, float]) -> str:
    return f"{where}: {rates_text(*rate)}"
