"""The decision tree's settings, and which pruning they call for."""

import sys
from copy import copy
from functools import partial
from typing import Any, Literal, Self

import numpy as np

from fitbench.engine.core.settings import setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, stratified_folds, units
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.tree.growing import Grown
from fitbench.engine.learners.tree.kernels import KERNELS
from fitbench.engine.learners.tree.kernels.splitting import SplitRules
from fitbench.engine.learners.tree.model import TreeModel
from fitbench.engine.learners.tree.pruning import Pruning

PruningMethod = Literal[
    "none", "pre", "post", "reduced-error", "pessimistic", "mdl", "cost-complexity"
]
METHODS: dict[PruningMethod, str] = {
    "post": "Error-based (C4.5)",
    "none": "None",
    "pre": "Pre-pruning",
    "reduced-error": "Reduced-error",
    "pessimistic": "Pessimistic",
    "mdl": "MDL",
    "cost-complexity": "Cost-complexity",
}
SIZES = 1, 3, 5, 7, 11, 15, 21, 31, 45, 63, 91, 127, 181, 255, 511, 1023, 4095, 16_383, 1_000_000


def _of(method: PruningMethod, default: Any, label: str, help: str, **more: Any) -> Any:
    return setting(default, label, help, when={"pruning": (method,)}, **more)


