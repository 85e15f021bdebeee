from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from leaks import LIMIT, area_by_luck, noise
from tables import table_of

from fitbench.datasets import dataset
from fitbench.engine.core.arrays import softmax
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.meta.calibration import Calibrator
from fitbench.engine.meta.hba import axes
from fitbench.engine.meta.hba.candidates import EncodedRows, Problem, find_candidates
from fitbench.engine.meta.hba.density import measure
from fitbench.engine.meta.hba.evidence import SphereEvidence
from fitbench.engine.meta.hba.expansion import growth, in_capsules, slides
from fitbench.engine.meta.hba.model import CONTRIBUTIONS, COST_AWARE
from fitbench.engine.meta.hba.objective import objective_of
from fitbench.engine.meta.hba.settings import PRESETS, Hba
from fitbench.engine.meta.hba.space import SphereSpace
from fitbench.engine.meta.hba.thresholds import Thresholds
from fitbench.engine.meta.hba.trace import HbaTrace
from fitbench.engine.meta.hba.tree import grow
from fitbench.engine.meta.sampling.simple import Smote
from fitbench.engine.metrics.costs import Costs, cheapest
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.hba_table import rivals

THREE_FOLDS = CrossValidation(folds=3)


def grid(columns, rows, step=1):
    return step * np.array(list(product(range(columns), range(rows))), float)


def ring(count):
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)]) / (2 * np.sin(np.pi / count))


@pytest.mark.parametrize(
    ("points", "radius", "degree", "is_homogeneous"),
    [
        (grid(4, 4), 2.1213, 2.7726, True),
        (grid(3, 3), 1.4142, 2.1972, True),
        (grid(2, 2), 0.7071, 1.3863, True),
        (grid(2, 5, 2), 4.1231, 1.1513, True),
        (ring(20), 3.1962, 2.9957, False),
        (np.vstack([grid(2, 2), np.add(grid(2, 2), (10, 0))]), 5.5227, 2.0794, False),
    ],
)
def test_the_worked_spheres(points, radius, degree, is_homogeneous):
    nodes = grow(points, np.zeros(len(points), int), roots_only=True)
    (found,), (homogeneous,) = measure(points, nodes, np.arange(1))
    assert (nodes.extents[0], found) == pytest.approx((radius, degree), abs=1e-4)
    assert homogeneous == is_homogeneous


def candidates_with_an_opposite_row(distance):
    points, classes = (
        np.vstack([grid(4, 4), (1.5 + distance, 1.5)]),
        np.append(np.zeros(16, int), 1),
    )
    rows = EncodedRows(np.arange(17), points, classes, classes)
    return find_candidates(rows, rows, Problem(True, 1 - np.eye(2, 3), 0)), rows


@pytest.mark.parametrize(
    ("distance", "alpha", "radius"),
    [(100, 0, 2.1213), (100, 0.5, 2.5039), (100, 1, 5.7364), (4, 1, 3.4884), (4, 6, 30.1094)],
)
def test_the_worked_expansions(distance, alpha, radius):
    candidates, _ = candidates_with_an_opposite_row(distance)
    assert candidates.expanded(Thresholds(alpha), 0).radii == pytest.approx([radius], abs=1e-4)


def test_the_steps_of_the_slides_grid():
    steps = 4.5**0.5 * growth(np.log([16])) ** np.arange(1, 7)
    assert steps == pytest.approx([2.5039, 2.9554, 3.4884, 4.1175, 4.8600, 5.7364], abs=1e-4)


def test_a_ball_slides_until_another_class_or_its_reach():
    candidates, rows = candidates_with_an_opposite_row(4)
    balls = candidates.expanded(Thresholds(), 0)
    lengths = slides(balls, np.array([10.0]), rows.points, rows.classes)
    assert lengths[0] == pytest.approx(np.array([[10, 4], [10, 10]]) - 4.5**0.5)
    assert in_capsules(balls, lengths, np.array([[1.5, 11], [6, 1.5], [-4, -4]])).tolist() == [
        0,
        -1,
        -1,
    ]


