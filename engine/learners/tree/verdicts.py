"""What pruning can decide about a node, and its arithmetic in words."""

import math
from dataclasses import dataclass
from enum import IntEnum
from statistics import NormalDist

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.numbers import counted, trimmed
from fitbench.engine.learners.tree.kernels import SLACK, pruning
from fitbench.engine.learners.tree.structure import Tree

MOST_TERMS = 6  # of a sum that is written out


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


SENTENCES = {
    Verdict.COLLAPSED: "The subtree makes {0} training errors, and a leaf {1}: collapse.",
    Verdict.PASSED: "{0} rows, gain {1}, chi-square p = {2}: no rule stops this split.",
    Verdict.FEW_ROWS: "{0} rows are fewer than the {1} needed to split: stop.",
    Verdict.TOO_DEEP: "Depth {0} is the greatest allowed: stop.",
    Verdict.TOO_LARGE: "The tree may have {0} nodes, and this is one of its weakest links: prune.",
    Verdict.LITTLE_GAIN: "The best split gains {0}, which is less than {1}: stop.",
    Verdict.INSIGNIFICANT: "The best split has chi-square p = {0}, which is above {1}: stop.",
}


def bits(attributes: int, classes: int, rows: float) -> tuple[float, float, float]:
    """To describe a test, a leaf and a training error."""
    per_test, per_leaf = (math.ceil(math.log2(max(count, 1))) for count in (attributes, classes))
    return per_test, per_leaf, math.log2(max(rows, 1))


@dataclass(frozen=True)
class Subtree:
    """What a part of a tree is charged for."""

    tests: int
    leaves: int
    errors: float  # on the training rows, were each leaf to answer its heaviest class

    @classmethod
    def of_leaf(cls, grown: Tree, node: int) -> "Subtree":
        """The node as a leaf."""
        return cls(0, 1, float(grown.weights[node] - grown.counts[node].max()))

    @classmethod
    def under(cls, grown: Tree, node: int, verdicts: Ints) -> "Subtree":
        """The node's subtree as it was judged: after the pruning further down."""
        tests, leaves, waiting = 1, [], list(grown.children(node))
        for below in waiting:
            if grown.widths[below] and verdicts[below] not in (Verdict.PRUNED, Verdict.COLLAPSED):
                tests += 1
                waiting.extend(grown.children(below))
            else:
                leaves.append(below)
        errors = grown.weights[leaves] - grown.counts[leaves].max(axis=1)
        return cls(tests, len(leaves), float(errors.sum()))

    def priced(self, per_leaf: float) -> str:
        """Its errors plus a price for each leaf, such as “9 + 4 × 0.5”."""
        times = f"{self.leaves} × " if self.leaves > 1 else ""
        return f"{trimmed(self.errors, 2)} + {times}{trimmed(per_leaf, 4)}"

    def in_bits(self, per_test: float, per_leaf: float, per_error: float) -> str:
        """Its description length, term by term."""
        errors = trimmed(self.errors, 2)
        terms = [
            f"{counted(self.tests, 'test')} × {per_test}",
            f"{counted(self.leaves, 'leaf', 'leaves')} × {per_leaf}",
            f"{errors} {'error' if errors == '1' else 'errors'} × {trimmed(per_error, 3)}",
        ]
        return " + ".join(terms if self.tests else terms[1:])


def written_sum(terms: Floats) -> str:
    """Such as “2.5 + 1.2”. The last terms of a long sum are given as one."""
    if len(terms) <= MOST_TERMS:
        return " + ".join(trimmed(term, 2) for term in terms)
    first, rest = terms[: MOST_TERMS - 2], terms[MOST_TERMS - 2 :]
    return f"{written_sum(first)} + {trimmed(rest.sum(), 2)} for {len(rest)} more branches"


def estimate_explained(rows: float, errors: float, rate: float, confidence: float) -> str:
    """How C4.5 comes to this error rate for a leaf."""
    n, e, z = trimmed(rows, 2), trimmed(errors, 2), NormalDist().inv_cdf(1 - confidence)
    if errors <= SLACK:
        formula = f"1 − {confidence:g}^(1/{n})"
    elif errors < 1:
        formula = f"it lies {e} of the way from the limit for no error to that for one"
    elif errors + 0.5 >= rows:
        formula = "nearly every row is wrong"
    else:
        formula = (
            "(f + z²/2N + z√(f(1 − f)/N + z²/4N²))/(1 + z²/N), "
            f"with N = {n}, f = ({e} + 0.5)/{n} and z = {trimmed(z, 4)}"
        )
    return (
        f"With {e} of {n} rows wrong, {trimmed(rate, 4)} is the upper limit on the error rate at "
        f"confidence {confidence:g}: {formula}. Each branch adds up its leaves' estimates, and "
        f"the smaller tree wins within {pruning.MARGIN}."
    )