class DecisionTree(Learner):
    """Quinlan's C4.5 as Weka's J48 grows it, with six other ways to prune."""

    title = "Decision tree"
    weka_name = "J48"
    kind: Literal["tree"] = "tree"
    pruning: PruningMethod = setting(
        "post", "Pruning", "How the tree is kept from fitting noise.", choices=METHODS
    )
    confidence: float = _of(
        "post", 0.25, "Confidence", "Smaller values prune more.", ge=1e-6, le=0.5
    )
    subtree_raising: bool = _of(
        "post", True, "Subtree raising", "A node may be replaced by its largest branch."
    )
    min_split: float = _of(
        "pre", 10.0, "Rows to split", "A node with fewer rows becomes a leaf.", ge=0, le=1e9
    )
    min_gain: float = _of("pre", 0.0, "Least gain", "A split must gain this much.", ge=0, le=10)
    p_value: float = _of(
        "pre",
        0.05,
        "Chi-square p",
        "A split must be this unlikely to be chance. At 1, every split passes.",
        ge=1e-9,
        le=1,
    )
    held_out: float = _of(
        "reduced-error",
        1 / 3,
        "Part held out",
        "These training rows are kept from growing, and prune the tree.",
        ge=0.01,
        le=0.9,
    )
    omega: float = _of(
        "pessimistic", 0.5, "Penalty Ω", "Each leaf counts as this many errors.", ge=0, le=1e6
    )
    alpha: float = setting(
        0.01,
        "Price α",
        "Each leaf must lower the error rate by this much.",
        when={"pruning": ("cost-complexity",), "max_nodes": (None,)},
        ge=0,
        le=1,
    )
    max_depth: int | None = setting(
        None,
        "Greatest depth",
        "The most tests on a path.",
        unset="no limit",
        advanced=True,
        ge=1,
        le=10**4,
    )
    max_nodes: int | None = setting(
        None,
        "Most nodes",
        "Cut the weakest links until the tree is no larger than this.",
        unset="no limit",
        advanced=True,
        ge=1,
        le=10**8,
    )
    min_leaf: int = setting(
        2, "Rows per leaf", "A split needs two branches with this many rows.", ge=1, le=10**9
    )
    criterion: Literal["gain-ratio", "gain", "gini"] = setting(
        "gain-ratio",
        "Split by",
        "Gain ratio corrects information gain's liking for attributes with many values.",
        choices={"gain-ratio": "Gain ratio", "gain": "Information gain", "gini": "Gini"},
    )
    cut_penalty: bool = setting(
        True,
        "Penalise numeric cuts",
        "C4.5 lowers a cut's gain by the bits needed to say where it lies.",
        when={"criterion": ("gain-ratio", "gain")},
        advanced=True,
    )
    collapse: bool = setting(
        True, "Collapse useless subtrees", "Drop those that save no training error.", advanced=True
    )

    binary_splits: bool = setting(
        False,
        "Binary splits",
        "A nominal attribute sets one label against the rest, and may be tested again.",
        advanced=True,
    )
    smoothing: Literal["none", "laplace", "m-estimate"] = setting(
        "none",
        "Smoothing",
        "Keeps small leaves from giving probabilities of 0 and 1. Laplace adds one row of each "
        "class; the m-estimate adds m rows, divided as the training rows' classes are.",
        choices={"none": "None", "laplace": "Laplace", "m-estimate": "m-estimate"},
        advanced=True,
    )
    m: float = setting(
        10.0,
        "Rows added, m",
        "Larger values draw each leaf closer to the training rows' class frequencies.",
        when={"smoothing": ("m-estimate",)},
        advanced=True,
        gt=0,
        le=1e6,
    )

    @property
    def name(self) -> str:
        if self.max_nodes:
            return f"Tree, ≤ {self.max_nodes:,} nodes"
        names = {"post": "Tree", "none": "Tree, unpruned", "mdl": "Tree, MDL"}
        return names.get(self.pruning, f"Tree, {METHODS[self.pruning].lower()}")

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"max_nodes": SIZES}

    def unrestrained(self, path: str) -> Self:
        """Sizes are cut from a tree that is free to memorise its rows."""
        if path != "max_nodes":
            return self
        free = self.changed(pruning="cost-complexity", min_leaf=1, collapse=False)
        return free.changed(cut_penalty=False) if free.applies("cut_penalty") else free

    def warm_up(self) -> None:
        KERNELS.warm_up()

    def fit(self, sample: Sample, context: Context) -> Model:
        if not sample.class_weights.any():
            return MajorityModel.of(sample)
        split = self._pruning_split(sample, context.seed)
        tree = Pruning.of(self._grow(split.training if split else sample, context))
        if self.pruning == "pre":
            tree = tree.stopped_early(self.min_split, self.min_gain, self.p_value)
        if self.collapse:
            tree = tree.collapsed()
        if split:
            tree = tree.by_held_out_errors(split.held_out, context)
        tree = self._pruned(tree, len(sample.attributes))
        if self.max_nodes:
            tree = tree.within_size(self.max_nodes)
        trace = None
        if context.is_shown:
            trace = tree.trace(self.pruning, self.criterion, self.max_depth)
        return self._smoothed(TreeModel(tree.finished(), trace), sample)

    def _smoothed(self, model: TreeModel, sample: Sample) -> TreeModel:
        if self.smoothing == "laplace":
            return model.smoothed(np.ones(len(sample.labels)))
        if self.smoothing == "m-estimate":
            return model.smoothed(self.m * sample.class_weights / sample.class_weights.sum())
        return model

    def _grow(self, sample: Sample, context: Context) -> Grown:
        """Trying one sample at many strengths of pruning grows its tree once."""
        gini, by_ratio = self.criterion == "gini", self.criterion == "gain-ratio"
        penalise_cuts, max_depth = self.cut_penalty and not gini, self.max_depth or sys.maxsize
        rules = SplitRules(
            float(self.min_leaf), gini, by_ratio, penalise_cuts, max_depth, self.binary_splits
        )
        grow = partial(Grown.of, copy(sample), rules, context)  # a copy, or it is never freed
        return context.shared(sample, "grown tree", (rules, context.is_shown), grow)

    def _pruned(self, tree: Pruning, attributes: int) -> Pruning:
        match self.pruning:
            case "post":
                return tree.by_estimate(self.confidence, self.subtree_raising)
            case "pessimistic":
                return tree.by_cost(tree.errors + self.omega)
            case "mdl":
                return tree.by_description_length(attributes)
            case "cost-complexity" if self.max_nodes:
                return tree.to_size(self.max_nodes)
            case "cost-complexity":
                return tree.by_cost(tree.errors + self.alpha * tree.weight)
        return tree

    def _pruning_split(self, sample: Sample, seed: int) -> Split | None:
        """For reduced-error pruning: stratified rows to grow on and to prune on, if enough."""
        if self.pruning != "reduced-error":
            return None
        rows = sample.labelled()
        turn = stratified_folds(rows, units(rows).max() + 1, seed)
        held_before, held_after = np.floor(np.array([turn, turn + 1]) * self.held_out + 1e-9)
        split = Split.holding_out(rows, held_after > held_before)
        return split if split.is_usable else None
