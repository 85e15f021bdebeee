import json
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from results import random_result, result_of
from tables import table_of

from fitbench.engine.cli.main import main
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.grid import Grid
from fitbench.engine.data.evaluation_methods import (
    CrossValidation,
    LaterDates,
    OnTraining,
    PercentageSplit,
)
from fitbench.engine.data.sample import Sample
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.threshold import Threshold
from fitbench.engine.metrics.calibration_scores import calibration_curve
from fitbench.engine.metrics.curves import Curve
from fitbench.engine.metrics.thresholds import threshold_for_sensitivity
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.curves import curves_of
from fitbench.engine.reports.methods import methods_paragraph
from fitbench.engine.reports.office import table_markup, write_workbook
from fitbench.engine.reports.page import html_report
from fitbench.engine.reports.subgroups import subgroup_scores
from fitbench.engine.runner import run
from fitbench.engine.studies.explain.folds import training_rows
from fitbench.engine.studies.intervals import calibration_estimates, rate_intervals

BAYES = LEARNERS["naive-bayes"]()
# What statsmodels gives for `forty_rows`.
SLOPE = [1.6132969, 0.6902778, 2.5363159]
INTERCEPT = [-0.0091692, -0.6738568, 0.6555184]
LOWESS = [0.0106851, 0.2927752, 0.6372418, 0.9906693]
WILSON = [0.5120845, 0.8819359]


def scored(truth, probabilities, weights=None, groups=None):
    """As after a single split, so that no interval is widened."""
    shares = np.column_stack([1 - np.array(probabilities), probabilities])
    result = result_of(truth, shares, weights, groups)
    return replace(result, recipe=Recipe(test=PercentageSplit()), positive=1)


def forty_rows(weights=None):
    rows = np.arange(40)
    return scored((rows * 7 % 40 < rows).astype(int), (rows + 1) / 45, weights)


def test_calibration_agrees_with_statsmodels():
    slope, intercept = calibration_estimates(forty_rows(1 + np.arange(40) % 3), 1)
    assert [slope.value, *slope.interval] == pytest.approx(SLOPE, abs=1e-6)
    assert [intercept.value, *intercept.interval] == pytest.approx(INTERCEPT, abs=1e-6)
    assert calibration_curve(forty_rows().predictions, 1)[1][::13] == pytest.approx(
        LOWESS, abs=1e-6
    )
    assert rate_intervals(forty_rows(), 1)[0] == pytest.approx(WILSON, abs=1e-6)


@pytest.mark.parametrize("probabilities", [[0.1, 0.2, 0.8, 0.9], [0.3] * 4, [0, 0, 1, 1]])
def test_there_is_no_slope_unless_the_sides_overlap(probabilities):
    result = scored([0, 0, 1, 1], probabilities)
    assert np.isnan(calibration_estimates(result, 1)[0].value)
    assert "nan" not in html_report([result])


