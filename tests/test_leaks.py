"""Tables on which a careless default gives a wrong answer, and ordinary ones like them."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from tables import table_of

from fitbench.engine.checks.findings import findings
from fitbench.engine.checks.profile import Histogram, Profile
from fitbench.engine.cli.main import main
from fitbench.engine.data.cells import SparseCells
from fitbench.engine.data.evaluation_methods import SuppliedFile
from fitbench.engine.data.files import read_table, write_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import inner_splits
from fitbench.engine.data.table import Kind
from fitbench.engine.filters.columns import Remove
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.filters.rows import RemoveDuplicates
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.project import Project, open_project, save_project
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.headline import headline
from fitbench.engine.runner import run
from fitbench.engine.studies.comparison import obstacle
from fitbench.engine.studies.intervals import accuracy_interval, has_intervals

MEMORISER = Recipe(learner=LEARNERS["knn"](k=1))


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def saved(tmp_path):
    def save(columns, name="table"):
        with (tmp_path / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
        return tmp_path / f"{name}.csv"

    return save


@pytest.fixture
def prepared(saved):
    return lambda columns, **choices: Preparation(**choices).apply(read_table(saved(columns)))


def people(random, count, labels=("no", "yes")):
    """Four measurements, and a class that is pure chance."""
    columns = {name: random.normal(size=count).round(3) for name in "abcd"}
    return columns | {"ill": random.choice(labels, count)}


def rows_of(columns, rows):
    return {name: np.asarray(column)[rows] for name, column in columns.items()}


def visits(random, count=120, most=6, labels=("no", "yes")):
    """Each row's person, and the columns of uneven visits in no order."""
    person = random.permutation(np.repeat(np.arange(count), random.integers(1, most + 1, count)))
    columns = rows_of(people(random, count, labels), person)
    for name in "abcd":
        columns[name] = (columns[name] + random.normal(0, 0.05, len(person))).round(3)
    return person, columns


def counts(random, rows=1000):
    columns = {"deck": "ABCD", "age": "aaaaac", "sex": "mmmf", "saved": "nny"}
    return {name: random.choice(list(labels), rows) for name, labels in columns.items()}


def roles(table):
    group = None if table.group_index is None else table.attributes[table.group_index].name
    return group, [table.attributes[index].name for index in table.inputs]


def remedies(table):
    return [each.remedy for each in findings(table, Preparation())]


@pytest.mark.parametrize("name", ["Subject", "NHS number", "animal"])
@pytest.mark.parametrize("spelled", [lambda n: 7 + n * 7919 % 9973, "P{}".format])
@pytest.mark.parametrize(("most", "labels"), [(2, "ny"), (6, "xyz"), (40, "01")])
def test_repeated_people_are_found_from_the_data(prepared, random, name, spelled, most, labels):
    person, columns = visits(random, most=most, labels=list(labels))
    assert roles(prepared({name: map(spelled, person)} | columns)) == (name, list("abcd"))


def test_people_numbered_class_by_class_are_found(prepared, random):
    person, columns = visits(random)
    columns["ill"] = np.where(person < 60, "yes", "no")
    assert roles(prepared({"who": person} | columns)) == ("who", list("abcd"))


def test_the_right_id_is_chosen_and_a_persons_measurements_stay(prepared, random):
    person, columns = visits(random)
    others = {
        "doctor_id": random.integers(15, size=len(person)),
        "patient_id": person + 500,
        "cholesterol": random.integers(120, 300, 120)[person],
    }
    assert roles(prepared(others | columns)) == ("patient_id", ["cholesterol", *"abcd"])
    assert roles(prepared({"clinic_id": person % 12} | others | columns))[0] == "clinic_id"


def test_grouping_follows_the_class_and_the_users_choices(prepared, random):
    person, columns = visits(random)
    columns = {"who": person * 37 % 1009} | columns | {"late": random.choice(2, len(person))}
    assert roles(prepared(columns))[0] is None
    columns.pop("late")
    assert roles(prepared(columns, group="")) == (None, list("abcd"))
    assert roles(prepared(columns, in_use={"who": True})) == (None, ["who", *"abcd"])
    assert roles(prepared(columns, in_use={"who": False})) == ("who", list("abcd"))
    assert roles(prepared(columns, filters=(Remove(names=("a",)),))) == ("who", list("bcd"))


@pytest.mark.parametrize("seed", range(5))
def test_categories_and_measurements_that_predict_the_class_stay(prepared, seed):
    random = np.random.default_rng(seed)
    columns = people(random, 900)
    town, age = random.integers(40, size=900), random.integers(18, 300, 900)
    columns = {"town": [f"T{n}" for n in town], "age": age} | columns
    for is_ill in town % 2 == 0, age > 150, np.abs(age - 150) > random.normal(60, 20, 900):
        table = prepared(columns | {"ill": np.where(is_ill, "yes", "no")})
        assert roles(table) == (None, ["town", "age", *"abcd"])


