"""From training rows to a fitted HBA. Samplers and filters train the base learner only."""

from dataclasses import replace

import numpy as np

from fitbench.engine.core.arrays import softmax
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, stratified_folds, stratified_sample, units
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context, Tags
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.regions import Regions
from fitbench.engine.meta.calibration import (
    INNER_FOLDS,
    LIBRARIES,
    Calibrator,
    OutOfFold,
    inner_models,
)
from fitbench.engine.meta.cost_sensitive import LeastCostModel, is_too_little_to_go_by
from fitbench.engine.meta.hba.candidates import Problem
from fitbench.engine.meta.hba.covering import MOST_ROWS, CalibrationFold, Covering
from fitbench.engine.meta.hba.evidence import SphereEvidence
from fitbench.engine.meta.hba.model import BalancedModel, PublishedModel
from fitbench.engine.meta.hba.objective import objective_of
from fitbench.engine.meta.hba.search import search
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.meta.hba.system import SystemBuilder
from fitbench.engine.meta.hba.trace import HbaTrace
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
        rows = sample.labelled()
        _refuse_a_single_unit(rows)
        inner = list(inner_models(self.base, rows, context))
        unseen = OutOfFold.of(inner, rows)
        base = self.base.fit(sample, context)
        by_cost = LeastCostModel.of(base, unseen, rows, context)
        if self.hba.published:
            return self._published(rows, base, by_cost, context)
        return self._balanced(rows, base, by_cost, inner, unseen, context)

    def _published(
        self, rows: Sample, base: Model, by_cost: LeastCostModel, context: Context
    ) -> Model:
        """Spheres from nine tenths of the rows, with thresholds from the other tenth."""
        problem, seed = Problem(True, context.costs, context.positive), context.seed
        held_out = stratified_folds(rows, PUBLISHED_PARTS, seed) == 0
        first, second = rows.take(~held_out), rows.take(held_out)
        second = second.take(stratified_sample(second.classes, MOST_ROWS, seed))
        source = self.base.fit(first, context)
        covering = Covering.of(source, first, problem, seed)
        answers = source.predict(second).decisions
        fold = CalibrationFold(covering, second.rows, answers, np.full(len(second), UNCLASSIFIED))

        trace = self._trace(problem, covering, [fold], rows.table, seed)
        builder = SystemBuilder(trace, rows.table)
        system = builder.system(trace.thresholds)
        regions = Regions.of(source, first) if context.is_shown else None
        count = len(system.spheres)
        return PublishedModel(base, by_cost, source, trace, regions, count, builder.space, system)

    def _balanced(
        self,
        rows: Sample,
        base: Model,
        by_cost: LeastCostModel,
        inner: list[tuple[Split, Model]],
        unseen: OutOfFold,
        context: Context,
    ) -> Model:
        """Spheres from each inner fold, whose evidence on its unseen rows is then calibrated."""
        problem, seed = Problem(False, context.costs, context.positive), context.seed
        fallback = cheapest(unseen.calibration.probabilities(unseen.shares), context.costs)
        tried = stratified_sample(rows.classes, MOST_ROWS, seed)
        folds = []
        for split, model in inner:
            context.check_cancelled()
            own = np.intersect1d(tried, split.positions)
            covering = Covering.of(model, split.training, problem, seed)
            answers, shares = unseen.decisions[own], unseen.shares[own]
            folds.append(CalibrationFold(covering, rows.rows[own], answers, fallback[own], shares))
        whole = Covering.of(base, rows, problem, seed)
        trace = self._trace(problem, whole, folds, rows.table, seed)

        evidence = tuple(
            SphereEvidence.of(covering, rows.table, trace.thresholds, context.positive)
            for covering in (*(fold.covering for fold in folds), whole)
        )
        signals = np.zeros((2, *unseen.shares.shape))
        for (split, _), spheres in zip(inner, evidence, strict=False):
            signals[:, split.positions] = spheres.signals(split.held_out)
        calibration = Calibrator(unseen.shares, rows).fit(signals).calibration
        smoothed = base.shrunk(unseen.shrinkage)
        calibrated = softmax(calibration.contributions(unseen.shares, signals).sum(axis=1))
        if is_too_little_to_go_by(calibrated, unseen, rows, context):
            smoothed, calibration = base, calibration.neutral()
        regions = None
        if context.is_shown:
            regions = Regions.of(base, rows)
            trace = replace(trace, contributions=calibration.contributions(unseen.shares, signals))
        count = len(evidence[-1].labels)
        return BalancedModel(
            base, by_cost, base, trace, regions, count, smoothed, evidence, calibration
        )

    def _trace(
        self,
        problem: Problem,
        covering: Covering,
        folds: list[CalibrationFold],
        table: Table,
        seed: int,
    ) -> HbaTrace:
        """With the thresholds that the search finds, or those set by hand."""
        hba = self.hba
        trace = HbaTrace(
            problem, hba.linear, covering, tuple(folds), hba.thresholds, np.empty((0, 2))
        )
        if not hba.search:
            return trace
        thresholds, history = search(objective_of(trace, table), seed)
        return replace(trace, thresholds=thresholds, history=history)


def _refuse_a_single_unit(rows: Sample) -> None:
    if units(rows).max(initial=0) == 0:
        unit = "row" if rows.table.group_index is None else "group"
        raise InputError(
            f"HBA sets some training rows aside to try its spheres on, so it needs at least two "
            f"{unit}s with a class to train on. Add rows, or switch HBA off."
        )
