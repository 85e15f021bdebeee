"""One sampler's new rows among the real ones, each tied to its two parents."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.meta.sampling.base import Resampling, Sampler
from fitbench.engine.meta.sampling.catalogue import SAMPLERS
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.studies.projection import Projection, Projections
from fitbench.engine.studies.resampling import resample_all
from fitbench.gui.opening import save_table
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.widgets.basic import Card, Choice, column, label, link
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.scatter import Scatter

_MOST_NEW_ROWS = 1_500  # drawn
_UNASKED_CELLS = 200_000  # on a larger table, resampling waits for a click


class Placement(Card):
    """The choice of a sampler, above a scatter of what it makes of all the rows."""

    def __init__(self, state: State, side: str, kind: str) -> None:
        self._state, self.plot = state, Scatter(f"{side} sampler's rows")
        self._choice = Choice(f"{side} sampler", 10)
        self._choice.offer([each.title for each in SAMPLERS.values()], list(SAMPLERS).index(kind))
        self._choice.activated.connect(lambda: self._update(asked=True))
        self._ask = link(
            "Resample", partial(self._update, asked=True), "Resample all the rows, to draw them"
        )
        self._save = link(
            "Save rows…", self._export, "Save the resampled data, with the new rows marked"
        )
        self._notes = label("", "muted", wrap=True)
        super().__init__(
            "",
            column((self.plot, 1), self._notes, gap=2),
            self._choice,
            self._ask,
            self._save,
            *figure_tools(self.plot),
        )
        self._wanted: tuple[Table, Recipe] | None = None
        self._done: Resampling | None = None

    def show_rows(self, result: Result, planes: Projections, plane: Projection) -> None:
        """Turn to a run's rows in this plane. A small table is resampled unasked."""
        self._result, self._planes, self._plane = result, planes, plane
        self._update(asked=False)

    def _update(self, asked: bool) -> None:
        result = self._result
        kind = [*SAMPLERS.values()][self._choice.currentIndex()]
        own = result.recipe.sampler
        sampler: Sampler = own if isinstance(own, kind) else kind()
        recipe = Recipe(
            preparation=result.recipe.preparation,
            learner=result.recipe.learner,
            seed=result.recipe.seed,
        )
        wanted = result.table, recipe.changed(sampler=sampler)
        is_new = wanted != self._wanted
        if is_new:
            self._wanted, self._done = wanted, None
        self._draw()
        if not self._done and (asked or (is_new and result.table.values.size <= _UNASKED_CELLS)):
            job = resample_all, *wanted
            self._state.preview(
                self, sampler.title, [job], lambda found: self._keep(wanted, found[0])
            )

    def _keep(self, wanted: tuple[Table, Recipe], done: Resampling) -> None:
        if wanted == self._wanted:
            self._done = done
            self._draw()

    def _draw(self) -> None:
        sample, plane, done, plot = self._planes.sample, self._plane, self._done, self.plot
        self._ask.setVisible(done is None)
        self._save.setVisible(done is not None)
        points, legend = plane.place(self._planes.encoded), class_legend(sample.labels)
        made = done.made if done else None
        marks = [("synthetic, tied to its parents", colour("text"))] if made else []
        plot.begin(*plane.titles, legend + marks)
        plot.date_ticks(plane.are_dates, points)
        kept = np.isin(sample.rows, done.kept) if done else np.ones(len(sample), bool)
        plot.add_rows(points[kept], sample.classes[kept])
        parents = points[np.isin(sample.rows, made.seeds if made else [])]
        plot.frame(parents if len(parents) > 2 else points, 0.15)  # where the new rows are
        count = len(made.seeds) if made else 0
        drawn = f", {_MOST_NEW_ROWS:,} drawn" if count > _MOST_NEW_ROWS else ""
        dropped = len(Sample.of(sample.table).labelled()) - len(done.kept) if done else 0
        notes = [f"{count:,} made{drawn}, {dropped:,} dropped.", *done.notes] if done else []
        self._notes.setText(" ".join(notes) or "Not resampled yet.")
        if done and made and count:
            self._add_new_rows(done)

    def _add_new_rows(self, done: Resampling) -> None:
        table, made, plot = self._planes.sample.table, done.made, self.plot
        assert made

        def place(rows: Sample) -> np.ndarray:
            return self._plane.place(self._planes.encoder.dense(rows))

        some = np.linspace(0, len(made.seeds) - 1, min(len(made.seeds), _MOST_NEW_ROWS)).astype(int)
        new = place(Sample.of(replace(table, values=made.values[some], weights=np.ones(len(some)))))
        seeds, partners = (place(Sample(table, rows[some])) for rows in (made.seeds, made.partners))
        faint = QColor(colour("text"))
        faint.setAlphaF(0.25)
        ties = np.stack([seeds, new, new, partners], axis=1).reshape(-1, 2)
        plot.addItem(pg.PlotCurveItem(*ties.T, connect="pairs", pen=faint), ignoreBounds=True)
        plot.add_dots(new, colour("text"), 9 if len(new) < 200 else 5, symbol="d")
        if len(done.clusters) > 1:
            for number, rows in enumerate(done.clusters, 1):
                self._outline(place(Sample(table, rows)), f"cluster {number}")

    def _outline(self, members: np.ndarray, title: str) -> None:
        """Join the members that lie farthest out in each direction."""
        angles = np.linspace(0, 2 * np.pi, 65)
        scaled = members / np.maximum(np.ptp(members, axis=0), 1e-12)
        hull = members[(scaled @ [np.cos(angles), np.sin(angles)]).argmax(axis=0)]
        self.plot.add_line((hull[:, 0], hull[:, 1]), colour("text"), 1.2, dashed=True)
        name = pg.TextItem(title, colour("text"), anchor=(0.5, 1))
        name.setPos(*members[members[:, 1].argmax()])
        self.plot.addItem(name, ignoreBounds=True)

    def _export(self) -> None:
        table = self._planes.sample.table
        if self._done:
            name = f"{table.name} {self._choice.currentText()}"
            learns = any(each.learns for each in self._result.recipe.preparation.filters)
            leak = [
                "Its filters were fitted on all the rows, so testing on this file would flatter."
            ]
            save_table(self, self._state, name, partial(self._done.marked, table), *leak * learns)
