"""Logistic regression's odds ratios, with 95% intervals wherever those would hold."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.chart import MOST_NAMED_ROWS, Chart, Series
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.model import Model
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Findings, Result
from fitbench.engine.studies.base import Study
from fitbench.engine.studies.explain.odds_intervals import (
    MOST_TERMS,
    NoIntervalsError,
    with_intervals,
)
from fitbench.engine.studies.explain.terms import own_log_odds
from fitbench.engine.workers.plan import Plan

_FARTHEST = 700  # log odds whose exponential is still a number
_FARTHEST_DRAWN = 14  # about a million to one


@stored("odds-ratios")
@dataclass(frozen=True, eq=False)
class Ratios(Findings):
    """The odds ratios of the positive class, in the order of the attributes."""

    terms: tuple[str, ...]
    comparisons: tuple[str, ...]
    log_odds: Floats  # terms × (value, low, high); the last two are NaN if they are withheld
    method: str

    @property
    def ratios(self) -> Floats:
        """Terms × (value, low, high)."""
        return np.exp(self.log_odds.clip(-_FARTHEST, _FARTHEST))

    def blocks(self, result: Result) -> list[Block]:
        return [self.chart(result)]

    def chart(self, result: Result) -> Chart:
        """A dot and an interval for each term, or for the strongest of many."""
        title = f"Odds ratios of {result.labels[result.positive]}"
        shown = self._strongest(MOST_NAMED_ROWS)
        drawn = np.exp(self.log_odds[shown].clip(-_FARTHEST_DRAWN, _FARTHEST_DRAWN))
        dots = Series.in_rows("", drawn[:, 0], "right", "row-dots", drawn[:, 1:])
        names = tuple(f"{self.terms[at]} ({self.comparisons[at]})" for at in shown)
        x_title = f"Odds ratio of {result.labels[result.positive]}"
        if len(shown) < len(self.terms):
            x_title += f": the {len(shown)} strongest of {len(self.terms):,} terms"
        figures = self._grid(title)
        return Chart(title, x_title, "", (dots,), figures, self.method, True, row_names=names)

    def _grid(self, title: str) -> Grid:
        width = 1 if np.isnan(self.log_odds[:, 1]).all() else 3
        header = ["Term", "Comparison", *["Odds ratio", "95% from", "to"][:width]]
        ratios, listed = self.ratios, self._strongest(MOST_TERMS)
        lines = [
            [self.terms[at], self.comparisons[at], *_spelled(ratios[at, :width])] for at in listed
        ]
        if len(listed) < len(self.terms):
            lines.append([f"… and {len(self.terms) - len(listed):,} weaker terms", "", ""])
        return Grid(title, header, lines)

    def _strongest(self, most: int) -> list[int]:
        """In their own order. Units differ, so a term is measured by its interval if it has one."""
        value, low, high = self.log_odds.T
        strengths = abs(value) / np.nan_to_num(high - low, nan=1)
        return sorted(np.argsort(-strengths, stable=True)[:most].tolist())


def _spelled(ratios: Floats) -> list[str]:
    """One term's figures, with more places if all are near 1, as they are for a small unit."""
    farthest = np.clip(abs(ratios - 1).max(), 1e-9, 1)
    places = max(1 - int(np.floor(np.log10(farthest))), 3)
    return [f"{each:.{places}f}" if 0.01 <= each < 1000 else f"{each:.3g}" for each in ratios]


class OddsRatios(Study):
    """Fits a two-class logistic regression again with no penalty, as a paper would report it."""

    title = "Odds ratios"
    name = "odds-ratios"

    def refusal(self, result: Result) -> str:
        if not isinstance(result.recipe.learner, Logistic):
            return "Only logistic regression has odds ratios."
        weights = Sample.of(result.table).class_weights
        if np.count_nonzero(weights) != 2 or not weights[result.positive]:
            return "Odds ratios need two classes. Merge the labels of the class into two."
        return ""

    def fits(self, result: Result) -> int:
        return 1

    def plan(self, result: Result) -> Plan[Findings]:
        job = _ratios, result.table, result.recipe, result.model, result.positive
        return Plan([job], lambda results, _: results[0], lambda _: "Working out odds ratios")


def _ratios(table: Table, recipe: Recipe, model: Model | None, positive: int) -> Ratios:
    try:
        terms, log_odds, method = with_intervals(table, recipe, positive)
    except NoIntervalsError as reason:
        own = own_log_odds(model or recipe.fit(Sample.of(table)), table, positive)
        terms, log_odds = list(own), np.full((len(own), 3), np.nan)
        log_odds[:, 0] = list(own.values())
        method = (
            f"Intervals are withheld: {reason} These ratios are those of the run's own model, "
            "whose penalty draws them towards 1, and which takes a missing value as the mean."
        )
    names = tuple(term.name for term in terms)
    return Ratios(names, tuple(term.comparison for term in terms), log_odds, method)
