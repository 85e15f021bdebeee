"""A Bayesian network in which the class is a parent of every input, as Weka's BayesNet is."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, softmax
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.coding import Codes, codes_of
from fitbench.engine.data.information import entropy_cuts
from fitbench.engine.data.sample import Sample
from fitbench.engine.filters.bins import binned
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.bayes.graph import BayesGraph, Node
from fitbench.engine.learners.bayes.naive import smoothed
from fitbench.engine.learners.bayes.structure import (
    CLASS,
    LIBRARIES,
    Nodes,
    k2_parents,
    tan_parents,
)
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.metrics.predictions import Prediction

MOST_SEARCHED = 1_000  # inputs; a search scores every pair of them


@stored("bayes-coding")
@dataclass(frozen=True, eq=False)
class Coding:
    """How an input's cells become its node's values."""

    cuts: Floats | None  # of a number
    commonest: int  # stands in for a missing value


@stored("bayes-net-model")
@dataclass(frozen=True, eq=False)
class BayesNetModel(Model):
    """A class scores the product of one entry from each node's table."""

    graph: BayesGraph
    codings: tuple[Coding, ...]

    def predict(self, sample: Sample) -> Prediction:
        target, *inputs = self.graph.nodes
        codes = {}
        for at, (node, coding) in enumerate(zip(inputs, self.codings, strict=True)):
            column = sample.input(at)
            codes[at + 1] = codes_of(column, coding.cuts, len(node.values), coding.commonest)
        scores = np.zeros((len(target.values), len(sample)))
        for at, node in enumerate(inputs, 1):
            # The class is the first parent, so each class has one stretch of the table.
            known = [*node.parents[1:], at]
            sizes = [len(self.graph.nodes[each].values) for each in known]
            cells = np.ravel_multi_index([codes[each] for each in known], sizes)
            scores += np.log(node.table.reshape(len(scores), -1)).take(cells, axis=1)
        return Prediction.likeliest(softmax(scores.T + np.log(target.table)))

    def describe(self) -> Description:
        return Description((self.graph,))


class BayesNet(Learner):
    """Cuts the numbers into bins, searches for arcs between the inputs, and counts the tables."""

    title = "Bayesian network"
    weka_name = "BayesNet"
    libraries = LIBRARIES
    kind: Literal["bayes-net"] = "bayes-net"
    search: Literal["k2", "tan"] = setting(
        "k2",
        "Search",
        "K2 lets each attribute depend on earlier ones, while that helps. "
        "TAN joins all the attributes in a tree.",
        choices={"k2": "K2", "tan": "TAN"},
    )
    max_parents: int = setting(
        1,
        "Most parents",
        "Of one attribute. The class is always one, so 1 is naive Bayes on bins.",
        when={"search": ("k2",)},
        ge=1,
        le=100_000,
    )
    smoothing: float = setting(
        0.5,
        "Smoothing",
        "Added to every count in a node's table, so that nothing is taken to be impossible.",
        advanced=True,
        ge=1e-9,
        le=1e6,
    )

    @property
    def name(self) -> str:
        return "Bayes net (TAN)" if self.search == "tan" else "Bayes net"

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"max_parents": (1, 2, 3, 4)}

    def refusal(self, sample: Sample) -> str:
        searches = self.search == "tan" or self.max_parents > 1
        if not searches or len(sample.attributes) <= MOST_SEARCHED:
            return super().refusal(sample)
        return (
            f"A network's search takes up to {MOST_SEARCHED:,} attributes, and there are "
            f"{len(sample.attributes):,}. Add the filter “Keep the top-ranked”, or use K2 with "
            "one parent."
        )

    def fit(self, sample: Sample, context: Context) -> Model:
        rows = sample.labelled()
        if np.count_nonzero(rows.class_weights) < 2 or not rows.attributes:
            return MajorityModel.of(rows)
        names = [rows.table.class_attribute.name, *(each.name for each in rows.attributes)]
        values, codings = [rows.labels], []
        codes = np.empty((len(names), len(rows)), np.int32)
        codes[CLASS] = rows.classes
        for node, index in enumerate(rows.table.inputs, 1):
            coding, labels, codes[node] = _coded(rows, index)
            codings.append(coding)
            values.append(labels)
        nodes = Nodes(codes, np.array([len(labels) for labels in values]))
        found = tan_parents(nodes) if self.search == "tan" else k2_parents(nodes, self.max_parents)
        described = []
        for node, parents in enumerate(found):
            cells, count = nodes.combined([*parents, node])
            counts = np.bincount(cells, rows.weights, count).astype(float)
            table = smoothed(counts.reshape(-1, len(values[node])), self.smoothing)
            described.append(Node(names[node], values[node], tuple(parents), table))
        return BayesNetModel(BayesGraph(tuple(described)), tuple(codings))


def _coded(rows: Sample, index: int) -> tuple[Coding, tuple[str, ...], Codes]:
    """One of the table's attributes as a node: its coding, its values' names, and each row's."""
    attribute, cuts = rows.table.attributes[index], None
    if not attribute.is_nominal:
        cuts = entropy_cuts(rows, index)
        attribute, _ = binned(attribute, cuts, cuts)
    labels = attribute.labels or ("all",)
    codes = codes_of(rows.column(index), cuts, len(labels), missing=len(labels))
    commonest = int(np.bincount(codes, rows.weights, len(labels) + 1)[:-1].argmax())
    codes[codes == len(labels)] = commonest
    return Coding(cuts, commonest), labels, codes
