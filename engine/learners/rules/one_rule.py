"""Holte's OneR: the one attribute that predicts the class best."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.numbers import trimmed
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute
from fitbench.engine.learners.base import Context, Learner, Tags
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.rules.conditions import Clause, Condition, Rule
from fitbench.engine.learners.rules.rule_list import Listing, RuleList
from fitbench.engine.learners.rules.scanning import KERNELS
from fitbench.engine.learners.rules.scanning.preparing import scan_of
from fitbench.engine.learners.rules.scanning.searches import NO_COLUMN, best_rule
from fitbench.engine.learners.rules.wording import java_style
from fitbench.engine.metrics.predictions import Prediction


@stored("one-rule-listing")
@dataclass(frozen=True)
class OneRuleListing(Listing):
    """The attribute's name, and then a line for each of its labels or intervals."""

    attribute_name: str

    def threshold(self, condition: Condition) -> str:
        return java_style(condition.value)

    def lines(self, rules: RuleList) -> Iterator[str]:
        yield f"{self.attribute_name}:"
        for number, rule in enumerate(rules.rules):
            yield f"\t{self._case(rules, rule[-1])}\t-> {rules.answer_text(number)}"
        right = float(np.nansum(rules.accuracies * rules.weights))
        yield f"({trimmed(right, 2)}/{trimmed(rules.weights.sum(), 2)} instances correct)"

    def _case(self, rules: RuleList, condition: Condition | Clause) -> str:
        assert isinstance(condition, Condition)
        match condition.relation:
            case "is missing":
                return "?"
            case "is known":
                return "not ?"
            case "=":
                return rules.value_text(condition)
        return f"{condition.relation} {rules.value_text(condition)}"


@stored("one-rule-model")
@dataclass(frozen=True, eq=False)
class OneRuleModel(Model):
    """An answer for each label or interval of one attribute, and one for a missing value."""

    attributes: tuple[Attribute, ...]  # the table's
    labels: tuple[str, ...]
    column: int
    boundaries: Floats  # between the intervals; a value on one goes up
    counts: Floats  # cases × classes; the last case is a missing value

    @property
    def answers(self) -> Ints:
        """Each case's commonest class; the first, if it had no rows."""
        return self.counts.argmax(axis=1)

    def predict(self, sample: Sample) -> Prediction:
        cells, missing = sample.column(self.column), len(self.counts) - 1
        if self.attributes[self.column].is_nominal:
            cases = np.fmin(cells, missing).astype(np.intp)
        else:
            intervals = np.searchsorted(self.boundaries, cells, side="right")
            cases = np.where(np.isnan(cells), missing, intervals)
        answers = self.answers[cases]
        return Prediction(np.eye(len(self.labels))[answers], answers)

    def describe(self) -> Description:
        rules = self._rules_for_known_values()
        if self.counts[-1].any():
            rules.append((Condition(self.column, "is missing"),))
        counts, answers = self.counts[: len(rules)], self.answers[: len(rules)]
        shares = np.eye(len(self.labels))[answers]
        listing = OneRuleListing(self.attributes[self.column].name)
        block = RuleList(
            listing, self.attributes, self.labels, tuple(rules), counts, shares, answers
        )
        return Description((block,))

    def _rules_for_known_values(self) -> list[Rule]:
        column = self.column
        if self.attributes[column].is_nominal:
            return [(Condition(column, "=", label),) for label in range(len(self.counts) - 1)]
        if not len(self.boundaries):
            return [(Condition(column, "is known"),)]
        floors: list[Rule] = [(Condition(column, ">=", cut),) for cut in self.boundaries.tolist()]
        ceilings: list[Rule] = [(Condition(column, "<", cut),) for cut in self.boundaries.tolist()]
        return [low + high for low, high in zip([(), *floors], [*ceilings, ()], strict=True)]


class OneRule(Learner):
    """Answers by the one attribute that gets most training rows right, as Weka's OneR does."""

    title = "OneR"
    weka_name = "OneR"
    own_tags = Tags(weights=False)  # it honours weights, but Weka's boosting draws rows for it

    kind: Literal["one-rule"] = "one-rule"
    min_bucket: int = setting(
        6,
        "Rows per interval",
        "An interval of a numeric attribute needs this many rows of its commonest class.",
        ge=1,
        le=10**9,
    )

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"min_bucket": (96, 48, 24, 12, 6, 3, 2, 1)}

    def warm_up(self) -> None:
        KERNELS.warm_up()

    def fit(self, sample: Sample, context: Context) -> Model:
        if not sample.class_weights.any():
            return MajorityModel.of(sample)
        scan, table = scan_of(sample, context), sample.table
        cells = len(table) * len(table.attributes)
        column, cases = KERNELS.call(best_rule, cells, scan, float(self.min_bucket))
        if column == NO_COLUMN:
            return MajorityModel.of(sample)
        cuts = 0 if table.attributes[column].is_nominal else cases - 1
        counts = np.vstack([scan.counts[:cases], scan.missing])
        return OneRuleModel(
            table.schema, sample.labels, int(column), scan.values[:cuts].copy(), counts
        )
