"""A study's chart, or else the button that starts the study."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from fitbench.engine.core.chart import Chart
from fitbench.engine.core.errors import InputError
from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Card, button, column, label, panel, placeholder
from fitbench.gui.widgets.chart import draw_chart
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.plot import Plot


class StudyCard(Card):
    """Subclasses say which study to start, and which of its charts to show."""

    def __init__(self, state: State, title: str, action: str, *tools: QWidget) -> None:
        self.state, self.plot = state, Plot(title)
        self.result: Result | None = None
        self.plot.setMouseEnabled(False, False)
        self.caption, self._offer = label("", "muted", wrap=True), label("", "muted", wrap=True)
        self._button, self._faces = button(action, self.begin), QStackedWidget()
        self._faces.addWidget(placeholder(self._offer, self._button, role=""))
        self._faces.addWidget(panel(column((self.plot, 1), self.caption, gap=4)))
        self._figure_tools = figure_tools(self.plot)
        super().__init__(title, self._faces, *tools, *self._figure_tools)

    def show_run(self, result: Result) -> None:
        """Turn to another run, or to the same one after a study of it has ended."""
        self.result = result
        self.redraw()

    def redraw(self) -> None:
        """Show the chart, or offer the study."""
        raise NotImplementedError

    def begin(self) -> None:
        """Start the study."""
        raise NotImplementedError

    def offer(self, text: str, fits: int = 0) -> None:
        """Show the text, with the button if there are fits to start."""
        if fits:
            text += f"\nIt trains the learner about {fits:,} times."
        self._offer.setText(text)
        self._button.setVisible(bool(fits))
        self._turn(0)

    def refuse(self, error: InputError) -> None:
        """Say why the study failed."""
        self._offer.setText(str(error))

    def show_chart(self, chart: Chart, hint: str = "") -> None:
        """Draw the chart above its caption."""
        draw_chart(self.plot, chart)
        self.caption.setText(f"{chart.caption} {hint}".strip())
        self._turn(1)

    def _turn(self, face: int) -> None:
        self._faces.setCurrentIndex(face)
        for tool in self._figure_tools:
            tool.setVisible(bool(face))
