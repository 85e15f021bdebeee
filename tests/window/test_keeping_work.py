import random
import shlex
from unittest.mock import patch

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QInputDialog,
    QMessageBox,
    QSlider,
    QTabBar,
)

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.engine.project import open_project
from fitbench.gui.application import show_fault
from fitbench.gui.data_sets import DataSetsDialog
from fitbench.gui.widgets import dialogs


def test_closing_asks_about_unsaved_work(user, tmp_path):
    user.run(dataset("iris"))
    user.window.close()
    user.click("Cancel")
    assert user.window.isVisible()
    user.window.close()
    del user.state.workers  # the other tests need them
    user.answer_file_dialog(tmp_path / "work.fitbench")
    user.click("Save")
    assert (tmp_path / "work.fitbench").exists() and not user.window.isVisible()


def test_work_is_offered_back_after_a_crash(user, another_user, tmp_path):
    user.run(dataset("iris"))
    user.window.projects.backups.write()
    user.settle()
    (backup,) = (tmp_path / "state").glob("*.fitbench")
    assert backup.stat().st_mode & 0o077 == 0 or backup.drive
    backup.with_name("crashed.fitbench").write_bytes(
        backup.read_bytes()
    )  # no window holds this one

    later = another_user()
    later.click("Recover")
    assert later.state.selected.scores.correct == 144
    assert later.window.projects.has_unsaved_work


def test_a_failed_backup_stays_in_sight_until_the_work_is_safe(user, tmp_path):
    (tmp_path / "state").rmdir()
    (tmp_path / "state").write_text("a file where the folder should be")
    user.run(dataset("weather.nominal"))
    user.window.projects.backups.write()
    user.click("Start")
    user.open(dataset("contact-lenses"))
    assert "No backup was made" in user.text()
    (tmp_path / "state").unlink()
    user.window.projects.backups.write()
    user.settle()
    assert "No backup was made" not in user.text()


def save(user, path, entry="Save project"):
    user.answer_file_dialog(path)
    user.menu(entry)


def data_in(path):
    project = open_project(path)
    return project.source.name, [run.source.name for run in project.runs]


WEATHER, LENSES = "weather.nominal", "contact-lenses"


def test_a_project_that_another_window_has_saved_is_not_replaced_unasked(
    user, another_user, tmp_path
):
    path = tmp_path / "work.fitbench"
    user.run(dataset("contact-lenses"))
    save(user, path)
    other = another_user()
    other.run(path)
    other.menu("Save project")
    assert not QApplication.activeModalWidget()

    user.menu("Save project")
    assert "has changed since this window" in user.text()
    user.click("Cancel")
    user.menu("Save project")
    user.answer_file_dialog(tmp_path / "mine.fitbench")
    user.click("Save as…")
    assert data_in(path) == (LENSES, [LENSES] * 2)
    assert data_in(tmp_path / "mine.fitbench") == (LENSES, [LENSES])


def test_a_project_that_a_command_has_saved_is_replaced_only_on_request(user, tmp_path):
    path = tmp_path / "work.fitbench"
    user.run(dataset("contact-lenses"))
    save(user, path)
    user.window.projects.save()
    user.menu("Save project")  # the window's own saves, however close together, raise no alarm
    assert not QApplication.activeModalWidget()
    assert main(["run", "weather.nominal", "--save", str(path)]) == 0
    user.menu("Save project")
    assert data_in(path) == (WEATHER, [WEATHER])
    user.click("Replace")
    assert data_in(path) == (LENSES, [LENSES])


def test_write_protected_files_are_kept(user, tmp_path):
    user.run(dataset("contact-lenses"))
    for entry, name in (
        ("Save project", "work.fitbench"),
        ("Save data as", "data.csv"),
        ("Export report", "report.txt"),
    ):
        path = tmp_path / name
        path.write_text("precious")
        path.chmod(0o444)
        with patch.object(dialogs, "_chosen_file", return_value=path):  # Qt asks about replacing
            user.menu(entry)
        assert f"{name}: it is write-protected" in user.text()
        assert path.read_text() == "precious"
    assert user.window.projects.has_unsaved_work


