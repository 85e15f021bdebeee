"""What the pages share: one chart or its table, or else a message in its place."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtWidgets import QStackedWidget

from fitbench.engine.core.chart import Chart
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress
from fitbench.gui.state import State
from fitbench.gui.views.base import RunView
from fitbench.gui.widgets.basic import Card, Part, button, check_box, column, label, placeholder
from fitbench.gui.widgets.chart import draw_chart
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView
from fitbench.gui.widgets.plot import Plot

T = TypeVar("T")


class ChartPage(RunView):
    """A subclass calls `lay_out` with its controls, and then `show_chart` or `say`."""

    def __init__(self, state: State, name: str, awaited: str, *signals: SignalInstance) -> None:
        super().__init__(state, awaited, *signals)
        self.plot, self.table = Plot(name), GridView(f"{name} table")
        self.plot.setMouseEnabled(False, False)
        self._caption, self._message = label("", "muted", wrap=True), label("", "muted", wrap=True)
        self._button = button("Work it out", self.begin)
        self._faces = QStackedWidget()
        for face in placeholder(self._message, self._button, role=""), self.plot, self.table:
            self._faces.addWidget(face)
        self._as_table = check_box("Table", self._turn, "Show all the figures, and not the chart")
        self._tools = {self.plot: figure_tools(self.plot), self.table: self.table.tools()}
        self._has_chart = False

    def lay_out(self, *above: Part, beside_title: tuple[Part, ...] = ()) -> None:
        """Place the page's own controls."""
        tools = [tool for pair in self._tools.values() for tool in pair]
        body = column(*above, (self._faces, 1), self._caption, gap=6)
        self.card = Card("", body, *beside_title, self._as_table, *tools)
        self.body.setLayout(column(self.card))

    def begin(self) -> None:
        """Start the work that the message offers."""
        raise NotImplementedError

    def say(self, message: object, offers_work: bool = False) -> None:
        """Show a message in place of the chart, perhaps with the button that starts the work."""
        self._message.setText(str(message))
        self._button.setVisible(offers_work)
        self._has_chart = False
        self._turn()

    def show_chart(self, chart: Chart) -> None:
        """Draw it above its caption."""
        assert chart.figures
        self._has_chart = True
        self._caption.setText(chart.caption)
        self._turn()
        draw_chart(self.plot, chart)
        self.table.show_grid(chart.figures)

    def _turn(self) -> None:
        face = self.table if self._as_table.isChecked() else self.plot
        self._faces.setCurrentIndex(self._faces.indexOf(face) if self._has_chart else 0)
        self._caption.setVisible(self._has_chart)
        self._as_table.setVisible(self._has_chart)
        for owner, tools in self._tools.items():
            for tool in tools:
                tool.setVisible(self._has_chart and owner is face)


class Question(Generic[T]):
    """What a page asks the workers as soon as it is in sight. Only the last question counts."""

    def __init__(self, page: ChartPage) -> None:
        self._page, self._tasks = page, page.state.tasks
        self._asked: Hashable = None
        self._answer: T | InputError | None = None
        self._tasks.busy_changed.connect(self._notice_cancel)

    def forget(self) -> None:
        """So that the same question is put again."""
        self._asked = None

    def answer(self, question: Hashable, work: Callable[[Progress], T]) -> T | None:
        """The answer if it is there. Otherwise the page is told why not, or refreshed later."""

        def keep(answer: T | InputError) -> None:
            if self._asked == question:
                self._answer = answer
                self._page.invalidate()

        if question != self._asked:
            self._asked, self._answer = question, None
            self._tasks.queue(work, keep, keep, owner=self)
        if isinstance(self._answer, InputError):
            self._page.say(self._answer, offers_work=True)
            return None
        return self._answer

    def _notice_cancel(self) -> None:
        # Later, since a finished task is dropped just before its answer is handed over.
        QTimer.singleShot(0, self._page, self._say_if_cancelled)

    def _say_if_cancelled(self) -> None:
        if self._asked and self._answer is None and not self._tasks.is_working_for(self):
            self._answer = InputError("This was stopped before it was done.")
            self._page.invalidate()
