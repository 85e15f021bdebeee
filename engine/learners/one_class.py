"""One-class learning: describe the usual class alone, and flag the rows that lie far from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, log
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, row_blocks, softmax
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.core.numbers import counted, percent, trimmed
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import Matrix
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.encoding import Encoder, Scale
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.neighbours import (
    LIBRARIES,
    SAME_DISTANCE,
    Search,
    nearest,
    search_among,
)
from fitbench.engine.metrics.predictions import Prediction

MOST_PROBES = 5_000  # usual rows whose own scores set the limit
MOST_RELATIVES = 100  # of a row, that are passed over to reach its unrelated neighbours
CLEAR_MAJORITY = 1.1  # the positive class is the usual one only if it is this many times larger
MEDIAN_ODDS = 9  # to 1, that a row with the median score is usual


@stored("one-class-model")
@dataclass(frozen=True, eq=False)
class OneClassModel(Model):
    """A row's score is its mean distance to the nearest usual rows. Above `limit` it is flagged."""

    encoder: Encoder
    labels: tuple[str, ...]
    usual: int  # the class that was learned
    others: Floats  # how a flagged row's probability is divided among the classes
    rows: Matrix  # of the usual class, encoded
    k: int
    median: float  # of the usual rows' own scores
    limit: float
    flagged: float  # the fraction of the usual rows that lie above the limit

    @cached_property
    def _search(self) -> Search:
        return search_among(self.rows)

    def scores(self, sample: Sample) -> Floats:
        """Each row's mean distance to its `k` nearest usual rows."""
        load_libraries(*LIBRARIES)
        scores = np.empty(len(sample))
        for block in row_blocks(len(sample), self.encoder.width + self.k):
            rows = self.encoder.complete(Sample(sample.table, sample.rows[block]))
            distances, _ = nearest(self._search, rows, self.k)
            scores[block] = distances.mean(axis=1)
        return scores

    def predict(self, sample: Sample) -> Prediction:
        slope = log(MEDIAN_ODDS) / (self.limit - self.median)
        log_odds = slope * (self.scores(sample) - self.limit)
        usual, unusual = softmax(np.column_stack([np.zeros(len(sample)), log_odds])).T
        shares = np.outer(unusual, self.others)
        shares[:, self.usual] = usual
        return Prediction.likeliest(shares)

    def describe(self) -> Description:
        usual, other = self.labels[self.usual], self.labels[self.others.argmax()]
        return Description.in_words(
            f"Learned from the {counted(self.rows.shape[0], 'row')} of {usual} alone.\n"
            f"A row's score is its mean distance to the nearest {self.k:,} of them, in that "
            "class's standard deviations.\n"
            f"Their own median score is {trimmed(self.median)}.\n"
            f"A row that scores above {trimmed(self.limit)} is called {other}; "
            f"so are {percent(self.flagged)} of the rows of {usual}."
        )


class OneClass(Learner):
    """Learns the larger of two classes, and answers the other for a row that is far from it."""

    title = "One-class"
    libraries = LIBRARIES
    kind: Literal["one-class"] = "one-class"
    k: int = setting(
        5,
        "Neighbours (k)",
        "A row's score is its mean distance to this many rows of the usual class.",
        ge=1,
        le=1_000,
    )
    false_alarms: float = setting(
        0.1,
        "False alarms",
        "The fraction of the usual class that is flagged. More finds more of the rare class.",
        gt=0,
        le=0.5,
    )

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"k": (51, 31, 21, 15, 9, 7, 5, 3, 1)}

    def refusal(self, sample: Sample) -> str:
        classes = np.count_nonzero(sample.class_weights)
        if classes <= 2:
            return super().refusal(sample)
        return (
            f"One-class learning tells one usual class from one rare class, but there are "
            f"{classes} classes. Make them two with the filter “Merge or rename labels”, or "
            "choose another learner."
        )

    def fit(self, sample: Sample, context: Context) -> Model:
        rows = sample.labelled()
        usual = _usual_class(rows, context.positive)
        members = rows.take(rows.classes == usual)
        if len(members) < 2 or len(rows.labels) < 2:
            return MajorityModel.of(rows)
        encoder = _standardised_by(members, Encoder.of(rows))
        if not encoder.width:
            return MajorityModel.of(rows)
        self.warm_up()
        encoded = encoder.complete(members)
        k = min(self.k, len(members) - 1)
        probes = np.arange(0, len(members), ceil(len(members) / MOST_PROBES))
        scores = _own_scores(encoded, members.families, probes, k)
        weights = members.weights[probes]
        median, limit = _median_and_limit(scores, weights, self.false_alarms)
        flagged = float(np.average(scores > limit, weights=weights))
        others = _other_classes(rows, usual)
        return OneClassModel(
            encoder, rows.labels, usual, others, encoded, k, median, limit, flagged
        )


def _usual_class(rows: Sample, positive: int) -> int:
    """The class with most families, which neither oversampling nor cost weights can change."""
    sizes = np.zeros(len(rows.labels))
    for label in np.flatnonzero(rows.class_weights):
        sizes[label] = len(np.unique(rows.families[rows.classes == label]))
    sizes[positive] /= CLEAR_MAJORITY
    return int(sizes.argmax())


def _other_classes(rows: Sample, usual: int) -> Floats:
    """Their frequencies among themselves; or equal ones, if training has none of them."""
    weights = rows.class_weights.copy()
    if np.count_nonzero(weights) < 2:
        weights[:] = 1
    weights[usual] = 0
    return weights / weights.sum()


def _standardised_by(members: Sample, encoder: Encoder) -> Encoder:
    """A number that never varies among the members keeps its scale, so that it still counts."""
    whole, own = encoder.scale, Scale.of(members)
    _, in_whole, in_own = np.intersect1d(whole.inputs, own.inputs, return_indices=True)
    means, deviations = whole.means.copy(), whole.deviations.copy()
    means[in_whole] = own.means[in_own]
    deviations[in_whole] = own.deviations[in_own]
    return replace(encoder, scale=replace(whole, means=means, deviations=deviations))


def _own_scores(rows: Matrix, families: Ints, probes: Ints, k: int) -> Floats:
    """The probes' scores as if they were new rows: without themselves, their copies or group."""
    largest_family = np.unique(families, return_counts=True)[1].max()
    count = min(k + min(largest_family, MOST_RELATIVES), len(families))
    distances, found = nearest(search_among(rows), rows[probes], count)
    is_relative = families[found] == families[probes, None]
    distances = np.where(is_relative, distances[:, -1:], distances)
    return np.sort(distances, axis=1)[:, :k].mean(axis=1)


def _median_and_limit(scores: Floats, weights: Floats, false_alarms: float) -> tuple[float, float]:
    """The limit lies halfway to the next score, so that rows which tie on it are not flagged."""
    order = np.argsort(scores)
    fractions = np.cumsum(weights[order]) / weights.sum()
    places = np.searchsorted(fractions, np.array([0.5, 1 - false_alarms]) - 1e-9)
    median, last_usual = scores[order[places]]
    above = scores[scores > last_usual + SAME_DISTANCE]
    limit = (last_usual + above.min()) / 2 if len(above) else last_usual + SAME_DISTANCE
    return float(median), float(limit)
