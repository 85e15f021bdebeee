"""Evaluate: the selected run, from several sides."""

from fitbench.gui.state import State
from fitbench.gui.views.base import Pages

VIEWS = {
    "Summary": "fitbench.gui.views.summary:SummaryView",
    "Curves": "fitbench.gui.views.curves.view:CurvesView",
    "Explain": "fitbench.gui.views.explain.view:ExplainView",
    "Hyperspheres": "fitbench.gui.views.hba.view:HypersphereView",
    "Overfitting": "fitbench.gui.views.overfitting.view:OverfittingView",
    "Tree": "fitbench.gui.views.tree.explorer:TreeExplorer",
    "Regions": "fitbench.gui.views.regions:RegionsView",
    "Imbalance": "fitbench.gui.views.imbalance.view:ImbalanceView",
    "Compare": "fitbench.gui.views.comparing:ComparePages",
    "Predictions": "fitbench.gui.views.predictions:PredictionsView",
}


class EvaluateTab(Pages):
    """A page for each of VIEWS."""

    def __init__(self, state: State) -> None:
        super().__init__(state, VIEWS)
