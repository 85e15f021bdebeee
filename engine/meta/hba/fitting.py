"""From training rows to a fitted HBA. Samplers and filters train the base learner only."""

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_folds, units
from fitbench.engine.filters.rows import stratified_sample
from fitbench.engine.learners.base import UNCLASSIFIED, Fit, Model
from fitbench.engine.meta.cost_sensitive import Calibration, cheapest, out_of_fold_shares
from fitbench.engine.meta.hba.candidates import Policy
from fitbench.engine.meta.hba.covering import MOST_ROWS, Covering, Trial
from fitbench.engine.meta.hba.model import HbaModel
from fitbench.engine.meta.hba.objective import Objective
from fitbench.engine.meta.hba.search import search
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.meta.hba.system import Atlas, Builder

PUBLISHED_PARTS = 10  # one of them is T2


def fit_hba(
    hba: Hba, fit: Fit, sample: Sample, costs: Floats, positive: int, seed: int
) -> HbaModel:
    rows, rules = sample.labelled(), Policy(hba.published, costs, positive)
    if units(rows).max(initial=0) == 0:
        unit = "row" if sample.table.group_index is None else "group"
        raise InputError(
            f"HBA sets some training rows aside to try its spheres on, so it needs at least two "
            f"{unit}s with a class to train on. Add rows, or switch HBA off."
        )
    inner: list[Covering] = []

    def fit_and_cover(training: Sample) -> Model:
        model = fit(training)
        inner.append(Covering.of(model, training, rules, seed))
        return model

    shares = out_of_fold_shares(fit if hba.published else fit_and_cover, rows, seed)
    base, calibration = fit(sample), Calibration.fit(shares, rows)
    if hba.published:
        source, trial = _single_trial(fit, rows, rules, seed)
        covering, trials = trial.covering, [trial]
    else:
        source, covering = base, Covering.of(base, rows, rules, seed)
        fallback = cheapest(calibration.probabilities(shares), costs)
        trials = _pooled_trials(inner, rows, shares.argmax(axis=1), fallback, seed)

    thresholds, history = hba.thresholds, np.empty((0, 2))
    if hba.search:
        thresholds, history = search(Objective(trials, rows.table, rules), seed)
    atlas = Atlas(rules, hba.linear, covering, tuple(trials), thresholds, history)
    builder = Builder(atlas, rows.table)
    return HbaModel(base, calibration, source, builder, builder.system(thresholds))


def _single_trial(fit: Fit, rows: Sample, rules: Policy, seed: int) -> tuple[Model, Trial]:
    held_out = stratified_folds(rows, PUBLISHED_PARTS, seed) == 0
    first, second = rows.take(~held_out), rows.take(held_out)
    second = second.take(stratified_sample(second.classes, MOST_ROWS, seed))
    model = fit(first)
    answers, fallback = model.predict(second).decisions, np.full(len(second), UNCLASSIFIED)
    return model, Trial(Covering.of(model, first, rules, seed), second.rows, answers, fallback)


def _pooled_trials(
    coverings: list[Covering], rows: Sample, answers: Ints, fallback: Ints, seed: int
) -> list[Trial]:
    tried = stratified_sample(rows.classes, MOST_ROWS, seed)
    unseen = (tried[~np.isin(rows.rows[tried], covering.rows)] for covering in coverings)
    return [
        Trial(covering, rows.rows[places], answers[places], fallback[places])
        for covering, places in zip(coverings, unseen, strict=True)
    ]
