"""Lab values, edits to single rows, and the cohort table."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from tables import table_of

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.evaluation_methods import SuppliedFile
from fitbench.engine.data.files import read_table
from fitbench.engine.filters.columns import ChangeType, Relabel
from fitbench.engine.filters.edits import Edit
from fitbench.engine.filters.following import followed
from fitbench.engine.filters.formulas.column import Formula
from fitbench.engine.filters.lab_values import LabValues
from fitbench.engine.filters.learned import Normalise
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.filters.rows import RemoveRows
from fitbench.engine.predict import predict_file
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.cohort import cohort
from fitbench.engine.runner import run

AWKWARD = Path(__file__).parent / "files" / "awkward"
RELABEL = Relabel(name="lab", labels=("<0.5",), to="0.25")
TO_NUMBERS = ChangeType(name="lab", to="numeric")


def texts(table, name):
    index = table.index_of(name)
    return "|".join(map(table.attributes[index].text, table.values[:, index]))


@pytest.fixture
def table_from(tmp_path):
    def read(text, name="data.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return read_table(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "choices",
    [
        {"filters": [LabValues(name="lab")]},
        {"in_use": {"lab": True}},
        {"filters": [RELABEL, TO_NUMBERS]},
        {"filters": [RELABEL, TO_NUMBERS], "in_use": {"lab": True}},
        {"filters": [ChangeType(name="lab"), RELABEL, TO_NUMBERS]},
        {"filters": [ChangeType(name="lab"), LabValues(name="lab"), Normalise()]},
    ],
)
def test_unseen_lab_values_stay_numbers(choices):
    recipe = Recipe(preparation=choices, learner={"kind": "logistic"}, test={"kind": "training"})
    result = run(read_table(AWKWARD / "lab-train.csv"), recipe)
    answers = predict_file(result, AWKWARD / "lab-new.csv").prediction.decisions
    assert [result.labels[each] for each in answers] == ["yes", "yes", "no"]


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ("half", "0.25|45|1.5|9|-2|?|?"),
        ("limit", "0.5|45|1.5|9|-2|?|?"),
        ("missing", "?|?|1.5|?|?|?|?"),
    ],
)
@pytest.mark.parametrize("mark", ".,")
def test_what_a_limit_becomes(limits, expected, mark):
    values = [f"< 0{mark}5", "45+", f"1{mark}5", "≥9", "<-2", "clotted", None]
    table = table_of(lab=values, y=list("abababa"))
    table = Preparation(filters=[LabValues(name="lab", limits=limits)]).apply(table)
    assert texts(table, "lab") == expected
    assert "In “lab”, read “clotted” as missing." in table.notes


def test_an_unclear_decimal_mark_is_asked_for():
    table = table_of(lab=["1,200", ">5,000", "850"], y=list("aba"))
    with pytest.raises(InputError, match="Choose the mark"):
        LabValues(name="lab").fit_apply(table)
    assert texts(LabValues(name="lab", decimal=".").fit_apply(table)[0], "lab") == "1200|5000|850"


def test_a_new_file_may_have_limits_that_training_lacks(tmp_path):
    (tmp_path / "new.csv").write_text("lab,age\n<0.1,60\n>20,60\n3.33,60\n")
    preparation, source = (
        Preparation(filters=[LabValues(name="lab")]),
        read_table(AWKWARD / "lab-train.csv"),
    )
    _, prepared = preparation.read_new_rows(tmp_path / "new.csv", source, False)
    assert texts(prepared, "lab") == "0.05|20|3.33"


PEOPLE = "id,height,ill\nP1,170,yes\nP2,1720,no\nP3,160,yse\nP4,180,no\nP5,150,yes\n"


def test_edits_come_before_formulas_and_spare_the_test_file(table_from, tmp_path):
    source = table_from(PEOPLE)
    table_from(PEOPLE.replace("yse", "no"), "test.csv")
    edits = (
        Edit.of(source, 0),
        Edit.of(source, 1, "height", "172"),
        Edit.of(source, 2, "ill", "YES"),
    )
    filters = Formula(name="m", formula="height / 100"), RemoveRows(name="m", value="1.8")
    preparation = Preparation(edits=edits, filters=filters)
    result = run(
        source, Recipe(preparation=preparation, test=SuppliedFile(path=tmp_path / "test.csv"))
    )
    assert texts(result.table, "m") == "1.72|1.6|1.5"
    assert sorted(result.labels) == ["no", "yes"]
    assert preparation.previewed_rows(source).tolist() == [1, 2, 4]
    assert texts(result.tested, "m") == "1.7|17.2|1.6|1.8|1.5"
    assert texts(result.tested, "ill") == "yes|no|no|no|yes"
    with pytest.raises(InputError, match="made for another row"):
        preparation.apply(table_from(PEOPLE.replace("P1,170,yes\n", "")))


def test_an_edit_follows_its_row_through_any_reordering(table_from):
    random = np.random.default_rng(0)
    rows = [
        f"{random.integers(100)}.5,{random.choice(['p', 'q', ''])},{'ab'[at % 2]}"
        for at in range(40)
    ]

    def numbered(lines):
        return table_from(
            "n,x,c,y\n" + "".join(f"{at + 1},{line}\n" for at, line in enumerate(lines))
        )

    old = numbered(rows)
    shuffled = [*random.permutation([*rows, "0.25,z,a", "0.75,p,b"])]
    new = numbered(shuffled)
    for row in range(len(rows)):
        assert shuffled[followed(Edit.of(old, row), old, new).row] == rows[row]


@pytest.mark.parametrize(
    ("now", "row"),
    [
        ("P0,1,no\nP2,1720,yes", 2),
        ("P2,172,no", None),
        ("P9,1720,no", None),
        ("P2,1720,no\nP2,1720,no", None),
    ],
)
def test_a_correction_follows_an_id_or_is_set_aside(table_from, now, row):
    old, new = table_from(PEOPLE), table_from(PEOPLE.replace("P2,1720,no", now))
    moved = followed(Edit.of(old, 1, "height", "172"), old, new)
    assert (moved and moved.row) == row


def test_the_cohort_table_by_hand():
    table = table_of(x=[1, 2, 3, None, 4, 6, 8, 10], c=list("pppqpqqq"), y=list("aaaabbbb"))
    grid = cohort(table, 2).grid
    assert grid.header == ["Characteristic", "All", "y: a", "y: b", "SMD"]
    assert [[cell.strip() for cell in row] for row in grid.rows] == [
        ["Rows, n", "8", "4", "4", ""],
        ["x, mean ± SD", "4.9 ± 3.3", "2.0 ± 1.0", "7.0 ± 2.6", "2.55"],
        ["Missing", "1 (12.5%)", "1 (25.0%)", "0 (0.0%)", ""],
        ["c, n (%)", "", "", "", "1.15"],
        ["p", "4 (50.0%)", "3 (75.0%)", "1 (25.0%)", ""],
        ["q", "4 (50.0%)", "1 (25.0%)", "3 (75.0%)", ""],
    ]
    assert cohort(table, 2, medians=True).grid.rows[1][3] == "7.0 (5.5, 8.5)"


@pytest.mark.parametrize("medians", [False, True])
def test_a_weight_counts_as_so_many_rows_of_the_cohort(medians):
    random = np.random.default_rng(0)
    x = [None, *random.normal(size=39).tolist()]
    table = table_of(x=x, c=random.choice(list("pqr"), 40).tolist(), y=list("abcd") * 10)
    weights = random.integers(0, 5, 40)
    weighted, repeated = (
        replace(table, weights=weights * 1.0),
        table.take(np.repeat(range(40), weights)),
    )
    assert cohort(weighted, 2, medians).grid.rows == cohort(repeated, 2, medians).grid.rows
