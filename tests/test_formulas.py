import numpy as np
import pytest
from tables import table_of

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.evaluation_methods import SuppliedFile
from fitbench.engine.data.files import read_table
from fitbench.engine.filters.columns import Keep, Remove
from fitbench.engine.filters.formulas.column import Formula
from fitbench.engine.filters.learned import Normalise
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.predict import predict_file
from fitbench.engine.project import Project, open_project, save_project
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

VISITS = """\
weight (kg),height,sex,born,visit,days,working-hours,y
80,2,F,1960-02-29,2020-02-28,1,40,a
45,1.5,M,1990-06-15,2020-06-15,2,?,b
?,0,?,?,2021-01-01,3,10,a
"""


@pytest.fixture(scope="module")
def visits(tmp_path_factory):
    path = tmp_path_factory.mktemp("formulas") / "visits.csv"
    path.write_text(VISITS)
    return read_table(path)


def column_of(formula, table):
    table, _ = Formula(name="new", formula=formula).fit_apply(table)
    return "|".join(map(table.attributes[-1].text, table.values[:, -1]))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=weight (kg) / height^2", "20|20|?"),
        ("[WEIGHT (kg)] ÷ Height²", "20|20|?"),
        ("3 / height", "1.5|2|?"),
        ("1 / (1 / height)", "2|1.5|?"),
        ("working-hours-days", "39|?|7"),
        ("-2^2 + 007", "3|3|3"),
        ("working-hours^0", "1|?|1"),
        ("9^9^9^9", "?|?|?"),
        ("round(log(height), 2)", "0.69|0.41|?"),
        ("ROUND(1.005; 2) + round(-2.5) * 0 + log10(100) * 0", "1.01|1.01|1.01"),
        ("round(-2.5)", "-3|-3|-3"),
        ("sum(days, 1, 2) + max(days, 2)", "6|7|9"),
        ('sex = "f"', "yes|no|?"),
        ("sex <> 'F' or days = 3", "no|yes|yes"),
        ('AND(sex = "F", days < 3)', "yes|no|no"),
        ("not (days = 1) and (1 < height <= 2)", "no|yes|no"),
        ('IF(height >= 2, "tall", if(height > 0, sex, ?))', "tall|M|?"),
        ("if(missing(working-hours), 0, working-hours)", "40|0|10"),
        ("(days > 1) + (days > 2)", "0|1|2"),
        ("floor(years(born, visit))", "59|30|?"),
        ("years(visit, born) = -30", "no|yes|?"),
        ('days("2020-02-27", visit) + days', "2|111|312"),
        ("visit - born > 20000", "yes|no|?"),
        ("visit + days", "2020-02-29|2020-06-17|2021-01-04"),
        ("visit + 1e300", "?|?|?"),
        ('visit >= "2020-06-15"', "no|yes|yes"),
        ("year(born) + month(born) / 100", "1960.02|1990.06|?"),
    ],
)
def test_what_a_formula_gives(visits, formula, expected):
    assert column_of(formula, visits) == expected


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "Type a formula"),
        ("heigt * 2", "no attribute “heigt”"),
        ("height *", "unfinished"),
        ("height(2)", "no function|unfinished"),
        ("height * 1,5", "Write decimals like 1.5"),
        ('sex = "female"', "has no label “female”"),
        ("sex + 1", "holds labels"),
        ("years(height, visit)", "“height” is a number, but a date"),
        ("if(height, 1, 2)", "condition"),
        ("if(height > 1, 1)", "Write it as if"),
        ('visit > "01/02/2020"', "Write a date like"),
        ('open("notes.txt")', "no function “open”"),
        ("height.real", "cannot hold"),
        ("1" + "+1" * 500, "operations deep"),
        ("(" * 500 + "1" + ")" * 500, "unfinished|deep"),
        ("1" * 3000, "2,000 characters"),
    ],
)
def test_a_fault_is_named(visits, formula, message):
    with pytest.raises(InputError, match=message):
        column_of(formula, visits)


