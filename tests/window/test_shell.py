from threading import Event

from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget

from fitbench.datasets import dataset
from fitbench.engine.meta.hba.settings import Hba
from fitbench.gui.run_entries import HEADING, SCORE
from fitbench.gui.tabs.evaluate import PAGES, VIEWS
from fitbench.gui.window import opening_size


def listed(user, role=Qt.ItemDataRole.DisplayRole):
    runs = user.find("Runs")
    return [runs.item(place).data(role) for place in range(runs.count())]


def test_the_header_names_the_data_of_the_results_beneath_it(user):
    user.run(dataset("iris"))
    user.open(dataset("weather.nominal"))
    assert "Preprocess" in user.open_tabs()
    user.go("Classify")
    assert user.find("Data shown").text() == "weather.nominal"
    assert "144 of 150" not in user.text()

    user.find("Runs").setCurrentRow(0)
    user.settle()
    assert user.find("Data shown").text() == "iris"
    assert "144 of 150" in user.text()
    assert "New runs use weather.nominal" in user.text()
    user.go("Preprocess")
    assert user.find("Data shown").text() == "weather.nominal"


def test_words_that_are_used_unasked_are_listed_and_are_no_unsaved_work(user):
    user.open(dataset("helpdesk"))
    assert user.find("Filters", QListWidget).count() == 1
    assert "not used" not in user.text()
    assert not user.window.projects.has_unsaved_work


def test_another_class_takes_the_old_results_away(user):
    user.run(dataset("weather.nominal"))
    first = user.state.selected
    user.choose("Class", "outlook")
    assert user.state.selected is None
    user.click("Start")
    assert listed(user, HEADING) == [f"weather.nominal, class: {of}" for of in ("outlook", "play")]
    user.menu("Undo")
    assert user.state.selected is first


def test_runs_are_grouped_and_named_with_their_measure(user):
    user.run(dataset("iris"))
    first = user.state.selected
    user.run(dataset("weather.nominal"))
    user.open(dataset("iris"))
    assert user.state.selected is first
    user.go("Classify")
    user.type("Rows per leaf", "15")
    user.choose("Costs", "All cost the same")
    user.click("Start")
    assert listed(user) == ["Tree, 15 rows per leaf", "Tree", "Tree"]
    assert listed(user, HEADING) == ["iris", None, "weather.nominal"]
    cost = f"Total cost {user.state.selected.total_cost:.1f}"
    assert listed(user, SCORE) == [cost, "Accuracy 96.0%", "Accuracy 50.0%"]


def test_a_name_is_edited_and_kept_in_the_project(user, tmp_path):
    def rename(name):
        user.click("Rename")
        editor = user.find("Name of the run", QLineEdit)
        user.qtbot.keyClick(editor, Qt.Key.Key_Delete)
        user.type("Name of the run", name)

    user.run(dataset("iris"))
    rename("<b>Mine</b>")
    user.window.projects.save_as(tmp_path / "named.fitbench")
    user.settle()
    user.menu("New")
    user.open(tmp_path / "named.fitbench")
    assert listed(user) == ["<b>Mine</b>"]
    rename("")
    assert listed(user) == ["Tree"]
    assert user.window.projects.has_unsaved_work


def test_an_example_leaves_no_setting_behind(user):
    user.menu("Pruning")
    user.run(dataset("glass"))
    assert (listed(user)[0], listed(user, SCORE)[0]) == ("Tree", "Accuracy 66.8%")


def test_five_clicks_give_costs_and_start_counts_once(user):
    user.click("iris")
    user.go("Classify")
    user.choose("Costs", "A miss costs most")  # two clicks
    user.click("Start", wait=False)
    assert not user.find("Running…").isEnabled()
    user.menu("Start")
    assert len(user.state.runs) == 1
    assert "Total cost" in user.text()
    assert user.find("Start").isEnabled()


def test_evaluate_offers_what_applies(user):
    user.open(dataset("weather.nominal"))
    user.go("Evaluate")
    assert user.tabs().keys() & VIEWS.keys() == {"Summary", "Compare"}
    user.menu("Start")
    user.go("Overfitting")
    assert not {"Regions", "Hyperspheres"} & user.tabs().keys()
    user.go("Tree", "Classify")
    user.choose("Learner", "Naive")
    user.click("Start")
    user.go("Evaluate")
    assert "Tree" not in user.tabs()
    assert "Summary" in user.open_tabs()
    user.menu("Predictions → Classifier errors")
    assert "Classifier errors of Naive Bayes" in user.text()


def test_every_view_fits_a_small_screen(user):
    assert opening_size(QSize(1280, 760)) == QSize(1280, 720)
    assert len(VIEWS) <= 7
    user.window.resize(1280, 650)
    user.open(dataset("glass"))
    user.state.edit_recipe(hba=Hba(search=False), test=user.state.recipe.test.changed(folds=2))
    user.menu("Start")
    seen = set()
    for titles in user.tour():
        seen.update(titles)
        least = user.window.minimumSizeHint()
        assert least.width() <= 1280 and least.height() <= 650, titles
        assert not user.overflow(), titles
    assert seen >= {page.title for page in PAGES}


def test_the_text_grows_and_its_size_is_remembered(user):
    user.open(dataset("iris"))
    usual = QApplication.font().pointSizeF()
    width, line = user.find("Runs").width(), user.find("Runs").fontMetrics().height()
    user.menu("Larger text")
    assert QSettings().value("text size") == 115
    assert user.find("Runs").width() > width
    assert user.find("Runs").fontMetrics().height() > line
    user.menu("Usual text size")
    assert abs(QApplication.font().pointSizeF() - usual) < 0.01


def test_a_views_own_long_work_shows_progress(user):
    done = Event()
    user.state.tasks.compute(user, done.wait, lambda _: None)
    try:
        user.qtbot.waitUntil(lambda: "Working" in user.text())
    finally:
        done.set()
    user.settle()
    assert "Working" not in user.text()


def test_the_notes_on_a_new_file_go_with_their_run(user, tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("outlook,temperature,humidity,windy\nfoggy,hot,high,TRUE\n")
    user.run(dataset("weather.nominal"))
    user.go("Evaluate", "Predictions")
    user.answer_file_dialog(path)
    user.click("Apply to a new file…")
    assert "foggy" in user.text()
    user.menu("Start")
    assert "foggy" not in user.text()


def test_hyperspheres_is_one_click_away_after_a_plain_tree(user):
    user.run(dataset("contact-lenses"))
    user.go("Classify")
    user.choose("HBA", "Balanced")
    user.click("Start")
    user.go("Evaluate", "Hyperspheres")
    assert user.find("α+").isEnabled()
