from typing import Literal

from fitbench.engine.learners.majority import Majority


class DecisionTree(Majority):
    title = "Decision tree"
    kind: Literal["tree"] = "tree"