def test_a_first_save_leaves_other_data_out_until_it_is_ticked(user, tmp_path):
    path = tmp_path / "work.fitbench"
    user.run(dataset("contact-lenses"))
    user.run(dataset("weather.nominal"))
    user.menu("Save project")
    user.answer_file_dialog(path)
    user.click("Save")
    assert data_in(path) == (WEATHER, [WEATHER])
    assert user.window.isWindowModified()

    user.click("Start")
    user.menu("Save project")
    assert data_in(path) == (WEATHER, [WEATHER] * 2)

    user.menu("New")
    user.click("Save")
    assert "will be lost" in user.text()
    user.tick("Other data sets", "contact-lenses.arff (24 rows, 1 run)")
    user.click("Save")
    assert data_in(path) == (WEATHER, [LENSES, WEATHER, WEATHER])
    assert user.state.table is None


def test_undo_slips_no_other_data_into_a_project(user, tmp_path):
    path = tmp_path / "work.fitbench"
    user.run(dataset("contact-lenses"))
    user.choose("Class", "age")
    user.run(dataset("weather.nominal"))
    user.find("Runs").setCurrentRow(1)
    user.click("Delete")
    save(user, path)
    user.menu("Undo")  # the deleted run
    user.menu("Save project")
    user.click("Save")
    assert data_in(path) == (WEATHER, [WEATHER])
    user.menu("Undo")  # the other data
    assert (user.state.table.name, user.window.projects.path) == (LENSES, None)


def test_new_leaves_nothing_behind(user, tmp_path):
    user.run(dataset("contact-lenses"))
    user.type("Seed", "5")
    user.choose("Class", "age")
    user.go("Evaluate")
    user.window.projects.backups.write()
    user.menu("New")
    user.click("Don't save")
    assert "Bundled data sets" in user.text() and user.window.windowTitle() == "Fitbench"
    assert not user.state.history.canUndo() and not [*tmp_path.glob("state/*.fitbench")]
    user.run(dataset("weather.nominal"))
    assert user.find("Seed").value() == 1
    save(user, tmp_path / "work.fitbench")
    assert data_in(tmp_path / "work.fitbench") == (WEATHER, [WEATHER])


def test_a_cluster_is_shown_while_in_use_and_not_reused_by_the_next_start(user, another_user):
    address = "tcp://127.0.0.1:1"
    with patch.object(QInputDialog, "getText", return_value=(address, True)):
        user.menu("Use other computers")
    assert address in user.text() and user.state.fold_workers.address == address
    later = another_user()
    assert address not in later.text() and later.state.fold_workers is later.state.workers
    user.click("Work here")
    assert address not in user.text() and user.state.fold_workers is user.state.workers


def test_other_data_and_deleting_a_run_can_be_undone(user, tmp_path):
    user.run(dataset("iris"))
    user.choose("Class", "petalwidth")
    user.answer_file_dialog(tmp_path / "iris.fitbench")
    user.menu("Save project")
    user.find("Runs").setCurrentRow(0)
    user.click("Delete")
    user.open(dataset("labor"))
    assert user.window.projects.path is None
    user.menu("Undo")
    user.menu("Undo")
    assert (user.state.table.class_attribute.name, len(user.state.runs)) == ("petalwidth", 1)


def test_a_run_keeps_its_data_when_other_data_is_opened_meanwhile(user):
    user.open(dataset("credit-g"))
    user.go("Classify")
    user.type("Repeats", "10")
    user.click("Start", wait=False)
    user.open(dataset("iris"))
    assert (user.state.table.name, user.state.selected.table.name) == ("iris", "credit-g")


