"""How a tree came to be: what was grown, what competed, and why each node stayed or went."""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, trimmed
from fitbench.engine.core.stored import stored
from fitbench.engine.learners.model import DecisionRule, Detail, ShowsAnswers
from fitbench.engine.learners.tree.kernels import pruning
from fitbench.engine.learners.tree.structure import Tree


class Verdict(IntEnum):
    """What became of a node. The numbers are stored in projects."""

    UNJUDGED = pruning.UNJUDGED
    KEPT = pruning.KEPT
    PRUNED = pruning.PRUNED
    RAISED = pruning.RAISED
    COLLAPSED = 4
    PASSED = 5
    FEW_ROWS = 6
    TOO_DEEP = 7
    LITTLE_GAIN = 8
    INSIGNIFICANT = 9
    TOO_LARGE = 10


_SENTENCES = {
    Verdict.COLLAPSED: "The subtree makes {0} training errors, and a leaf {1}: collapse.",
    Verdict.PASSED: "{0} rows, gain {1}, chi-square p = {2}: no rule stops this split.",
    Verdict.FEW_ROWS: "{0} rows are fewer than the {1} needed to split: stop.",
    Verdict.TOO_DEEP: "Depth {0} is the greatest allowed: stop.",
    Verdict.TOO_LARGE: "The tree may have {0} nodes, and this is one of its weakest links: prune.",
    Verdict.LITTLE_GAIN: "The best split gains {0}, which is less than {1}: stop.",
    Verdict.INSIGNIFICANT: "The best split has chi-square p = {0}, which is above {1}: stop.",
}
_FIGURES = {
    "post": "Estimated errors",
    "reduced-error": "Errors on the held-out rows",
    "pessimistic": "Pessimistic error",
    "mdl": "Description length",
    "cost-complexity": "Errors plus the price of the leaves",
}


@stored("tree-trace")
@dataclass(frozen=True, eq=False)
class Trace(Detail, ShowsAnswers):
    """The grown tree, and the verdict on each of its nodes. Nodes here are the grown tree's."""

    grown: Tree
    method: str
    criterion: str
    origins: Ints  # for each node of the final tree
    verdicts: Ints
    figures: Floats
    inputs: Ints
    offers_of: Ints
    offers: Floats

    def decided_by(self, rule: DecisionRule) -> "Trace":
        return replace(self, grown=self.grown.decided_by(rule))

    @cached_property
    def kept(self) -> Mask:
        """Which nodes the final tree has too."""
        return np.isin(np.arange(self.grown.size), self.origins)

    def verdict(self, node: int) -> str:
        """Why the node was kept or cut, with the figures."""
        verdict, figures = Verdict(self.verdicts[node]), self.figures[node]
        if verdict is Verdict.UNJUDGED:
            return "" if self.grown.widths[node] else self._why_a_leaf(node)
        if verdict in _SENTENCES:
            return _SENTENCES[verdict].format(
                *(f"{x:.3g}" if x < 1 else trimmed(x, 2) for x in figures)
            )
        unit = {"mdl": " bits", "pessimistic": f"/{trimmed(self.grown.weights[node], 2)}"}
        tree, leaf, branch = (trimmed(x, 2) + unit.get(self.method, "") for x in figures)
        text = f"{_FIGURES[self.method]}, as a leaf and as a subtree: {leaf} against {tree}"
        if self.method == "post" and math.isfinite(figures[pruning.AS_BRANCH]):
            text += f", or {branch} with the largest branch in its place"
        ending = {
            Verdict.KEPT: "keep",
            Verdict.PRUNED: "prune",
            Verdict.RAISED: "raise that branch",
        }
        return f"{text}: {ending[verdict]}."

    def _why_a_leaf(self, node: int) -> str:
        if not self.grown.weights[node]:
            return "No training row came here, so it answers as its parent would."
        if np.count_nonzero(self.grown.counts[node]) == 1:
            return "Growing ended here: all its rows have one class."
        return "Growing ended here: no split gains enough and leaves enough rows in two branches."

    def candidates(self, node: int) -> Grid:
        """The attributes that competed at the node, the best first. Huge trees keep only some."""
        header = ["Attribute", "Gini gain" if self.criterion == "gini" else "Gain"]
        header += ["Split info", "Ratio", ""]
        if self.offers_of[node] < 0:
            return Grid("Competing attributes", header, [])
        gains, information, cuts, is_allowed = self.offers[self.offers_of[node]].T
        ratios = gains / np.where(information > 0, information, np.nan)
        merits = ratios if self.criterion == "gain-ratio" else gains
        is_chosen = (self.inputs == self.grown.tests[node]) & (self.grown.widths[node] > 0)
        rows = []
        for place in np.lexsort((-merits, -is_allowed, ~is_chosen)):
            if not information[place] > 0:
                continue
            name = self.grown.attributes[self.inputs[place]].name
            if not math.isnan(cuts[place]):
                name += f" at {cuts[place]:.6g}"
            remark = ""
            if is_chosen[place]:
                remark = "chosen"
            elif not is_allowed[place]:
                remark = "barred"
            elif (merits[place] > merits[is_chosen] + 1e-6).any():
                remark = "low gain"  # only C4.5's average can have stopped it
            ratio = "" if self.criterion == "gini" else fixed(ratios[place])
            rows.append([name, fixed(gains[place]), fixed(information[place]), ratio, remark])
        return Grid("Competing attributes", header, rows)
