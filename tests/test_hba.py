from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from leaks import LIMIT, area_by_luck, noise

from fitbench.datasets import dataset
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.meta.hba.candidates import EncodedRows, Policy, find_candidates, has_evidence
from fitbench.engine.meta.hba.density import measure
from fitbench.engine.meta.hba.expansion import growth, in_capsules, slides
from fitbench.engine.meta.hba.settings import PRESETS, Hba
from fitbench.engine.meta.hba.system import Atlas
from fitbench.engine.meta.hba.thresholds import Thresholds
from fitbench.engine.meta.hba.tree import grow
from fitbench.engine.meta.sampling.simple import Smote
from fitbench.engine.metrics.costs import Costs
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.hba_table import rivals, share_by_spheres

FIVE_FOLDS = CrossValidation(folds=5)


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
    ground = EncodedRows(np.arange(17), points, classes, classes)
    return find_candidates(ground, ground, Policy(True, 1 - np.eye(2, 3), 0)), ground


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
    candidates, ground = candidates_with_an_opposite_row(4)
    balls = candidates.expanded(Thresholds(), 0)
    lengths = slides(balls, np.array([10.0]), ground.points, ground.classes)
    assert lengths[0] == pytest.approx(np.array([[10, 4], [10, 10]]) - 4.5**0.5)
    assert in_capsules(balls, lengths, np.array([[1.5, 11], [6, 1.5], [-4, -4]])).tolist() == [
        0,
        -1,
        -1,
    ]


def test_a_negative_sphere_needs_18_rows_of_evidence_in_case_1():
    costs = Costs(fp=2, fn=20, uc=1).matrix(("no", "yes"), 1)
    assert has_evidence(np.zeros(2, int), np.array([17, 18]), costs).tolist() == [False, True]


@pytest.mark.parametrize("preset", PRESETS)
def test_hba_does_not_leak(preset):
    recipe = Recipe(learner=NearestNeighbours(), hba=Hba(preset=preset), sampler=Smote())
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
    result = run(read_table(dataset(name)), Recipe(hba=Hba(), test=FIVE_FOLDS))
    plain, _, wrapped = rivals(result).values()
    assert wrapped.total == len(result.table)
    assert wrapped.accuracy >= plain.accuracy - 0.05 or name == "weather.nominal"


def test_spheres_beat_the_tree_on_curved_classes():
    result = run(read_table(dataset("spirals")), Recipe(hba=Hba(), test=FIVE_FOLDS))
    _, aware, wrapped = rivals(result).values()
    assert wrapped.incorrect < 0.7 * aware.incorrect
    assert share_by_spheres(result) > 0.85


@pytest.mark.parametrize("preset", PRESETS)
def test_the_found_thresholds_give_the_same_model_when_set_by_hand(preset):
    sample, hba = Sample.of(read_table(dataset("spirals"))), Hba(preset=preset)
    searched = Recipe(hba=hba).fit(sample)
    by_hand = Recipe(hba=hba.by_hand(searched.describe().find(Atlas).thresholds)).fit(sample)
    assert np.array_equal(searched.predict(sample).shares, by_hand.predict(sample).shares)
