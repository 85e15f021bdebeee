"""Wolpert's stacking: a further learner finds how to combine the members' probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import inner_splits
from fitbench.engine.data.table import Attribute, Table
from fitbench.engine.learners.base import AnyLearner, Context, Tags
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.meta.ensembles.members import Members, numbers_to
from fitbench.engine.meta.ensembles.voting import Committee, Vote
from fitbench.engine.metrics.predictions import Prediction


def _opinions(members: Sequence[Model], sample: Sample) -> Floats:
    """Rows × each member's probability of each class."""
    return np.hstack([member.predict(sample).shares for member in members])


def _as_rows(opinions: Floats, names: Sequence[str], sample: Sample) -> Sample:
    """What the combiner sees: the opinions, with these rows' classes, weights and families."""
    table = sample.table
    inputs = [
        Attribute(f"{name} ({number}): {label}")
        for number, name in enumerate(names, 1)
        for label in sample.labels
    ]
    values = np.asfortranarray(np.column_stack([opinions, sample.column(table.class_index)]))
    made = Table(table.name, (*inputs, table.class_attribute), values, sample.weights, len(inputs))
    partners = None if table.partners is None else table.partners[sample.rows]
    return Sample.of(replace(made, kinship=sample.families, partners=partners))


@stored("stacked-model")
@dataclass(frozen=True, eq=False)
class StackedModel(Model):
    """The combiner answers from the members' probabilities."""

    members: tuple[Model, ...]
    names: tuple[str, ...]
    combiner: Model
    combiner_name: str
    folds: int

    def predict(self, sample: Sample) -> Prediction:
        opinions = _opinions(self.members, sample)
        return self.combiner.predict(_as_rows(opinions, self.names, sample))

    def describe(self) -> Description:
        caption = (
            "The combiner learned from the members' probabilities for rows that they had not "
            f"seen, in {self.folds} inner folds. The members were then fitted on all the rows."
        )
        columns = {
            "Member": (*numbers_to(len(self.members)), "Combiner"),
            "Learner": (*self.names, self.combiner_name),
        }
        return Description((Members.of(caption, (*self.members, self.combiner), columns),))

    def threshold(self, positive: int) -> float | None:
        return self.combiner.threshold(positive)

    def shrunk(self, strength: float) -> Model:
        """Only the combiner: it learned from the members as they are."""
        combiner = self.combiner.shrunk(strength)
        return self if combiner is self.combiner else replace(self, combiner=combiner)


class Stacking(Committee):
    """With too few rows to hold any out, the members vote instead."""

    title = "Stacking"
    weka_name = "Stacking"
    own_tags = Tags(sparse=True, any_order=False)
    kind: Literal["stacking"] = "stacking"
    combiner: AnyLearner = setting(
        Logistic(), "Combiner", "It learns the class from the members' probabilities."
    )
    folds: int = setting(
        5,
        "Inner folds",
        "The combiner learns from answers for rows that the members did not see.",
        advanced=True,
        ge=2,
        le=100,
    )

    def fits(self, attributes: int) -> int:
        members = sum(member.fits(attributes) for member in self.members)
        return (self.folds + 1) * members + self.combiner.fits(len(self.members))

    def refusal(self, sample: Sample) -> str:
        """The combiner is asked about probabilities, which are all that it sees."""
        classes = len(sample.labels)
        even = np.full((len(sample), len(self.members) * classes), 1 / classes)
        refusals = [member.refusal(sample) for member in self.members]
        refusals.append(self.combiner.refusal(_as_rows(even, self.member_names, sample)))
        return next(filter(None, refusals), "")

    def fit(self, sample: Sample, context: Context) -> Model:
        rows = sample.labelled()
        splits = inner_splits(rows, self.folds, context.seed) if len(rows) else []
        if not splits:
            return Vote(members=self.members).fit(sample, context)
        opinions = [
            _opinions(self.fitted_members(split.training, context), split.held_out)
            for split in splits
        ]
        held_out = rows.take(np.concatenate([split.positions for split in splits]))
        unseen = _as_rows(np.vstack(opinions), self.member_names, held_out)
        combiner = self.combiner.fit(unseen, context.inner())
        members = self.fitted_members(sample, context)
        return StackedModel(members, self.member_names, combiner, self.combiner.name, len(splits))
