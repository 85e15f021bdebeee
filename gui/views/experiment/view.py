"""An experiment's table, which fills in as its results come, and the ranks across its data sets."""

from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStackedLayout

from fitbench.engine.core.diagram import Diagram
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted
from fitbench.engine.core.saving import write_text
from fitbench.engine.data.table import Table
from fitbench.engine.metrics.measures import MEASURES
from fitbench.engine.reports.experiment import (
    experiment_blocks,
    failures,
    method,
    rank_diagram,
    score_grid,
)
from fitbench.engine.reports.export import BLOCK_FORMATS
from fitbench.engine.studies.experiment.analysis import Analysis, leading_measure
from fitbench.engine.studies.experiment.design import Experiment
from fitbench.engine.studies.experiment.running import run_experiment, table_of
from fitbench.gui.state import State
from fitbench.gui.theme import blend, colour
from fitbench.gui.views.base import View
from fitbench.gui.views.compare import TONES, holm_box
from fitbench.gui.views.experiment.setup import ExperimentDialog
from fitbench.gui.widgets.basic import (
    STRETCH,
    Card,
    Choice,
    Notice,
    button,
    column,
    label,
    link,
    panel,
    placeholder,
    row,
    split,
)
from fitbench.gui.widgets.diagram import DiagramView
from fitbench.gui.widgets.dialogs import ask_to_save
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView

_FORMATS = {".html": "html", ".csv": "csv", ".tex": "latex", ".txt": "text"}
_FORMAT_NAMES = {".html": "Web page", ".csv": "CSV", ".tex": "LaTeX", ".txt": "Text"}
_MOST_FAILURES = 3  # in the window; the exports name them all


