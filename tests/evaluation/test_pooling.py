from dataclasses import replace

import numpy as np
import pytest
from results import random_result
from tables import table_of

from fitbench.engine.data.evaluation_methods import CrossValidation, LeaveOneOut, PercentageSplit
from fitbench.engine.learners.majority import Majority
from fitbench.engine.metrics.measures import ACCURACY, PRC_AREA, ROC_AREA
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.comparison import verdict
from fitbench.engine.reports.curves import curves_of
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.headline import roc_figure
from fitbench.engine.reports.record import record
from fitbench.engine.reports.sampling import rare_figures
from fitbench.engine.runner import run
from fitbench.engine.studies.comparison import compare


def test_leave_one_out_gives_no_areas_anywhere_and_says_why():
    table = table_of(x=np.arange(20.0), c=["a"] * 14 + ["b"] * 6)
    result = run(table, Recipe(learner=Majority(), test=LeaveOneOut()))
    assert Scores(result.predictions).roc_area.tolist() == [0, 0]  # where 0.5 is true
    (reason,) = result.notes
    assert "leaving out one row" in reason

    fields = record(result)
    assert fields["roc_area"] == fields["prc_area"] == fields["positive_roc_interval"] == [None] * 2
    assert (fields["areas_withheld"], fields["accuracy"]) == (reason, 0.7)
    assert all(reason in write([result]) for write in FORMATS.values())
    assert "ROC curve for" not in FORMATS["html"]([result])
    assert roc_figure(result).value == "Withheld"
    assert rare_figures(result, 1)[2:] == ["?", "?"]
    curves = curves_of(result, 1)
    assert len(curves.roc[0]) == len(curves.precision_recall[0]) == 0
    for measure in (ROC_AREA, PRC_AREA):
        comparison = compare({result: "A"}, result, measure)
        assert np.isnan([entry.mean for entry in comparison.entries]).all()
        assert verdict(comparison) == reason
    assert compare({result: "A"}, result, ACCURACY).reference.mean == 70


@pytest.mark.parametrize(
    ("rows", "group_size", "test", "withheld"),
    [
        (60, 1, CrossValidation(folds=60), True),
        (60, 1, CrossValidation(folds=30, repeats=2), True),
        (60, 1, CrossValidation(folds=20), False),
        (10, 1, CrossValidation(), False),
        (14, 1, CrossValidation(folds=5), False),
        (8, 1, CrossValidation(folds=8), True),
        (60, 6, CrossValidation(), True),
        (60, 6, CrossValidation(folds=3), False),
        (60, 3, CrossValidation(), False),
        (60, 3, LeaveOneOut(), True),
        (60, 1, PercentageSplit(), False),
    ],
)
def test_which_ways_of_testing_amount_to_leaving_one_out(rows, group_size, test, withheld):
    groups = np.arange(rows) // group_size if group_size > 1 else None
    result = replace(random_result(0, rows=rows, groups=groups), recipe=Recipe(test=test))
    assert bool(result.scores.areas_withheld) == withheld
    assert np.isnan(result.scores.prc_area[0]) == withheld
