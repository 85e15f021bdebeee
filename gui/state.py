"""What the tabs share: the data, the recipe being edited, and the finished runs."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from fitbench.engine.data.preparation import Preparation
from fitbench.engine.data.table import Table
from fitbench.engine.errors import InputError
from fitbench.engine.progress import Progress
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.predictions import RowSet
from fitbench.engine.result import Result
from fitbench.engine.runner import run
from fitbench.engine.workers import core_count
from fitbench.gui.tasks import OnFailure, Tasks

if TYPE_CHECKING:
    from fitbench.engine.workers.processes import Processes

MAX_WORKERS = 8  # each holds a copy of the libraries


class State(QObject):
    data_changed = Signal()
    recipe_changed = Signal()
    runs_changed = Signal()
    selection_changed = Signal()
    rows_changed = Signal()
    page_wanted = Signal(str)  # the title of a tab, or of a view within one
    told = Signal(str)  # a passing word for the status bar

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.source: Table | None = None  # as read
        self.table: Table | None = None  # as the recipe prepares it
        self.recipe = Recipe()
        self.runs: list[Result] = []
        self.selected: Result | None = None
        self.rows: RowSet | None = None  # of the selected run, picked in one of its views
        self.tasks = Tasks(self)
        self.history = QUndoStack(self)

    @cached_property
    def workers(self) -> "Processes":
        from fitbench.engine.workers.processes import Processes

        return Processes(min(core_count(), MAX_WORKERS), self.recipe)

    def set_data(self, source: Table, preparation: Preparation, table: Table) -> None:
        self.tasks.forget(self.history)
        self.history.clear()
        self.source = source
        self._show_prepared(preparation, table)

    def prepare(
        self, action: str, preparation: Preparation, failed: OnFailure | None = None
    ) -> None:
        """Change how the data is prepared, as one undoable step. A failure changes nothing."""
        source = self.source
        assert source is not None

        def refuse(error: InputError) -> None:
            self.data_changed.emit()  # the controls go back to what holds
            (failed or self.tasks.failed.emit)(error)

        def accept(table: Table) -> None:
            self.history.push(_Step(action, self, preparation, table))

        self.tasks.start(lambda _: preparation.apply(source), accept, refuse, self.history)

    def _show_prepared(self, preparation: Preparation, table: Table) -> None:
        self.table, costs = table, self.recipe.costs
        if costs and not costs.fits(table.class_attribute.labels):
            costs = costs.changed(table=None)
        self.edit_recipe(preparation=preparation, costs=costs)
        self.data_changed.emit()

    def edit_recipe(self, **values: Any) -> None:
        self.recipe = self.recipe.changed(**values)
        self.workers.warm_up(self.recipe)
        self.recipe_changed.emit()

    def use_settings_of(self, result: Result) -> None:
        """Go back to a run's recipe, and to its data if other data is open."""
        if result.source is not self.source:
            self.set_data(result.source, result.recipe.preparation, result.table)
        elif result.recipe.preparation != self.recipe.preparation:
            self.history.push(_Step("Use settings", self, result.recipe.preparation, result.table))
        self.edit_recipe(**dict(result.recipe))

    def start(
        self,
        recipe: Recipe | None = None,
        failed: OnFailure | None = None,
        then: Callable[[Result], None] | None = None,
        source: Table | None = None,
    ) -> None:
        """Queue a run. It keeps the data and recipe of this moment, whatever changes later."""
        source = self.source if source is None else source
        workers, chosen = self.workers, recipe or self.recipe
        assert source is not None

        def work(progress: Progress) -> Result:
            return run(source, chosen, workers, progress)

        def add(result: Result) -> None:
            self.runs.append(result)
            self.runs_changed.emit()
            self.select(result)
            if then:
                then(result)

        self.tasks.queue(work, add, failed)

    def title_of(self, result: Result) -> str:
        """The run's name, numbered if an earlier run has it too."""
        namesakes = [each for each in self.runs if each.recipe.name == result.recipe.name]
        number = namesakes.index(result) + 1 if result in namesakes else 1
        return result.recipe.name + (f" ({number})" if number > 1 else "")

    def select(self, result: Result | None) -> None:
        self.rows = self.rows if result is self.selected else None
        self.selected = result
        self.selection_changed.emit()

    def show_rows(self, rows: RowSet) -> None:
        """List some of the selected run's rows, in Predictions."""
        self.rows = rows
        self.rows_changed.emit()
        self.page_wanted.emit("Evaluate")
        self.page_wanted.emit("Predictions")

    def delete(self, result: Result) -> None:
        self.runs.remove(result)
        self.runs_changed.emit()
        if result is self.selected:
            self.select(self.runs[-1] if self.runs else None)

    def close(self) -> None:
        self.tasks.close()
        if "workers" in vars(self):
            self.workers.close()


class _Step(QUndoCommand):
    """Undoing and redoing both exchange the state's preparation with the one kept here."""

    def __init__(self, text: str, state: State, preparation: Preparation, table: Table) -> None:
        super().__init__(text)
        self._state, self._other = state, (preparation, table)

    def redo(self) -> None:
        assert self._state.table is not None
        shown, self._other = self._other, (self._state.recipe.preparation, self._state.table)
        self._state._show_prepared(*shown)

    def undo(self) -> None:
        self.redo()
