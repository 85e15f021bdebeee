from datetime import date, timedelta
from unittest.mock import Mock

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton

from fitbench.datasets import dataset
from fitbench.gui.widgets.basic import Notice

LEFT = Qt.MouseButton.LeftButton


def write_clinic(path):
    random, book = np.random.default_rng(0), openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Metabolic clinic, all visits"])
    sheet.append([])
    names = "Patient ID,Date of birth,Visit date,Sex,Weight (kg),Height (cm),CRP,Diabetes,Notes"
    sheet.append(names.split(","))
    for patient in range(60):
        born = date(1940, 1, 1) + timedelta(int(random.integers(18_000)))
        height, weight, sex = int(random.normal(170, 9)), random.normal(80, 15), "FM"[patient % 2]
        for visit in range(2):
            seen = date(2020, 1, 1) + timedelta(int(random.integers(1000)))
            kg, crp = round(weight + random.normal(), 1), round(random.lognormal(0.5, 1), 2)
            ill = "yes" if kg / (height / 100) ** 2 + random.normal() > 28 else "no"
            note = f"Seen by the nurse, call back in {patient} days" if visit else None
            lab = "<0.5" if crp < 0.5 else crp
            sheet.append([f"P{patient:03}", born, seen, sex, kg, height, lab, ill, note])
    book.save(path)


def add_filter(user, title):
    """By two real clicks: on the button, and in its menu."""
    menu = user.find("Add a filter ▾", QAbstractButton).menu()
    (action,) = (each for each in menu.actions() if each.text().startswith(title))
    QTimer.singleShot(
        0, lambda: user.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    )
    user.click("Add a filter ▾")


def add_formula(user, name, formula):
    add_filter(user, "Add a formula column")
    for field, text in ("Name", name), ("Formula", formula):
        user.qtbot.mouseClick(user.find(field), LEFT)
        user.qtbot.keyClicks(user.find(field), text)
    user.settle()
    user.click("Apply")


def click_cell(user, row, column):
    view = user.find("Data")
    user.qtbot.mouseClick(
        view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, column)).center()
    )


def inputs_of(table):
    return {table.attributes[index].name for index in table.inputs}


def prepare_clinic(user, path):
    write_clinic(path)
    user.answer_file_dialog(path)
    user.click("Open a file…")
    first = user.find("Notes and checks").findChildren(Notice)[0]
    assert first.message.text().startswith("Not used: “CRP”")
    user.click("Read as numbers")
    add_formula(user, "BMI", "Weight (kg) / (Height (cm) / 100)^2")
    add_formula(user, "Age", "years(Date of birth, Visit date)")
    user.click("Leave out")  # the raw dates
    user.go("Classify")


def test_a_messy_workbook_is_run_with_bmi_and_age_in_under_20_clicks(user, tmp_path, monkeypatch):
    clicks = Mock(wraps=user.qtbot.mouseClick)
    monkeypatch.setattr(user.qtbot, "mouseClick", clicks)
    prepare_clinic(user, tmp_path / "clinic.xlsx")
    user.click("Start")
    assert clicks.call_count + 2 == 17  # two in the file dialog: the file, and Open
    table = user.state.selected.table
    assert inputs_of(table) == {"Sex", "Weight (kg)", "Height (cm)", "CRP", "BMI", "Age"}
    assert table.class_attribute.name == "Diabetes"
    assert table.attributes[table.group_index].name == "Patient ID"
    assert table.values[:, table.index_of("CRP")].min() == 0.25
    assert "BMI" in user.state.selected.description.blocks[0].as_text()


def test_the_whole_job_from_a_workbook_to_a_handed_over_model(user, another_user, tmp_path):
    prepare_clinic(user, tmp_path / "clinic.xlsx")
    user.choose("Learner", "Logistic")
    user.choose("Threshold", "Target")
    user.click("Start")
    result = user.state.selected
    user.go("Evaluate", "Intervals")
    assert "Calibration slope" in [line[0] for line in user.cells("95% intervals")]
    user.go("Explain")
    user.click("Work it out")
    user.click("Table")
    assert user.cells("Importance table")[0][0] == "BMI"
    for entry, name in ("Export report", "paper.html"), ("Export model", "clinic.fitmodel"):
        user.answer_file_dialog(tmp_path / name)
        user.menu(entry)
    assert "Methods" in (tmp_path / "paper.html").read_text("utf-8")

    colleague = another_user()
    colleague.open(tmp_path / "clinic.fitmodel")
    colleague.answer_file_dialog(tmp_path / "clinic.xlsx")
    colleague.click("Apply to a file…")
    answers = [line[1] for line in colleague.cells("Predictions")]
    assert answers == [result.labels[label] for label in result.training_decisions]


