"""Deciding by cost, and the probabilities of models trained on other class frequencies."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import table_of

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.metrics.costs import Costs, cheapest, thresholds
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.text import text_report
from fitbench.engine.runner import run

CREDIT = read_table(dataset("credit-g"))


def cohort(rows, offset, seed=0):
    """One of four numbers raises the odds of being ill."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(4, rows))
    is_ill = random.random(rows) < 1 / (1 + np.exp(-offset - 1.5 * x[0]))
    return table_of(a=x[0], b=x[1], c=x[2], d=x[3], ill=np.where(is_ill, "yes", "no").tolist())


def by_cost(table, fp, fn, learner="tree", folds=10, **more):
    costs = {"fp": fp, "fn": fn, "aware": True, **more}
    test = {"kind": "cross-validation", "folds": folds}
    return run(table, Recipe(learner=learner, costs=costs, test=test))


def test_a_class_under_one_percent_is_not_called_for_every_row():
    result = by_cost(cohort(20_000, -6.9), 1, 500, "logistic", folds=3)
    assert result.total_cost < 70 < result.best_constant.total_cost
    assert result.scores.predicted[result.positive] < 0.5 * result.scores.total


@pytest.mark.parametrize(("way", "most"), [("probabilities", 66), ("weights", 65.81)])
def test_credit_g_beats_always_answering_bad(way, most):
    result = by_cost(CREDIT, 1, 5, way=way)
    assert result.total_cost < most < result.best_constant.total_cost == 70
    assert "bad from a probability of 0.167" in text_report(result)


def test_equal_costs_lose_nothing_on_a_tiny_table():
    lenses = read_table(dataset("contact-lenses"))
    plain = run(lenses, Recipe(costs={"fp": 3, "fn": 3, "uc": 3}))
    assert by_cost(lenses, 3, 3, uc=3).total_cost <= plain.total_cost


def test_no_answer_is_given_only_when_it_has_a_cost():
    assert by_cost(CREDIT, 100, 1500, folds=2).scores.unclassified == 0
    result = by_cost(CREDIT, 2, 20, folds=2, uc=1)
    assert result.scores.unclassified > 0
    assert "between 0.05 and 0.5" in text_report(result)
    table = {"good": (0, 100), "bad": (1500, 0)}
    assert not Costs(table=table).allows_no_answer


@given(
    st.floats(0.01, 1e4), st.floats(0.01, 1e4), st.none() | st.floats(0.01, 1e4), st.floats(0, 1)
)
def test_the_thresholds_are_where_the_cheapest_action_changes(fp, fn, uc, probability):
    costs = Costs(fp=fp, fn=fn, uc=uc).matrix(("no", "yes"), 1)
    low, high = thresholds(costs, 1)
    (action,) = cheapest(np.array([[1 - probability, probability]]), costs)
    if min(abs(probability - low), abs(probability - high)) > 1e-6:
        assert action == (0 if probability < low else 1 if probability > high else -1)


@pytest.mark.parametrize(
    "settings",
    [
        {"costs": {"fp": 1, "fn": 5, "aware": True}},
        {"costs": {"fp": 2, "fn": 20, "uc": 1, "aware": True}},
        {"costs": {"fp": 1, "fn": 5, "aware": True}, "sampler": {"kind": "smote"}},
        {"sampler": {"kind": "reweight"}},
    ],
)
def test_the_leaves_show_the_decisions_really_made(settings):
    result = run(CREDIT, Recipe(**settings, test={"kind": "training"}))
    tree = result.tree
    for leaf in np.flatnonzero(tree.widths == 0):
        assert set(result.predictions.decisions[tree.rows_at(leaf, CREDIT)]) <= {tree.answers[leaf]}


@pytest.mark.parametrize("sampler", ["over", "under", "od", "smote", "reweight"])
def test_after_rebalancing_the_probabilities_are_real_and_the_decisions_stay(sampler):
    table = cohort(3000, -3.8)
    sample = Sample.of(table)
    result = run(table, Recipe(learner="logistic", sampler={"kind": sampler}))
    probabilities = result.predictions.shares[:, result.positive]
    assert probabilities.mean() == pytest.approx(sample.prior[result.positive], rel=0.15)
    assert result.scores.recall[result.positive] > 0.4
    final = result.model.predict(sample)
    is_called = final.decisions == result.positive
    assert np.array_equal(is_called, final.shares[:, result.positive] > result.threshold)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [("1112", "2"), ("1222", "1"), ("1110", "1"), (["1", "1", "1", "-1"], "1")],
)
def test_logistic_weights_are_printed_for_the_positive_class(labels, positive):
    y = list(labels) * 10
    x = [(label == positive) + 0.01 * row for row, label in enumerate(y)]
    result = run(table_of(x=x, y=y), Recipe(learner="logistic"))
    assert result.labels[result.positive] == positive
    assert f"log odds of {positive} to" in result.description.text
    assert float(result.description.text.splitlines()[-1].split()[-1]) > 0
