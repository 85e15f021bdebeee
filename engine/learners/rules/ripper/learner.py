"""RIPPER's settings, and its list of rules: each class in turn, from the rarest."""

from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.settings import setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learner, Tags
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.rules.conditions import Condition, Relation, Rule
from fitbench.engine.learners.rules.decision_list import DecisionList
from fitbench.engine.learners.rules.ripper.building import ClassRules, first_covering
from fitbench.engine.learners.rules.ripper.kernels import KERNELS
from fitbench.engine.learners.rules.ripper.kernels.growing import AT_LEAST, AT_MOST, EQUAL
from fitbench.engine.learners.rules.ripper.lengths import Lengths
from fitbench.engine.learners.rules.ripper.listing import RipperListing
from fitbench.engine.learners.rules.ripper.rows import Candidate, RipperRows
from fitbench.engine.learners.rules.rule_list import SLACK, RuleList

_RELATIONS: dict[float, Relation] = {EQUAL: "=", AT_LEAST: ">=", AT_MOST: "<="}


class Ripper(Learner):
    """Cohen's RIPPER, as Weka's JRip learns it."""

    title = "RIPPER"
    weka_name = "JRip"
    own_tags = Tags(any_order=False)

    kind: Literal["ripper"] = "ripper"
    prune: bool = setting(True, "Prune", "Shorten each rule on rows that it did not grow on.")
    folds: int = setting(
        3,
        "Folds",
        "One of this many parts of the rows prunes each rule, and the others grow it.",
        when={"prune": (True,)},
        ge=2,
        le=100,
    )
    min_weight: float = setting(
        2.0, "Rows per rule", "A condition must leave this many rows of its class.", ge=0, le=1e9
    )
    optimisations: int = setting(
        2,
        "Optimisations",
        "How often every rule is compared with a revision and a replacement.",
        when={"prune": (True,)},
        ge=0,
        le=100,
    )

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"min_weight": (128, 64, 32, 16, 8, 4, 2, 1)}

    def warm_up(self) -> None:
        KERNELS.warm_up()

    def fit(self, sample: Sample, context: Context) -> Model:
        if not sample.class_weights.any():
            return MajorityModel.of(sample)
        data = RipperRows(sample.labelled(), context, self.folds, self.min_weight)
        found, targets = self._learn(data, sample.class_weights)
        table, classes = data.table, len(sample.labels)
        places = first_covering(found, data.rows) * classes + table.classes[data.rows]
        counts = np.bincount(places, table.weights[data.rows], len(targets) * classes).astype(float)
        rules = [*(_tidied(each.conditions, table.inputs) for each in found), ()]
        listing = RipperListing(table.class_attribute.name, tuple(targets))
        counts = counts.reshape(-1, classes)
        return DecisionList(RuleList.by_counts(listing, sample, rules, counts, targets))

    def _learn(self, data: RipperRows, class_weights: Floats) -> tuple[list[Candidate], list[int]]:
        """The rules with conditions, and the class of each rule, the last one included."""
        found, targets, in_play = list[Candidate](), list[int](), data.rows
        for turn, label in enumerate(data.class_order[:-1]):
            data.aim_at(label)
            negatives, positives = data.weigh(in_play)[0]
            if positives <= SLACK:
                continue
            expected = float(class_weights[label] / class_weights[data.class_order[turn:]].sum())
            builder = ClassRules(data, in_play, Lengths(negatives, positives, expected), self.prune)
            rules, in_play = builder.learn(self.optimisations if self.prune else 0)
            found += rules
            targets += [label] * len(rules)
        return found, [*targets, data.class_order[-1]]


def _tidied(conditions: Floats, inputs: list[int]) -> Rule:
    """Without the bounds that a later one tightens, as each later bound on one side does."""
    kept: dict[tuple[float, float], Condition] = {}
    for position, sign, value in conditions.tolist():
        kept.pop((position, sign), None)
        kept[position, sign] = Condition(inputs[int(position)], _RELATIONS[sign], value)
    return tuple(kept.values())
