from dataclasses import replace

import numpy as np
import pytest
from cohort import cohort
from tables import table_of

from fitbench.engine.data.cells import SparseCells
from fitbench.engine.data.table import Kind
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.explain import shuffling
from fitbench.engine.studies.explain.case import Case
from fitbench.engine.studies.explain.importance import Importance
from fitbench.engine.studies.explain.mixing import OTHERS, SHORTLIST
from fitbench.engine.studies.explain.parts import explain_row

SPLIT = {"kind": "split"}


def importances(table, learner="logistic", test=SPLIT, **recipe):
    result = run(table, Recipe.checked(learner=learner, test=test, **recipe))
    return Importance().run(result)


@pytest.mark.parametrize(
    "learner",
    ["logistic", "naive-bayes", "knn", {"kind": "forest", "trees": 15}, "ann"],
    ids=str,
)
def test_noise_ranks_last(learner):
    found = importances(cohort(600), learner)
    assert (found.names[0], found.names[-1]) == ("glucose", "noise")
    assert found.rises[0, 0] > found.spreads[0, 0] > 0


def test_a_run_on_its_training_set_is_judged_on_unseen_rows():
    random = np.random.default_rng(0)
    table = table_of(noise=random.normal(size=200), label=random.choice(["a", "b"], 200).tolist())
    found = importances(table, {"kind": "knn", "k": 1}, {"kind": "training"})
    assert abs(found.rises[0, 0]) < 0.15  # on the memorised rows it would be 0.5
    assert "tested on its training set" in found.method


@pytest.mark.parametrize(("first", "words"), [(100, "among 100 held-out"), (0, "folds are new")])
def test_a_test_files_training_rows_are_not_used(first, words):
    everyone, test = cohort(300), {"kind": "file", "path": "later.csv"}
    training, tested = (everyone.take(np.arange(at, at + 200)) for at in (0, first))
    result = run(training, Recipe.checked(learner="knn", test=test), tested=tested)
    assert words in Importance().run(result).method


def test_folds_of_one_row_still_have_values_to_exchange():
    found = importances(cohort(20), test={"kind": "cross-validation", "folds": 20})
    assert found.rises[0, 0] > 0.01


def test_a_sample_of_a_long_table_stands_for_it(monkeypatch):
    whole = importances(cohort(6000))
    monkeypatch.setattr(shuffling, "MOST_ROWS", 500)
    sampled = importances(cohort(6000))
    assert (abs(sampled.rises - whole.rises) < sampled.spreads + whole.spreads).all()
    assert (sampled.spreads[0] > whole.spreads[0]).all()


def test_filters_and_costs_run_inside_and_a_text_is_one_attribute():
    table = cohort(120)
    notes = [
        f"patient {row} feels {'bad' if ill else 'fine'}" for row, ill in enumerate(table.classes)
    ]
    table = table_of(note=notes, age=table.values[:, 1], ill=[f"c{x}" for x in table.classes])
    attributes = (replace(table.attributes[0], kind=Kind.TEXT), *table.attributes[1:])
    filters = {"filters": [{"kind": "standardise"}, {"kind": "words", "names": ["note"]}]}
    recipe = Recipe.checked(learner="logistic", test=SPLIT, preparation=filters, costs={})
    result = run(replace(table, attributes=attributes), recipe)
    found = Importance().run(result)
    assert found.names == ("note", "age")
    assert "Rise in total cost (TC)" in found.chart(result).figures.header
    row = int(np.flatnonzero(table.classes == 1)[0])
    parts = explain_row(result, Case(result.table, row).changed(0, "she feels fine")).found
    assert parts.names[0] == "note"
    assert parts.decision != parts.unchanged_decision


@pytest.mark.parametrize("is_sparse", [False, True])
def test_a_wide_table_is_shortlisted_by_the_model(is_sparse):
    cells = (np.random.default_rng(0).random((320, 90)) < 0.05).astype(float)
    cells[217] = np.arange(90) % 2
    columns = {f"x{at}": column for at, column in enumerate(cells)}
    table = table_of(**columns, label=["a", "b"] * 45)
    if is_sparse:
        table = replace(table, values=SparseCells.of(table.values))
    result = run(table, Recipe.checked(learner="logistic", test=SPLIT))
    found, parts = Importance().run(result), explain_row(result, Case(result.table, 1)).found
    assert found.names[0] == parts.names[0] == "x217"
    assert len(found.names) == len(parts.names) == SHORTLIST + 1
    assert OTHERS in found.names
    assert parts.base + parts.parts.sum() == pytest.approx(parts.probability)
