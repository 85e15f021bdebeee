"""The single figures by which runs are compared."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from fitbench.engine.core.arrays import Floats
from fitbench.engine.metrics.scores import Scores, ratio

MeasureId = Literal[
    "accuracy", "roc_area", "prc_area", "f_measure", "g_mean", "total_cost", "log_loss", "brier"
]
RARE = 0.2  # a class is rare below this fraction of the commonest one's weight


@dataclass(frozen=True)
class Measure:
    """One figure that sums up a run's scores.

    `id` names it in stored files and on the command line, so it never changes; `title` is what
    users read. `of` works it out from the scores, the positive class and the cost matrix.
    """

    id: MeasureId
    title: str
    of: Callable[[Scores, int, Floats], float]
    places: int = 3  # decimals shown
    of_positive: bool = True  # whether it depends on which class is the positive one
    lower_is_better: bool = False
    perfect: float = 1  # the highest score, where higher is better

    def loss(self, score: float) -> float:
        """The score turned so that lower is better. Given a loss, it gives the score back."""
        return score if self.lower_is_better else self.perfect - score


def g_mean(scores: Scores, positive: int) -> float:
    """The geometric mean of sensitivity and specificity. Unclassified rows count against both."""
    others = [label for label in range(scores.classes) if label != positive]
    specificity = ratio(scores.confusion[others][:, others].sum(), scores.actual[others].sum())
    return math.sqrt(scores.recall[positive] * specificity)


def _f_measure(scores: Scores, positive: int, _: Floats) -> float:
    """0 where no positive row is found: skipping such folds would flatter a run."""
    actual, called = scores.actual[positive], scores.predicted[positive]
    return 2 * scores.hits[positive] / (actual + called) if actual else math.nan


def _roc_area(scores: Scores, positive: int, _: Floats) -> float:
    return scores.curve(positive).roc_area


def _prc_area(scores: Scores, positive: int, _: Floats) -> float:
    return scores.curve(positive).prc_area


ACCURACY = Measure(
    "accuracy",
    "Accuracy (%)",
    lambda scores, *_: 100 * scores.accuracy,
    places=2,
    of_positive=False,
    perfect=100,
)
ROC_AREA = Measure("roc_area", "ROC area", _roc_area)
PRC_AREA = Measure("prc_area", "PRC area", _prc_area)
F_MEASURE = Measure("f_measure", "F-measure", _f_measure)
G_MEAN = Measure("g_mean", "G-mean", lambda scores, positive, _: g_mean(scores, positive))
TOTAL_COST = Measure(
    "total_cost",
    "Total cost (TC)",
    lambda scores, _, costs: scores.total_cost(costs),
    places=1,
    of_positive=False,
    lower_is_better=True,
)
LOG_LOSS = Measure(
    "log_loss",
    "Log loss",
    lambda scores, *_: scores.log_loss,
    of_positive=False,
    lower_is_better=True,
)
BRIER = Measure(
    "brier",
    "Brier score",
    lambda scores, *_: scores.brier,
    of_positive=False,
    lower_is_better=True,
)
MEASURES = (ACCURACY, ROC_AREA, PRC_AREA, F_MEASURE, G_MEAN, TOTAL_COST, LOG_LOSS, BRIER)
MEASURES_BY_ID: dict[str, Measure] = {measure.id: measure for measure in MEASURES}


def measure_without_costs(class_weights: Floats) -> Measure:
    """ROC area if one of two classes is rare, since accuracy then says little; else accuracy.

    Among more classes, one small class's ROC area would say nothing of all the others.
    """
    present = class_weights[class_weights > 0]
    is_skewed = len(present) == 2 and present.min() < RARE * present.max()
    return ROC_AREA if is_skewed else ACCURACY
