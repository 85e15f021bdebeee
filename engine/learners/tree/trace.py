"""How a tree came to be: what was grown, what competed, and why each node stayed or went."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, trimmed
from fitbench.engine.learners.tree.kernels import pruning
from fitbench.engine.learners.tree.structure import Tree


class Verdict(IntEnum):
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


_SENTENCES = {
    Verdict.COLLAPSED: "The subtree makes {0} training errors, and a leaf {1}: collapse.",
    Verdict.PASSED: "{0} rows, gain {1}, chi-square p = {2}: no rule stops this split.",
    Verdict.FEW_ROWS: "{0} rows are fewer than the {1} needed to split: stop.",
    Verdict.TOO_DEEP: "Depth {0} is the greatest allowed: stop.",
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


@dataclass(frozen=True, eq=False)
class Trace:
    """Nodes here are those of the grown tree."""

    grown: Tree
    method: str
    criterion: str
    origins: Ints  # for each node of the final tree
    verdicts: Ints
    figures: Floats
    inputs: Ints
    contest_of: Ints
    offers: Floats

    @cached_property
    def kept(self) -> Mask:
        return np.isin(np.arange(self.grown.size), self.origins)

    def verdict(self, node: int) -> str:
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
        if not self.grown.errors[node]:
            return "Growing ended here: all its rows have one class."
        return "Growing ended here: no split gains enough and leaves enough rows in two branches."

    def contest(self, node: int) -> Grid:
        """The attributes that competed at the node, the best first. Huge trees keep only some."""
        by_gini, rows = self.criterion == "gini", []
        offers = (
            self.offers[self.contest_of[node]] if self.contest_of[node] >= 0 else np.empty((0, 4))
        )
        to_beat = math.inf
        if self.grown.widths[node] and len(offers) and self.criterion == "gain-ratio":
            gain, information, *_ = offers[self.inputs == self.grown.tests[node]][0]
            to_beat = gain / information
        for column, (gain, information, cut, is_candidate) in zip(
            self.inputs, offers, strict=False
        ):
            won = bool(self.grown.widths[node]) and column == self.grown.tests[node]
            name = self.grown.attributes[column].name + (
                "" if math.isnan(cut) else f" at {cut:.6g}"
            )
            ratio = gain / information if information > 0 else math.nan
            figures = [fixed(gain), fixed(information), "" if by_gini else fixed(ratio)]
            if information > 0:
                merit = ratio if self.criterion == "gain-ratio" else gain
                remark = "chosen" if won else "" if is_candidate else "barred"
                if (
                    is_candidate and merit > to_beat + 1e-6
                ):  # only C4.5's average can have stopped it
                    remark = "low gain"
                rows.append(((won, is_candidate, merit), [name, *figures, remark]))
        rows.sort(key=lambda row: row[0], reverse=True)
        header = ["Attribute", "Gini gain" if by_gini else "Gain", "Split info", "Ratio", ""]
        return Grid("Competing attributes", header, [cells for _, cells in rows])
