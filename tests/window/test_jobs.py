"""Three whole jobs, as their users would do them."""

import csv

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QPlainTextEdit

from fitbench.engine.learners.tree.learner import METHODS
from fitbench.gui.widgets.basic import Card


def test_teaching_overfitting(user, tmp_path):
    user.click("weather.nominal")
    assert user.cells("Attributes")[0] == ["outlook", "nominal", "0", "3", "0.247", "0.156"]
    user.go("Classify")
    for title in METHODS.values():
        user.choose("Pruning", title)
        user.click("Start")
    assert len({each.recipe.name for each in user.state.runs}) == 7
    user.go("Evaluate", "Tree")
    assert user.cells("Competing attributes")[0] == ["outlook", "0.247", "1.577", "0.156", "chosen"]
    user.go("Pruning methods")
    user.click("Compare all methods")
    assert user.cells("Pruning methods")[1][:4] == ["None", "8", "5", "0.0%"]

    user.menu("The fitting graph")
    user.click("Draw the curve")
    user.click("Shuffle the labels")
    assert "0 of 99 shuffles did as well: p = 0.01" in user.text()
    user.click("Export…", card="Fitting graph")
    user.answer_file_dialog(tmp_path / "figure.png")
    user.click("Save…")
    assert QImage(str(tmp_path / "figure.png")).width() > 800
    user.click_plot("Fitting graph", *user.find("Fitting graph", Card).points[2])
    assert user.find("Most nodes").value() == 5


def test_an_assignment(user, tmp_path):
    user.click("credit-g")
    user.go("Classify")
    for learner in ("Decision tree", "Support", "Logistic", "Naive", "k-nearest"):
        user.choose("Learner", learner)
        user.click("Start")
    user.find("Runs").setCurrentRow(2)
    user.go("Evaluate", "Compare")
    verdicts = {row[0]: row[-1] for row in user.cells("Comparison")}
    assert verdicts["Logistic"] == "Selected run"
    assert verdicts["Naive Bayes"] == "No clear difference"
    user.go("Curves")
    assert len(user.cells("Runs to overlay")) == 5
    user.answer_file_dialog(tmp_path / "report.html")
    user.menu("Export all reports")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("<h2>") == 5 and "p (Holm)" in page


def messy_spreadsheet(path, patients, outcomes=True):
    random, lines = np.random.default_rng(patients), ["Étude de suivi;;;;;", ""]
    lines.append("Patient;Visite;Âge;CRP;Fumeur" + ";Rechute" * outcomes)
    for patient in range(patients):
        ill, age = int(patient % 7 == 0), random.integers(30, 85)
        for visit in range(2):
            crp = (
                f"{random.normal(6 + 6 * ill, 2):.1f}".replace(".", ",")
                if random.random() > 0.05
                else "n/a"
            )
            smoker = random.choice(["oui", "Oui ", "non", "NON"])
            lines.append(
                f"{patient:04};{14 + visit}/03/2021;{age};{crp};{smoker}" + f";{ill}" * outcomes
            )
    path.write_text("\n".join([*lines, lines[-1], ";;;;;"]), "cp1252")
    return path


def test_a_study(user, tmp_path):
    user.open(messy_spreadsheet(tmp_path / "study.csv", 70))
    assert "each of its 70 groups stays on one side" in user.text()
    user.click("Remove duplicates")
    user.tick("Attributes", "Visite")
    user.menu("Fill missing values")
    user.click("Apply")
    assert [row[2] for row in user.cells("Attributes")] == ["0"] * 6
    user.click("Rebalance…")
    user.choose("Imbalance", "ASMO")
    user.choose("Learner", "Naive")
    user.choose("Costs", "A miss")
    user.choose("HBA", "Balanced")
    user.type("Folds", "3")
    assert user.find("Group by").currentText() == "Patient"
    assert "This trains the learner about 1,104 times" in user.text()
    user.click("Start")
    result = user.state.selected
    assert result.total_cost < 100  # the cost of answering nothing
    patients = result.table.values[result.predictions.rows, 0]
    assert len(set(zip(patients, result.predictions.splits, strict=True))) == 70

    report = user.find("Report", QPlainTextEdit).toPlainText()
    user.answer_file_dialog(tmp_path / "study.fitbench")
    user.menu("Save project")
    user.click("Delete")
    (tmp_path / "study.csv").unlink()
    user.open(tmp_path / "study.fitbench")
    user.click("Don't save")
    assert user.find("Report", QPlainTextEdit).toPlainText() == report

    user.go("Evaluate", "Predictions")
    user.answer_file_dialog(messy_spreadsheet(tmp_path / "new.csv", 4, outcomes=False))
    user.click("Apply to a new file…")
    user.answer_file_dialog(tmp_path / "answers.csv")
    user.click("Export…", card="Predictions")
    answers = list(csv.DictReader((tmp_path / "answers.csv").read_text("utf-8-sig").splitlines()))
    assert (len(answers), answers[0]["Patient"], answers[0]["Predicted"]) == (9, "0000", "1")
    assert "differs" not in user.text()
