from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from results import random_result, result_of
from sklearn import metrics

from fitbench.engine.metrics.curves import RESOLUTION, Curve
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.metrics.thresholds import THRESHOLDS, OperatingPoint, Sweep, nearest_step

seeds = st.integers(0, 10**6)


def smooth_predictions(seed, rows):
    random = np.random.default_rng(seed)
    share = random.random(rows)
    truth = (random.random(rows) < share).astype(int)
    return result_of(truth, np.column_stack([1 - share, share])).predictions


@given(seeds, st.integers(2, 4))
def test_the_lines_are_scikit_learns(seed, classes):
    tested = random_result(seed, classes, weighted=True).predictions
    given, weights = (tested.truth == 1, tested.shares[:, 1]), {"sample_weight": tested.weights}
    curve = Curve.of(tested, 1)
    expected = metrics.roc_curve(*given, drop_intermediate=False, **weights)[:2]
    assert np.array(curve.roc_line()) == pytest.approx(np.array(expected))
    recall, precision = curve.precision_recall_line()
    expected = metrics.average_precision_score(*given, **weights)
    assert np.trapezoid(precision, recall) == pytest.approx(expected, abs=RESOLUTION)


def test_long_curves_are_thinned_without_moving():
    curve = Curve.of(smooth_predictions(0, 100_000), 1)
    (x, y), (recall, precision) = curve.roc_line(), curve.precision_recall_line()
    assert max(len(x), len(recall)) < 3000
    assert (x[0], y[0], x[-1], y[-1], recall[0], recall[-1]) == (0, 0, 1, 1, 0, 1)
    assert np.trapezoid(y, x) == pytest.approx(curve.roc_area, abs=1e-4)
    assert np.trapezoid(precision, recall) == pytest.approx(curve.prc_area, abs=1e-4)


def test_a_class_with_no_rows_has_no_lines():
    curve = Curve.of(result_of([0, 0], [[1, 0], [0.5, 0.5]]).predictions, 1)
    assert [len(x) for x, _ in (curve.roc_line(), curve.precision_recall_line())] == [0, 0]


@given(seeds, st.integers(2, 4), st.sampled_from([0, 0.0021, 0.2, 0.25, 0.333, 0.5, 0.6, 1]))
def test_a_threshold_scores_as_deciding_by_it_would(seed, classes, threshold):
    tested = random_result(seed, classes, weighted=True).predictions
    costs = np.random.default_rng(seed).random((classes, classes + 1))
    called = tested.shares[:, 0] >= threshold
    decisions = np.where(called, 0, 1 + tested.shares[:, 1:].argmax(1))
    precision, recall, *_ = metrics.precision_recall_fscore_support(
        tested.truth == 0, called, sample_weight=tested.weights, zero_division=np.nan
    )
    cost = 100 * np.average(costs[tested.truth, decisions], weights=tested.weights)
    sweep, step = Sweep.of(tested, 0, costs), nearest_step(threshold)
    assert [values[step] for values in vars(sweep).values()] == pytest.approx(
        [*recall[::-1], *precision[::-1], cost], nan_ok=True
    )
    assert sweep.total_cost[sweep.cheapest] <= cost + 1e-9


def test_the_operating_point_is_the_decisions_made_whatever_the_probabilities():
    tested = result_of([0] * 6 + [1] * 4, [[0.9, 0.1]] * 10).predictions
    decisions = np.array([0, 0, 0, 1, 1, UNCLASSIFIED, 1, 1, 1, 0])
    costs = np.array([[0, 1, 0.5], [5, 0, 0.5]])
    point = OperatingPoint.of(Scores(replace(tested, decisions=decisions)), 1, costs)
    assert point == OperatingPoint(3 / 4, 3 / 6, 3 / 5, 3 / 4, 75, 1 / 10, 2 / 6)


@pytest.mark.parametrize("label", [0, 1])
def test_thresholds_are_fine_enough_for_a_rare_class(label):
    tested = result_of([0, 1], [[0.9979, 0.0021], [0.9977, 0.0023]]).predictions
    sweep = Sweep.of(tested, label, 1 - np.eye(2, 3))
    assert sweep.total_cost[sweep.cheapest] == 0
    assert THRESHOLDS[sweep.cheapest] == pytest.approx([0.9978, 0.0022][label], abs=2e-5)
