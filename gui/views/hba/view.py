"""The selected run's rows, and HBA's spheres over them."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QWidget

from fitbench.engine.core.grid import Grid
from fitbench.engine.meta.hba.objective import Outcome
from fitbench.engine.meta.hba.system import SphereSystem
from fitbench.engine.reports.hba import hba_grids, spheres_grid
from fitbench.engine.result import Result
from fitbench.engine.studies.base import TableFindings
from fitbench.engine.studies.hba_scene import Phase, Scene
from fitbench.engine.studies.hba_table import HbaTable
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour, fix_width
from fitbench.gui.views.base import RunView
from fitbench.gui.views.hba.picture import SpherePlot
from fitbench.gui.views.hba.thresholds import SearchCard, ThresholdsCard
from fitbench.gui.widgets.basic import (
    STRETCH,
    Card,
    check_box,
    column,
    label,
    link,
    panel,
    row,
    tabbed,
)
from fitbench.gui.widgets.dialogs import Dialog
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView
from fitbench.gui.widgets.scatter import AxesChoice, sample_note
from fitbench.gui.widgets.sorted_grid import SortedGrid

_PROJECTION = "This is a projection: a row can look covered and not be."
_TABLE = HbaTable()
_PHASES = {
    Phase.SPLIT: ("1 Split", "The rows to learn from. Ringed ones are kept to try thresholds on."),
    Phase.COVERING: ("2 Hyperspheres", "Each pattern of the base learner becomes a hypersphere."),
    Phase.HOMOGENEOUS: ("3 Homogeneous sets", "Spheres are split until each is evenly filled."),
    Phase.BREAKING: ("4 Breaking", "A sphere whose HD is below β is broken up, or dropped."),
    Phase.EXPANSION: ("4 Expansion", "Each sphere grows, as far as α and its HD allow."),
    Phase.FINAL: ("5 Final system", "The genetic search has chosen α and β."),
}


class HypersphereView(RunView):
    """The scatter, phase by phase, with the thresholds, the spheres and the costs beside it."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "The rows, the mistakes and HBA's spheres appear")
        self._scene: Scene | None = None
        self._awaited: Result | None = None  # whose table of learners is being made
        self.plot = SpherePlot()
        self._card = self._picture()
        self.body.setLayout(row((column((self._card, 1), self._costs()), 1), self._side_panel()))
        state.studied.connect(self._show_learners_table)

    def _picture(self) -> Card:
        self._axes = AxesChoice(self._draw_rows, components=True)
        self._info = label("", "muted", wrap=True)
        self._info.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.plot.said.connect(self._say)
        self._phases = QButtonGroup(self)
        for phase, (title, help) in _PHASES.items():
            step = link(title, partial(self._draw_rows, keep_view=True), help)
            step.setProperty("role", "step")
            step.setCheckable(True)
            step.setChecked(True)
            self._phases.addButton(step, phase)
        self._own_units = check_box(
            "Own units",
            self._draw_rows,
            "Show the attributes in their own units, in which the spheres look like ellipses",
        )
        steps = panel(row(*self._phases.buttons(), STRETCH, gap=0))
        picture = column(steps, (self.plot, 1), self._info, gap=4)
        fit = link("Fit", self.plot.fit, "Show all the rows. The wheel zooms, and dragging pans.")
        tools = self._axes, self._own_units, fit, *figure_tools(self.plot)
        return Card("Hyperspheres", picture, *tools)

    def _costs(self) -> Card:
        self._rivals = GridView("HBA beside its base learner")
        self._rivals.verticalHeader().setDefaultSectionSize(22)
        more = link(
            f"{_TABLE.title}…",
            self._tabulate,
            "Tree, SVM and network, with and without HBA, in three cases of costs",
        )
        card = Card("Of all the tested rows", self._rivals, more, *self._rivals.tools())
        card.setFixedHeight(150)
        return card

    def _side_panel(self) -> QWidget:
        self._table, self._weights = SortedGrid("Spheres"), GridView("Axis weights")
        for table in self._table, self._weights:
            table.verticalHeader().setDefaultSectionSize(23)
        self._table.cells.text_columns = 2
        self._table.widest_column = 122
        self._table.picked.connect(self._pick)
        self.plot.sphere_picked.connect(self._table.pick)
        self._thresholds = ThresholdsCard(self._draw_spheres, self._run_by_hand)
        self._search = SearchCard()
        self._count = Card("Spheres", self._table, *self._table.tools())
        weights = Card("Axis weights", self._weights, *self._weights.tools())
        self._tabs = tabbed({"Spheres": self._count, "Search": self._search, "Axes": weights})
        side = panel(column(self._thresholds, (self._tabs, 1)))
        fix_width(side, 330)
        return side

    @property
    def _phase(self) -> Phase:
        return Phase(self._phases.checkedId())

    def show_run(self, result: Result) -> None:
        if self._scene and self._scene.result is result:
            self._draw_rows(keep_view=True)
        else:
            self.state.tasks.compute(self, lambda: Scene.of(result).ready(), self._show_scene)

    def _show_scene(self, scene: Scene) -> None:
        self._scene, trace = scene, scene.trace
        self._axes.offer(scene.planes.choices, scene.planes.telling)
        self._card.title.setText(self.state.title_of(scene.result))
        rivals, *weights = hba_grids(scene.result)
        self._rivals.show_grid(rivals)
        self._tabs.setTabVisible(2, bool(weights))
        if weights:
            self._weights.show_grid(weights[0])
        self._thresholds.show_run(scene.objective.genome, trace.thresholds)
        self._search.show_history(trace.history, trace.spheres_decide)
        self._draw_rows()

    def _draw_rows(self, keep_view: bool = False) -> None:
        if self._scene:
            own_units = self._own_units.isChecked()
            self.plot.show_rows(self._scene, self._axes.axes, own_units, self._phase, keep_view)
            self._say("")
            self._draw_spheres()

    def _draw_spheres(self) -> None:
        scene, phase, thresholds = self._scene, self._phase, self._thresholds.thresholds
        self.state.tasks.forget(self.plot)
        if scene:

            def work() -> tuple[SphereSystem, Outcome, Grid]:
                system = scene.system(phase, thresholds)
                grid = spheres_grid(system.spheres, scene.result.labels)
                return system, scene.objective.outcome(thresholds), grid

            self.state.tasks.compute(
                self.plot, work, lambda found: self._show_spheres(scene, *found)
            )

    def _show_spheres(
        self, scene: Scene, system: SphereSystem, outcome: Outcome, grid: Grid
    ) -> None:
        self.plot.show_system(system)
        fallback = scene.objective.fallback_cost
        self._thresholds.show_outcome(outcome, fallback, scene.trace.spheres_decide)
        labels = system.spheres.labels
        self._table.current = None
        self._table.swatch = lambda row, column: class_colour(labels[row]) if column == 1 else None
        self._table.show_rows(grid)
        self._count.title.setText(f"Spheres: {len(labels):,}")

    def _pick(self, sphere: int) -> None:
        self.plot.select(sphere)
        self._say(self.plot.about(sphere))

    def _say(self, text: str) -> None:
        assert self._scene
        planes = self._scene.planes
        notes = [text]
        if not text and not planes.encoder.width:
            notes.append("No attribute varies, so all the rows lie on one spot.")
        elif not text:
            notes.append(self._about_phase(self._scene))
            notes.append("Click a row or a sphere to learn about it.")
            if planes.encoder.width > 2:
                notes.append(_PROJECTION)
            notes.append(sample_note(len(planes.sample), len(planes.sample.table)))
        self._info.setText(" ".join(filter(None, notes)))

    def _about_phase(self, scene: Scene) -> str:
        trace = scene.trace
        if self._phase is Phase.SPLIT and not trace.problem.published:
            return "Each fifth of the rows is kept aside in turn, to try thresholds on."
        if self._phase is Phase.FINAL and (
            self._thresholds.thresholds != trace.thresholds or not len(trace.history)
        ):
            return "α and β are set by hand."
        return _PHASES[self._phase][1]

    def _run_by_hand(self) -> None:
        result = self._scene.result if self._scene else None
        if result and result.recipe.hba:
            self.state.repeat(result, hba=result.recipe.hba.by_hand(self._thresholds.thresholds))

    def _tabulate(self) -> None:
        result = self.state.selected
        if result:
            self._awaited = result
            if not isinstance(result.studies.get(_TABLE.name), TableFindings):
                self.state.study(result, _TABLE)
            self._show_learners_table()

    def _show_learners_table(self) -> None:
        found = self._awaited and self._awaited.studies.get(_TABLE.name)
        if isinstance(found, TableFindings):
            grid = found.grid
            self._awaited = None
            table, dialog = GridView(grid.title), Dialog(self, grid.title)
            table.cells.text_columns, table.widest_column = 2, 340
            table.verticalHeader().setDefaultSectionSize(22)
            table.show_grid(grid)
            dialog.fill((Card(grid.title, table, *table.tools()), 1))
            dialog.resize(1100, 620)
            dialog.show()
