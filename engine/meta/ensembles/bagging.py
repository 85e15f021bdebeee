"""Bagging: Breiman's bootstrap aggregating."""

from typing import Any, Literal

import numpy as np

from fitbench.engine.core.java_random import JavaRandom
from fitbench.engine.core.settings import setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import AnyLearner, Context
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.meta.ensembles.averaging import AveragedModel
from fitbench.engine.meta.ensembles.drawing import Urn, with_unit_weights
from fitbench.engine.meta.ensembles.members import numbers_to
from fitbench.engine.meta.ensembles.repeated import Repeated, seed_setting


class Bagging(Repeated):
    """Fits each member on a bag: as many rows as there are, drawn with replacement."""

    title = "Bagging"
    weka_name = "Bagging"
    kind: Literal["bagging"] = "bagging"
    size: int = setting(
        10, "Members", "More members give steadier answers, and take longer.", ge=1, le=10_000
    )
    seed: int | None = seed_setting()
    base: AnyLearner = setting(DecisionTree(), "Member", "The learner that is fitted on each bag.")

    def _fit(self, rows: Sample, context: Context, seed: int, fitted: dict[int, Any]) -> Model:
        urn, plain = Urn.of(rows.weights), with_unit_weights(rows)
        for place, member_seed in enumerate(self._member_seeds(seed)):
            if place not in fitted:
                drawn = urn.draw(JavaRandom(seed + place))
                # A bag repeats the table's rows, so inner splits keep a row's copies together.
                member = self._member(plain.take(drawn), context, member_seed)
                fitted[place] = member, f"{np.count_nonzero(np.bincount(drawn)):,}"
        members, distinct = zip(*(fitted[place] for place in range(self.size)), strict=True)
        caption = f"Each member learned from {len(rows):,} rows, drawn with replacement."
        columns = {"Member": numbers_to(self.size), "Distinct rows": distinct}
        return AveragedModel(members, caption, columns)
