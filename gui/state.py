"""What the tabs share: the data, the recipe being edited, and the finished runs."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.predictions import RowSet
from fitbench.engine.result import Result, titles
from fitbench.engine.runner import run
from fitbench.engine.workers import Job, Workers, core_count, run_jobs
from fitbench.engine.workers.cluster import Cluster
from fitbench.gui.tasks import OnFailure, Tasks
from fitbench.gui.warming import load_all_learners

if TYPE_CHECKING:
    from fitbench.engine.workers.processes import Processes

MAX_WORKERS = 8  # each holds a copy of the libraries


class State(QObject):
    data_changed = Signal()
    recipe_changed = Signal()
    runs_changed = Signal()
    selection_changed = Signal()
    rows_changed = Signal()
    studied = Signal()  # a run has gained a graph or a table
    page_wanted = Signal(str)  # the title of a tab, or of a view within one
    part_wanted = Signal(str)  # of the recipe's form
    import_options_wanted = Signal()
    told = Signal(str)  # a passing word for the status bar
    noted = Signal(str)  # a word that stays until it is dismissed

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.source: Table | None = None  # as read
        self.table: Table | None = None  # as the recipe prepares it
        self.recipe = Recipe()
        self.runs: list[Result] = []
        self.selected: Result | None = None
        self.rows: RowSet | None = None  # of the selected run, picked in one of its views
        self.tasks = Tasks(self)
        self.history = QUndoStack(self, undoLimit=30)  # each step may hold a table
        self._cluster = Cluster("")

    @cached_property
    def workers(self) -> "Processes":
        from fitbench.engine.workers.processes import Processes

        return Processes(min(core_count(), MAX_WORKERS), self.recipe.warm_up, load_all_learners)

    @property
    def fold_workers(self) -> Workers:
        """The cluster, if one is set. What must answer at once stays with the local workers."""
        address = str(QSettings().value("cluster", ""))
        if address != self._cluster.address:
            old, self._cluster = self._cluster, Cluster(address)
            self.tasks.queue(lambda _: old.close(), lambda _: None)
        return self._cluster if address else self.workers

    def set_data(self, source: Table, preparation: Preparation, table: Table) -> None:
        """Undo brings the earlier data back if any work went into preparing it."""
        self.tasks.forget(self.history)
        if self.source is not None and self.recipe.preparation != Preparation():
            self.history.push(_Step(f"Open {source.name}", self, source, preparation, table))
        else:
            self.history.clear()
            self._show_prepared(source, preparation, table)

    def prepare(
        self,
        action: str,
        preparation: Preparation,
        failed: OnFailure | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Change how the data is prepared, as one undoable step. A failure changes nothing."""
        source = self.source
        assert source is not None

        def refuse(error: InputError) -> None:
            self.data_changed.emit()  # the controls go back to what holds
            (failed or self.tasks.failed.emit)(error)

        def accept(table: Table) -> None:
            self.history.push(_Step(action, self, source, preparation, table))
            then()

        self.tasks.start(lambda _: preparation.apply(source), accept, refuse, self.history)

    def _show_prepared(self, source: Table, preparation: Preparation, table: Table) -> None:
        self.source, self.table, costs = source, table, self.recipe.costs
        if costs and not costs.fits(table.class_attribute.labels):
            costs = costs.changed(table=None)
        self.edit_recipe(preparation=preparation, costs=costs)
        self.data_changed.emit()

    def edit_recipe(self, **values: Any) -> None:
        self.recipe = self.recipe.changed(**values)
        self.workers.warm_up(self.recipe.warm_up)
        self.recipe_changed.emit()

    def use_settings_of(self, result: Result) -> None:
        """Go back to a run's recipe, and to its data if other data is open."""
        if result.source is not self.source:
            self.set_data(result.source, result.recipe.preparation, result.table)
        elif result.recipe.preparation != self.recipe.preparation:
            self.history.push(
                _Step("Use settings", self, result.source, result.recipe.preparation, result.table)
            )
        self.edit_recipe(**dict(result.recipe))

    def repeat(self, result: Result, **changes: Any) -> None:
        """Take up a run's settings with some changes, and start."""
        self.use_settings_of(result)
        self.edit_recipe(**changes)
        self.start(like=result)

    def start(
        self,
        recipe: Recipe | None = None,
        failed: OnFailure | None = None,
        then: Callable[[Result], None] | None = None,
        like: Result | None = None,
    ) -> None:
        """Queue a run. It keeps the data and recipe of this moment, whatever changes later.

        With `like`, it has that run's data and test file.
        """
        source, tested = (like.source, like.tested) if like else (self.source, None)
        workers, chosen = self.fold_workers, recipe or self.recipe
        assert source is not None

        def work(progress: Progress) -> Result:
            return run(source, chosen, workers, progress, tested)

        def add(result: Result) -> None:
            self.runs.append(result)
            self.selected, self.rows = result, None
            self.runs_changed.emit()
            self.selection_changed.emit()
            if then:
                then(result)

        self.tasks.queue(work, add, failed)

    def cancel(self) -> None:
        """Stop the work in progress, and the work that waits behind it."""
        if self.tasks.busy:
            self.tasks.cancel()
            self.told.emit("Cancelled")

    def title_of(self, result: Result) -> str:
        return titles(self.runs).get(result, result.recipe.name)

    def study(
        self,
        result: Result,
        key: str,
        work: Callable[[Workers, Progress], object],
        failed: OnFailure | None = None,
    ) -> None:
        """Queue further work on a run, and keep its outcome with the run."""

        def keep(outcome: object) -> None:
            result.studies[key] = outcome
            self.studied.emit()

        if not self.tasks.is_working_for((result, key)):
            self.tasks.queue(partial(work, self.fold_workers), keep, failed, owner=(result, key))

    def preview(
        self, owner: object, activity: str, jobs: Sequence[Job], done: Callable[[list[Any]], None]
    ) -> None:
        """Queue what a view needs from the local workers. An owner's last request counts."""
        self.tasks.queue(partial(run_jobs, jobs, activity, self.workers), done, owner=owner)

    def restore(self, source: Table, table: Table, recipe: Recipe, runs: Sequence[Result]) -> None:
        """Replace everything, as a project has it."""
        self.tasks.cancel()
        self.runs, self.selected, self.rows = list(runs), runs[-1] if runs else None, None
        self.source, self.recipe = None, recipe
        self.set_data(source, recipe.preparation, table)
        self.runs_changed.emit()
        self.selection_changed.emit()

    def show_page(self, title: str) -> None:
        """A tab, or one of the views in Evaluate."""
        if title not in ("Preprocess", "Classify"):
            self.page_wanted.emit("Evaluate")
        self.page_wanted.emit(title)

    def select(self, result: Result | None) -> None:
        self.rows = self.rows if result is self.selected else None
        self.selected = result
        self.selection_changed.emit()

    def show_rows(self, rows: RowSet) -> None:
        """List some of the selected run's rows, in Predictions."""
        self.rows = rows
        self.rows_changed.emit()
        self.show_page("Predictions")

    def delete(self, result: Result) -> None:
        self.tasks.forget_all(lambda owner: isinstance(owner, tuple) and owner[0] is result)
        self.history.push(_Deletion(self, result))
        self.told.emit("Deleted the run. Ctrl+Z brings it back.")

    def close(self) -> None:
        self.tasks.close()
        self._cluster.close()
        if "workers" in vars(self):
            self.workers.close()


class _Step(QUndoCommand):
    """Undoing and redoing both exchange the state's data with the data kept here."""

    def __init__(
        self, text: str, state: State, source: Table, preparation: Preparation, table: Table
    ) -> None:
        super().__init__(text)
        self._state, self._other = state, (source, preparation, table)

    def redo(self) -> None:
        state = self._state
        assert state.source is not None and state.table is not None
        shown, self._other = self._other, (state.source, state.recipe.preparation, state.table)
        state.tasks.forget(state.history)
        state._show_prepared(*shown)

    def undo(self) -> None:
        self.redo()


class _Deletion(QUndoCommand):
    def __init__(self, state: State, result: Result) -> None:
        super().__init__("Delete a run")
        self._state, self._result, self._place = state, result, state.runs.index(result)

    def redo(self) -> None:
        state = self._state
        state.runs.remove(self._result)
        if self._result is state.selected:
            state.select(state.runs[-1] if state.runs else None)
        state.runs_changed.emit()

    def undo(self) -> None:
        self._state.runs.insert(self._place, self._result)
        self._state.select(self._result)
        self._state.runs_changed.emit()