def test_a_code_with_few_values_is_a_category(prepared, random):
    table = prepared({"ward_id": random.integers(1, 5, 200)} | people(random, 200))
    assert roles(table) == (None, ["ward_id", *"abcd"])
    assert table.attributes[0].is_nominal
    assert not table.notes
    assert not remedies(table)


@pytest.mark.parametrize("cell", ["heart", "3.5", "2021-03-04"])
@pytest.mark.parametrize(("filled", "labels"), [(1, "ny"), (0.4, "ny"), (0.9, "nyz")])
def test_a_column_filled_in_afterwards_is_left_out(prepared, random, cell, filled, labels):
    columns = people(random, 400, list(labels))
    has_value = (columns["ill"] == "y") & (random.random(400) < filled)
    columns = {"cause": np.where(has_value, cell, "")} | columns
    assert roles(prepared(columns)) == (None, list("abcd"))
    assert "cause" in roles(prepared(columns, in_use={"cause": True}))[1]


def test_a_measurement_taken_more_often_of_the_ill_stays(prepared, random):
    columns = people(random, 400)
    is_taken = random.random(400) < np.where(columns["ill"] == "yes", 0.8, 0.3)
    assert "lab" in roles(prepared({"lab": np.where(is_taken, "1.5", "")} | columns))[1]


def test_an_arff_file_keeps_its_attributes_and_gets_checks_with_fixes(saved, random, tmp_path):
    person, columns = visits(random)
    cause = np.where(columns["ill"] == "yes", "heart", "")
    path = saved({"who": person * 37 % 1009, "cause": cause} | columns)
    write_table(read_table(path), tmp_path / "table.arff")
    source, preparation = read_table(tmp_path / "table.arff"), Preparation()
    assert roles(preparation.apply(source)) == (None, ["who", "cause", *"abcd"])
    while found := findings(preparation.apply(source), preparation):
        preparation = found[0].mended
    assert roles(preparation.apply(source)) == ("who", list("abcd"))


def test_padded_copies_stay_in_one_fold(saved, random):
    origin = random.permutation(np.append(np.arange(200), random.integers(200, size=400)))
    source = read_table(saved({"id": range(1, 601)} | rows_of(people(random, 200), origin)))
    result = run(source, MEMORISER)
    assert result.scores.accuracy < 0.62
    assert np.ptp(accuracy_interval(result)) > 0.2
    for split in inner_splits(Sample.of(result.table), 3, 1):
        assert not set(origin[split.training.rows]) & set(origin[split.held_out.rows])
    parted = run(source, MEMORISER.changed(preparation=Preparation(group="")))
    assert parted.scores.accuracy > 0.9
    assert any("had an identical row in training" in note for note in parted.notes)
    assert remedies(parted.table) == ["Keep them together", "Remove duplicates"]


