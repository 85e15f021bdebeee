"""Tables from pandas, and recipes as scikit-learn classifiers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from fitbench.datasets import dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table
from fitbench.engine.data.table import Table
from fitbench.engine.estimator import RecipeClassifier
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

CREDIT = read_table(dataset("credit-g"))
X, Y = CREDIT.to_frame().iloc[:, :-1], CREDIT.to_frame().iloc[:, -1]


def test_a_frame_keeps_its_categories_dates_and_missing_values():
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["large", None, "small"], ["small", "medium", "large"]),
            "seen": pd.to_datetime(["2021-04-03 08:15", None, "1948-01-02 00:00"]),
            "count": pd.array([1, None, 3], "Int64"),
            "town": ["b", None, "a"],
            "ill": [True, False, None],
        }
    )
    table = Table.from_frame(frame)
    assert [each.kind for each in table.attributes] == [
        "nominal",
        "date",
        "numeric",
        "nominal",
        "nominal",
    ]
    assert table.attributes[0].labels == ("small", "medium", "large")
    assert table.attributes[1].text(table.values[0, 1]) == "2021-04-03 08:15:00"
    back = table.to_frame()
    assert back.isna().equals(frame.isna()) and back["size"].equals(frame["size"])
    assert np.array_equal(Table.from_frame(back).values, table.values, equal_nan=True)


def test_a_table_gives_the_same_run_after_a_round_trip():
    assert run(Table.from_frame(CREDIT.to_frame()), Recipe()).scores.correct == 705


def test_a_bad_frame_is_refused():
    with pytest.raises(InputError, match="no column “z”"):
        Table.from_frame(X, "z")
    with pytest.raises(InputError, match="weight"):
        Table.from_frame(X, weights=[1])


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_estimator_checks():
    reason = "a tree's thresholds depend on the rows themselves"
    names = [f"check_sample_weight_equivalence_on_{each}_data" for each in ("dense", "sparse")]
    results = check_estimator(
        RecipeClassifier(), expected_failed_checks=dict.fromkeys(names, reason)
    )
    assert sum(each["status"] == "passed" for each in results) > 50


def test_it_gives_the_windows_tree_whatever_the_order_of_new_categories():
    tree = RecipeClassifier().fit(X, Y)
    assert tree.describe().count("\n") == run(CREDIT, Recipe()).description.text.count("\n")
    assert tree.score(X, Y) == 0.855
    as_strings = X.apply(lambda each: each.astype(object) if each.dtype == "category" else each)
    assert np.array_equal(tree.predict(as_strings[:7]), tree.predict(X)[:7])


def test_grid_search_reaches_into_the_recipe_within_a_pipeline():
    steps = make_pipeline(SimpleImputer(), RecipeClassifier("tree", sampler="smote"))
    grid = {"recipeclassifier__learner__max_depth": [1, 2], "recipeclassifier__sampler__over": [50]}
    best = GridSearchCV(steps, grid, cv=2).fit(X.select_dtypes("number"), Y).best_estimator_[-1]
    assert best.recipe().learner.max_depth in (1, 2) and best.recipe().sampler.over == 50


def test_a_whole_recipe_with_no_answer():
    recipe = Recipe(learner="logistic", costs={"fp": 2, "fn": 20, "uc": 1, "aware": True})
    model = RecipeClassifier.of(recipe).fit(X, Y, groups=np.arange(1000) // 4)
    assert 0 < model.is_unclassified(X).sum() < 1000 and set(model.predict(X)) == {"good", "bad"}
