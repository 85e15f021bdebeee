"""One measure leads a run, and tuning goes by it."""

import json

import numpy as np
import pytest
from results import random_result, result_of
from sklearn import metrics
from tables import table_of

from fitbench.engine.cli.main import main
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.model import Terms
from fitbench.engine.meta.tuning import Tuning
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


def test_the_command_line_takes_a_measure_and_reports_both_scores(capsys):
    assert main(["run", "iris", "--learner=majority", "--measure=brier", "--format=json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["log_loss"], record["brier"]) == pytest.approx((np.log(3), 2 / 3))
    assert record["recipe"]["measure"] == "brier"


def noisy(rare=0.5, rows=150):
    random = np.random.default_rng(0)
    x, z = random.normal(size=(2, rows))
    risk = x * z + x + random.normal(size=rows) / 2
    return table_of(x=x, z=z, y=np.where(risk > np.quantile(risk, 1 - rare), "yes", "no").tolist())


def tunings(table, tuned=None, learner="svm", **settings):
    recipe = Recipe(learner=learner, choosing={"tune": "holdout", "tuned": tuned}, **settings)
    details = recipe.fit(Sample.of(table)).describe().details
    return [each for each in details if isinstance(each, Tuning)]


def test_tuning_goes_by_the_leading_measure():
    (by_area,), (by_error,) = tunings(noisy(0.1)), tunings(noisy(0.1), measure="accuracy")
    assert (by_area.measure_id, by_error.measure_id) == ("roc_area", "accuracy")
    (grid,) = by_area.blocks(Terms((), "error (%)"))
    assert grid.header[1] == "ROC area, inner"
    assert grid.rows[by_area.best][1] == max(row[1] for row in grid.rows)


@pytest.mark.parametrize("around", [{}, {"sampler": {"kind": "under"}}])
def test_two_settings_together_do_at_least_as_well_as_one(around):
    (alone,) = tunings(noisy(), "c", measure="brier", **around)
    c, gamma = tunings(noisy(), "c, gamma", measure="brier", **around)
    assert (c.axis.key, gamma.axis.key) == ("c", "gamma")
    assert min(gamma.costs) <= min(c.costs) < min(alone.costs)


def test_settings_that_rule_each_other_out_are_refused():
    with pytest.raises(InputError, match="cannot be tuned together"):
        tunings(noisy(), "alpha,max_nodes", {"kind": "tree", "pruning": "cost-complexity"})
