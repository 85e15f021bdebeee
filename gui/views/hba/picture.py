"""The scatter of rows and spheres, and what pointing at it tells."""

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QColor

from fitbench.engine.learners.regions import Regions
from fitbench.engine.meta.hba.system import System
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.studies.hba_scene import PHASES, Scene
from fitbench.engine.studies.projection import COMPONENTS
from fitbench.gui.theme import colour
from fitbench.gui.views.hba.spheres import SphereItem
from fitbench.gui.widgets.basic import tooltip
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.scatter import Scatter

_NO_KEY = QColor("transparent")


class SpherePlot(Scatter):
    said = Signal(str)
    sphere_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Hyperspheres")
        self._scene: Scene | None = None
        self._system: System | None = None
        self.item: SphereItem | None = None
        self.clicks(self._click)
        self.scene().sigMouseMoved.connect(self._hover)

    def show_rows(self, scene: Scene, axes: tuple[int, int], phase: int, keep_view: bool) -> None:
        """Crosses are the base learner's mistakes, and in the last phase the tested ones."""
        view, sample = self.viewRange(), scene.planes.sample
        self._scene, self._plane = scene, scene.planes.plane(axes)
        self.points, self.item = self._plane.place(scene.planes.encoded), None
        is_base = bool(scene.builder) and phase < len(PHASES) - 1
        outcomes = scene.base_answers if is_base else scene.outcomes
        wrong, unsure = (outcomes >= 0) & (outcomes != sample.classes), outcomes == UNCLASSIFIED
        marks = [("✕ base learner's mistake" if is_base else "✕ misclassified", _NO_KEY)]
        marks += [("□ unclassified", _NO_KEY)] * bool(unsure.any())
        self.begin(*self._plane.titles, class_legend(sample.labels) + marks)
        self.mark_dates(self._plane, self.points)
        regions = scene.result.description.find(Regions)
        if regions and phase == 0 and axes[0] not in COMPONENTS:
            self.add_regions(regions, swapped=axes[0] > axes[1])
        self.add_rows(self.points, sample.classes)
        size = 9 if len(sample) < 2500 else 5
        self.add_dots(self.points[unsure], None, size, colour("faint"), "s")
        self.add_dots(self.points[wrong], colour("text"), size, symbol="x")
        self._members = self.add_dots(self.points[:0], None, 12, colour("text"))
        if keep_view:
            self.setRange(xRange=view[0], yRange=view[1], padding=0)
        else:
            self.fit()

    def fit(self) -> None:
        if self._scene:
            self.frame(self.points, 0.08)

    def show_system(self, system: System) -> None:
        assert self._scene
        if self.item:
            self.removeItem(self.item)
        self._system, self.item = (
            system,
            SphereItem(*self._scene.in_deviations(system), self._plane),
        )
        self.item.setZValue(-5)
        self.addItem(self.item, ignoreBounds=True)
        self._members.setData(pos=[])

    def select(self, sphere: int | None) -> None:
        if self._scene and self._system and self.item:
            self.item.selected = sphere
            self.item.update()
            rows = () if sphere is None else self._system.spheres.rows(sphere)
            self._members.setData(*self.points[np.isin(self._scene.planes.sample.rows, rows)].T)

    def about(self, sphere: int) -> str:
        assert self._scene and self._system
        spheres = self._system.spheres
        return (
            f"Sphere {sphere + 1}: {self._scene.result.labels[spheres.labels[sphere]]}, "
            f"{spheres.sizes[sphere]:,} rows, radius {spheres.radii[sphere]:.2f}, "
            f"HD {spheres.degrees[sphere]:.2f}"
        )

    def _hover(self, position: QPointF) -> None:
        at = self.at(position)
        sphere = self.item.sphere_at(*at) if self.item and at else None
        self.setToolTip("" if sphere is None else tooltip(self.about(sphere)))

    def _click(self, x: float, y: float) -> None:
        if not self._scene:
            return
        if (place := self.nearest(self.points, x, y, 5)) is not None:
            text, holder = self._scene.explain(place, self._system if self.item else None)
            sphere = holder if holder >= 0 else None
        else:
            sphere = self.item.sphere_at(x, y) if self.item else None
            text = "" if sphere is None else self.about(sphere)
        self.select(sphere)
        self.sphere_picked.emit(sphere)
        self.said.emit(text)
