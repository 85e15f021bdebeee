from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from results import random_result, result_of
from scipy import stats
from sklearn import metrics
from tables import table_of

from fitbench.datasets import dataset
from fitbench.engine.data import evaluation_methods as methods
from fitbench.engine.data.files import read_table
from fitbench.engine.learners.bayes.naive import NaiveBayes
from fitbench.engine.metrics import measures
from fitbench.engine.metrics.costs import Costs
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.metrics.significance import corrected_t_test, holm
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.comparison import comparison_grid, remarks, verdict
from fitbench.engine.runner import run
from fitbench.engine.studies.comparison import compare, rival_recipes

seeds = st.integers(0, 10**6)
REFERENCES = {
    measures.ACCURACY: lambda truth, share: 100 * metrics.accuracy_score(truth, share > 0.5),
    measures.ROC_AREA: metrics.roc_auc_score,
    measures.PRC_AREA: metrics.average_precision_score,
    measures.F_MEASURE: lambda truth, share: metrics.f1_score(truth, share > 0.5),
    measures.G_MEAN: lambda truth, share: stats.gmean(
        metrics.recall_score(truth, share > 0.5, average=None)
    ),
    measures.TOTAL_COST: lambda truth, share: 100 * metrics.zero_one_loss(truth, share > 0.5),
    measures.LOG_LOSS: metrics.log_loss,
    measures.BRIER: metrics.brier_score_loss,
}


def bayes_on(name, **recipe):
    return run(read_table(dataset(name)), Recipe(learner=NaiveBayes(), **recipe))


@given(seeds, st.integers(2, 10), st.integers(1, 3))
def test_the_corrected_test_is_a_paired_t_test_with_a_wider_variance(seed, folds, repeats):
    count = folds * repeats
    first, second = np.random.default_rng(seed).random((2, count))
    t = stats.ttest_rel(first, second).statistic / np.sqrt(1 + count / (folds - 1))
    expected = t, 2 * stats.t.sf(abs(t), count - 1)
    assert corrected_t_test(first - second, folds) == pytest.approx(expected)


@given(st.lists(st.floats(0, 0.2), min_size=1, max_size=8), st.floats(0.001, 0.5))
def test_holms_values_reject_what_his_steps_reject(p_values, level):
    ordered, steps = sorted(p_values), 0
    while steps < len(ordered) and ordered[steps] * (len(ordered) - steps) < level:
        steps += 1
    assert sorted(np.array(p_values)[holm(np.array(p_values)) < level]) == ordered[:steps]


@pytest.mark.parametrize("measure", measures.MEASURES, ids=lambda measure: measure.title)
def test_each_fold_is_scored_as_scikit_learn_would(measure):
    runs = {random_result(1): "first", random_result(2): "second"}
    first, second, _ = compare(runs, next(iter(runs)), measure).entries
    for result, entry in zip(runs, (first, second), strict=True):
        truth, share = result.predictions.truth, result.predictions.shares[:, 1]
        expected = [REFERENCES[measure](truth[i::10], share[i::10]) for i in range(10)]
        assert entry.values == pytest.approx(expected)
    assert (second.t, second.p) == corrected_t_test(second.values - first.values, 10)


def test_unclassified_rows_count_against_the_g_mean():
    sure = result_of([0, 0, 1, 1], [[1, 0], [1, 0], [0, 1], [0, 1]]).predictions
    scores = Scores(replace(sure, decisions=np.array([0, UNCLASSIFIED, 1, UNCLASSIFIED])))
    assert measures.g_mean(scores, 1) == 0.5


@pytest.mark.parametrize("measure", [measures.ACCURACY, measures.TOTAL_COST])
def test_the_verdict_in_words(measure):
    reference, again = bayes_on("iris"), bayes_on("iris")  # the file is read twice
    runs = {reference: "A", again: "B", bayes_on("iris", seed=2): "C", bayes_on("labor"): "D"}
    comparison = compare(runs, reference, measure)
    assert verdict(comparison) == (
        "Clearly worse than A: Majority baseline. Too close to A to tell from chance: B."
    )
    assert [line.split("different ")[1] for line in remarks(comparison)] == [
        "folds: C.",
        "data.",
    ]


@pytest.mark.parametrize(
    ("test", "reason"),
    [
        (methods.PercentageSplit(), "single split"),
        (methods.SuppliedFile(path=dataset("weather.nominal")), "training set"),
        (methods.OnTraining(), "training set"),
        (methods.LeaveOneOut(), "leave-one-out"),
        (methods.CrossValidation(folds=14), "leave-one-out"),
    ],
)
def test_some_ways_of_testing_allow_no_test(test, reason):
    result = bayes_on("weather.nominal", test=test)
    comparison = compare({result: "A"}, result, measures.ACCURACY)
    assert reason in verdict(comparison)
    assert comparison_grid(comparison).header == ["Run", "Accuracy (%)", "Difference"]
    expected = [100 * result.scores.accuracy, 100 * result.scores.baseline]
    assert [entry.mean for entry in comparison.entries] == pytest.approx(expected)


def test_folds_without_a_positive_row_are_skipped_and_told():
    result = result_of([1] * 3 + [0] * 27, [[1, 0]] * 30)
    comparison = compare({result: "A"}, result, measures.F_MEASURE)
    assert comparison.reference.values.tolist() == [0, 0, 0]
    assert "7 folds" in remarks(comparison)[0]


def test_rivals_keep_the_recipe_and_avoid_a_very_slow_learner():
    large = table_of(x=np.arange(300_000.0), c=["a", "b"] * 150_000)
    recipe = Recipe(learner=NaiveBayes(), costs=Costs(fn=5), seed=7)
    recipes, cautions = rival_recipes(replace(random_result(0), table=large, recipe=recipe))
    assert {each.changed(learner=recipe.learner) == recipe for each in recipes} == {True}
    learners = {each.learner.kind: each.learner for each in recipes}
    assert "naive-bayes" not in learners
    assert learners["svm"].kernel == "linear"
    assert "very slow" in " ".join(cautions)
