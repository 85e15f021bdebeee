"""One Clause At a Time: its settings, and the formulas that it learns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fitbench.engine.core.numbers import counted
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Caution, Context, Learner, Tags
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.rules.ocat.kernels import KERNELS
from fitbench.engine.learners.rules.ocat.search import FormulaSearch
from fitbench.engine.learners.rules.ripper.learner import Ripper
from fitbench.engine.learners.rules.rule_list import Listing, RuleList
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Prediction

MANY_ROWS = 10_000


@stored("formula-listing")
@dataclass(frozen=True)
class FormulaListing(Listing):
    """A paragraph for each class's formula, with a line for each clause."""

    remark = "A row that no rule covers, or that several do, has no likeliest class."

    def lines(self, rules: RuleList) -> Iterator[str]:
        yield from ("One Clause At a Time", "--------------------", "")
        for number, rule in enumerate(rules.rules):
            yield f"{rules.leaf_text(number)}, by {counted(len(rule), 'clause')}:"
            for place, clause in enumerate(rule):
                yield f"{'and' if place else 'if':>5} {rules.condition_text(clause)}"
            yield ""
        yield f"Number of Rules : {len(rules)}"


@stored("formulas-model")
@dataclass(frozen=True, eq=False)
class Formulas(Model):
    """A row that just one formula accepts gets its class. Any other is left unclassified."""

    rules: RuleList

    def predict(self, sample: Sample) -> Prediction:
        classes = len(self.rules.labels)
        is_accepted = np.zeros((len(sample), classes), bool)
        covered = zip(self.rules.answers, self.rules.coverage(sample), strict=True)
        for label, (positions, _) in covered:
            is_accepted[positions, label] = True
        is_clear = is_accepted.sum(axis=1) == 1
        shares = np.where(is_clear[:, None], is_accepted, 1 / classes)
        return Prediction(shares, np.where(is_clear, is_accepted.argmax(axis=1), UNCLASSIFIED))

    def describe(self) -> Description:
        return Description((self.rules,))


class OneClauseAtATime(Learner):
    """Triantaphyllou's logic-based method, with a greedy search in place of branch and bound."""

    title = "One Clause At a Time"
    own_tags = Tags(weights=False, any_order=False)  # it fits every row, whatever its weight

    kind: Literal["ocat"] = "ocat"
    tries: int = setting(
        5, "Tries", "The shortest of this many formulas is kept for each class.", ge=1, le=1000
    )

    @property
    def name(self) -> str:
        return "OCAT"

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"tries": (20, 10, 5, 2, 1)}

    def caution(self, sample: Sample) -> Caution | None:
        if len(sample) <= MANY_ROWS:
            return None
        return Caution(
            f"{self.title} fits every one of these {len(sample):,} rows, so its time grows with "
            "their square. RIPPER learns rules much sooner.",
            Ripper(),
        )

    def warm_up(self) -> None:
        KERNELS.warm_up()

    def fit(self, sample: Sample, context: Context) -> Model:
        rows, present = sample.labelled(), np.flatnonzero(sample.class_weights)
        if len(present) < 2 or not sample.attributes:
            return MajorityModel.of(sample)
        search = FormulaSearch(rows, context)
        formulas = tuple(search.formula(rows.classes == label, self.tries) for label in present)
        if not any(formulas):  # nothing tells the classes apart
            return MajorityModel.of(sample)
        shares = np.eye(len(sample.labels))[present]
        schema = sample.table.schema
        rules = RuleList(FormulaListing(), schema, sample.labels, formulas, shares, shares, present)
        counts = [rows.take(positions).class_weights for positions, _ in rules.coverage(rows)]
        return Formulas(replace(rules, counts=np.array(counts)))
