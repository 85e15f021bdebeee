"""Sparse tables, and text as word features."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from leaks import LIMIT, area_by_luck
from tables import table_of

from fitbench.datasets import dataset
from fitbench.engine.checks.findings import findings
from fitbench.engine.core.errors import InputError
from fitbench.engine.data import cells
from fitbench.engine.data.cells import SparseCells
from fitbench.engine.data.files import limits, read_table, write_table
from fitbench.engine.data.files.arff import reading
from fitbench.engine.data.table import Attribute, Kind
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.filters.words import Words
from fitbench.engine.predict import predict_file
from fitbench.engine.project import Project, open_project, save_project
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.text import text_report
from fitbench.engine.runner import run

THREE_FOLDS = {"kind": "cross-validation", "folds": 3}
HEADER = "@relation r\n@attribute x numeric\n@attribute s string\n@attribute c {a,'b, }'}\n@data\n"


def mostly_zeros(rows=90, width=30):
    random = np.random.default_rng(0)
    x = random.integers(1, 4, (width, rows)) * (random.random((width, rows)) < 0.1) * 1.0
    x[0] = np.arange(rows) % 2 * random.uniform(1, 2, rows)
    x[1, ::7] = np.nan
    flags = ["no", *random.choice(["no", "yes"], rows - 1, p=[0.9, 0.1]).tolist()]
    columns = {f"x{at}": column for at, column in enumerate(x)}
    hues = random.choice(list("rgb"), rows).tolist()
    return table_of(**columns, flag=flags, hue=hues, y=["a", "b"] * (rows // 2))


def made_sparse(table):
    return replace(table, values=SparseCells.of(table.values))


def texts(lines, labels):
    table = table_of(text=lines, y=labels)
    text = replace(table.attributes[0], kind=Kind.TEXT, in_use=False)
    return replace(table, attributes=(text, table.attributes[1]))


@given(st.integers(0, 89), st.integers(-3, 32), st.lists(st.integers(0, 89), max_size=4))
def test_sparse_cells_index_as_an_array_does(row, column, rows):
    dense, rows = mostly_zeros().values, np.array(rows, int)
    for key in row, rows, (slice(None), column), (rows, column), (row, column), slice(row):
        assert np.array_equal(SparseCells.of(dense)[key], dense[key], equal_nan=True)


@pytest.mark.parametrize(
    "settings",
    [
        *({"learner": kind} for kind in ("tree", "logistic", "svm", "naive-bayes", "knn")),
        {"preparation": {"filters": [{"kind": "fill"}, {"kind": "top"}]}},
        {"preparation": {"filters": [{"kind": "remove", "names": ["x2"]}, {"kind": "sample"}]}},
        {"sampler": {"kind": "reweight"}, "costs": {"aware": True}},
    ],
    ids=str,
)
def test_a_sparse_table_gives_the_dense_ones_results(settings):
    recipe = Recipe(**settings, test=THREE_FOLDS)
    dense, sparse = (run(each, recipe) for each in (mostly_zeros(), made_sparse(mostly_zeros())))
    assert np.allclose(sparse.predictions.shares, dense.predictions.shares, atol=0.03)


def test_a_large_sparse_file_stays_sparse_from_reading_to_predicting(tmp_path, monkeypatch):
    table = replace(mostly_zeros(), weights=np.arange(90) % 3 + 0.5)
    write_table(made_sparse(table), path := tmp_path / "sparse.arff")
    monkeypatch.setattr(reading, "_LEAST_SPARSE_CELLS", 0)
    for module in cells, limits:
        monkeypatch.setattr(module, "MAX_CELLS", 1000)  # of its 2,970, some 500 are held
    read = read_table(path)
    assert read.is_sparse and np.array_equal(read.weights, table.weights)
    assert cells.are_equal(read.values, made_sparse(table).values)
    with pytest.raises(InputError, match="zeros filled in"):
        run(read, Recipe(sampler={"kind": "smote"}))
    result = run(read, Recipe(learner="logistic", test=THREE_FOLDS))
    save_project(Project(read, result.table, result.recipe, (result,)), tmp_path / "s.fitbench")
    (again,) = open_project(tmp_path / "s.fitbench").runs
    assert np.array_equal(predict_file(again, path).prediction.decisions, result.training_decisions)


@pytest.mark.parametrize(
    "row",
    [
        "{0 2,1 '?',2 'b, }'},{3}",
        " { 0 2 , 2 \"b, }\",, 1 '?', } {3} % {9}",
        "{0 2 1 '?' 2 'b, }'},{3}",
    ],
)
def test_sparse_rows_as_weka_takes_them(tmp_path, row):
    (path := tmp_path / "rows.arff").write_text(f"{HEADER}{row}\n{{}}\n{{0 ?}}\n")
    table = read_table(path)
    assert np.array_equal(table.values, [[2, 0, 1], [0, 1, 0], [np.nan, 1, 0]], equal_nan=True)
    assert table.attributes[1].labels == ("?", "") and table.weights.tolist() == [3, 1, 1]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{0 1, 0 2}", "index “0”"),
        ("{3 1}", "index “3”"),
        ("{x 1}", "index “x”"),
        ("{0 1, 2}", "not whole"),
        ("{0 1", "not whole"),
        ("{1 'open}", "never closed"),
        ("{0 one}", "numeric"),
    ],
)
def test_a_bad_sparse_row_is_named_by_its_line(tmp_path, row, message):
    (path := tmp_path / "rows.arff").write_text(f"{HEADER}{{0 1}}\n{row}\n")
    with pytest.raises(InputError, match=f"line 7.*{message}"):
        read_table(path)


def test_wekas_way_keeps_case_and_orders_the_words_class_by_class():
    table = texts(["the Cat, (y) sat!", "a cat: it's +1"], ["p", "q"])
    words = Words(way="weka", names=("text",)).fit(table).apply(table)
    names = [each.name for each in words.attributes[2:]]
    assert names == ["Cat", "sat", "the", "“y”", "+1", "a", "cat", "it", "s"]
    assert words.values[:, 2:].tolist() == [[1] * 4 + [0] * 5, [0] * 4 + [1] * 5]


def test_counts_runs_and_tf_idf():
    table = texts(["Big dog, big dog ran", "the big dog sat", "the end is near"], list("pqq"))
    counted = Words(value="counts", longest=2, size=3).fit(table).apply(table)
    by_name = {
        each.name: counted.values[:, at].tolist() for at, each in enumerate(counted.attributes)
    }
    assert by_name["big dog"] == [2, 1, 0] and "ran" not in by_name
    weighted = Words(value="tf-idf").fit(table).apply(table).values[:, 2:]
    assert np.linalg.norm(weighted, axis=1) == pytest.approx([(11 / 3) ** 0.5] * 3)


def random_texts(rows=60):
    words = np.random.default_rng(0).integers(300, size=(rows, 12))
    return [" ".join(f"w{word}" for word in line) for line in words]


def test_words_are_learned_inside_each_fold():
    filters = [{"kind": "words", "size": 20}, {"kind": "top", "count": 5}]
    recipe = Recipe(learner="logistic", preparation={"filters": filters})
    assert area_by_luck(texts(random_texts(), ["p", "q"] * 30), recipe, folds=2) <= LIMIT


@pytest.mark.parametrize("learner", ["tree", "logistic", "svm", "forest"])
def test_a_table_of_text_alone_uses_its_words_unasked(learner, tmp_path):
    lines = [
        f"{line} {'Prize' if row % 2 else 'agenda'}" for row, line in enumerate(random_texts())
    ]
    result = run(texts(lines, ["ham", "spam"] * 30), Recipe(learner=learner, test=THREE_FOLDS))
    assert result.scores.accuracy > 0.9
    assert "prize" in text_report(result).partition("Most telling words of text")[2]
    (path := tmp_path / "new.csv").write_text("id,text\n1,you won a PRIZE\n2,see the agenda here\n")
    assert predict_file(result, path).prediction.decisions.tolist() == [1, 0]
    path.write_text("id,other\n1,2\n3,4\n")
    with pytest.raises(InputError, match="lacks “text”"):
        predict_file(result, path)


def test_text_beside_other_inputs_is_one_click_from_use():
    helpdesk = read_table(dataset("helpdesk"))
    lengths = np.arange(len(helpdesk)) % 7.0
    source = replace(
        helpdesk,
        attributes=(*helpdesk.attributes, Attribute("minutes")),
        values=np.column_stack([helpdesk.values, lengths]),
    )

    def offers(preparation):
        found = findings(preparation.apply(source), preparation)
        return [each.mended for each in found if each.remedy == "Use its words"]

    (mended,) = offers(Preparation())
    assert not offers(mended)
    recipe = Recipe(learner="logistic", test=THREE_FOLDS)
    with_words = run(source, recipe.changed(preparation=mended))
    assert with_words.scores.accuracy > run(source, recipe).scores.accuracy + 0.2
