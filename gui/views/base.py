"""Views that are built on first sight, and redrawn only while in sight."""

from collections.abc import Callable, Mapping
from importlib import import_module

from PySide6.QtCore import QEvent, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QTabWidget, QWidget

from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import button, column, label, placeholder


class View(QWidget):
    """`refresh` is called after any of the given signals or a change of theme, once in sight."""

    def __init__(self, state: State, *signals: SignalInstance) -> None:
        super().__init__()
        self.state, self._stale = state, True
        for signal in signals:
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        """Redraw from the state."""
        raise NotImplementedError

    def invalidate(self) -> None:
        """Redraw now if in sight, or else when next shown."""
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.invalidate()


class RunView(View):
    """Shows the selected run in `body`, or says what would fill it."""

    def __init__(self, state: State, awaited: str, *signals: SignalInstance) -> None:
        super().__init__(state, state.selection_changed, *signals)
        self.body = QWidget()
        message = label(f"{awaited} here after a run.", "muted", wrap=True)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(placeholder(message, button("Start a run", state.start)))
        self._pages.addWidget(self.body)

    def show_run(self, result: Result) -> None:
        """Fill `body` for this run."""
        raise NotImplementedError

    def refresh(self) -> None:
        self._pages.setCurrentIndex(int(self.state.selected is not None))
        if self.state.selected:
            self.show_run(self.state.selected)
        else:
            self.state.tasks.forget(self)


class Deferred(QWidget):
    """A page named as "module:Class". Its module, and so pyqtgraph, loads on first sight."""

    def __init__(self, state: State, name: str) -> None:
        super().__init__()
        self._state, self._name = state, name

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            module, name = self._name.split(":")
            build: Callable[[State], QWidget] = getattr(import_module(module), name)
            page = build(self._state)
            self.setLayout(layout := column(page))
            page.setGeometry(self.rect())
            page.show()
            layout.activate()


class Pages(QTabWidget):
    """Tabs of deferred pages. `State.page_wanted` with one's title brings it forward."""

    def __init__(self, state: State, pages: Mapping[str, str], style: str = "views") -> None:
        super().__init__()
        self.setObjectName(style)
        self._titles = list(pages)
        for title, name in pages.items():
            self.addTab(Deferred(state, name), title)
        self.setTabBarAutoHide(True)
        state.page_wanted.connect(self._bring_forward)

    def _bring_forward(self, title: str) -> None:
        if title in self._titles:
            self.setCurrentIndex(self._titles.index(title))
