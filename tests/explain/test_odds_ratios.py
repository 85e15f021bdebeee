from dataclasses import replace

import numpy as np
import pytest
from cohort import cohort

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.cells import SparseCells, replace_columns
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.explain.odds import OddsRatios

COUNTS = 1 + np.arange(300) % 4


def ratios(table, learner="logistic", **recipe):
    recipe = Recipe.checked(learner=learner, test={"kind": "training"}, **recipe)
    return OddsRatios().run(run(table, recipe))


def filtered(*kinds):
    return {"preparation": {"filters": [{"kind": kind} for kind in kinds]}}


def with_column(index, column):
    table = cohort()
    return replace(table, values=replace_columns(table.values, {index: column(table)}))


@pytest.mark.parametrize(
    ("options", "glucose"),  # statsmodels' figures, from benchmarks/explain.py
    [
        ({}, [1.05550945, 1.0403769, 1.0708621]),
        ({"clinics": 40}, [1.06349577, 1.04432407, 1.08301942]),
        ({"weights": COUNTS}, [1.05702284, 1.04693865, 1.06720416]),
    ],
)
def test_they_agree_with_statsmodels(options, glucose):
    found = ratios(cohort(**options))
    assert found.terms == ("glucose", "age", "smoking = former", "smoking = current", "noise")
    assert found.comparisons[2] == "against never"
    assert found.ratios[0] == pytest.approx(glucose, abs=1e-7)


def test_units_are_the_files_own_whatever_is_rescaled():
    plain = ratios(cohort()).ratios
    assert ratios(cohort(), **filtered("normalise", "standardise")).ratios == pytest.approx(plain)


@pytest.mark.parametrize("positive", ["yes", "no"])
@pytest.mark.parametrize("cells", [np.asarray, SparseCells.of])
def test_the_models_own_ratios_are_in_the_same_terms(positive, cells):
    table, free = cohort(), {"kind": "logistic", "c": 1e6}
    table = replace(table, values=cells(table.values))
    plain = ratios(table, preparation={"positive": positive})
    filters = filtered("standardise", "top")["preparation"]
    own = ratios(table, free, preparation={"positive": positive, **filters})
    assert own.terms == plain.terms
    assert own.ratios[:, 0] == pytest.approx(plain.ratios[:, 0], rel=0.02)


def test_neither_copies_nor_a_surveys_scale_narrow_the_intervals():
    once, rows = ratios(cohort()).log_odds, np.tile(np.arange(300), 3)
    padded = ratios(replace(cohort().take(rows), kinship=rows)).log_odds
    survey = ratios(cohort(weights=np.full(300, 2500))).log_odds
    for other in padded, survey:
        assert other[:, 0] == pytest.approx(once[:, 0])
        assert np.diff(other) == pytest.approx(np.diff(once), rel=0.25)


def test_rows_with_a_missing_value_are_left_out_and_counted():
    table = with_column(1, lambda table: np.where(np.arange(300) < 30, np.nan, table.values[:, 1]))
    found = ratios(table)
    assert "missing value: 30 rows" in found.method
    assert found.ratios == pytest.approx(ratios(table.take(np.arange(30, 300))).ratios)


def test_one_wild_value_is_no_separation():
    table = with_column(0, lambda table: np.append(table.values[:-1, 0], 1e7))
    classes = replace_columns(table.values, {4: np.append(table.classes[:-1], ill(table))})
    assert np.isfinite(ratios(replace(table, values=classes)).ratios).all()


def ill(table):
    return table.class_attribute.labels.index("yes")


def only_the_ill_smoke_now(table):
    return np.where(table.classes == ill(table), table.values[:, 2], table.values[:, 2] % 2)


@pytest.mark.parametrize(
    ("table", "recipe", "reason"),
    [
        (cohort(), {"sampler": {"kind": "smote"}}, "resampling"),
        (cohort(), {"costs": {"way": "weights", "aware": True}}, "weighted by cost"),
        (cohort(), filtered("top"), "selected"),
        (cohort(), filtered("discretise"), "where the class changes"),
        (cohort(30), {}, "too few rows"),
        (cohort(clinics=6), {}, "too few independent groups"),
        (with_column(3, lambda table: table.values[:, 1] * 12), {}, "(“age”, “noise”)"),
        (with_column(3, lambda table: table.classes + table.values[:, 3] / 99), {}, "separation"),
        (with_column(2, only_the_ill_smoke_now), {}, "from “smoking = current”, so"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_intervals_are_withheld_with_the_reason(table, recipe, reason):
    found = ratios(table, **recipe)
    assert reason in found.method
    assert np.isnan(found.ratios[:, 1:]).all()
    assert np.isfinite(found.ratios[:, 0]).all()


def test_other_learners_have_none():
    with pytest.raises(InputError, match="Only logistic"):
        ratios(cohort(), "naive-bayes")
