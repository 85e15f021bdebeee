"""The scatter of rows and spheres, and what pointing at it tells."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QColor

from fitbench.engine.learners.regions import Regions
from fitbench.engine.meta.hba.system import SphereSystem
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.studies.hba_explanation import explain_row
from fitbench.engine.studies.hba_scene import Phase, Scene
from fitbench.engine.studies.projection import COMPONENTS
from fitbench.gui.theme import colour
from fitbench.gui.views.hba.spheres import SphereItem
from fitbench.gui.widgets.basic import tooltip
from fitbench.gui.widgets.crosses import add_crosses
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.scatter import Scatter

_NO_KEY = QColor("transparent")


class SpherePlot(Scatter):
    """Rows in their classes' colours, with crosses for mistakes, under one `SphereItem`."""

    said = Signal(str)
    sphere_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Hyperspheres")
        self._scene: Scene | None = None
        self._system: SphereSystem | None = None
        self.item: SphereItem | None = None
        self.clicks(self._click)
        self.scene().sigMouseMoved.connect(self._hover)

    def show_rows(
        self, scene: Scene, axes: tuple[int, int], own_units: bool, phase: Phase, keep_view: bool
    ) -> None:
        """Draw all but the spheres. Unless in their `own_units`, both axes have one scale."""
        view, sample = self.viewRect(), scene.planes.sample
        self._scene, self.item = scene, None
        self._plane = scene.planes.plane(axes, own_units)
        self.points = self._plane.place(scene.planes.encoded)
        answers = scene.answers(phase)
        self.wrong = (answers >= 0) & (answers != sample.classes)
        unsure = answers == UNCLASSIFIED
        marks = [(f"✕ {scene.mistakes_title(phase)}: {self.wrong.sum():,}", _NO_KEY)]
        if unsure.any():
            marks.append((f"□ no answer: {unsure.sum():,}", _NO_KEY))
        self.begin(*self._plane.titles, class_legend(sample.labels) + marks)
        self.setAspectLocked(not own_units)
        self.date_ticks(self._plane.are_dates, self.points)
        if scene.builder and phase is Phase.COVERING:
            self._add_base_regions(scene, axes)
        self.add_rows(self.points[~self.wrong], sample.classes[~self.wrong])
        size = 11 if self.wrong.sum() < 100 else 7
        self.add_dots(self.points[unsure], None, size, colour("faint"), "s")
        add_crosses(self, self.points[self.wrong], sample.classes[self.wrong], size)
        if scene.builder and phase is Phase.SPLIT:
            self.add_dots(self.points[scene.set_aside], None, size + 2, colour("text"))
        self._members = self.add_dots(self.points[:0], None, 12, colour("text"))
        if keep_view:
            self.setRange(view, padding=0)
        else:
            self.fit()

    def _add_base_regions(self, scene: Scene, axes: tuple[int, int]) -> None:
        regions = scene.result.description.find(Regions)
        if regions and axes[0] not in COMPONENTS:
            is_swapped = axes[0] > axes[1]
            corners = self._plane.place(scene.encoded(regions.bounds.T)).T
            self.add_regions(
                replace(regions, bounds=corners[::-1] if is_swapped else corners), is_swapped
            )

    def fit(self) -> None:
        """Bring all the rows into sight."""
        if self._scene:
            self.frame(self.points, 0.08)

    def show_system(self, system: SphereSystem) -> None:
        """Draw these spheres in place of the last ones."""
        assert self._scene
        if self.item:
            self.removeItem(self.item)
        self._system = system
        self.item = SphereItem(system.spheres, system.slides, self._plane)
        self.item.setZValue(-5)
        self.addItem(self.item, ignoreBounds=True)
        self._members.setData(pos=[])

    def select(self, sphere: int | None) -> None:
        """Outline one sphere and ring its members, or none."""
        if self._scene and self._system and self.item:
            self.item.selected = sphere
            self.item.update()
            rows = () if sphere is None else self._system.spheres.rows(sphere)
            self._members.setData(*self.points[np.isin(self._scene.planes.sample.rows, rows)].T)

    def about(self, sphere: int) -> str:
        """One sphere's figures, in a line."""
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
        place = self.nearest(self.points, x, y, 5)
        if place is not None:
            text, holder = explain_row(self._scene, place, self._system if self.item else None)
            sphere = holder if holder >= 0 else None
        else:
            sphere = self.item.sphere_at(x, y) if self.item else None
            text = "" if sphere is None else self.about(sphere)
        self.select(sphere)
        self.sphere_picked.emit(sphere)
        self.said.emit(text)
