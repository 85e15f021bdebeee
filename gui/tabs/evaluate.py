"""Evaluate: the selected run, from the sides that apply to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QTabWidget

from fitbench.engine.data.table import Kind
from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.widgets.scrolling_page import ScrollingPage


@dataclass(frozen=True)
class Page:
    """One page of Evaluate, and the runs that it has something to show for."""

    title: str
    view: str  # "module:Class", within fitbench.gui.views
    applies: Callable[[Result], bool] = lambda _: True
    needs: str = "a run"  # what `applies` asks for, in words
    is_always_offered: bool = False

    @property
    def name(self) -> str:
        """The view's full name, for loading it on first sight."""
        return f"fitbench.gui.views.{self.view}"

    def is_offered(self, result: Result | None) -> bool:
        """Whether the page is there while this run, or none, is selected."""
        return self.is_always_offered or (result is not None and self.applies(result))


def _has_spheres(result: Result) -> bool:
    return result.recipe.hba is not None


def _has_tree(result: Result) -> bool:
    return result.tree is not None


def _has_a_plane(result: Result) -> bool:
    table = result.table
    return sum(table.attributes[index].kind is not Kind.NOMINAL for index in table.inputs) >= 2


VIEWS: dict[str, tuple[Page, ...]] = {
    "Summary": (Page("Summary", "summary:SummaryView", is_always_offered=True),),
    "Curves": (Page("Curves", "curves.view:CurvesView"),),
    "Predictions": (
        Page("Each row", "predictions:PredictionsView"),
        Page("Classifier errors", "errors:ErrorsView"),
    ),
    "Explain": (Page("Explain", "explain.view:ExplainView"),),
    "Overfitting": (
        Page("Graphs", "overfitting.view:OverfittingView"),
        Page("Regions", "regions:RegionsView", _has_a_plane, "a run on two numeric attributes"),
    ),
    "Compare": (
        Page("These runs", "compare:CompareView", is_always_offered=True),
        Page("Imbalance", "imbalance.view:ImbalanceView"),
        Page("Many data sets", "experiment.view:ExperimentView", is_always_offered=True),
    ),
    # Last, so that the others keep their places. It goes by the title of its first page on offer.
    "": (
        Page("Hyperspheres", "hba.view:HypersphereView", _has_spheres, "a run with HBA"),
        Page("Tree", "tree.explorer:TreeExplorer", _has_tree, "a run of a decision tree"),
    ),
}
"""The tabs, of which there are at most seven, each with its pages."""

PAGES = [page for pages in VIEWS.values() for page in pages]


class EvaluateTab(QTabWidget):
    """A tab for each of VIEWS that applies. `State.page_wanted` brings a page forward."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("views")
        self._state = state
        self._groups = {title: _Group(state, pages) for title, pages in VIEWS.items()}
        for title, group in self._groups.items():
            self.addTab(group, title)
        state.selection_changed.connect(self._offer)
        state.page_wanted.connect(self._bring_forward)
        self._offer()

    def _offer(self) -> None:
        result = self._state.selected
        for index, (title, group) in enumerate(self._groups.items()):
            offered = [page.title for page in group.pages if page.is_offered(result)]
            if not offered and index == self.currentIndex():
                self.setCurrentIndex(0)
            if offered:
                name = title or offered[0]
                group.offer(result, keep_page=name == self.tabText(index))
                self.setTabText(index, name)
                self.setTabToolTip(index, " · ".join(offered) if len(offered) > 1 else "")
            self.setTabVisible(index, bool(offered))

    def _bring_forward(self, wanted: str) -> None:
        for title, group in self._groups.items():
            for index, page in enumerate(group.pages):
                if wanted in (title, page.title) and page.is_offered(self._state.selected):
                    group.setCurrentIndex(index)
                    self.setCurrentWidget(group)
                    return


class _Group(QTabWidget):
    """The pages of one tab. Their titles are in sight only if there is a choice."""

    def __init__(self, state: State, pages: Sequence[Page]) -> None:
        super().__init__()
        self.setObjectName("pages")
        self.pages = pages
        for page in pages:
            self.addTab(ScrollingPage(state, page.name), page.title)

    def offer(self, result: Result | None, keep_page: bool) -> None:
        """Keep to the pages that apply to this run, of which there must be one."""
        offered = [index for index, page in enumerate(self.pages) if page.is_offered(result)]
        is_kept = keep_page and self.currentIndex() in offered
        current = self.currentIndex() if is_kept else offered[0]
        self.setTabVisible(current, True)
        self.setCurrentIndex(current)
        for index in range(self.count()):
            self.setTabVisible(index, index in offered)
        self.tabBar().setVisible(len(offered) > 1)
