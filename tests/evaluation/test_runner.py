import numpy as np
import pytest
from tables import table_of

from fitbench.datasets import dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.evaluation_methods import (
    CrossValidation,
    LeaveOneOut,
    OnTraining,
    PercentageSplit,
)
from fitbench.engine.data.files import read_table
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.headline import headline
from fitbench.engine.runner import run
from fitbench.engine.workers import Threads
from fitbench.engine.workers.processes import Processes


def test_every_kind_of_worker_gives_the_same_predictions():
    table, recipe = read_table(dataset("labor")), Recipe()
    processes = Processes(2)
    try:
        elsewhere = [run(table, recipe, workers) for workers in (Threads(2), processes)]
    finally:
        processes.close()
    for result in elsewhere:
        assert np.array_equal(result.predictions.shares, run(table, recipe).predictions.shares)


def test_repeats_test_every_row_again_on_other_folds():
    result = run(read_table(dataset("iris")), Recipe(test=CrossValidation(folds=5, repeats=2)))
    first, second = result.predictions.rows.reshape(2, 150)
    assert sorted(first) == sorted(second) == list(range(150))
    assert list(first) != list(second)


def test_leave_one_out_is_one_fold_per_row():
    table = read_table(dataset("contact-lenses"))
    alone, by_folds = (
        run(table, Recipe(test=t)) for t in (LeaveOneOut(), CrossValidation(folds=24))
    )
    assert np.array_equal(alone.scores.confusion, by_folds.scores.confusion)
    assert len(set(alone.predictions.splits)) == 24


def test_rows_with_no_class_are_not_scored_and_weights_are():
    table = table_of([2.5, 1, 7, 0.5], x=[1, 2, 3, 4], c=["a", "a", None, "b"])
    assert run(table, Recipe(test=OnTraining())).scores.confusion.tolist() == [[3.5, 0], [0.5, 0]]


@pytest.mark.parametrize(
    ("table", "test", "correct"),
    [
        (table_of(x=range(12), c=["a"] * 12), CrossValidation(), 12),
        (table_of(x=[1], c=["a"]), OnTraining(), 1),
        (table_of(x=[None] * 12, c=["a", "a", "b"] * 4), CrossValidation(folds=4), 8),
        (table_of(c=["a", "a", "b"] * 4), CrossValidation(folds=4), 8),
        (table_of(x=range(12), c=[0, 0, 1] * 4), OnTraining(), 8),
    ],
    ids=["one class", "one row", "all missing", "no inputs", "0/1 class"],
)
def test_degenerate_tables_give_a_right_result(table, test, correct):
    result = run(table, Recipe(test=test))
    assert result.scores.correct == correct
    assert all("nan" not in render([result]) for render in FORMATS.values())
    assert f"{correct} of" in headline(result)[0].detail


@pytest.mark.parametrize(
    ("table", "test", "message"),
    [
        (table_of(x=[1, 2], c=["a", "b"]), CrossValidation(), "10 folds need at least 10 rows"),
        (table_of(x=[1], c=["a"]), LeaveOneOut(), "left to train on"),
        (table_of(x=[1], c=["a"]), PercentageSplit(), "no rows to test on"),
        (table_of(x=[1, 2], c=[None, None]), OnTraining(), "No row has a value"),
        (table_of(x=[1, 2], c=[0.5, 0.7]), OnTraining(), "continuous"),
    ],
)
def test_what_cannot_be_tested_is_explained(table, test, message):
    with pytest.raises(InputError, match=message):
        run(table, Recipe(test=test))
