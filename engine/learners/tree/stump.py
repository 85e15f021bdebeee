"""The decision stump: a tree of one test."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.rules.conditions import Condition
from fitbench.engine.learners.rules.rule_list import Listing, RuleList
from fitbench.engine.learners.rules.scanning import KERNELS
from fitbench.engine.learners.rules.scanning.preparing import scan_of
from fitbench.engine.learners.rules.scanning.searches import NO_COLUMN, best_test
from fitbench.engine.learners.rules.wording import java_style
from fitbench.engine.metrics.predictions import Prediction

PASSES, FAILS, MISSING = range(3)  # the groups that a test makes


@stored("stump-listing")
@dataclass(frozen=True)
class StumpListing(Listing):
    """Each group's answer, and then its probabilities."""

    def threshold(self, condition: Condition) -> str:
        return java_style(condition.value)

    def lines(self, rules: RuleList) -> Iterator[str]:
        yield from ("Decision Stump", "", "Classifications", "")
        for group in range(len(rules)):
            yield f"{rules.rule_text(group)} : {rules.answer_text(group)}"
        yield from ("", "Class distributions", "")
        for group, shares in enumerate(rules.shares):
            yield rules.rule_text(group)
            yield "\t".join(rules.labels)
            yield "\t".join(map(java_style, shares))


@stored("stump-model")
@dataclass(frozen=True, eq=False)
class StumpModel(Model):
    """One test, and the training rows that passed it, failed it, or had no value for it."""

    attributes: tuple[Attribute, ...]  # the table's
    labels: tuple[str, ...]
    test: Condition
    counts: Floats  # groups × classes

    @property
    def shares(self) -> Floats:
        """Each group's probabilities. An empty one answers as missing values do, or all rows."""
        counts = self.counts.copy()
        if not counts[MISSING].any():
            counts[MISSING] = counts.sum(axis=0)
        counts[~counts.any(axis=1)] = counts[MISSING]
        return counts / counts.sum(axis=1, keepdims=True)

    def predict(self, sample: Sample) -> Prediction:
        groups, shares = _groups(self.test, sample), self.shares
        return Prediction(shares.take(groups, axis=0), shares.argmax(axis=1)[groups])

    def describe(self) -> Description:
        test, shares = self.test, self.shares
        opposite = Condition(test.column, "!=" if test.relation == "=" else ">", test.value)
        rules = (test,), (opposite,), (Condition(test.column, "is missing"),)
        answers = shares.argmax(axis=1)
        block = RuleList(
            StumpListing(), self.attributes, self.labels, rules, self.counts, shares, answers
        )
        return Description((block,))


class DecisionStump(Learner):
    """The one test that leaves the least class entropy, as in Weka's DecisionStump."""

    title = "Decision stump"
    weka_name = "DecisionStump"

    kind: Literal["stump"] = "stump"

    def warm_up(self) -> None:
        KERNELS.warm_up()

    def fit(self, sample: Sample, context: Context) -> Model:
        if not sample.class_weights.any():
            return MajorityModel.of(sample)
        table, rows, classes = sample.table, sample.labelled(), len(sample.labels)
        cells = len(table) * len(table.attributes)
        scratch = np.empty((2, classes))
        column, value = KERNELS.call(best_test, cells, scan_of(sample, context), *scratch)
        if column == NO_COLUMN:
            return MajorityModel.of(sample)
        is_nominal = table.attributes[column].is_nominal
        test = Condition(int(column), "=" if is_nominal else "<=", float(value))
        places = _groups(test, rows) * classes + rows.classes
        counts = np.bincount(places, rows.weights, 3 * classes).astype(float)
        return StumpModel(table.schema, sample.labels, test, counts.reshape(3, classes))


def _groups(test: Condition, sample: Sample) -> Ints:
    cells = sample.column(test.column)
    return np.where(np.isnan(cells), MISSING, np.where(test.degrees(cells), PASSES, FAILS))
