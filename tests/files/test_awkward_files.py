from pathlib import Path

import pytest

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.evaluation_methods import OnTraining, SuppliedFile
from fitbench.engine.data.files import ReadOptions, read_table
from fitbench.engine.data.table import Kind
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

FOLDER = Path(__file__).with_name("awkward")


def cells(table, name):
    index = table.index_of(name)
    return [table.attributes[index].text(value) for value in table.values[:, index]]


@pytest.mark.parametrize(
    ("name", "has_note"),
    [
        *[(name, False) for name in ("plain", "bom", "trailing-comma", "comment-after-attribute")],
        *[(name, False) for name in ("range-after-type", "space-separated", "row-weights")],
        *[(name, True) for name in ("doubled-commas", "attribute-weight")],
    ],
)
def test_spellings_of_the_plain_file(name, has_note):
    table = read_table(FOLDER / f"{name}.arff")
    assert table.values.shape == (3, 3)
    assert (cells(table, "heat"), cells(table, "cracked")) == (
        ["910", "1040", "985"],
        ["no", "yes", "no"],
    )
    assert bool(table.notes) == has_note


@pytest.mark.parametrize(
    ("name", "shape", "column", "expected", "note"),
    [
        ("fraction-in-integer.arff", (3, 3), "heat", ["910.5", "1040", "985"], ""),
        ("dates.arff", (2, 3), "fed", ["2021-03-02", "?"], ""),
        ("windows-1252.arff", (2, 2), "größe", None, "Windows-1252"),
        ("quoting.arff", (4, 3), "load (%)", None, ""),
        ("sparse.arff", (3, 4), None, None, ""),
        ("strings.arff", (4, 2), "memo", None, "is text"),
        ("semicolons.csv", (3, 3), "masse", ["71.5", "80.25", "64"], ""),
        (
            "apostrophes.csv",
            (3, 3),
            "diagnosis",
            ["Crohn's disease", "asthma", "Paget's disease"],
            "",
        ),
        ("utf-16.csv", (2, 3), "ward", ["east", "west"], ""),
        ("duplicate-names.csv", (2, 3), "dose (2)", ["10", "14"], "renamed"),
        ("title-and-ids.csv", (3, 4), "patient", ["007", "012", "031"], "left out"),
        ("short-row.csv", (3, 3), "outcome", ["home", "?", "stay"], "line 3"),
        ("missing-words.csv", (6, 3), "smoker", ["Yes", "Yes", "no", "no", "None", "no"], "line 6"),
        ("na-as-label.csv", (3, 3), "region", ["EU", "NA", "AS"], "“NA” is a label"),
        ("three-row-header.tab", (5, 3), "adopted", ["yes", "no", "yes", "no", "yes"], "header"),
        (
            "survey-two-rows.csv",
            (4, 4),
            "Do you own a helmet?",
            ["Yes", "Yes", "No", "No"],
            "header",
        ),
        ("merged-class.xlsx", (6, 3), "bird", ["wren"] * 3 + ["finch"] * 3, "merged"),
        ("doubled-tab.txt", (6, 3), "column 3", ["1", "2"] * 3, "lined up"),
        ("spaces-then-tab.txt", (4, 3), "column 2", ["3.1", "4.4", "2.8", "4.9"], "lined up"),
        ("word-in-first-row.csv", (6, 3), "lead", None, "numeric but for “ND”"),
        ("french-excel.csv", (6, 4), "état", ["guéri", "décédé"] * 3, "Windows-1252"),
        ("bare-quotes.tsv", (5, 3), "item", ['"Wee pot', "lid", 'tray 9"', "cup", "jug"], ""),
        ("summary-rows.xlsx", (5, 4), "runner", list("abcde"), "“Mean”, “SD”"),
        ("staff.dta", (4, 3), "band", ["low", "high"] * 2, ""),
        ("records.json", (3, 2), "mass", ["1.5", "2.5", "3.5"], ""),
        ("keel.dat", (4, 3), "Class", ["negative", "positive", "negative", "negative"], ""),
        ("full-stops.csv", (6, 3), "band", ["low", "high"] * 3, "full stop"),
        ("clock-times.csv", (5, 3), "arrived", ["485", "580", "475", "795", "500"], "minutes"),
        ("r-subset.txt", (4, 4), "dose", ["2.5", "3.5", "1.5", "2"], "left out"),
        ("uncalculated.xlsx", (20, 3), "bmi", ["?"] * 20, "“bmi” have no stored results"),
        ("genotypes-and-unknown.csv", (20, 3), "g", ["AA", "Aa", "aa", "unknown"] * 5, ""),
        (
            "two-digit-years.csv",
            (8, 3),
            "born",
            [f"{1940 + 2 * n}-04-{13 + n}" for n in range(8)],
            "century",
        ),
    ],
)
def test_each_file_gives_its_result(name, shape, column, expected, note):
    table = read_table(FOLDER / name)
    assert table.values.shape == shape
    assert column is None or cells(table, column) == (expected or cells(table, column))
    assert note in " ".join(table.notes) if note else not table.notes


def test_percentages_are_the_same_in_a_workbook_and_in_csv():
    workbook, text = (read_table(FOLDER / f"percent.{suffix}") for suffix in ("xlsx", "csv"))
    assert workbook.values.tolist() == text.values.tolist()


def test_quotes_sparse_rows_strings_and_times():
    quoting, sparse, strings, dates = (
        read_table(FOLDER / f"{name}.arff") for name in ("quoting", "sparse", "strings", "dates")
    )
    labels = {label for each in quoting.attributes for label in each.labels}
    assert {"Arle, North", "St Ide's", "50% share", "a'b"} <= labels
    assert (sparse.values != sparse.values).sum() == 1
    assert "\n" in cells(strings, "memo")[1]
    assert (strings.values[2:, 0] != strings.values[2:, 0]).tolist() == [False, True]
    assert cells(dates, "seen")[0] == "2021-04-03 08:15:00"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("undeclared-label", ["satin", "glaze", "line 8"]),
        ("extra-value", ["line 7", "4 values for 3 attributes"]),
        ("cut-short", ["line 8"]),
        ("unknown-type", ["line 4", "cracked", "unknown"]),
        ("relational", ["multi-instance data is not supported"]),
    ],
)
def test_refusals_name_the_cause(name, words):
    with pytest.raises(InputError) as refusal:
        read_table(FOLDER / f"{name}.arff")
    assert all(word in str(refusal.value) for word in words)


def test_a_column_with_an_odd_value_waits_for_the_user():
    path = FOLDER / "missing-words.csv"
    assert read_table(path).inputs == [1]
    for options in ReadOptions(missing="<0.5"), ReadOptions(types={"crp": Kind.NUMERIC}):
        assert cells(read_table(path, options), "crp") == ["4.1", "?", "?", "?", "?", "12.7"]
    assert len(read_table(path, ReadOptions(labels="exact")).attributes[1].labels) == 5


def test_weights_a_zero_one_class_and_a_test_file_all_run():
    weighted = run(read_table(FOLDER / "row-weights.arff"), Recipe(test=OnTraining()))
    assert (weighted.scores.total, weighted.scores.correct) == (4, 3)
    assert run(read_table(FOLDER / "zero-one-class.csv"), Recipe()).labels == ("0", "1")
    test = SuppliedFile(path=FOLDER / "ward-test.csv")
    assert run(read_table(FOLDER / "ward-train.csv"), Recipe(test=test)).scores.correct == 4