def test_the_copied_command_repeats_the_run(user, capsys):
    user.open(dataset("glass"))
    user.go("Classify")
    user.choose("Pruning", "MDL")
    user.click("Start")
    user.menu("Copy the run's command")
    assert main(shlex.split(QGuiApplication.clipboard().text())[1:]) == 0
    assert user.state.selected.description.text in capsys.readouterr().out


def test_an_unexpected_error_is_shown_and_logged(user, tmp_path):
    show_fault(user.window, ValueError, ValueError("<b>odd</b>"), None)
    user.click("Copy details")
    assert "<b>odd</b>" in QGuiApplication.clipboard().text()
    assert "<b>odd</b>" in (tmp_path / "state" / "errors.log").read_text("utf-8")


NEEDS_A_FILE_OR_LONG = (
    "Export",
    "Save",
    "Open a file",
    "Apply to",
    "Choose…",
    "Three learners",
    "Run all",
    "Shuffle",
)


def walk(user, folder, seed, steps):
    """Any error in a slot or a paint fails the test that calls this."""
    chance, window = random.Random(seed), user.window

    def in_sight(kind):
        dialogs = [each for each in window.findChildren(QDialog) if each.isVisible()]
        within = dialogs[-1] if dialogs else window
        return [each for each in within.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def press():
        buttons = [
            each
            for each in in_sight(QAbstractButton)
            if not any(map(each.text().startswith, NEEDS_A_FILE_OR_LONG))
        ]
        plain = [each for each in buttons if not (hasattr(each, "menu") and each.menu())]
        if plain and not isinstance((button := chance.choice(plain)).window(), QMessageBox):
            button.click()

    def choose():
        if (boxes := in_sight(QComboBox)) and (box := chance.choice(boxes)).count():
            text = box.itemText(chance.randrange(box.count()))
            if not text.startswith(
                ("ASMO", "Leave-one", "Attributes", "Both", "Complexity", "Random")
            ):
                user.pick(box, box.findText(text))

    def switch():
        if bars := in_sight(QTabBar):
            (bar := chance.choice(bars)).setCurrentIndex(chance.randrange(bar.count()))

    def slide():
        for slider in in_sight(QSlider)[:1]:
            slider.setValue(chance.randrange(slider.maximum()))

    def load():
        window.opener.open(
            dataset(chance.choice(["iris", "weather.nominal", "labor", "weather.numeric"]))
        )

    def filter_rows():
        user.menu(
            chance.choice(
                [
                    "Remove dup",
                    "Discretise",
                    "Take a sample",
                    "Keep the top",
                    "Merge or",
                    "Change a",
                ]
            )
        )

    def save_and_reopen():
        window.projects.save_as(folder / "walk.fitbench")
        if window.findChild(DataSetsDialog):
            user.click("Save")
        user.settle()
        user.open(folder / "walk.fitbench")

    def select():
        user.find("Runs").setCurrentRow(chance.randrange(len(user.state.runs) + 1) - 1)

    def start_and_cancel():
        user.state.start()
        user.qtbot.keyClick(window, Qt.Key.Key_Escape)

    anywhere = [press] * 8 + [choose] * 5 + [switch] * 7 + [slide]
    in_window = [
        load,
        window.opener.reload,
        filter_rows,
        save_and_reopen,
        select,
        start_and_cancel,
        user.state.history.undo,
    ]
    in_window += [user.state.start] * 4
    user.open(dataset("iris"))
    for _ in range(steps):
        has_dialog = any(each.isVisible() for each in window.findChildren(QDialog))
        chance.choice(anywhere + in_window * (not has_dialog))()
        if chance.random() < 0.7:  # the rest meet work in progress
            user.settle()
    user.settle()


def test_a_random_walk_raises_no_error(user, tmp_path):
    walk(user, tmp_path, seed=1, steps=200)
    assert (tmp_path / "walk.fitbench").exists()