def test_sure_mistakes_still_give_an_intercept():
    _, intercept = calibration_estimates(scored([0, 0, 1, 1], [0, 0, 0, 0]), 1)
    assert intercept.value == pytest.approx(np.log(1e6), abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_a_weight_counts_as_copies_in_every_curve(seed):
    tested = random_result(seed).predictions
    copies = np.random.default_rng(seed).integers(1, 4, len(tested))
    truth, probabilities = tested.truth, tested.shares[:, 1]
    weighted = curves_of(scored(truth, probabilities, copies), 1)
    copied = curves_of(scored(truth.repeat(copies), probabilities.repeat(copies)), 1)
    for name in ("calibration", "histogram", "net_benefit", "gain"):
        assert np.hstack(getattr(weighted, name)) == pytest.approx(np.hstack(getattr(copied, name)))
    assert weighted.calibration_slope.value == pytest.approx(copied.calibration_slope.value)


def test_net_benefit_and_gain_by_hand():
    curve = Curve.of(scored([1, 0, 1, 0], [0.9, 0.5, 0.5, 0.1]).predictions, 1)
    assert curve.net_benefit(np.array([0, 0.2, 0.5, 0.95])) == pytest.approx([0.5, 0.4375, 0.25, 0])
    assert curve.gain(np.array([0.25, 0.5, 0.75])) == pytest.approx([0.5, 0.75, 1])


def test_folds_and_groups_widen_the_rates_intervals():
    plain = forty_rows()
    folded = replace(plain, recipe=Recipe())
    tested = plain.predictions
    grouped = scored(tested.truth, tested.shares[:, 1], groups=np.arange(40) // 5)
    widths = [np.ptp(rate_intervals(each, 1), axis=1) for each in (plain, folded, grouped)]
    assert (widths[1] > widths[0]).all() and (widths[2] >= widths[0]).all()
    assert widths[2][0] > widths[0][0]


def cohort(rows=120):
    random = np.random.default_rng(0)
    x = random.normal(size=rows)
    ill = np.where(random.logistic(size=rows) < 2 * x - 1, "yes", "no").tolist()
    years = [None if row % 30 == 29 else 2010 + row // 12 for row in range(rows)]
    return table_of(patient=np.arange(rows) // 5, year=years, x=x, ill=ill)


def test_a_target_sensitivity_holds_on_new_rows():
    random = np.random.default_rng(0)
    found = [threshold_for_sensitivity(random.random(30), np.ones(30), 0.9) for _ in range(500)]
    assert 0.89 < 1 - np.mean(found) < 0.92
    assert threshold_for_sensitivity(np.array([0.1, 0.5, 0.9]), np.array([5, 1, 1]), 0.5) == 0.1


def test_each_fold_chooses_its_threshold_without_the_tested_rows():
    table, test = cohort(), LaterDates(column="year", start="2016")
    recipe = Recipe(learner=BAYES, threshold=Threshold(sensitivity=0.8), test=test)
    values = table.values.copy()
    values[72:, -1] = 1 - values[72:, -1]
    first, flipped = (run(each, recipe) for each in (table, replace(table, values=values)))
    assert first.choices[0] == flipped.choices[0] and first.choices[1] != flipped.choices[1]
    assert (first.predictions.decisions == flipped.predictions.decisions).all()


def test_a_tree_shows_the_decisions_of_a_fixed_threshold():
    result = run(cohort(), Recipe(threshold=Threshold(probability=0.01), test=OnTraining()))
    tested = result.predictions
    called = tested.decisions == result.positive
    assert (called == (tested.shares[:, result.positive] >= 0.01)).all()
    assert set(result.tree.answers[result.tree.widths == 0]) == set(tested.decisions)
    assert result.threshold == 0.01


def test_later_dates_test_no_row_of_a_training_group_and_train_on_no_later_one():
    recipe = Recipe(learner=BAYES, test=LaterDates(column="year", start="2016"))
    preparation = recipe.preparation.changed(group="patient", in_use={"year": False})
    result = run(cohort(), recipe.changed(preparation=preparation))
    assert result.predictions.rows.tolist() == [row for row in range(75, 120) if row % 30 != 29]
    earlier = Sample(result.table, np.array([row for row in range(72) if row % 30 != 29]))
    answer = result.recipe.fit(earlier).predict(Sample(result.table, result.predictions.rows))
    assert answer.shares == pytest.approx(result.predictions.shares)
    assert training_rows(result.table, result.recipe, 0).rows.tolist() == earlier.rows.tolist()
    assert "4 rows with no date, nor 3 later rows" in methods_paragraph(result)


def test_subgroups_count_each_row_once_and_keep_those_with_no_value():
    result = run(cohort(), Recipe(learner=BAYES, test=CrossValidation(folds=2, repeats=2)))
    by_year = subgroup_scores(result, "year")
    assert (by_year[0].value, by_year[-1].value, by_year[-1].rows) == ("2010", "(no value)", 4)
    assert [each.rows for each in subgroup_scores(result, "x")] == [30] * 4
    right = sum(each.rows * each.scores["accuracy"].value for each in by_year)
    assert right / 120 == pytest.approx(result.scores.accuracy)


@pytest.fixture
def command(tmp_path):
    path = tmp_path / "visits.csv"
    rows = (
        f"{np.datetime64('2020-01-01') + 10 * row},{'FM'[row % 2]},{row * 7 % 11},"
        + ("yes" if row * 7 % 11 + row % 3 > 7 else "no")
        for row in range(60)
    )
    path.write_text("\n".join(["seen,sex,x,ill", *rows]))
    return ["run", str(path), "--learner", "naive-bayes", "--ignore", "seen", "--format", "json"]


def test_the_command_line_validates_and_a_saved_project_says_the_same(command, capsys, tmp_path):
    options = ["--test-from", "seen=2021", "--subgroup", "sex", "--sensitivity", "0.9", "--save"]
    assert main([*command, *options, str(tmp_path / "a.fitbench")]) == 0
    assert main(["report", str(tmp_path / "a.fitbench"), "--format", "json"]) == 0
    first, reopened = map(json.loads, capsys.readouterr().out.splitlines())
    assert first["rows"] == sum(each["rows"] for each in first["subgroups"]) == 23
    low, high = first["sensitivity_interval"]
    assert low <= first["sensitivity"] <= high
    for key in ("subgroups", "threshold", "calibration_slope", "calibration_intercept"):
        assert first[key] == reopened[key]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--test-from seen=01/02/2021", "year-month-day"),
        ("--test-from seen=2021-02-30", "year-month-day"),
        ("--test-from seen=2030", "runs from 2020-01-01"),
        ("--test-from sex=2021", "neither dates nor numbers"),
        ("--test-from 2021", "NAME=DATE"),
        ("--subgroup ill", "is the class"),
        ("--subgroup ward", "no attribute “ward”"),
        ("--sensitivity 90", "less than or equal to 1"),
        ("--threshold 0.2 --cost-aware", "their own decisions"),
        ("--threshold 0.2 --sensitivity 0.9", "Give one of them"),
    ],
)
def test_bad_options_are_refused_plainly(command, capsys, options, message):
    assert main([*command, *options.split()]) != 0
    assert message in capsys.readouterr().err


def test_the_methods_name_any_learner_and_only_its_changed_settings():
    result = forty_rows()
    for kind in LEARNERS.values():
        text = methods_paragraph(replace(result, recipe=Recipe(learner=kind())))
        assert f"“{kind.title}”, with its default settings." in text
    recipe = Recipe(learner=LEARNERS["tree"](confidence=0.1), test=OnTraining())
    text = methods_paragraph(replace(result, recipe=recipe))
    assert ": 0.1)." in text and "optimistic" in text and "held out" not in text


def test_a_workbook_has_numbers_as_numbers_and_text_as_text(tmp_path):
    cells = ["1", "=2+2", "007", "94.7%", "-0.250", "1,200", "1234567890123456789", "<b>"]
    grid = Grid("A", [*"1234567", "=A1"], [cells])
    write_workbook(tmp_path / "a.xlsx", grid, [0])
    header, row = openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows
    assert [cell.value for cell in row] == [*cells[:3], 0.947, -0.25, 1200, *cells[6:]]
    assert "f" not in {cell.data_type for cell in (*header, *row)}
    assert "<b>" not in table_markup(grid, [0]) and ">=2" not in table_markup(grid, [0])
    with pytest.raises(InputError, match="as CSV"):
        write_workbook(tmp_path / "a.xlsx", Grid("A", ["a"], [["x" * 40_000]]), [0])
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["B2"].value == "=2+2"
