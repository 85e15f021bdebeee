import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from results import random_result
from tables import table_of

from fitbench.engine.data.evaluation_methods import CrossValidation, PercentageSplit
from fitbench.engine.learners.bayes.naive import NaiveBayes
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports import predictions
from fitbench.engine.runner import run

TABLE = table_of(
    name=["b", "=1+1", "C", None, "a", "d"], x=[10, None, 9, -1, 2.5, 3], c=["p", "q"] * 3
)


def bayes_by(test):
    return run(TABLE, Recipe(learner=NaiveBayes(), test=test))


def column_of(listing, title):
    return [row[listing.header.index(title)] for row in listing.grid().rows]


@given(st.integers(0, 10**6), st.integers(0, 2), st.integers(0, 3))
def test_a_cell_lists_as_many_rows_as_it_counts(seed, truth, action):
    result = random_result(seed, 3)
    decisions = np.random.default_rng(seed).integers(-1, 3, 60)
    result = replace(result, predictions=replace(result.predictions, decisions=decisions))
    listing = predictions.tested_listing(result, predictions.confusion_cell(result, truth, action))
    name = (*result.labels, "No answer")[action]
    assert column_of(listing, "Predicted") == [name] * int(result.scores.actions[truth, action])
    assert len(predictions.tested_listing(result, errors=True)) == 60 - result.scores.correct


@pytest.mark.parametrize(
    ("title", "descending", "expected"),
    [
        ("x", False, "-1 2.5 3 9 10 ?"),
        ("x", True, "10 9 3 2.5 -1 ?"),
        ("name", True, "d C b a =1+1 ?"),
    ],
)
def test_sorting_is_by_value_with_missing_cells_last(title, descending, expected):
    listing = predictions.tested_listing(bayes_by(CrossValidation(folds=2)))
    ordered = listing.sorted_by(listing.header.index(title), descending)
    assert column_of(ordered, title) == expected.split()


def test_repeats_are_listed_together_and_exported_as_shown_but_inert():
    listing = predictions.tested_listing(bayes_by(CrossValidation(folds=2, repeats=2)))
    assert column_of(listing, "Row") == list("112233445566")
    assert column_of(listing, "Repeat") == list("12" * 6)
    listing.write(text := io.StringIO())
    shown = [[cell.replace("=", "'=") for cell in row] for row in listing.grid().rows]
    assert list(csv.reader(io.StringIO(text.getvalue()))) == [listing.header, *shown]


def test_a_set_of_rows_keeps_those_that_were_not_tested():
    result = bayes_by(PercentageSplit())
    listing = predictions.tested_listing(result, predictions.RowSet("", result.table, np.arange(6)))
    assert column_of(listing, "True class") == ["p", "q"] * 3
    answered = np.flatnonzero(column_of(listing, "Predicted"))
    assert answered.tolist() == result.predictions.rows.tolist()
