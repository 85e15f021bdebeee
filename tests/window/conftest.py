import pytest
from driver import Driver
from PySide6.QtCore import QSettings

from fitbench.engine.core import drafts
from fitbench.engine.recipe import Recipe
from fitbench.engine.workers.processes import Processes
from fitbench.gui.application import collect_garbage_in_this_thread
from fitbench.gui.warming import load_all_learners
from fitbench.gui.window import Window


@pytest.fixture(scope="session")
def workers(qapp):
    """One pool for all the tests, since starting it takes a second."""
    qapp.setOrganizationName("Fitbench tests")
    qapp.setStyle("Fusion")
    collect_garbage_in_this_thread(qapp)
    pool = Processes(2, Recipe().warm_up, load_all_learners)
    yield pool
    pool.close()


def let_go(window):
    window.may_close = True
    vars(window.state).pop("workers", None)


def open_window(qtbot, workers):
    window = Window()
    window.resize(1280, 800)  # the offscreen screen is smaller
    window.state.workers = workers
    qtbot.addWidget(window, before_close_func=let_go)
    with qtbot.waitActive(window):
        window.show()
    return Driver(window, qtbot)


@pytest.fixture
def user(qtbot, workers, tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "user_state_path", lambda name: tmp_path / "state")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    return open_window(qtbot, workers)


@pytest.fixture
def another_user(user, qtbot, workers):
    """Opens one more window, as a second start of the program would."""
    return lambda: open_window(qtbot, workers)
