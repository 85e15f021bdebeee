"""Binary splits, smoothed probabilities, and the arithmetic in verdicts."""

import re

import numpy as np
import pytest
from tables import fit, table_of

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.learners.tree.trace import Trace
from fitbench.engine.learners.tree.verdicts import Verdict
from fitbench.engine.reports.trees import dot


def leaves(*counts):
    """One attribute, whose labels hold these numbers of yes and no."""
    x = [f"v{at}" for at, pair in enumerate(counts) for _ in range(sum(pair))]
    return Sample.of(table_of(x=x, y=[y for a, b in counts for y in ["yes"] * a + ["no"] * b]))


def test_binary_splits_test_an_attribute_again():
    model = fit(DecisionTree(binary_splits=True), leaves((9, 0), (0, 6), (5, 0), (0, 4)))
    assert model.tree.as_text().splitlines() == [
        "x = v1: no (6.0)",
        "x != v1",
        "|   x = v3: no (4.0)",
        "|   x != v3: yes (14.0)",
    ]
    rules = model.tree.as_rules()
    assert [rules.rule_text(at) for at in range(3)] == ["x = v1", "x = v3", "x != v1 and x != v3"]
    assert model.trace.candidates(0).rows[0][0] == "x = v1"
    assert '[label="!= v3"]' in dot(model.tree)


@pytest.mark.parametrize("binary_splits", [False, True])
@pytest.mark.parametrize("name", ["labor", "vote"])
def test_a_trees_rules_give_its_probabilities(name, binary_splits):
    sample = Sample.of(read_table(dataset(name)))
    model = fit(DecisionTree(binary_splits=binary_splits, pruning="none"), sample)
    rules, shares = model.tree.as_rules(), np.zeros((len(sample), 2))
    for own, (positions, parts) in zip(rules.shares, rules.coverage(sample), strict=True):
        shares[positions] += parts[:, None] * own
    assert shares == pytest.approx(model.predict(sample).shares)


@pytest.mark.parametrize(
    ("settings", "yes", "answer"),
    [
        ({}, 0, "no"),
        ({"smoothing": "laplace"}, 1 / 5, "no"),
        ({"smoothing": "m-estimate", "m": 2}, 2 * 0.9 / 5, "no"),
        ({"smoothing": "m-estimate", "m": 7}, 7 * 0.9 / 10, "yes"),
    ],
)
def test_smoothing_and_the_answer_that_follows(settings, yes, answer):
    sample = leaves((27, 0), (0, 3))
    model = fit(DecisionTree(**settings), sample)
    prediction = model.predict(sample)
    assert prediction.shares[-1, sample.labels.index("yes")] == pytest.approx(yes)
    assert sample.labels[prediction.decisions[-1]] == model.tree.answer_text(2) == answer


def test_verdicts_show_the_slides_sums():
    slides = leaves((8, 4), (3, 4), (4, 1), (5, 1))
    verdict = fit(DecisionTree(pruning="pessimistic"), slides).trace.verdict(0)
    assert "as a leaf, (10 + 0.5)/30, and as a subtree, (9 + 4 × 0.5)/30" in verdict
    verdict = fit(DecisionTree(pruning="mdl"), leaves((7, 1), (1, 7))).trace.verdict(0)
    assert "1 test × 0 + 2 leaves × 1 + 2 errors × 4" in verdict
    explanation = fit(DecisionTree(), slides).trace.explanation(0)
    assert "N = 30, f = (10 + 0.5)/30 and z = 0.6745" in explanation


@pytest.mark.parametrize("pruning", ["post", "pessimistic", "mdl", "cost-complexity"])
@pytest.mark.parametrize("name", ["credit-g", "labor"])
def test_every_sum_comes_to_its_total(name, pruning):
    model = fit(DecisionTree(pruning=pruning), Sample.of(read_table(dataset(name))))
    trace = model.describe().find(Trace)
    judged = np.flatnonzero(np.isin(trace.verdicts, [Verdict.KEPT, Verdict.PRUNED, Verdict.RAISED]))
    assert len(judged)
    for node in judged:
        sums = re.search("as a leaf, (.*), and as a subtree, (.*?):", trace.verdict(node)).groups()
        for text, total in zip(sums, trace.figures[node, 1::-1], strict=True):
            terms = re.sub(r"for \d+ more|\)/.*|[a-z(]", "", text).split("+")
            found = sum(np.prod([float(x) for x in term.split("×")]) for term in terms)
            assert found == pytest.approx(total, rel=1e-3, abs=0.06)
