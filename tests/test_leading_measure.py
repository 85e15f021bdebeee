"""One measure leads a run, and tuning goes by it."""

import numpy as np
import pytest
from results import random_result, result_of
from sklearn import metrics
from tables import table_of

from fitbench.engine.recipe import Recipe


def table_with(*counts):
    labels = np.repeat(list("abc")[: len(counts)], counts).tolist()
    return table_of(x=np.arange(len(labels)), y=labels)


@pytest.mark.parametrize(
    ("counts", "settings", "expected"),
    [
        ((50, 40), {}, "accuracy"),
        ((90, 10), {}, "roc_area"),
        ((50, 45, 5), {}, "accuracy"),
        ((90, 10), {"test": {"kind": "leave-one-out"}}, "accuracy"),
        ((90, 10), {"costs": {"fn": 5}}, "total_cost"),
        ((90, 10), {"costs": {"fn": 5}, "measure": "brier"}, "brier"),
    ],
)
def test_which_measure_leads(counts, settings, expected):
    assert Recipe(**settings).leading_measure(table_with(*counts)).id == expected


@pytest.mark.parametrize("classes", [2, 4])
def test_log_loss_and_brier_score_agree_with_scikit_learn(classes):
    result = random_result(0, classes, weighted=True)
    tested, scores = result.predictions, result.scores
    given = tested.truth, tested.shares
    assert scores.log_loss == pytest.approx(metrics.log_loss(*given, sample_weight=tested.weights))
    expected = metrics.brier_score_loss(*given, sample_weight=tested.weights)
    assert scores.brier == pytest.approx(expected)


def test_a_sure_mistake_has_a_finite_log_loss():
    assert result_of([0, 1], [[0, 1], [0, 1]]).scores.log_loss == pytest.approx(np.log(1e6) / 2)