@pytest.mark.parametrize("preset", PRESETS)
def test_hba_does_not_leak(preset):
    recipe = Recipe(
        learner=NearestNeighbours(), hba=Hba(preset=preset, search=False), sampler=Smote()
    )
    assert area_by_luck(noise(80, 2, rare=0.35), recipe, folds=2) <= LIMIT


@pytest.mark.parametrize("preset", PRESETS)
def test_units_change_no_prediction(preset):
    table, recipe = (
        read_table(dataset("diabetes")),
        Recipe(hba=Hba(preset=preset), test=CrossValidation(folds=3)),
    )
    rescaled = replace(table, values=table.values * [1, 1000, 1, 1, 0.3, 1, 7, 1, 1])
    first, second = (run(each, recipe).predictions.decisions for each in (table, rescaled))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("name", ["iris", "glass", "vote", "credit-g", "weather.nominal"])
def test_it_costs_little_accuracy_on_any_kind_of_table(name):
    result = run(read_table(dataset(name)), Recipe(hba=Hba(), test=THREE_FOLDS))
    plain, _, wrapped = rivals(result).values()
    assert wrapped.total == len(result.table)
    assert wrapped.accuracy >= plain.accuracy - 0.05 or name == "weather.nominal"


def test_spheres_beat_the_tree_on_curved_classes():
    result = run(read_table(dataset("spirals")), Recipe(hba=Hba(), test=THREE_FOLDS))
    _, aware, wrapped = rivals(result).values()
    assert wrapped.incorrect < 0.7 * aware.incorrect


@pytest.mark.parametrize("preset", PRESETS)
def test_the_found_thresholds_give_the_same_model_when_set_by_hand(preset):
    sample, hba = Sample.of(read_table(dataset("spirals"))), Hba(preset=preset)
    searched = Recipe(hba=hba).fit(sample)
    by_hand = Recipe(hba=hba.by_hand(searched.describe().find(HbaTrace).thresholds)).fit(sample)
    assert np.array_equal(searched.predict(sample).shares, by_hand.predict(sample).shares)


def disc(rows=150, seed=0):
    """The class depends on x and y alone."""
    x, y, idle = np.random.default_rng(seed).normal(size=(3, rows))
    return table_of(x=x, y=y, idle=idle, c=np.where(x**2 + y**2 < 1.2, "in", "out").tolist())


def learned_weights(table):
    sample = Sample.of(table)
    return axes.learn_axis_weights(SphereSpace(Encoder.of(sample)), sample, 1)


def test_an_idle_attribute_gets_a_small_axis_weight():
    x, y, idle = learned_weights(disc())
    assert idle < 0.25 * min(x, y)


def test_the_axis_gradient_is_that_of_its_loss():
    sample = Sample.of(disc(60))
    sample = sample.take(np.argsort(sample.classes))
    loss = axes._Neighbourhood(sample.values, sample).loss_and_gradient
    here, steps = np.array([1.0, 2, 0.5]), 0.01 * np.eye(3)
    slopes = [(loss(here + step)[0] - loss(here - step)[0]) / 0.02 for step in steps]
    assert loss(here)[1] == pytest.approx(slopes, abs=0.02)


def test_a_group_is_not_its_own_neighbour():
    table = disc(60).take(np.repeat(np.arange(60), 3))
    sample = Sample.of(replace(table, kinship=np.repeat(np.arange(60), 3)))
    sample = sample.take(np.argsort(sample.classes))
    loss, _ = axes._Neighbourhood(sample.values, sample).loss_and_gradient(np.array([0, 0, 1e4]))
    assert loss > 100  # with its copies to pick, no row would lose anything


def test_a_sample_for_spheres_keeps_all_of_a_rare_class():
    classes = np.repeat([0, 1, 2], [900, 10, 300])
    assert np.bincount(classes[axes.even_sample(classes, 110, 1)]).tolist() == [50, 10, 50]


def test_pull_and_hold_by_hand():
    sample = Sample.of(table_of(x=[-1.0, 1.0], c=["a", "b"]))
    spheres = SphereEvidence(
        SphereSpace(Encoder.of(sample)),
        labels=np.array([0, 0]),
        centres=np.array([[-1.0], [0.0]]),
        radii=np.array([0.5, 1.5]),
        masses=np.array([8.0, 4.0]),
    )
    pull, hold = spheres.signals(sample)
    assert np.exp(pull) == pytest.approx(np.array([[8 + 4 / 4, 0], [8 / 25 + 4 / 4, 0]]), abs=1e-9)
    assert np.expm1(hold) == pytest.approx(np.array([[8, 0], [4, 0]]))