class ExperimentView(View):
    """The measure, the baseline and the correction change with no rerun."""

    def __init__(self, state: State) -> None:
        super().__init__(
            state, state.experiments_changed, state.data_changed, state.tasks.busy_changed
        )
        self._shown: Experiment | None = None
        self._which = Choice("Experiment", 18)
        self._measure, self._baseline = Choice("Measure", 12), Choice("Baseline", 12)
        self._measure.addItems([measure.title for measure in MEASURES])
        self._holm = holm_box(self.invalidate)
        for choice in self._which, self._measure, self._baseline:
            choice.activated.connect(self.invalidate)
        self._go_on = link("Go on", self._run, "Run the cells that are empty or have failed")
        self._open = link(
            "Open as a run", self._open_cell, "Run the selected cell as an ordinary run"
        )
        self.table, self._diagram = GridView("Experiment's scores"), DiagramView("Mean ranks")
        self.table.widest_stretch = 170
        self.table.doubleClicked.connect(self._open_cell)
        self._method, self._caption = label("", "muted", wrap=True), label("", "muted", wrap=True)
        self._failures = Notice("note")
        self._lay_out()

    def _lay_out(self) -> None:
        controls = row(
            label("Measure", "muted"),
            self._measure,
            label("Baseline", "muted"),
            self._baseline,
            self._holm,
            STRETCH,
            self._which,
        )
        scores = column(controls, (self.table, 1), self._method, self._failures, gap=6)
        export = link("Export…", self._export, "Save as a web page, CSV, LaTeX or text")
        copy, _, fill = self.table.tools()
        tools = link("New…", self._ask), self._go_on, self._open, copy, export, fill
        ranks = column((self._diagram, 1), self._caption, gap=4)
        self._scores = Card("Experiment", scores, *tools)
        self._ranks = Card("Across the data sets", ranks, *figure_tools(self._diagram))
        invitation = label(
            "Test several recipes on several data sets, and see which is best across them.",
            "muted",
            wrap=True,
        )
        self._faces = QStackedLayout(self)
        self._faces.addWidget(placeholder(invitation, button("New experiment…", self._ask)))
        self._faces.addWidget(
            panel(column(split((self._scores, 2), (self._ranks, 1), vertical=True)))
        )

    def refresh(self) -> None:
        experiments = self.state.experiments
        self._faces.setCurrentIndex(int(bool(experiments)))
        if not experiments:
            self._shown = None
            return
        titles = [_title(number, each) for number, each in enumerate(experiments, 1)]
        if self._shown not in experiments or len(titles) != self._which.count():
            self._which.offer(titles, len(titles) - 1)
        self._which.setVisible(len(titles) > 1)
        experiment = experiments[self._which.currentIndex()]
        if experiment is not self._shown:
            self._shown = experiment
            self._baseline.offer(experiment.recipe_names, 0)
            self._measure.setCurrentIndex(MEASURES.index(leading_measure(experiment)))
        is_unfinished = bool(experiment.waiting or failures(experiment))
        self._go_on.setEnabled(is_unfinished and not self.state.tasks.is_working_for(experiment))
        left = f": {counted(experiment.waiting, 'cell')} to go" if experiment.waiting else ""
        self._scores.title.setText(f"Experiment{left}")
        analysis = self._analysis()
        self.state.tasks.compute(
            self,
            lambda: (score_grid(analysis), rank_diagram(analysis)),
            partial(self._show, analysis),
        )

    def _analysis(self) -> Analysis:
        assert self._shown
        measure = MEASURES[self._measure.currentIndex()]
        return Analysis(self._shown, measure, self._baseline.currentIndex(), self._holm.isChecked())

    def _show(self, analysis: Analysis, found: tuple[Grid, Diagram | None]) -> None:
        def shade(line: int, place: int) -> QColor | None:
            if line >= len(analysis.entries):
                return colour("window")
            standing = analysis.standing(line, place - 1) if place else None
            return blend(colour("surface"), colour(TONES[standing]), 0.25) if standing else None

        grid, diagram = found
        self.table.show_grid(grid, shade)
        self._method.setText(method(analysis))
        failed = failures(analysis.experiment)
        rest = [f"And {len(failed) - _MOST_FAILURES} more."] if len(failed) > _MOST_FAILURES else []
        self._failures.say(
            "\n".join([*(f"Skipped {each}" for each in failed[:_MOST_FAILURES]), *rest])
        )
        self._ranks.setVisible(diagram is not None)
        if diagram:
            self._diagram.show_diagram(diagram)
            self._caption.setText(diagram.caption)

    def _ask(self) -> None:
        def start() -> None:
            self.state.experiments.append(dialog.experiment())
            self.state.experiments_changed.emit()
            self._run()

        dialog = ExperimentDialog(self, self.state)
        dialog.accepted.connect(start)
        dialog.open()

    def _run(self) -> None:
        state, experiment = self.state, self._shown
        assert experiment
        work = partial(
            run_experiment,
            experiment,
            state.fold_workers,
            recorded=state.experiments_changed.emit,
            open_tables=state.open_tables,
        )
        state.tasks.queue(work, lambda _: state.experiments_changed.emit(), owner=experiment)

    def _open_cell(self) -> None:
        state, experiment, index = self.state, self._shown, self.table.currentIndex()
        if not experiment or not 0 <= index.row() < len(experiment.data_sets) or index.column() < 1:
            state.told.emit("Select a score in the table first")
            return
        recipe = experiment.recipe_for(index.row(), index.column() - 1)
        read = partial(table_of, experiment.data_sets[index.row()], state.open_tables)

        def start(source: Table) -> None:
            state.start(recipe, then=lambda _: state.show_page("Summary"), source=source)

        state.tasks.start(lambda _: read(), start)

    def _export(self) -> None:
        analysis = self._analysis()
        if path := ask_to_save(self, "Export the experiment", "experiment", _FORMAT_NAMES):
            render = BLOCK_FORMATS[_FORMATS.get(path.suffix.lower(), "text")]
            self.state.tasks.start(
                lambda _: write_text(path, render(experiment_blocks(analysis))),
                lambda _: self.state.told.emit(f"Saved {path}"),
            )


def _title(number: int, experiment: Experiment) -> str:
    sets, recipes = len(experiment.data_sets), len(experiment.recipes)
    return f"{number}: {counted(sets, 'data set')} × {counted(recipes, 'recipe')}"
