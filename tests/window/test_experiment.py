"""An experiment in the window, from ticking to reopening."""

from fitbench.datasets import dataset


def test_an_experiment_from_ticking_to_reopening(user, tmp_path):
    user.run(dataset("iris"))
    user.go("Evaluate", "Compare", "Many data sets")
    user.click("New experiment…")
    user.tick("Data sets", "labor")
    user.tick("Recipes", "Majority class")
    user.type("Repeats", "1")  # Enter starts it
    if user.state.experiments == []:
        user.click("Start")
    cells = user.cells("Experiment's scores")
    assert cells[0][:2] == ["iris", "96.00 ± 5.62"] and cells[0][2].startswith("▼ 33.33")
    assert "Friedman's test on 2 data sets" in user.text()

    user.choose("Baseline", "Majority")
    user.choose("Measure", "ROC area")
    assert user.cells("Experiment's scores")[0][1].startswith("▲ 0.9")
    user.answer_file_dialog(tmp_path / "table.tex")
    user.click("Export…", card="Experiment's scores")
    assert r"\begin{tikzpicture}" in (tmp_path / "table.tex").read_text("utf-8")

    user.answer_file_dialog(tmp_path / "kept.fitbench")
    user.menu("Save project")
    user.menu("New")
    user.open(tmp_path / "kept.fitbench")
    user.go("Evaluate", "Compare", "Many data sets")
    assert user.cells("Experiment's scores") == cells

    table = user.find("Experiment's scores")
    table.setCurrentIndex(table.model().index(1, 1))
    user.click("Open as a run")
    assert (user.state.selected.table.name, user.state.selected.scores.correct) == ("labor", 42)