@pytest.mark.parametrize("classes", [2, 4])
def test_a_signal_earns_weight_only_if_it_helps(classes):
    random = np.random.default_rng(classes)
    truth = np.arange(200) % classes
    sample = Sample.of(table_of(x=truth * 1.0, c=[f"c{each}" for each in truth]))
    marks = np.eye(classes)[sample.classes]
    shares = softmax(marks + random.normal(size=marks.shape))
    signals = np.array([marks, -marks]) + random.normal(size=(2, *marks.shape))
    calibrator = Calibrator(shares, sample)
    fit = calibrator.fit(signals)
    helpful, misleading = fit.calibration.signal_weights
    assert helpful > 0.5 and misleading == 0
    scores = fit.calibration.contributions(shares, signals).sum(axis=1)
    assert -np.log(softmax(scores)[marks > 0]) == pytest.approx(fit.row_losses)
    quick = calibrator.fit(signals, near=calibrator.fit(signals[::-1]))
    assert quick.loss == pytest.approx(fit.loss, abs=0.1)


def test_the_search_scores_the_model_that_is_built():
    table = read_table(dataset("glass"))
    table = replace(table, weights=1.0 + np.arange(len(table)) % 3)
    result = run(table, Recipe(hba=Hba(), test=CrossValidation(folds=2)))
    trace = result.description.find(HbaTrace)
    actions = cheapest(softmax(trace.contributions.sum(axis=1)), result.costs)
    cost = 100 * np.average(result.costs[table.classes, actions], weights=table.weights)
    assert objective_of(trace, table).outcome(trace.thresholds).cost == pytest.approx(cost, abs=1)


def test_balanced_takes_the_cheapest_action_under_probabilities_that_ignore_costs():
    sample, new = Sample.of(disc()), Sample.of(disc(seed=1))
    recipe = Recipe(costs=Costs(fp=2, fn=20, uc=1, aware=True))
    answer = recipe.changed(hba=Hba()).fit(sample).predict(new)
    assert answer.shares == pytest.approx(Recipe(hba=Hba()).fit(sample).predict(new).shares)
    assert answer.shares == pytest.approx(softmax(answer.extras[CONTRIBUTIONS].sum(axis=1)))
    costs = recipe.cost_matrix(sample.table)
    assert np.array_equal(answer.decisions, cheapest(answer.shares, costs))
    assert np.array_equal(answer.extras[COST_AWARE], recipe.fit(sample).predict(new).decisions)


def test_only_the_ratios_of_row_weights_matter_to_the_spheres():
    table = replace(disc(), weights=1.0 + np.arange(150) % 4)
    first, second = (
        Recipe(hba=Hba(search=False), learner="logistic").fit(Sample.of(each)).evidence[-1]
        for each in (table, replace(table, weights=table.weights * 2))
    )
    assert first.space.axis_weights == pytest.approx(second.space.axis_weights)
    assert first.masses == pytest.approx(second.masses)
    assert np.any(first.masses != first.masses.round())


@pytest.mark.parametrize(
    "columns",
    [
        {"x": [1.0, 2.0], "c": ["a", "b"]},
        {"x": [1.0] * 6, "y": [2.0] * 6, "c": ["a", "b"] * 3},
        {"x": [1.0, 2, 3, 4, np.nan], "y": ["p", "q", "p", "q", "q"], "c": [*"aaaab"]},
        {"x": [1.0, 2, 3, 4], "y": [4.0, 1, 2, 2], "c": [*"abcd"]},
    ],
)
def test_tiny_tables_get_probabilities(columns):
    sample = Sample.of(table_of(**columns))
    for part in sample, sample.take(np.arange(max(len(sample) - 1, 2))):
        shares = Recipe(hba=Hba()).fit(part).predict(sample).shares
        assert shares.sum(axis=1) == pytest.approx(1)
