"""The selected run's rows, and HBA's spheres over them."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup

from fitbench.engine.core.grid import Grid
from fitbench.engine.meta.hba.objective import Outcome
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.meta.hba.system import System
from fitbench.engine.reports.hba import hba_grids, spheres_grid
from fitbench.engine.result import Result
from fitbench.engine.studies.base import TableFindings
from fitbench.engine.studies.hba_scene import PHASES, Scene
from fitbench.engine.studies.hba_table import HbaTable
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour
from fitbench.gui.views.base import RunView
from fitbench.gui.views.hba.picture import SpherePlot
from fitbench.gui.views.hba.thresholds import SearchCard, ThresholdsCard
from fitbench.gui.widgets.basic import (
    STRETCH,
    Card,
    Notice,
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


class HypersphereView(RunView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "The rows, the mistakes and HBA's spheres appear")
        self._scene: Scene | None = None
        self._awaited: Result | None = None  # whose slides' table is being made
        self.plot, self._axes = SpherePlot(), AxesChoice(self._draw_rows, components=True)
        self._info, self._offer = label("", "muted", wrap=True), Notice("note")
        self._info.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.plot.said.connect(self._say)
        self._phases = QButtonGroup(self)
        for number, phase in enumerate(PHASES):
            step = link(f"{number + 1} {phase}", partial(self._draw_rows, keep_view=True))
            step.setProperty("role", "step")
            step.setCheckable(True)
            step.setChecked(True)
            self._phases.addButton(step, number)
        self._steps = panel(row(*self._phases.buttons(), STRETCH, gap=0))
        picture = column(self._offer, self._steps, (self.plot, 1), self._info, gap=4)
        fit = link("Fit", self.plot.fit, "Show all the rows. The wheel zooms, and dragging pans.")
        self._card = Card("Hyperspheres", picture, self._axes, fit, *figure_tools(self.plot))

        self._rivals, self._table = GridView("HBA beside its base learner"), SortedGrid("Spheres")
        self._rivals.verticalHeader().setDefaultSectionSize(22)
        self._table.verticalHeader().setDefaultSectionSize(23)
        self._table.cells.text_columns = 2
        self._table.widest_column = 100
        self._table.picked.connect(self._pick)
        self.plot.sphere_picked.connect(self._table.pick)
        slides = link(
            "The slides' table…",
            self._tabulate,
            "Tree, SVM and network, with and without HBA, in three cases of costs",
        )
        self._scores = Card("On the tested rows", self._rivals, slides, *self._rivals.tools())
        self._scores.setFixedHeight(156)
        self._thresholds, self._search = (
            ThresholdsCard(self._draw_spheres, self._run_by_hand),
            SearchCard(),
        )
        self._count = Card("Spheres", self._table, *self._table.tools())
        self._side = panel(
            column(self._thresholds, (tabbed({"Spheres": self._count, "Search": self._search}), 1))
        )
        self._side.setFixedWidth(330)
        self.body.setLayout(column((row((self._card, 1), self._side), 1), self._scores))
        state.studied.connect(self._show_slides_table)

    def show_run(self, result: Result) -> None:
        def work() -> Scene:
            scene = Scene.of(result)
            scene.planes.plane(scene.planes.telling)
            return scene.ready()

        if self._scene and self._scene.result is result:
            self._draw_rows(keep_view=True)
        else:
            self.state.tasks.compute(self, work, self._show_scene)

    def _show_scene(self, scene: Scene) -> None:
        self._scene, result, builder = scene, scene.result, scene.builder
        self._axes.offer(scene.planes.choices, scene.planes.telling)
        for part in (self._steps, self._scores, self._side):
            part.setVisible(builder is not None)
        self._card.title.setText(self.state.title_of(result))
        wrap = partial(self.state.repeat, result, hba=Hba())
        self._offer.say(
            "" if builder else "This run has no spheres.", ("Wrap the learner in HBA", wrap)
        )
        if builder:
            self._rivals.show_grid(hba_grids(result)[0])
            self._thresholds.show_run(scene.objective.genome, builder.atlas.thresholds)
            self._search.show_history(builder.atlas.history)
        self._draw_rows()

    def _draw_rows(self, keep_view: bool = False) -> None:
        if self._scene:
            self.plot.show_rows(self._scene, self._axes.axes, self._phases.checkedId(), keep_view)
            self._say("")
            self._draw_spheres()

    def _draw_spheres(self) -> None:
        scene, phase, thresholds = (
            self._scene,
            self._phases.checkedId(),
            self._thresholds.thresholds,
        )
        self.state.tasks.forget(self.plot)
        if scene and scene.builder:

            def work() -> tuple[System, Outcome, Grid]:
                system = scene.system(phase, thresholds)
                return (
                    system,
                    scene.objective.outcome(thresholds),
                    spheres_grid(system.spheres, scene.result.labels),
                )

            self.state.tasks.compute(
                self.plot, work, lambda found: self._show_spheres(scene, *found)
            )

    def _show_spheres(self, scene: Scene, system: System, outcome: Outcome, grid: Grid) -> None:
        self.plot.show_system(system)
        self._thresholds.show_outcome(outcome, scene.objective.fallback_cost)
        labels, self._table.current = system.spheres.labels, None
        self._table.swatch = lambda row, column: class_colour(labels[row]) if column == 1 else None
        self._table.show_rows(grid)
        self._count.title.setText(f"Spheres: {len(labels):,}")

    def _pick(self, sphere: int) -> None:
        self.plot.select(sphere)
        self._say(self.plot.about(sphere))

    def _say(self, text: str) -> None:
        assert self._scene
        planes, has_spheres = self._scene.planes, bool(self._scene.builder)
        hint = f"Click a row{' or a sphere' * has_spheres} to learn about it."
        hint = (
            hint
            if planes.encoder.width
            else "No attribute varies, so all the rows lie on one spot."
        )
        notes = (
            _PROJECTION * (planes.encoder.width > 2 and has_spheres),
            sample_note(len(planes.sample), len(planes.sample.table)),
        )
        self._info.setText(" ".join(filter(None, [text or hint, *notes])))

    def _run_by_hand(self) -> None:
        if self._scene and (hba := self._scene.result.recipe.hba):
            self.state.repeat(self._scene.result, hba=hba.by_hand(self._thresholds.thresholds))

    def _tabulate(self) -> None:
        if result := self.state.selected:
            self._awaited = result
            if not isinstance(result.studies.get(_TABLE.name), TableFindings):
                self.state.study(result, _TABLE)
            self._show_slides_table()

    def _show_slides_table(self) -> None:
        found = self._awaited and self._awaited.studies.get(_TABLE.name)
        if isinstance(found, TableFindings):
            grid = found.grid
            self._awaited, table, dialog = None, GridView(grid.title), Dialog(self, grid.title)
            table.cells.text_columns = 2
            table.verticalHeader().setDefaultSectionSize(22)
            table.show_grid(grid)
            dialog.fill((Card(grid.title, table, *table.tools()), 1))
            dialog.resize(940, 760)
            dialog.show()
