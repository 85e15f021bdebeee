"""Evaluate → Compare: the runs on one data set, and experiments over many."""

from fitbench.gui.state import State
from fitbench.gui.views.base import Pages

PAGES = {
    "These runs": "fitbench.gui.views.compare:CompareView",
    "Many data sets": "fitbench.gui.views.experiment.view:ExperimentView",
}


class ComparePages(Pages):
    """The two kinds of comparison."""

    def __init__(self, state: State) -> None:
        super().__init__(state, PAGES)
