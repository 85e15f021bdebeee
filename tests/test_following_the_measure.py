"""The headline, Compare and the studies follow the measure that leads a run."""

import numpy as np
import pytest
from tables import table_of

from fitbench.engine.data.evaluation_methods import PercentageSplit
from fitbench.engine.metrics.measures import BRIER, MEASURES, ROC_AREA
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.headline import headline
from fitbench.engine.reports.predictions import tested_listing as listing_of
from fitbench.engine.runner import run
from fitbench.engine.studies.comparison import compare
from fitbench.engine.studies.fitting_graph import FittingGraph
from fitbench.engine.studies.learning_curve import LearningCurve
from fitbench.engine.studies.permutation_test import PermutationTest


def rare_run(rare=20, **settings):
    x = np.random.default_rng(0).normal(size=200)
    x[:rare] += 2
    table = table_of(x=x, y=["yes"] * rare + ["no"] * (200 - rare))
    return run(table, Recipe(**{"learner": "naive-bayes", **settings}))


@pytest.mark.parametrize(
    ("settings", "title", "baseline"),
    [
        ({}, "ROC area", "0.500"),
        ({"costs": {"fn": 5}}, "Total cost (TC)", "50.0"),
        ({"measure": "brier"}, "Brier score", "0.090"),
        ({"measure": "accuracy", "costs": {"fn": 5}}, "Held-out accuracy", "90.0%"),
    ],
)
def test_the_headline_starts_with_the_leading_measure_and_its_baseline(settings, title, baseline):
    figures = headline(rare_run(**settings), with_area=True)
    assert (figures[0].title, figures[1].value) == (title, baseline)
    assert len({each.title for each in figures}) == len(figures)


def test_the_baseline_of_a_comparison_knows_that_a_class_is_rare():
    result = rare_run()
    assert compare({result: "A"}, result, BRIER).entries[-1].mean == pytest.approx(0.09)


@pytest.mark.parametrize("rare", [20, 6], ids=["in every fold", "missing from some folds"])
def test_a_learning_curve_ends_at_the_mean_roc_area_of_the_folds(rare):
    result = rare_run(rare)
    found = LearningCurve().run(result)
    chart = found.chart(result)
    assert (chart.y_title, found.graph.base_rate) == ("ROC area", pytest.approx(0.5))
    expected = compare({result: "A"}, result, ROC_AREA).reference.mean
    assert chart.series[1].y[-1] == pytest.approx(expected)
    assert "nan" not in chart.as_text()


@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.id)
def test_the_sweet_spot_is_the_best_point_by_any_measure(measure):
    result = rare_run(
        learner="knn", measure=measure.id, test={"kind": "cross-validation", "folds": 3}
    )
    chart = FittingGraph().run(result).chart(result)
    _, held_out, _, sweet_spot = chart.series
    is_loss = measure.lower_is_better or measure.id == "accuracy"  # which is drawn as the error
    assert sweet_spot.y[0] == pytest.approx(held_out.y.min() if is_loss else held_out.y.max())


def test_shuffled_labels_are_reported_by_the_leading_measure():
    result = rare_run()
    (chart,) = PermutationTest(shuffles=2).run(result).blocks(result)
    assert chart.x_title == "ROC area"


def test_repeated_splits_are_told_apart_in_the_predictions():
    grid = listing_of(rare_run(test=PercentageSplit(repeats=3))).grid()
    assert grid.header[1] == "Repeat"
    assert {row[1] for row in grid.rows} == {"1", "2", "3"}
