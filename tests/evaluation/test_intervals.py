from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from results import random_result, result_of
from scipy import stats
from sklearn.metrics import roc_auc_score

from fitbench.engine.data.evaluation_methods import CrossValidation, OnTraining, PercentageSplit
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.record import record
from fitbench.engine.studies.intervals import accuracy_interval, newcombe, roc_interval

seeds = st.integers(0, 10**6)


def both(result):
    return [*accuracy_interval(result), *roc_interval(result, 1)]


def as_split(result):
    return replace(result, recipe=Recipe(test=PercentageSplit()))


@given(seeds)
def test_accuracy_has_wilsons_interval(seed):
    result = as_split(random_result(seed))
    expected = stats.binomtest(int(result.scores.correct), 60).proportion_ci(method="wilson")
    assert accuracy_interval(result) == pytest.approx(tuple(expected))


@given(seeds, st.integers(2, 4))
def test_roc_area_has_delongs_interval(seed, classes):
    result = as_split(random_result(seed, classes))
    shares, positive = result.predictions.shares[:, 1], result.predictions.truth == 1
    wins = (np.sign(shares[positive, None] - shares[~positive]) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    expected = np.clip(stats.norm.interval(0.95, wins.mean(), variance**0.5), 0, 1)
    assert roc_interval(result, 1) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("folds", [2, 10])
@pytest.mark.parametrize("groups", [None, np.arange(600) // 10], ids=["rows", "groups"])
def test_cross_validation_has_nadeau_and_bengios_variance(folds, groups):
    split = as_split(random_result(0, rows=600, groups=groups))
    folded = replace(split, recipe=Recipe(test=CrossValidation(folds=folds)))
    widths = [np.ptp(np.reshape(both(each), (2, 2)), axis=1) for each in (folded, split)]
    expected = (1 / folds + 1 / (folds - 1)) / (1 / folds) if groups is None else 3
    accuracy, area = (widths[0] / widths[1]) ** 2
    assert accuracy == pytest.approx(expected, rel=0.02)
    assert expected <= area < 1.2 * expected  # Newcombe's interval adds a little


def test_newcombes_interval_ends_where_the_area_seen_is_just_significant():
    for true in newcombe(0.9, 20, 20):
        first, second = true / (2 - true), 2 * true**2 / (1 + true)  # Hanley and McNeil's Q1, Q2
        variance = (true * (1 - true) + 19 * (first + second - 2 * true**2)) / 400
        assert abs(0.9 - true) / variance**0.5 == pytest.approx(1.96, abs=0.01)


def test_a_rare_class_whose_rows_tie_gives_no_confident_area():
    probability = np.array([0.05] * 270 + [0.3] * 20 + [0.05] * 10)
    result = result_of([0] * 290 + [1] * 10, np.column_stack([1 - probability, probability]))
    low, high = roc_interval(result, 1)
    assert low < 0.3 < 0.65 < high


@given(seeds, st.booleans())
def test_repeats_never_narrow_an_interval(seed, grouped):
    once = random_result(seed, groups=np.arange(60) // 3 if grouped else None)
    repeated = replace(once, predictions=Predictions.pooled([once.predictions] * 5))
    assert both(repeated) == pytest.approx(both(once))


@given(seeds)
def test_only_the_proportions_of_weights_matter_and_weightless_rows_do_not(seed):
    plain = random_result(seed)
    weights = np.where(np.arange(60) < 40, 1000.0, 0)
    weighted = replace(plain, predictions=replace(plain.predictions, weights=weights))
    fewer = replace(plain, predictions=plain.predictions.take(np.arange(40)))
    assert both(weighted) == pytest.approx(both(fewer))


def test_uneven_weights_count_as_fewer_rows():
    truth, shares = [0, 0, 1, 1] * 10, [[1, 0], [0, 1]] * 20
    low, high = accuracy_interval(as_split(result_of(truth, shares, [99.0] * 4 + [1] * 36)))
    assert high - low > 2 * np.ptp(accuracy_interval(as_split(result_of(truth, shares))))


@pytest.mark.parametrize("count", [40, 1200])
def test_groups_are_resampled_whole(count):
    random, groups = np.random.default_rng(0), np.arange(count).repeat(8)
    truth = groups % 2
    share = stats.norm.cdf(truth - 0.5 + random.normal(size=count)[groups])
    shares = np.column_stack([1 - share, share])

    def scores(drawn):
        rows = 8 * drawn  # a group's rows are all alike
        area = roc_auc_score(truth[rows], share[rows])
        return ((share[rows] > 0.5) == truth[rows]).mean(), area

    resampled = [scores(random.integers(count, size=count)) for _ in range(400)]
    expected = np.quantile(resampled, [0.025, 0.975], axis=0).T.ravel()
    grouped = both(as_split(result_of(truth, shares, groups=groups)))
    assert grouped == pytest.approx(expected, abs=0.16 / count**0.5)
    assert np.ptp(grouped[:2]) > 2 * np.ptp(accuracy_interval(as_split(result_of(truth, shares))))


def test_a_few_faultless_groups_are_not_certainty():
    result = result_of([0, 1] * 100, [[1, 0], [0, 1]] * 100, groups=np.arange(200) % 5)
    expected = stats.binomtest(5, 5).proportion_ci(method="wilson")
    assert accuracy_interval(as_split(result)) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("truth", "share"),
    [([0, 0, 0, 1], [0.1, 0.6, 0.3, 0.5]), ([0, 0, 1, 1], [0, 0.1, 0.8, 1]), ([0, 1] * 2, [1] * 4)],
    ids=["one positive row", "no row out of order", "all tied"],
)
def test_no_interval_is_claimed_for_an_area_without_spread(truth, share):
    assert np.isnan(roc_interval(result_of(truth, [[1 - x, x] for x in share]), 1)).all()


def test_reports_give_the_intervals_except_on_the_training_set():
    result = random_result(1)
    low, high = roc_interval(result, result.positive)
    assert f"{low:.3f}  {high:.3f}  DeLong and Newcombe with Nadeau-Bengio" in FORMATS["text"](
        [result]
    )
    assert f"{low:.3f},{high:.3f},DeLong" in FORMATS["csv"]([result])
    assert record(result)["positive_roc_interval"] == [low, high]
    on_training = replace(result, recipe=Recipe(test=OnTraining()))
    assert "Nadeau" not in FORMATS["text"]([as_split(result)])
    assert "Intervals" not in FORMATS["text"]([on_training])
    assert record(on_training)["accuracy_interval"] == [None, None]
