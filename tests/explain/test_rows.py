import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from cohort import cohort

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.explain.case import Case
from fitbench.engine.studies.explain.dependence import partial_dependence
from fitbench.engine.studies.explain.parts import explain_row

FOLDS = {"kind": "cross-validation", "folds": 2, "repeats": 2}


@pytest.fixture(scope="module")
def logistic():
    return run(cohort(), Recipe.checked(learner="logistic", test=FOLDS))


def test_the_parts_agree_with_shap(logistic):
    # from benchmarks/explain.py
    exact = {"glucose": 0.3721, "age": -0.2422, "smoking": -0.1349, "noise": -0.0178}
    found = explain_row(logistic, Case(logistic.table, 0)).found
    assert dict(zip(found.names, found.parts, strict=True)) == pytest.approx(exact, abs=0.005)


@pytest.mark.parametrize(
    "recipe",
    [
        {"learner": {"kind": "forest", "trees": 5}},
        {"learner": "naive-bayes", "sampler": {"kind": "smote"}},
        {"learner": "knn", "preparation": {"filters": [{"kind": "fill"}, {"kind": "top"}]}},
    ],
    ids=str,
)
def test_the_parts_add_up_to_the_probability_that_the_row_was_given(recipe):
    result = run(read_table(dataset("labor")), Recipe.checked(test=FOLDS, **recipe))
    tested = result.predictions
    for entry in 0, len(tested) - 1:
        case = Case.answered(result, result.tested, tested.rows[entry], entry)
        explanation = explain_row(result, case)
        found = explanation.found
        assert found.base + found.parts.sum() == pytest.approx(tested.shares[entry, found.label])
        assert "never saw it" in explanation.model


def test_a_changed_value_moves_the_answer(logistic):
    case = Case(logistic.table, 0)
    low, high = (explain_row(logistic, case.changed(0, text)) for text in ("20", "300"))
    assert low.found.probability < 0.1 < 0.9 < high.found.probability
    assert (low.found.unchanged == high.found.unchanged).all()
    assert case.changed(2, "current").changed(2, "never").changes == {}
    assert case.changed(0, "").text(0) == "?"
    for column, text in (0, "1,5"), (0, "inf"), (2, "pipe"):
        with pytest.raises(InputError):
            case.changed(column, text)


def test_dependence_covers_the_real_range_and_the_labels(logistic):
    glucose, smoking = (partial_dependence(logistic, name) for name in ("glucose", "smoking"))
    column = logistic.table.values[:, 0]
    assert glucose.values[[0, -1]].tolist() == [column.min(), column.max()]
    assert (np.diff(glucose.probabilities[:, logistic.positive]) > 0).all()
    chart = smoking.chart(logistic.positive)
    assert chart.row_names[chart.series[0].x.argmax()] == "current"
    with pytest.raises(InputError, match="learns from"):
        partial_dependence(logistic, "ill")


def test_a_run_without_its_model_is_fitted_again(logistic):
    case = Case(logistic.table, 3)
    again = explain_row(replace(logistic, model=None), case)
    assert again.found.parts == pytest.approx(explain_row(logistic, case).found.parts)


def test_the_command(tmp_path, capsys):
    project, output = str(tmp_path / "p.fitbench"), tmp_path / "out"
    assert (
        main(["run", "diabetes", "--learner", "logistic", "--folds", "2", "--save", project]) == 0
    )
    explain = ["explain", project, "--output", str(output), "--attribute", "plas"]
    assert main([*explain, "--row", "768", "--format", "json"]) == 0
    found = json.loads(output.read_text("utf-8"))
    assert next(iter(found["importance"])) == "plas"
    assert found["odds_ratios"]["plas"] == pytest.approx([1.03579, 1.02829, 1.04335], abs=1e-5)
    assert found["base"] + sum(found["contributions"].values()) == pytest.approx(
        found["probability"]
    )
    assert main([*explain, "--row", "1", "--format", "html"]) == 0
    assert output.read_text("utf-8").count("<svg") == 4
    for row in "0", "769":
        assert main([*explain, "--row", row]) == 1
        assert "has 768 rows" in capsys.readouterr().err
    for study in "importance", "odds-ratios":
        assert main(["study", project, study, "--keep", "--output", str(output)]) == 0
    assert main(["report", project]) == 0
    assert "=== Odds ratios of tested_positive ===" in capsys.readouterr().out


def test_the_command_on_a_project_of_version_1(capsys):
    project = Path(__file__).parents[1] / "projects" / "version-1.fitbench"
    assert main(["explain", str(project), "--row", "1", "--format", "json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["importance"].keys() == found["contributions"].keys()
