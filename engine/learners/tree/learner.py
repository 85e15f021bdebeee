"""The decision tree's settings, and which pruning they call for."""

from copy import copy
from typing import Any, Literal, Self
from weakref import WeakKeyDictionary

import numpy as np

from fitbench.engine.core import compiling
from fitbench.engine.core.settings import setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_folds, units
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.base import Learner, Model
from fitbench.engine.learners.majority import MajorityModel, prior
from fitbench.engine.learners.tree.growing import Grown
from fitbench.engine.learners.tree.kernels.splitting import SplitRules
from fitbench.engine.learners.tree.model import TreeModel
from fitbench.engine.learners.tree.pruning import Pruning

Method = Literal["none", "pre", "post", "reduced-error", "pessimistic", "mdl", "cost-complexity"]
METHODS: dict[Method, str] = {
    "post": "Error-based (C4.5)",
    "none": "None",
    "pre": "Pre-pruning",
    "reduced-error": "Reduced-error",
    "pessimistic": "Pessimistic",
    "mdl": "MDL",
    "cost-complexity": "Cost-complexity",
}
SIZES = 1, 3, 5, 7, 11, 15, 21, 31, 45, 63, 91, 127, 181, 255, 511, 1023, 4095, 16_383, 1_000_000

# Trying one tree at many strengths of pruning grows it once.
_grown: WeakKeyDictionary[Sample, tuple[SplitRules, Grown]] = WeakKeyDictionary()


def _of(method: Method, default: Any, label: str, help: str, **more: Any) -> Any:
    return setting(default, label, help, when={"pruning": (method,)}, **more)


class DecisionTree(Learner):
    title = "Decision tree"
    kind: Literal["tree"] = "tree"
    pruning: Method = setting(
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
    max_depth: int | None = _of(
        "pre", None, "Greatest depth", "The most tests on a path.", unset="no limit", ge=1, le=10**4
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
        "Share held out",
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
    max_nodes: int | None = _of(
        "cost-complexity",
        None,
        "Most nodes",
        "Cut the weakest links until the tree is no larger than this.",
        unset="by α",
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

    @property
    def name(self) -> str:
        if self.pruning == "cost-complexity" and self.max_nodes:
            return f"Tree, ≤ {self.max_nodes:,} nodes"
        names = {"post": "Tree", "none": "Tree, unpruned", "mdl": "Tree, MDL"}
        return names.get(self.pruning, f"Tree, {METHODS[self.pruning].lower()}")

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"max_nodes": SIZES}

    def at(self, key: str, value: float) -> Self:
        """Sizes are cut from a tree that is free to memorise its rows."""
        if key != "max_nodes":
            return super().at(key, value)
        free = {"min_leaf": 1, "cut_penalty": False, "collapse": False}
        return self.changed(pruning="cost-complexity", max_nodes=value, **free)

    def warm_up(self) -> None:
        compiling.warm_up()

    def fit(self, sample: Sample, seed: int) -> Model:
        if not sample.class_weights.any():
            return MajorityModel(sample.labels, prior(sample))
        held_out = None
        if self.pruning == "reduced-error":
            sample, held_out = self._divided(sample, seed)
        tree = Pruning.of(self._grow(sample))
        if self.pruning == "pre":
            tree = tree.stopped_early(self.min_split, self.max_depth, self.min_gain, self.p_value)
        if self.collapse:
            tree = tree.collapsed()
        return TreeModel(self._pruned(tree, sample, held_out), self.pruning, self.criterion)

    def _grow(self, sample: Sample) -> Grown:
        gini, by_ratio = self.criterion == "gini", self.criterion == "gain-ratio"
        rules = SplitRules(float(self.min_leaf), gini, by_ratio, self.cut_penalty and not gini)
        if sample not in _grown or _grown[sample][0] != rules:
            _grown[sample] = (
                rules,
                Grown.of(copy(sample), rules),
            )  # a copy, or it would never be freed
        return _grown[sample][1]

    def _pruned(self, tree: Pruning, sample: Sample, held_out: Sample | None) -> Pruning:
        match self.pruning:
            case "post":
                return tree.by_estimate(self.confidence, self.subtree_raising)
            case "reduced-error" if held_out is not None:
                return tree.by_held_out_errors(held_out)
            case "pessimistic":
                return tree.by_cost(tree.errors + self.omega)
            case "mdl":
                return tree.by_description_length(len(sample.attributes))
            case "cost-complexity" if self.max_nodes:
                return tree.to_size(self.max_nodes)
            case "cost-complexity":
                return tree.by_cost(tree.errors + self.alpha * tree.weight)
        return tree

    def _divided(self, sample: Sample, seed: int) -> tuple[Sample, Sample | None]:
        """Rows to grow on and to prune on, stratified and in whole groups."""
        rows = sample.labelled()
        turn = stratified_folds(rows, units(rows).max() + 1, seed)
        held = np.floor((turn + 1) * self.held_out + 1e-9) > np.floor(turn * self.held_out + 1e-9)
        return (rows.take(~held), rows.take(held)) if held.any() else (sample, None)


def rehearse() -> None:
    """Call every kernel once, so that all are compiled or loaded."""
    attributes = Attribute("x"), Attribute("class", Kind.NOMINAL, ("low", "high"))
    values = np.asfortranarray([[row, row > 5] for row in range(12)], float)
    sample = Sample.of(Table("rehearsal", attributes, values, np.ones(12), 1))
    for tree in DecisionTree(), DecisionTree(pruning="reduced-error"):
        tree.fit(sample, 1).predict(sample)