def test_copies_join_the_groups_that_they_span(prepared, random):
    origin = np.tile(np.arange(150), 2)
    table = prepared({"site_id": np.arange(300) // 5} | rows_of(people(random, 150), origin))
    assert len(set(table.families)) == 30
    assert (table.families[:150] == table.families[150:]).all()


def test_chance_repeats_are_no_copies_and_no_overlap(saved, random):
    source = read_table(saved(counts(random)))
    result = run(source, MEMORISER)
    assert result.table.families is None
    assert not (*result.notes, *result.checks)
    test = SuppliedFile(path=saved(counts(random, 300), "new"))
    assert run(source, MEMORISER.changed(test=test)).overlap is None


def test_rows_that_differ_in_their_text_are_no_duplicates(prepared):
    columns = {"text": [f"story {n % 50}" for n in range(60)], "corn": ["no", "yes"] * 30}
    assert len(prepared(columns, filters=(RemoveDuplicates(),))) == 50


@pytest.mark.parametrize("written", ["{}", "{:.5f}", "{:.2f}", "{:.3g}"])
def test_only_the_new_rows_of_a_test_file_are_scored(saved, random, written, tmp_path):
    columns = people(random, 400)
    source, order = read_table(saved(rows_of(columns, range(300)))), random.permutation(400)
    updated = dict(reversed(rows_of(columns, order).items()))
    updated |= {name: map(written.format, updated[name]) for name in "abcd"}
    result = run(source, MEMORISER.changed(test=SuppliedFile(path=saved(updated, "updated"))))
    assert sorted(order[result.predictions.rows]) == list(range(300, 400))
    save_project(Project(source, result.table, result.recipe, (result,)), tmp_path / "a.fitbench")
    (reopened,) = open_project(tmp_path / "a.fitbench").runs
    assert headline(reopened)[0].title == "Accuracy on 100 new rows"
    for write in FORMATS.values():
        assert write([reopened]).count("only the 100 new ones are scored") == 1


@pytest.mark.parametrize("make", [people, counts])
def test_a_test_file_with_nothing_new_is_the_training_set(saved, random, make):
    path = saved(make(random, 200))
    result = run(read_table(path), MEMORISER.changed(test=SuppliedFile(path=path)))
    assert headline(result)[0].title == "Training accuracy (optimistic)"
    assert "Evaluation on training set" in FORMATS["text"]([result])
    assert not has_intervals(result)
    assert "training set" in obstacle(result)


@pytest.mark.parametrize("one_row_each", [False, True])
def test_people_met_in_training_are_not_scored(saved, random, one_row_each):
    person, columns = visits(random, most=8)
    columns = {"patient_id": [f"P{n}" for n in person]} | columns
    trains = (person < 80) & (random.random(len(person)) < 0.6)
    if one_row_each:
        trains &= np.isin(np.arange(len(person)), np.unique(person, return_index=True)[1])
    test = SuppliedFile(path=saved(rows_of(columns, ~trains), "later"))
    result = run(read_table(saved(rows_of(columns, trains))), MEMORISER.changed(test=test))
    assert set(person[~trains][result.predictions.rows]) == set(person) - set(person[trains])


def test_the_command_line_gives_the_notes_and_checks(saved, random, capsys):
    person, columns = visits(random)
    path = str(saved({"Subject": person, "same": person * 0} | columns))
    main(["describe", path, "--format", "json"])
    described = json.loads(capsys.readouterr().out)
    assert described["group"] == "Subject"
    assert described["checks"] == ["The same in every row: “same”."]
    main(["run", path, "--learner", "majority", "--format", "json"])
    printed = capsys.readouterr()
    notes = json.loads(printed.out)["notes"]
    assert notes == [*described["notes"], *described["checks"]]
    assert all(note in printed.err for note in notes)


@pytest.mark.parametrize("typed", [1720, 1.72])
def test_an_impossible_height_is_found_and_removed(random, typed):
    source = table_of(height=[typed, *random.normal(170, 9, 99).round(1)], y=["a", "b"] * 50)
    (finding,) = findings(source, Preparation())
    assert str(typed) in finding.text
    assert len(finding.mended.apply(source)) == 99


def test_skewed_measurements_have_no_outliers(random):
    columns = {f"x{n}": random.lognormal(3, 0.5 + n / 50, 200).round(2) for n in range(100)}
    assert not remedies(table_of(**columns, y=["a", "b"] * 100))


def test_raw_dates_and_labels_in_two_cases_have_fixes(random):
    sex = random.choice(["M", "m", "F", "f"], 60).tolist()
    source = table_of(seen=random.integers(10**12, size=60), sex=sex, y=["a", "b"] * 30)
    dates = replace(source.attributes[0], kind=Kind.DATE)
    source = replace(source, attributes=(dates, *source.attributes[1:]))
    dated, spelled = findings(source, Preparation())
    assert dated.mended.apply(source).inputs == [1]
    assert len(spelled.mended.apply(source).attributes[1].labels) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("others", [[-1.7e308, 0], [1.7e308], [1.0, 2.0], np.linspace(-1, 1, 40)])
def test_huge_values_break_nothing(random, others):
    huge = [1.7e308, *random.choice(others, 59)]
    spread = random.uniform(-1, 1, 60) * 1.7e308
    table = Preparation().apply(table_of(x=huge, z=spread, y=["a", "b"] * 30))
    assert Profile.of(table, Preparation()).figures[0].maximum == 1.7e308
    for index in 0, 1:
        histogram = Histogram.of(table, index)
        assert np.isfinite(histogram.edges).all()
        assert histogram.weights.sum() == 60


def test_sparse_rows_are_compared_too(random):
    words = {f"w{n}": (random.random(200) < 0.2) * 1.0 for n in range(60)}
    dense = table_of(**words, y=["a", "b"] * 100)
    whole = replace(dense, values=SparseCells.of(dense.values))
    assert Preparation().apply(whole).families is None
    assert len(set(Preparation().apply(whole.take(np.arange(600) % 200)).families)) == 200
    recipe = Recipe(learner=LEARNERS["majority"](), test=SuppliedFile())
    for tested in whole, dense:
        assert run(whole.take(np.arange(150)), recipe, tested=tested).overlap.new == 50


def test_a_version_1_recipe_keeps_its_columns_and_gets_a_check(prepared, random):
    project = open_project(Path(__file__).parent / "projects" / "version-1.fitbench")
    assert not any(each.recipe.preparation.finds_leaks for each in project.runs)
    person, columns = visits(random)
    table = prepared({"Subject": person} | columns, finds_leaks=False)
    assert roles(table) == (None, ["Subject", *"abcd"])
    assert remedies(table) == ["Group by it"]
    assert roles(prepared({"case_id": person} | columns, finds_leaks=False))[0] == "case_id"
