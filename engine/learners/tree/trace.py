"""How a tree came to be: what was grown, what competed, and why each node stayed or went."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, trimmed
from fitbench.engine.core.stored import stored
from fitbench.engine.learners.model import DecisionRule, Detail, ShowsAnswers
from fitbench.engine.learners.tree.kernels import pruning
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.learners.tree.verdicts import (
    SENTENCES,
    Subtree,
    Verdict,
    bits,
    estimate_explained,
    written_sum,
)

_MEASURES = {
    "post": "Estimated errors",
    "reduced-error": "Errors on the held-out rows",
    "pessimistic": "Pessimistic error",
    "mdl": "Description length",
    "cost-complexity": "Errors plus the price of the leaves",
}
_ENDINGS = {Verdict.KEPT: "keep", Verdict.PRUNED: "prune", Verdict.RAISED: "raise that branch"}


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
    confidence: float | None = None  # of C4.5's pruning
    workings: Floats | None = None  # of that pruning; see `kernels.pruning.Estimates`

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
        if verdict in SENTENCES:
            texts = (f"{x:.3g}" if x < 1 else trimmed(x, 2) for x in figures)
            return SENTENCES[verdict].format(*texts)
        units = {"mdl": " bits", "pessimistic": f"/{trimmed(self.grown.weights[node], 2)}"}
        tree, leaf, branch = (trimmed(x, 2) + units.get(self.method, "") for x in figures)
        sums = self._sums(node)
        sides = ", as a leaf and as a subtree"
        if sums:
            sides = f" as a leaf, {sums[0]}, and as a subtree, {sums[1]}"
        text = f"{_MEASURES[self.method]}{sides}: {leaf} against {tree}"
        if self.method == "post" and math.isfinite(figures[pruning.AS_BRANCH]):
            text += f", or {branch} with the largest branch in its place"
        return f"{text}: {_ENDINGS[verdict]}."

    def explanation(self, node: int) -> str:
        """Where the terms in the node's verdict come from, or "" if that needs no words."""
        if Verdict(self.verdicts[node]) not in _ENDINGS:
            return ""
        if self.method == "mdl":
            return (
                f"A test takes ⌈log₂ {len(self.inputs)} attributes⌉ bits, a leaf "
                f"⌈log₂ {len(self.grown.labels)} classes⌉, and an error "
                f"log₂ {trimmed(self.grown.weights[0], 2)} rows."
            )
        if self.confidence is None or self.workings is None:
            return ""
        rows, errors, _ = self.workings[node]
        rate = self.figures[node, pruning.AS_LEAF] / rows if rows else 0.0
        return estimate_explained(rows, errors, rate, self.confidence)

    def _sums(self, node: int) -> tuple[str, str] | None:
        """The arithmetic of the node's cost as a leaf, and as a subtree."""
        grown, as_leaf = self.grown, self.figures[node, pruning.AS_LEAF]
        if self.method == "post" and self.workings is not None:
            rows = self.workings[node, pruning.ROWS]
            rate = as_leaf / rows if rows else 0.0
            branches = self.workings[grown.children(node), pruning.IN_PARENT]
            return f"{trimmed(rows, 2)} × {trimmed(rate, 4)}", written_sum(branches)
        if self.method in ("post", "reduced-error"):
            return None
        leaf, subtree = Subtree.of_leaf(grown, node), Subtree.under(grown, node, self.verdicts)
        if self.method == "mdl":
            prices = bits(len(self.inputs), len(grown.labels), grown.weights[0])
            return leaf.in_bits(*prices), subtree.in_bits(*prices)
        price = as_leaf - leaf.errors
        if self.method == "cost-complexity":
            return leaf.priced(price), subtree.priced(price)
        weight = trimmed(grown.weights[node], 2)
        return f"({leaf.priced(price)})/{weight}", f"({subtree.priced(price)})/{weight}"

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
            attribute = self.grown.attributes[self.inputs[place]]
            name = attribute.name
            if not attribute.is_nominal:
                name += f" at {cuts[place]:.6g}"
            elif self.grown.binary_splits:
                name += f" = {attribute.text(cuts[place])}"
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
