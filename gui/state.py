"""What the tabs share: the data, the recipe being edited, and the finished runs."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress
from fitbench.engine.data.origin import data_set_of, source_file
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation, Prepared
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.predictions import RowSet
from fitbench.engine.result import Findings, Result, titles
from fitbench.engine.runner import run
from fitbench.engine.workers import Job, Workers, core_count, run_jobs
from fitbench.engine.workers.cluster import Cluster
from fitbench.gui.carrying import Data, carry_over, misfit_costs
from fitbench.gui.tasks import OnFailure, Tasks
from fitbench.gui.warming import load_all_learners

if TYPE_CHECKING:
    from fitbench.engine.studies.base import Study
    from fitbench.engine.studies.experiment.design import Experiment
    from fitbench.engine.studies.explain.case import Case
    from fitbench.engine.workers.processes import Processes

MAX_WORKERS = 8  # each holds a copy of the libraries
ROW_PAGE = "Why this row"


class State(QObject):
    """One window's work. Views change it through its methods, and follow it by its signals."""

    data_changed = Signal()
    recipe_changed = Signal()
    runs_changed = Signal()
    selection_changed = Signal()
    rows_changed = Signal()
    case_changed = Signal()  # another row is to be explained
    cluster_changed = Signal()
    studied = Signal()  # a run has gained a graph or a table
    experiments_changed = Signal()  # there is a new one, or one has gained a cell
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
        self.experiments: list[Experiment] = []
        self.selected: Result | None = None
        self.rows: RowSet | None = None  # of the selected run, picked in one of its views
        self.cases: WeakKeyDictionary[Result, Case] = WeakKeyDictionary()  # the rows to explain
        self.tasks = Tasks(self)
        self.history = QUndoStack(self, undoLimit=30)  # each step may hold a table
        self._cluster = Cluster("")
        self._unasked = Preparation()  # what the file got on opening, such as its text's words

    @cached_property
    def workers(self) -> "Processes":
        """This machine's worker processes, started on first use."""
        from fitbench.engine.workers.processes import Processes

        return Processes(min(core_count(), MAX_WORKERS), self.recipe.warm_up, load_all_learners)

    @property
    def fold_workers(self) -> Workers:
        """The cluster, if one is set. What must answer at once stays with the local workers."""
        return self._cluster if self.cluster_address else self.workers

    @property
    def cluster_address(self) -> str:
        """Where the folds, and so the data, are sent; "" for this machine."""
        return self._cluster.address

    def use_cluster(self, address: str) -> None:
        """Send later work to this scheduler until the window closes; "" keeps it here."""
        if address != self.cluster_address:
            old, self._cluster = self._cluster, Cluster(address)
            self.tasks.queue(lambda _: old.close(), lambda _: None)
            self.cluster_changed.emit()

    @property
    def data(self) -> Data:
        """The open data. There must be some."""
        assert self.source is not None and self.table is not None
        return Data(self.source, self.recipe.preparation, self.table)

    @property
    def open_tables(self) -> list[Table]:
        """The open data as read, and that of every run."""
        return [self.data.source, *(result.source for result in self.runs)]

    def has_data_of(self, result: Result) -> bool:
        """Whether the open data is what this run was made from."""
        return self.source is not None and data_set_of(self.source) == data_set_of(result.source)

    def has_task_of(self, result: Result) -> bool:
        """Whether the open data is this run's, and has the same class."""
        if self.table is None or not self.has_data_of(result):
            return False
        return self.table.class_attribute.name == result.table.class_attribute.name

    @property
    def is_prepared_by_user(self) -> bool:
        """Whether the open data has roles, edits or filters beyond those that it opened with."""
        return self.recipe.preparation not in (Preparation(), self._unasked)

    def open_file(self, data: Data) -> None:
        """Open a file's data as it comes, and bring its notes and checks into sight."""
        self.set_data(data, is_as_read=True)
        self.show_page("Preprocess")

    def set_data(self, data: Data, is_as_read: bool = False) -> None:
        """Open other data. Undo brings the earlier data back if any work went into preparing it."""
        self.tasks.forget(self.history)
        is_worth_keeping = self.source is not None and self.is_prepared_by_user
        self._unasked = data.preparation if is_as_read else Preparation()
        if is_worth_keeping:
            self.change_data(f"Open {data.source.name}", data)
        else:
            self.history.clear()
            self._show_prepared(data)

    def change_data(self, action: str, data: Data) -> None:
        """Replace the data, or how it is prepared, as one undoable step."""
        self.history.push(_Step(action, self, data))

    def note_misfits(self, misfits: Sequence[str]) -> None:
        """Name the settings that were left out on coming to other data, if any were."""
        if misfits:
            self.noted.emit(
                f"Left out, as not fitting {self.data.table.name}: {'; '.join(misfits)}."
            )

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

        def accept(prepared: Prepared) -> None:
            self.change_data(action, Data(source, prepared.preparation, prepared.table))
            then()

        self.tasks.start(lambda _: preparation.prepare(source), accept, refuse, self.history)

    def _show_prepared(self, data: Data) -> None:
        is_other_task = self.source is not None and _task(self.data) != _task(data)
        self.source, self.table = data.source, data.table
        self._take_recipe(self.recipe.changed(preparation=data.preparation))
        if is_other_task and not (self.selected and self.has_task_of(self.selected)):
            # The old results must not stand under the new name.
            self.select(next(filter(self.has_task_of, reversed(self.runs)), None))
        self.data_changed.emit()

    def _take_recipe(self, recipe: Recipe) -> None:
        assert self.table is not None
        if recipe.costs and misfit_costs(recipe, self.table):
            recipe = recipe.changed(costs=recipe.costs.changed(table=None))
        self.edit_recipe(**dict(recipe))

    def edit_recipe(self, **values: Any) -> None:
        """Change these fields of the recipe that the next run will use."""
        self.recipe = self.recipe.changed(**values)
        self.workers.warm_up(self.recipe.warm_up)
        self.recipe_changed.emit()

    def use_settings_of(self, result: Result, recipe: Recipe | None = None) -> None:
        """Apply a run's recipe, or a variant of it, to the open data, and say what does not fit."""
        wanted, current = recipe or result.recipe, self.data
        old = Data(result.source, result.recipe.preparation, result.table)

        def take(carried: tuple[Data, list[str]]) -> None:
            data, misfits = carried
            if data.preparation != self.recipe.preparation:
                self.change_data("Use settings", data)
            self._take_recipe(wanted.changed(preparation=data.preparation))
            self.note_misfits(misfits + misfit_costs(wanted, data.table))

        if result.source is self.source:
            self.tasks.forget(self.history)
            take((old, []))
        else:
            self._take_recipe(wanted.changed(preparation=current.preparation))
            self.tasks.start(lambda _: carry_over(old, current), take, owner=self.history)

    def use_data_of(self, result: Result) -> None:
        """Go back to the data that a run was made from, with its recipe, as one undoable step."""
        data = Data(result.source, result.recipe.preparation, result.table)
        self.change_data("Use a run's data", data)
        self._take_recipe(result.recipe)

    def repeat(self, result: Result, page: str = "", **changes: Any) -> None:
        """Start a run again on its own data, with some changes, and perhaps end on a page.

        The open data is never replaced.
        """
        recipe = result.recipe.with_learner(changes.get("learner", result.recipe.learner))
        recipe = recipe.changed(**changes)
        if self.has_data_of(result):
            self.use_settings_of(result, recipe)
        self.start(recipe, then=(lambda _: self.show_page(page)) if page else None, like=result)

    def start(
        self,
        recipe: Recipe | None = None,
        failed: OnFailure | None = None,
        then: Callable[[Result], None] | None = None,
        like: Result | None = None,
        source: Table | None = None,
    ) -> None:
        """Queue a run. It keeps the data and recipe of this moment, whatever changes later.

        With `like`, it has that run's data and test file; with `source`, that table.
        A run that is already under way is not started a second time.
        """
        tested = like.tested if like else None
        if source is None:
            source = like.source if like else self.source
        workers, chosen = self.fold_workers, recipe or self.recipe
        assert source is not None
        owner = id(source), chosen
        if self.tasks.is_working_for(owner):
            return

        def work(progress: Progress) -> Result:
            return run(source, chosen, workers, progress, tested)

        def add(result: Result) -> None:
            self.runs.append(result)
            self.selected, self.rows = result, None
            self.runs_changed.emit()
            self.selection_changed.emit()
            if like and not self.has_data_of(like):
                self.noted.emit(
                    "This run is on the data of the run that it repeats, not on the open data. "
                    "Use settings, then Start, runs it on the open data."
                )
            if then:
                then(result)

        self.tasks.queue(work, add, failed, owner)

    @property
    def is_running_recipe(self) -> bool:
        """Whether the recipe, as it stands, is being run on the open data or waits its turn."""
        return self.tasks.is_working_for((id(self.source), self.recipe))

    def cancel(self) -> None:
        """Stop the work in progress, and the work that waits behind it."""
        if self.tasks.busy:
            self.tasks.cancel()
            self.told.emit("Cancelled")

    def title_of(self, result: Result) -> str:
        """A run's name in the list, numbered if an earlier run has it too."""
        return titles(self.runs).get(result, result.name)

    def rename(self, result: Result, name: str) -> None:
        """Name a run. A blank name brings the automatic one back."""
        result.rename(name)
        self.runs_changed.emit()
        self.selection_changed.emit()  # the views show the name too

    def study(self, result: Result, study: "Study", failed: OnFailure | None = None) -> None:
        """Queue a study of a run, and keep its findings with the run."""
        key = study.key(result)
        if not self.tasks.is_working_for((result, key)):
            work = partial(study.run, result, self.fold_workers)
            self.tasks.queue(work, partial(self.keep, result, key), failed, owner=(result, key))

    def keep(self, result: Result, key: str, findings: Findings) -> None:
        """Add a study's findings to a run, so that they are saved and reported with it."""
        result.studies[key] = findings
        self.studied.emit()

    def preview(
        self, owner: object, activity: str, jobs: Sequence[Job], done: Callable[[list[Any]], None]
    ) -> None:
        """Queue what a view needs from the local workers. An owner's last request counts."""
        self.tasks.queue(partial(run_jobs, jobs, activity, self.workers), done, owner=owner)

    def restore(
        self,
        source: Table,
        table: Table,
        recipe: Recipe,
        runs: Sequence[Result],
        experiments: Sequence["Experiment"] = (),
    ) -> None:
        """Replace everything, as a project has it."""
        self.tasks.cancel()
        self.runs, self.rows = list(runs), None
        self.experiments = list(experiments)
        self.selected = runs[-1] if runs else None
        self.source, self.recipe = None, recipe
        self.set_data(Data(source, recipe.preparation, table))
        self.experiments_changed.emit()
        self.runs_changed.emit()
        self.selection_changed.emit()

    def clear(self) -> None:
        """Drop the data, the recipe, the runs and all work on them, beyond the reach of Undo."""
        self.tasks.forget_all(lambda _: True)
        self.history.clear()
        self.source = self.table = None
        self.recipe = Recipe()
        self.runs, self.selected, self.rows = [], None, None
        self.experiments = []
        self.data_changed.emit()  # first, as it takes the views out of sight
        self.recipe_changed.emit()
        self.runs_changed.emit()
        self.selection_changed.emit()

    def show_page(self, title: str) -> None:
        """Bring a tab forward, or one of the views in Evaluate."""
        if title not in ("Preprocess", "Classify"):
            self.page_wanted.emit("Evaluate")
        self.page_wanted.emit(title)

    def select(self, result: Result | None) -> None:
        """Show this run in every view."""
        self.rows = self.rows if result is self.selected else None
        self.selected = result
        self.selection_changed.emit()

    def show_rows(self, rows: RowSet) -> None:
        """List some of the selected run's rows, in Predictions."""
        self.rows = rows
        self.rows_changed.emit()
        self.show_page("Predictions")

    def explain(self, result: Result, case: "Case") -> None:
        """Show why a row gets its answer from this run, in Explain."""
        self.cases[result] = case
        self.case_changed.emit()
        self.show_page("Explain")
        self.show_page(ROW_PAGE)

    def delete(self, result: Result) -> None:
        """Remove a run from the list, as an undoable step."""
        self.tasks.forget_all(lambda owner: isinstance(owner, tuple) and owner[0] is result)
        self.history.push(_Deletion(self, result))
        self.told.emit("Deleted the run. Ctrl+Z brings it back.")

    def close(self) -> None:
        """Stop all work, and let the workers go."""
        self.tasks.close()
        self._cluster.close()
        if "workers" in vars(self):
            self.workers.close()


def _task(data: Data) -> tuple[Path, str]:
    return source_file(data.source), data.table.class_attribute.name


class _Step(QUndoCommand):
    """Undoing and redoing both exchange the state's data with the data kept here."""

    def __init__(self, text: str, state: State, data: Data) -> None:
        super().__init__(text)
        self._state, self._other = state, data

    def redo(self) -> None:
        state, shown = self._state, self._other
        self._other = state.data
        state.tasks.forget(state.history)
        state._show_prepared(shown)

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