def test_any_typing_gives_a_column_or_a_message(visits):
    parts = ["height", "sex", "visit", '"F"', "2", "?", "(", ")", "(", ")", ",", "+", "-", "^", "*"]
    parts += ["=", "<", "and", "not", "if(", "years(", "min(", "missing(", "log", "[", "true", "²"]
    random, columns = np.random.default_rng(0), 0
    for _ in range(1500):
        formula = " ".join(random.choice(parts, random.integers(1, 7)))
        try:
            columns += column_of(formula, visits).count("|") == 2
        except InputError:
            continue
    assert columns > 30


def write_people(path, rows=60, seed=0, with_class=True):
    random = np.random.default_rng(seed)
    weight, height = random.uniform(50, 120, rows).round(1), random.uniform(1.5, 2, rows).round(2)
    lines = ["weight,height,noise" + ",ill" * with_class]
    for kg, m, noise in zip(weight, height, random.normal(size=rows), strict=True):
        lines.append(f"{kg},{m},{noise}" + f",{'yes' if kg / m**2 > 28 else 'no'}" * with_class)
    path.write_text("\n".join(lines))
    return weight / height**2


BMI = Formula(name="BMI", formula="weight / height^2")


def inputs_of(table):
    return [table.attributes[index].name for index in table.inputs]


@pytest.mark.parametrize(
    "choices",
    [
        {"filters": [BMI], "in_use": {"weight": False, "height": False}},
        {"filters": [BMI, Keep(names=("BMI",)), Normalise()]},
    ],
)
def test_new_files_need_the_sources_and_a_saved_run_predicts(tmp_path, choices):
    write_people(tmp_path / "train.csv")
    write_people(tmp_path / "test.csv", seed=1)
    bmi = write_people(tmp_path / "new.csv", seed=2, with_class=False)
    source = read_table(tmp_path / "train.csv")
    recipe = Recipe(preparation=choices, test=SuppliedFile(path=tmp_path / "test.csv"))
    result = run(source, recipe)
    assert (result.predictions.decisions == result.predictions.truth).mean() > 0.9
    save_project(Project(source, result.table, result.recipe, (result,)), tmp_path / "p.fitbench")
    (result,) = open_project(tmp_path / "p.fitbench").runs
    answers = np.array(result.labels)[
        predict_file(result, tmp_path / "new.csv").prediction.decisions
    ]
    assert ((answers == "yes") == (bmi > 28)).mean() > 0.9
    (tmp_path / "short.csv").write_text("weight,noise\n70,1\n")
    with pytest.raises(InputError, match="lacks “height”"):
        predict_file(result, tmp_path / "short.csv")


def test_a_formula_that_reads_the_class_is_no_input():
    table = table_of(x=[1, 2, 3, 4], y=[0, 1, 0, 1])
    filters = Formula(name="a", formula="y + x"), Formula(name="b", formula="a * 2")
    prepared = Preparation(filters=filters).apply(table)
    assert inputs_of(prepared) == ["x"]
    assert "never learned from: “a”, “b”" in prepared.notes[0]
    with pytest.raises(InputError, match="would give the class away"):
        Preparation(filters=filters, in_use={"b": True}).apply(table)
    with pytest.raises(InputError, match="before the filters that learn"):
        Preparation(filters=(Normalise(), *filters)).apply(table)


def test_a_formula_can_be_the_class_and_its_sources_are_left_out(tmp_path):
    write_people(tmp_path / "train.csv")
    bmi = write_people(tmp_path / "test.csv", seed=1, with_class=False)
    source = read_table(tmp_path / "train.csv")
    filters = Remove(names=("ill",)), BMI, Formula(name="obese", formula="BMI >= 30")
    preparation = Preparation(filters=filters, class_name="obese")
    result = run(
        source, Recipe(preparation=preparation, test=SuppliedFile(path=tmp_path / "test.csv"))
    )
    assert inputs_of(result.table) == ["noise"]
    assert result.predictions.truth.tolist() == (bmi >= 30).tolist()
    (tmp_path / "new.csv").write_text("noise\n0.5\n")
    assert len(predict_file(result, tmp_path / "new.csv").prediction.decisions) == 1
    ticked = preparation.changed(in_use={"weight": True}).apply(source)
    assert inputs_of(ticked) == ["weight", "noise"]
    assert any("may give the class away" in note for note in ticked.notes)
