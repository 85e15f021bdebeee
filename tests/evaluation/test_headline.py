from dataclasses import replace

import numpy as np
import pytest
from results import result_of
from tables import table_of

from fitbench.engine.data.evaluation_methods import SuppliedFile
from fitbench.engine.learners.majority import Majority
from fitbench.engine.metrics.baseline import ConstantAnswer, best_constant
from fitbench.engine.metrics.costs import Costs
from fitbench.engine.metrics.measures import ACCURACY, MEASURES, TOTAL_COST
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.headline import headline
from fitbench.engine.reports.record import record
from fitbench.engine.reports.tables import summary
from fitbench.engine.runner import run
from fitbench.engine.studies.comparison import compare


@pytest.mark.parametrize(
    ("no_answer", "expected"),
    [(1, (1, 70)), (0.7, (1, 70)), (0.5, (None, 50)), (np.inf, (1, 70))],
    ids=["dearer", "tied", "cheapest", "ruled out"],
)
def test_the_best_constant_is_no_answer_only_if_that_is_cheaper(no_answer, expected):
    costs = np.array([[0, 1, no_answer], [5, 0, no_answer]])
    label, cost = expected
    assert best_constant(np.array([700.0, 300]), costs) == ConstantAnswer(
        label, pytest.approx(cost)
    )


@pytest.mark.parametrize(
    ("uc", "cost", "answer", "words"),
    [(9, 70, "c1", "always “c1”"), (0.5, 50, None, "never answering")],
)
def test_with_costs_the_baseline_is_the_best_constant_answer(uc, cost, answer, words):
    plain = result_of([0] * 70 + [1] * 30, [[1, 0]] * 100)
    result = replace(plain, recipe=Recipe(costs=Costs(fp=1, fn=5, uc=uc)))
    figures = {each.title: each for each in headline(result)}
    assert "Majority baseline" not in figures
    assert figures["Baseline cost"].value == f"{cost}.0"
    assert words in figures["Baseline cost"].detail
    assert (f"Baseline cost, {words}", str(cost), "") in summary(result).rows
    assert (record(result)["baseline_cost"], record(result)["baseline_answer"]) == (cost, answer)
    baseline = compare({result: "A"}, result, TOTAL_COST).entries[-1]
    assert (baseline.title, baseline.mean) == (f"Baseline: {words}", cost)
    assert compare({result: "A"}, result, ACCURACY).entries[-1].title == "Majority baseline"
    assert headline(plain)[1].title == "Majority baseline"
    assert "baseline_cost" not in record(plain)


@pytest.mark.parametrize(("unlabelled", "is_told"), [(80, True), (20, False)])
@pytest.mark.parametrize("in_test_file", [False, True])
def test_a_run_says_if_most_rows_have_no_class(unlabelled, is_told, in_test_file):
    sparse = table_of(x=np.arange(20.0 + unlabelled), c=["a", "b"] * 10 + [None] * unlabelled)
    recipe = Recipe(learner=Majority())
    if in_test_file:
        whole = table_of(x=np.arange(20.0), c=["a", "b"] * 10)
        result = run(whole, recipe.changed(test=SuppliedFile()), tested=sparse)
    else:
        result = run(sparse, recipe)
    assert (headline(result)[-1].detail == "80 of 100\nare left out") == is_told
    for form in ("text", "html"):
        assert ("Rows with no class" in FORMATS[form]([result])) == is_told


def test_the_measures_keep_the_ids_that_files_store():
    ids = " ".join(measure.id for measure in MEASURES)
    assert ids == "accuracy roc_area prc_area f_measure g_mean total_cost log_loss brier"
