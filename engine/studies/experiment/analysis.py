"""What an experiment's fold scores show, for any measure and baseline."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.metrics.measures import ACCURACY, MEASURES_BY_ID, TOTAL_COST, Measure
from fitbench.engine.metrics.ranks import Ranking
from fitbench.engine.studies.comparison import Entry, is_constant, standing, tested_against
from fitbench.engine.studies.experiment.design import Experiment


def leading_measure(experiment: Experiment) -> Measure:
    """The first recipe's own choice; else total cost, if any recipe has costs; else accuracy."""
    if chosen := experiment.recipes[0].measure:
        return MEASURES_BY_ID[chosen]
    return TOTAL_COST if any(recipe.costs for recipe in experiment.recipes) else ACCURACY


@dataclass(frozen=True)
class Analysis:
    """Each recipe against the baseline on each data set, and the recipes' ranks across them."""

    experiment: Experiment
    measure: Measure
    baseline: int = 0  # a recipe's place
    is_corrected: bool = True  # by Holm's method, for the many comparisons

    @cached_property
    def entries(self) -> list[list[Entry | None]]:
        """Data sets × recipes. None where there are no scores."""
        return [self._row(row) for row in range(len(self.experiment.data_sets))]

    @cached_property
    def means(self) -> Floats:
        """Data sets × recipes, with NaN where there are no scores."""
        return np.array([[each.mean if each else math.nan for each in row] for row in self.entries])

    def standing(self, row: int, column: int) -> int | None:
        """1 if clearly better than the baseline, −1 if clearly worse, 0 if neither; or untested."""
        entry = self.entries[row][column]
        if entry is None or (math.isnan(entry.p) and not entry.is_reference):
            return None
        return standing(entry, self.measure)

    def tally(self, column: int) -> tuple[int, int, int]:
        """A recipe's wins, ties and losses against the baseline."""
        found = [self.standing(row, column) for row in range(len(self.entries))]
        return found.count(1), found.count(0), found.count(-1)

    @cached_property
    def ranked_recipes(self) -> list[int]:
        """Those with a score on some data set."""
        return np.flatnonzero(~np.isnan(self.means).all(axis=0)).tolist()

    @cached_property
    def ranked_means(self) -> Floats:
        """Of the `ranked_recipes`, on the data sets where all of them have a score."""
        means = self.means[:, self.ranked_recipes]
        return means[~np.isnan(means).any(axis=1)]

    @cached_property
    def ranking(self) -> Ranking | None:
        """Of the `ranked_recipes`. None until some data set has a score for each."""
        if not self.ranked_means.size:
            return None
        sign = -1 if self.measure.lower_is_better else 1
        return Ranking.of(sign * self.ranked_means, self.is_corrected)

    @property
    def mean_ranks(self) -> Floats:
        """For every recipe, with NaN for one that is not ranked."""
        ranks = np.full(len(self.experiment.recipes), math.nan)
        if self.ranking:
            ranks[self.ranked_recipes] = self.ranking.mean_ranks
        return ranks

    def _row(self, row: int) -> list[Entry | None]:
        experiment = self.experiment
        cells = [experiment.cell(row, column) for column in range(len(experiment.recipes))]
        scores = {
            column: cell.scores[self.measure.id]
            for column, cell in enumerate(cells)
            if cell and self.measure.id in cell.scores
        }
        entries = {
            column: Entry(
                experiment.recipe_names[column],
                values[~np.isnan(values)],
                column == self.baseline,
                is_constant(experiment.recipes[column]),
            )
            for column, values in scores.items()
        }
        base = cells[self.baseline]
        if base and self.baseline in scores and not base.obstacle:
            is_undefined = np.isnan(scores[self.baseline])
            paired = [at for at in scores if np.array_equal(np.isnan(scores[at]), is_undefined)]
            if np.count_nonzero(~is_undefined) > 1:
                tested = tested_against(
                    [entries[at] for at in paired], base.parts, self.is_corrected
                )
                entries.update(zip(paired, tested, strict=True))
        return [entries.get(column) for column in range(len(cells))]
