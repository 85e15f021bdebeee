"""Freund and Schapire's AdaBoost.M1."""

import math
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, Mask, softmax
from fitbench.engine.core.java_random import JavaRandom
from fitbench.engine.core.numbers import fixed, percent
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import AnyLearner, Context
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.tree.stump import DecisionStump
from fitbench.engine.meta.ensembles.drawing import Urn, running_total, with_unit_weights
from fitbench.engine.meta.ensembles.members import Members, numbers_to
from fitbench.engine.meta.ensembles.repeated import Repeated, seed_setting
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Prediction

_SLACK = 1e-6
_MOST_DRAWS = 10  # in one round, in search of a member that makes a mistake


def _odds(error: float) -> float:
    return (1 - error) / error


def _ends_boosting(error: float) -> bool:
    return error < _SLACK or error > 0.5 - _SLACK


@stored("boosted-model")
@dataclass(frozen=True, eq=False)
class BoostedModel(Model):
    """Each member votes for one class. A lone member gives its own answers."""

    members: tuple[Model, ...]
    errors: tuple[float, ...]  # each member's, on the rows as they were weighted in its round
    last_error: float | None  # of the round that ended boosting early, if one did

    def predict(self, sample: Sample) -> Prediction:
        if len(self.members) == 1:
            return self.members[0].predict(sample)
        votes = np.zeros((len(sample), len(sample.labels)))
        for member, error in zip(self.members, self.errors, strict=True):
            decisions = member.predict(sample).decisions
            answered = np.flatnonzero(decisions != UNCLASSIFIED)
            votes[answered, decisions[answered]] += math.log(_odds(error))
        return Prediction.likeliest(softmax(votes))

    def describe(self) -> Description:
        votes = ["–" if _ends_boosting(e) else fixed(math.log(_odds(e)), 2) for e in self.errors]
        columns = {
            "Member": numbers_to(len(self.members)),
            "Error": [percent(error) for error in self.errors],
            "Vote": votes,
        }
        return Description((Members.of(self._caption(), self.members, columns),))

    def _caption(self) -> str:
        caption = (
            "Each round gave more weight to the rows that the last member got wrong. The smaller "
            "a member's error on its weighted rows, the larger its vote."
        )
        if len(self.members) == 1:
            caption = "There is one member, so the answers are its own."
        if self.last_error is None:
            return caption
        found = "made no mistake" if self.last_error < _SLACK else "got half the weight wrong"
        return f"{caption} Boosting stopped early, when a round's model {found}."

    def threshold(self, positive: int) -> float | None:
        return self.members[0].threshold(positive) if len(self.members) == 1 else 0.5

    def shrunk(self, strength: float) -> Model:
        """Votes do not depend on probabilities, so only a lone member is changed."""
        if len(self.members) > 1:
            return self
        member = self.members[0].shrunk(strength)
        return self if member is self.members[0] else replace(self, members=(member,))


@dataclass(frozen=True)
class _Round:
    member: Model
    is_wrong: Mask  # by training row
    error: float
    generator: JavaRandom  # as the round's draws left it

    @classmethod
    def of(cls, member: Model, rows: Sample, weights: Floats, generator: JavaRandom) -> "_Round":
        is_wrong = member.predict(rows).decisions != rows.classes
        error = running_total(weights[is_wrong]) / running_total(weights)
        return cls(member, is_wrong, error, generator)

    def reweighted(self, weights: Floats) -> Floats:
        """The mistakes come to weigh half, and the total stays."""
        raised = np.where(self.is_wrong, weights * _odds(self.error), weights)
        return raised * running_total(weights) / running_total(raised)


class AdaBoost(Repeated):
    """Fits members in turn, each on rows weighted towards the mistakes of the one before."""

    title = "AdaBoost"
    weka_name = "AdaBoostM1"
    kind: Literal["adaboost"] = "adaboost"
    size: int = setting(
        10,
        "Members",
        "The most rounds. Boosting stops sooner if a member is perfect, or half wrong.",
        ge=1,
        le=10_000,
    )
    resample: bool = setting(
        False,
        "Draw rows by weight",
        "In place of weighting them. This is always done for a member that takes no weights.",
        advanced=True,
    )
    seed: int | None = seed_setting()
    base: AnyLearner = setting(
        DecisionStump(), "Member", "The learner that is fitted in each round."
    )

    @property
    def _draws_rows(self) -> bool:
        return self.resample or not self.base.tags.weights

    def _fit(self, rows: Sample, context: Context, seed: int, fitted: dict[int, Any]) -> Model:
        weights, generator = rows.weights, JavaRandom(seed)
        if self._draws_rows:
            weights = weights / running_total(weights)
        rounds: list[_Round] = []
        last_error = None
        for place, member_seed in enumerate(self._member_seeds(seed)):
            if place not in fitted and self._draws_rows:
                fitted[place] = self._drawn_round(rows, weights, context, copy(generator))
            elif place not in fitted:
                member = self._member(_weighted(rows, weights), context, member_seed)
                fitted[place] = _Round.of(member, rows, weights, generator)
            latest = fitted[place]
            if _ends_boosting(latest.error):
                rounds, last_error = rounds or [latest], latest.error
                break
            rounds.append(latest)
            weights, generator = latest.reweighted(weights), latest.generator
        members = tuple(each.member for each in rounds)
        return BoostedModel(members, tuple(each.error for each in rounds), last_error)

    def _drawn_round(
        self, rows: Sample, weights: Floats, context: Context, generator: JavaRandom
    ) -> _Round:
        urn, plain = Urn.of(weights), with_unit_weights(rows)
        for _ in range(_MOST_DRAWS):
            member = self.base.fit(plain.take(urn.draw(generator)), context.inner())
            latest = _Round.of(member, rows, weights, generator)
            if latest.error >= _SLACK:
                break
        return latest


def _weighted(rows: Sample, weights: Floats) -> Sample:
    """The rows with these weights. The table's cells, and so its sorted columns, are shared."""
    by_row = rows.table.weights.astype(float)
    by_row[rows.rows] = weights  # a row's repeats err together, so they keep one weight
    return Sample(replace(rows.table, weights=by_row), rows.rows)
