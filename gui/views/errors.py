"""Where the selected run's mistakes lie among the rows."""

from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.result import Result
from fitbench.engine.studies.hba_scene import Phase, Scene
from fitbench.gui.state import State
from fitbench.gui.views.base import RunView
from fitbench.gui.views.hba.picture import SpherePlot
from fitbench.gui.widgets.basic import Card, column, label, link, row
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.scatter import AxesChoice, sample_note

_HINT = "A cross is a mistake, in its true class's colour. Click a row to learn about it."


class ErrorsView(RunView):
    """The rows on two attributes, with a cross for each mistake."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "The rows and the mistakes appear")
        self._scene: Scene | None = None
        self.plot = SpherePlot()
        self.plot.setAccessibleName("Classifier errors")
        self.plot.said.connect(self._say)
        self._axes = AxesChoice(self._draw, components=True)
        self._info = label("", "muted", wrap=True)
        self._info.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        help = "Run again with the Homogeneity-Based Algorithm, which covers the rows with spheres"
        self._wrap = link("Wrap the learner in HBA", self._run_with_hba, help)
        fit = link("Fit", self.plot.fit, "Show all the rows. The wheel zooms, and dragging pans.")
        body = column((self.plot, 1), row((self._info, 1), self._wrap), gap=4)
        self._card = Card("Classifier errors", body, self._axes, fit, *figure_tools(self.plot))
        self.body.setLayout(column(self._card))

    def show_run(self, result: Result) -> None:
        self.state.tasks.compute(self, lambda: Scene.of(result).ready(), self._show_scene)

    def _show_scene(self, scene: Scene) -> None:
        self._scene = scene
        self._card.title.setText(f"Classifier errors of {self.state.title_of(scene.result)}")
        self._wrap.setVisible(scene.builder is None)
        self._axes.offer(scene.planes.choices, scene.planes.telling)
        self._draw()

    def _draw(self) -> None:
        if self._scene:
            self.plot.show_rows(self._scene, self._axes.axes, True, Phase.FINAL, keep_view=False)
            self._say("")

    def _say(self, text: str) -> None:
        assert self._scene
        sample = self._scene.planes.sample
        self._info.setText(text or f"{_HINT} {sample_note(len(sample), len(sample.table))}")

    def _run_with_hba(self) -> None:
        if self._scene:
            self.state.repeat(self._scene.result, "Hyperspheres", hba=Hba())
