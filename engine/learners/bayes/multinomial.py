"""Multinomial naive Bayes, for inputs that count things, such as the words of a text."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, softmax
from fitbench.engine.core.blocks import Text
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import Matrix
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Kind
from fitbench.engine.learners.base import Context, Learner, Tags
from fitbench.engine.learners.bayes.naive import smoothed
from fitbench.engine.learners.listing import listing, shortened
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.metrics.predictions import Prediction

MOST_TELLING, MOST_CLASSES = 15, 12  # that a description lists
LARGEST_COUNT = 1e100  # keeps a wild value's sums finite


@stored("multinomial-model")
@dataclass(frozen=True, eq=False)
class MultinomialModel(Model):
    """A class scores its prior times each input's probability to the power of its count."""

    labels: tuple[str, ...]
    names: tuple[str, ...]  # of the inputs
    priors: Floats
    counts: Floats  # classes × inputs
    smoothing: float

    def predict(self, sample: Sample) -> Prediction:
        logs = np.log(smoothed(self.counts, self.smoothing))
        return Prediction.likeliest(softmax(_counts(sample) @ logs.T + np.log(self.priors)))

    def describe(self) -> Description:
        figures = np.column_stack([self.priors, self.counts.sum(axis=1)])
        text = (
            "In each class, an attribute's probability is its part of all the counts.\n"
            "A telling attribute is both common in a class and rarer in the others.\n\n"
        ) + listing(self.labels, ["prior", "total count"], figures)
        shown = range(min(len(self.labels), MOST_CLASSES))
        rows = [row for label in shown for row in self._telling(label)]
        header = ["Attribute", "Class", "Probability", "In other classes", "Times as likely"]
        return Description((Text(text), Grid("Most telling attributes", header, rows)))

    def _telling(self, label: int) -> list[list[str]]:
        """The inputs that add most, on average, to the class's lead over the others."""
        counts = self.counts[label]
        own = smoothed(counts, self.smoothing)
        others = smoothed(np.delete(self.counts, label, axis=0).sum(axis=0), self.smoothing)
        evidence = counts * np.log(own / others)
        best = np.argsort(-evidence, kind="stable")[:MOST_TELLING]
        return [
            [
                shortened(self.names[at]),
                shortened(self.labels[label], 20),
                fixed(own[at], 5),
                fixed(others[at], 5),
                fixed(own[at] / others[at], 1),
            ]
            for at in best[evidence[best] > 0]
        ]


class MultinomialBayes(Learner):
    """Takes each row to be a bag of counts, drawn from its class's own frequencies."""

    title = "Multinomial naive Bayes"
    weka_name = "NaiveBayesMultinomial"
    own_tags = Tags(sparse=True)
    kind: Literal["multinomial-bayes"] = "multinomial-bayes"
    smoothing: float = setting(
        1.0,
        "Smoothing",
        "Added to every attribute's count in a class, so that none is taken to be impossible.",
        advanced=True,
        ge=1e-9,
        le=1e6,
    )

    @property
    def name(self) -> str:
        return "Multinomial Bayes"

    def refusal(self, sample: Sample) -> str:
        needs = "Multinomial naive Bayes needs counts, but"
        for attribute in sample.attributes:
            if attribute.kind is not Kind.NUMERIC:
                holds = "labels" if attribute.is_nominal else "dates"
                return (
                    f"{needs} “{attribute.name}” holds {holds}. Remove it, or choose Naive Bayes."
                )
        cells = sample.labelled().matrix()
        if (_stored_values(cells) >= 0).all():
            return ""
        negative = _columns_with(cells < 0)
        if len(negative):
            name = sample.attributes[negative[0]].name
            return f"{needs} “{name}” has negative values. Remove it, or choose Naive Bayes."
        name = sample.attributes[np.isnan(cells.sum(axis=0)).argmax()].name
        return (
            f"{needs} “{name}” has missing values. Add the filter “Fill missing values”, or "
            "choose Naive Bayes."
        )

    def fit(self, sample: Sample, context: Context) -> Model:
        rows = sample.labelled()
        if np.count_nonzero(rows.class_weights) < 2 or not rows.attributes:
            return MajorityModel.of(rows)
        cells = _counts(rows)
        members = np.zeros((len(rows.labels), len(rows)))
        members[rows.classes, np.arange(len(rows))] = rows.weights
        names = tuple(attribute.name for attribute in rows.attributes)
        priors = smoothed(rows.class_weights, self.smoothing)
        return MultinomialModel(rows.labels, names, priors, members @ cells, self.smoothing)


def _stored_values(cells: Matrix) -> Floats:
    return cells if isinstance(cells, np.ndarray) else cells.data


def _columns_with(marks: Matrix) -> Ints:
    return np.flatnonzero(marks.sum(axis=0))


def _counts(sample: Sample) -> Matrix:
    """The inputs. A missing or negative value, which new rows may hold, counts as 0."""
    cells = sample.matrix()
    values = _stored_values(cells)
    if values.min(initial=0) >= 0 and values.max(initial=0) <= LARGEST_COUNT:
        return cells
    cells = cells.copy()
    values = _stored_values(cells)
    values[:] = np.fmax(values, 0).clip(max=LARGEST_COUNT)
    return cells
