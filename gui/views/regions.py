"""Two learners' decision regions side by side, on a scratch copy that takes new points."""

from functools import partial

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.studies.decision_map import (
    NO_PLANE,
    DecisionMap,
    decision_map,
    plane_recipe,
    scratch_copy,
)
from fitbench.engine.studies.projection import COMPONENTS, Projections
from fitbench.gui.examples import STARTING_POINTS
from fitbench.gui.state import State
from fitbench.gui.views.base import RunView
from fitbench.gui.views.region_card import RegionCard
from fitbench.gui.widgets.basic import STRETCH, Choice, Notice, column, label, link, row
from fitbench.gui.widgets.scatter import AxesChoice, sample_note

MOST_ROWS = 2_000
_HINT = (
    "Each learner sees these two attributes alone. A deeper colour is a higher probability. "
    "Added points never reach your data."
)


class RegionsView(RunView):
    """Each side shows one of the runs on this table, or any learner of the catalogue."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Decision regions appear", state.studied)
        self._result: Result | None = None
        self._added: Floats = np.empty((0, 3))
        self._columns: list[int] = []
        self._recipes: list[Recipe] = []
        self._axes, self._class = AxesChoice(self._clear), Choice("Class of new points", 14)
        self._sides = [RegionCard("Left"), RegionCard("Right")]
        for side in self._sides:
            side.choice.activated.connect(self._fit)
            side.plot.clicks(partial(self._add, side))
        self._notice, self._hint = Notice("note"), label(_HINT, "muted", wrap=True)
        clear = link("Remove added points", self._clear)
        controls = row(
            self._axes, STRETCH, label("A click adds a point of", "muted"), self._class, clear
        )
        plots = row(*((side, 1) for side in self._sides))
        self.body.setLayout(column(controls, self._notice, (plots, 1), self._hint))

    def show_run(self, result: Result) -> None:
        if result is self._result:
            self._fit()
        else:
            self.state.tasks.compute(
                self, partial(_survey, result.table), partial(self._set_up, result)
            )

    def _set_up(self, result: Result, survey: tuple[Ints, list[int], tuple[int, int]]) -> None:
        if self._result is None or self._result.table is not result.table:
            self._added = self._added[:0]
            self._class.offer(result.labels, 0)
        self._result = result
        self._rows, self._columns, usual = survey
        self._axes.offer([result.table.attributes[at].name for at in self._columns], usual)
        offers = self._on_offer(result)
        self._recipes = [recipe for recipe, _ in offers]
        for place, side in enumerate(self._sides):
            side.blank("Waiting for the workers…")
            side.choice.offer([title for _, title in offers], place)
        rows = len(Sample.of(result.table).labelled())
        self._hint.setText(f"{_HINT} {sample_note(len(self._rows), rows)}")
        self._fit()

    def _on_offer(self, result: Result) -> list[tuple[Recipe, str]]:
        """The selected run, the others on its table, and then the catalogue; with their titles."""
        offers = []
        for run in (result, *self.state.runs[::-1]):
            if run.table is result.table:
                recipe = plane_recipe(run.recipe)
                is_whole = recipe.name == run.recipe.name
                offers.append(
                    (recipe, f"Run: {self.state.title_of(run) if is_whole else recipe.name}")
                )
        learners = [kind() for kind in LEARNERS.values()]
        for learner in (*learners, LEARNERS["svm"].checked(kernel="linear")):
            offers.append(
                (plane_recipe(Recipe(learner=learner, seed=result.recipe.seed)), learner.name)
            )
        recipes = [recipe for recipe, _ in offers]
        return [offer for at, offer in enumerate(offers) if offer[0] not in recipes[:at]]

    def _add(self, side: RegionCard, x: float, y: float) -> None:
        if side.shown:
            self._added = np.vstack([self._added, [x, y, self._class.currentIndex()]])
        self._fit()

    def _clear(self) -> None:
        self._added = self._added[:0]
        self._fit()

    def _fit(self) -> None:
        result = self._result
        assert result
        is_plane = len(self._columns) > 1
        self._notice.say("" if is_plane else NO_PLANE)
        if not is_plane:
            for side in self._sides:
                side.blank("")
            return
        if result in STARTING_POINTS:
            self._added = STARTING_POINTS.pop(result)[:, [*self._axes.axes, 2]]
        across, up = (self._columns[at] for at in self._axes.axes)
        scratch = scratch_copy(result.table, (across, up), self._rows, self._added)
        added = len(self._added)
        recipes = (self._recipes[side.choice.currentIndex()] for side in self._sides)
        jobs = [(decision_map, scratch, recipe, added) for recipe in recipes]

        def draw(found: list[DecisionMap | str]) -> None:
            if result is self._result:
                for side, outcome in zip(self._sides, found, strict=True):
                    side.draw(scratch, added, outcome)

        self.state.preview(self._axes, "Regions", jobs, draw)


def _survey(table: Table) -> tuple[Ints, list[int], tuple[int, int]]:
    """The rows to use, the numeric attributes, and the two of those to start with."""
    sample = Sample.of(table).labelled()
    sample = sample.take(stratified_sample(sample.classes, MOST_ROWS, 0))
    planes = Projections(Encoder.of(sample), sample)
    across, up = (choice - len(COMPONENTS) for choice in planes.telling)
    columns = [table.inputs[at] for at in planes.encoder.scale.inputs]
    return sample.rows, columns, (across, up)