def test_names_are_completed_and_the_formula_is_previewed(user, tmp_path):
    (tmp_path / "a.csv").write_text("body mass,height,ill\n80,2,yes\n45,1.5,no\n50,0,no\n")
    user.open(tmp_path / "a.csv")
    user.menu("Add a formula column")
    line = user.find("Formula")
    for start, key in ("body m", Qt.Key.Key_Return), (" / he", Qt.Key.Key_Tab):
        user.qtbot.keyClicks(line, start)
        user.qtbot.keyClick(line.names.popup(), key)
    user.qtbot.keyClicks(line, "^")
    user.settle()
    assert line.text() == "[body mass] / height^" and "unfinished" in user.text()
    user.qtbot.keyClicks(line, "2")
    user.settle()
    assert user.cells("Preview") == [["20", "80", "2"], ["20", "45", "1.5"], ["?", "50", "0"]]
    user.click("Apply")
    assert "Give the new column a name" in user.text()
    user.type("Name", "BMI")
    user.tick("Attributes", "BMI")
    assert inputs_of(user.state.table) == {"body mass", "height"}
    user.click("Edit…")
    user.type("Name", "Index")
    assert user.state.recipe.preparation.in_use == {"Index": False}
    user.choose("Class", "Index")
    user.menu("Reload")
    assert user.state.table.class_attribute.name == "Index"
    user.click("Remove")
    assert user.state.table.class_attribute.name == "ill"


def test_ticking_lab_values_makes_numbers_and_the_tools_stay_put(user, tmp_path):
    write_clinic(tmp_path / "clinic.xlsx")
    user.open(tmp_path / "clinic.xlsx")
    tools = [user.find(name) for name in ("Add a filter ▾", "Edit…", "Remove", "Undo")]
    places = [each.geometry() for each in tools]
    user.tick("Attributes", "CRP")
    assert ["CRP", "numeric"] in [row[:2] for row in user.cells("Attributes")]
    assert "Not used: “CRP”" not in user.text() and "but for" not in user.text()
    assert [each.geometry() for each in tools] == places
    user.click("Remove")
    assert "CRP" not in inputs_of(user.state.table)


def test_edits_are_undone_and_follow_their_rows(user, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("height,ill\n170,yes\n1720,no\n160,no\n155,yes\n181,no\n")
    user.open(path)
    user.go("Data")
    user.find("Data").horizontalHeader().sectionClicked.emit(1)
    user.settle()
    click_cell(user, 1, 1)
    user.click("Delete row")
    click_cell(user, 3, 1)
    user.click("Correct…")
    user.type("New value", "tall")
    assert "Write the value like" in user.text()
    user.type("New value", "172")
    assert [row[1] for row in user.cells("Data")] == ["155", "170", "172", "181"]
    user.click("Undo")
    assert user.cells("Data")[-1][1] == "1720"
    user.menu("Redo")
    path.write_text("height,ill\n190,no\n181,no\n161,no\n155,yes\n1720,no\n170,yes\n")
    user.menu("Reload")
    assert user.state.table.values[:, 0].tolist() == [190, 181, 161, 155, 172, 170]
    assert "“Delete row 3 as read”, whose row has changed or gone" in user.text()


def click_panel(user, name, place):
    view = user.find(name)
    user.qtbot.mouseClick(view.viewport(), LEFT, pos=view.mapFromScene(view.areas[place].center()))
    user.settle()


def test_the_plots_lead_to_each_other_and_to_a_row(user):
    user.open(dataset("iris"))
    user.go("Histograms")
    click_panel(user, "Histograms", 4)
    assert user.cells("Label counts")[0] == ["Iris-setosa", "50", "33.3%"]
    user.go("Matrix")
    click_panel(user, "Scatter matrix", 1)
    axes = [user.state.table.index_of(user.find(side).currentText()) for side in ("Across", "Up")]
    assert sorted(axes) == [2, 3]
    user.click_plot("Scatter plot", *user.state.table.values[118, axes])
    assert "Data" in user.open_tabs()
    assert user.find("Data").currentIndex().data() == "119"


def test_jitter_parts_equal_rows(user):
    user.open(dataset("iris"))
    user.go("Scatter")

    def places():
        return {
            xy
            for dots in user.find("Scatter plot").plotItem.items
            for xy in zip(*dots.getData(), strict=True)
        }

    assert len(places()) < 110
    user.slide("Jitter", 0.3)
    assert len(places()) == 150


def test_the_cohort_table_is_copied_before_any_filling(user):
    user.open(dataset("labor"))
    user.menu("Fill missing values")
    user.click("Apply")
    user.go("Cohort")
    assert user.cells("Cohort")[0][:4] == ["Rows, n", "57", "20", "37"]
    assert user.cells("Cohort")[2][1] == "1 (1.8%)"
    user.choose("Columns", "By pension")
    user.choose("Summary", "Quartiles")
    user.click("Copy", card="Cohort")
    copied = QGuiApplication.clipboard().mimeData()
    assert "duration, median (Q1, Q3)\t2.0 (2.0, 3.0)" in copied.text()
    assert "<th>pension: none</th>" in copied.html()
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize("text", ["x,y\n" + "1,a\n", "x,z,y\n?,5,1.5\n?,5,2.5\n", "words"])
def test_every_view_takes_an_odd_table(user, tmp_path, text):
    if text == "words":
        words = np.random.default_rng(0).integers(600, size=(80, 30))
        lines = (
            " ".join(f"w{word}" for word in row) + f",{'ab'[at % 2]}"
            for at, row in enumerate(words)
        )
        text = "text,y\n" + "\n".join(lines)
    (tmp_path / "odd.csv").write_text(text)
    user.open(tmp_path / "odd.csv")
    for page in ("Histograms", "Scatter", "Matrix", "Cohort", "Data"):
        user.go(page)
        user.window.grab()
    assert user.find("Data").model().rowCount() == len(user.state.table)
