"""From training rows to a fitted HBA. Samplers and filters train the base learner only."""

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_folds, stratified_sample, units
from fitbench.engine.learners.base import Context, Learner, Tags
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.regions import Regions
from fitbench.engine.meta.calibration import INNER_FOLDS, LIBRARIES, OutOfFold, inner_models
from fitbench.engine.meta.cost_sensitive import LeastCostModel
from fitbench.engine.meta.hba.candidates import Policy
from fitbench.engine.meta.hba.covering import MOST_ROWS, Covering, Trial
from fitbench.engine.meta.hba.model import HbaModel
from fitbench.engine.meta.hba.objective import Objective
from fitbench.engine.meta.hba.search import search
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.meta.hba.system import Atlas, Builder
from fitbench.engine.meta.wrapper import Wrapper
from fitbench.engine.metrics.costs import cheapest
from fitbench.engine.metrics.predictions import UNCLASSIFIED

PUBLISHED_PARTS = 10  # one of them is T2


class WithSpheres(Wrapper):
    """Covers the base learner's regions with hyperspheres."""

    own_tags = Tags()
    libraries = LIBRARIES

    hba: Hba

    def fits(self, attributes: int) -> int:
        """The inner folds and all rows; `published` adds its own 90%."""
        return (INNER_FOLDS + 1 + self.hba.published) * self.base.fits(attributes)

    def fit(self, sample: Sample, context: Context) -> Model:
        hba, rows, seed = self.hba, sample.labelled(), context.seed
        _refuse_a_single_unit(rows)
        policy = Policy(hba.published, context.costs, context.positive)
        folds = list(inner_models(self.base, rows, context))
        unseen = OutOfFold.of(folds, rows)
        base = source = self.base.fit(sample, context)
        if hba.published:
            source, trial = _single_trial(self.base, rows, policy, context)
            covering, trials = trial.covering, [trial]
        else:
            covering = Covering.of(base, rows, policy, seed)
            inner = [Covering.of(model, split.training, policy, seed) for split, model in folds]
            fallback = cheapest(unseen.calibration.probabilities(unseen.shares), context.costs)
            trials = _pooled_trials(inner, rows, unseen.decisions, fallback, seed)
        thresholds, history = hba.thresholds, np.empty((0, 2))
        if hba.search:
            thresholds, history = search(Objective(trials, rows.table, policy), seed)
        atlas = Atlas(policy, hba.linear, covering, tuple(trials), thresholds, history)
        builder = Builder(atlas, rows.table)
        regions = (
            Regions.of(source, Sample(rows.table, covering.rows)) if context.is_shown else None
        )
        cost_aware = LeastCostModel(
            base.shrunk(unseen.shrinkage), unseen.calibration, context.costs
        )
        system = builder.system(thresholds)
        return HbaModel(base, cost_aware, source, builder.space, system, atlas, regions)


def _refuse_a_single_unit(rows: Sample) -> None:
    if units(rows).max(initial=0) == 0:
        unit = "row" if rows.table.group_index is None else "group"
        raise InputError(
            f"HBA sets some training rows aside to try its spheres on, so it needs at least two "
            f"{unit}s with a class to train on. Add rows, or switch HBA off."
        )


def _single_trial(
    learner: Learner, rows: Sample, policy: Policy, context: Context
) -> tuple[Model, Trial]:
    held_out = stratified_folds(rows, PUBLISHED_PARTS, context.seed) == 0
    first, second = rows.take(~held_out), rows.take(held_out)
    second = second.take(stratified_sample(second.classes, MOST_ROWS, context.seed))
    model = learner.fit(first, context)
    answers, fallback = model.predict(second).decisions, np.full(len(second), UNCLASSIFIED)
    covering = Covering.of(model, first, policy, context.seed)
    return model, Trial(covering, second.rows, answers, fallback)


def _pooled_trials(
    coverings: list[Covering], rows: Sample, answers: Ints, fallback: Ints, seed: int
) -> list[Trial]:
    tried = stratified_sample(rows.classes, MOST_ROWS, seed)
    unseen = (tried[~np.isin(rows.rows[tried], covering.rows)] for covering in coverings)
    return [
        Trial(covering, rows.rows[places], answers[places], fallback[places])
        for covering, places in zip(coverings, unseen, strict=True)
    ]
