from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from fitbench.engine.core.numbers import fixed, trimmed
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Predictions
from fitbench.engine.metrics.scores import Scores


def predictions_of(truth, shares, weights=None):
    truth, shares, zeros = np.array(truth), np.array(shares, float), np.zeros(len(truth), int)
    weights = np.ones(len(truth)) if weights is None else weights
    rows, prior_errors = np.arange(len(truth)), np.ones((len(truth), 2))
    return Predictions(rows, zeros, truth, weights, shares, shares.argmax(1), prior_errors, zeros)


@given(st.integers(0, 10**6), st.integers(2, 4))
def test_scores_agree_with_scikit_learn(seed, classes):
    random = np.random.default_rng(seed)
    votes = random.integers(1, 5, (60, classes))  # few values, so that shares tie
    shares, weights = votes / votes.sum(1, keepdims=True), random.uniform(0.5, 2, 60)
    truth, decided = np.arange(60) % classes, shares.argmax(1)
    scores, weighted = Scores(predictions_of(truth, shares, weights)), {"sample_weight": weights}

    assert scores.confusion == pytest.approx(metrics.confusion_matrix(truth, decided, **weighted))
    assert scores.kappa == pytest.approx(metrics.cohen_kappa_score(truth, decided, **weighted))
    one_hot = np.eye(classes)[truth]
    assert scores.mae == pytest.approx(metrics.mean_absolute_error(one_hot, shares, **weighted))
    assert scores.rmse**2 == pytest.approx(metrics.mean_squared_error(one_hot, shares, **weighted))
    for label in range(classes):
        for ours, theirs, answers in (
            (scores.precision, metrics.precision_score, decided == label),
            (scores.recall, metrics.recall_score, decided == label),
            (scores.mcc, metrics.matthews_corrcoef, decided == label),
            (scores.roc_area, metrics.roc_auc_score, shares[:, label]),
            (scores.prc_area, metrics.average_precision_score, shares[:, label]),
        ):
            assert ours[label] == pytest.approx(theirs(truth == label, answers, **weighted))
    f2 = metrics.fbeta_score(truth, decided, beta=2, average="weighted", **weighted)
    assert scores.weighted(scores.f_measure(2)) == pytest.approx(f2)


def test_a_class_never_predicted_has_undefined_precision_and_so_has_the_average():
    scores = Scores(predictions_of([0, 1], [[1, 0, 0], [1, 0, 0]]))
    assert list(map(fixed, scores.precision)) == ["0.500", "?", "?"]
    assert list(map(fixed, scores.f_measure())) == ["0.667", "?", "?"]
    assert np.isnan(scores.weighted(scores.precision))
    assert scores.weighted(scores.recall) == 0.5  # the class with no rows is skipped


def test_unclassified_rows_stay_in_every_rate():
    sure = predictions_of([0, 0, 1, 1], [[1, 0], [1, 0], [1, 0], [0, 1]])
    scores = Scores(replace(sure, decisions=np.array([0, UNCLASSIFIED, 0, UNCLASSIFIED])))
    assert scores.actions.tolist() == [[1, 0, 1], [1, 0, 1]]
    assert (scores.accuracy, scores.recall[0], scores.fp_rate[0]) == (0.25, 0.5, 0.5)


def test_figures_round_halves_away_from_zero():
    assert [fixed(0.8125), fixed(-0.8125), fixed(-1e-9), fixed(1.0005)] == [
        "0.813",
        "-0.813",
        "0.000",
        "1.000",  # the double is just under the half
    ]
    assert [trimmed(100), trimmed(0.94), trimmed(0)] == ["100", "0.94", "0"]
