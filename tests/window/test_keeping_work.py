import random
import shlex

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QMessageBox, QSlider, QTabBar

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.gui.application import show_fault
from fitbench.gui.window import Window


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


def test_work_is_offered_back_after_a_crash(user, tmp_path, workers):
    user.run(dataset("iris"))
    user.window.projects.back_up()
    user.settle()
    (backup,) = (tmp_path / "state").glob("*.fitbench")
    assert backup.stat().st_mode & 0o077 == 0 or backup.drive
    backup.with_name("crashed.fitbench").write_bytes(
        backup.read_bytes()
    )  # no window holds this one

    later = Window()
    later.state.workers = workers
    user.qtbot.addWidget(later, before_close_func=lambda _: vars(later.state).pop("workers"))
    later.may_close = True
    later.show()
    second = type(user)(later, user.qtbot)
    second.click("Recover")
    assert later.state.selected.scores.correct == 144
    assert later.projects.has_unsaved_work


def test_other_data_and_deleting_a_run_can_be_undone(user, tmp_path):
    user.run(dataset("iris"))
    user.choose("Class", "petalwidth")
    user.answer_file_dialog(tmp_path / "iris.fitbench")
    user.menu("Save project")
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
    "The slides",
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
        window.projects.path = folder / "walk.fitbench"
        window.projects.save()
        user.settle()
        user.open(window.projects.path)

    def select():
        user.find("Runs").setCurrentRow(chance.randrange(len(user.state.runs) + 1) - 1)

    def start_and_cancel():
        user.state.start()
        user.qtbot.keyClick(window, Qt.Key.Key_Escape)

    anywhere = [press] * 8 + [choose] * 5 + [switch] * 7 + [slide]
    in_window = [
        load,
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
    walk(user, tmp_path, seed=1, steps=400)
    assert (tmp_path / "walk.fitbench").exists()
