import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier
from tables import fit, table_of

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.tree.kernels import KERNELS
from fitbench.engine.learners.tree.learner import METHODS, DecisionTree
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.learners.tree.trace import Trace
from fitbench.engine.reports.trees import dot

seeds = st.integers(0, 10**6)
CREDIT = Sample.of(read_table(dataset("credit-g")))


def mixed(seed, rows=80, missing=0.15, labels=4):
    random = np.random.default_rng(seed)
    x, z, c = (
        random.normal(size=rows).round(1),
        random.random(rows),
        random.integers(labels, size=rows),
    )
    y = (x + c % 2 + random.normal(size=rows) > 0.5) + 1 * (z > 0.8)
    table = table_of(x=x, z=z, c=[f"c{each}" for each in c], y=[f"y{each}" for each in y])
    table.values[:, :3][random.random((rows, 3)) < missing] = np.nan
    return table


def described(sample, **settings):
    return fit(DecisionTree(**settings), sample).describe()


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=4)
@given(seed=seeds)
def test_interpreted_and_compiled_kernels_agree(method, seed):
    def outcome():
        model = fit(DecisionTree(pruning=method), sample := Sample.of(mixed(seed)))
        return model.describe().text, model.predict(sample).shares.tolist()

    KERNELS.load()
    compiled = outcome()
    with pytest.MonkeyPatch.context() as patch:  # plain Python also checks every index
        patch.setattr(KERNELS, "_compiled", {each: each for each in KERNELS._compiled})
        assert outcome() == compiled


def test_a_tree_that_outgrows_its_arrays_is_grown_again_in_larger_ones(monkeypatch):
    sample = Sample.of(mixed(1, rows=300, missing=0.7, labels=60))
    expected = described(sample, min_leaf=1).text
    KERNELS.load()
    monkeypatch.setattr(KERNELS, "_compiled", {each: each for each in KERNELS._compiled})
    assert described(Sample.of(sample.table), min_leaf=1).text == expected


@pytest.mark.parametrize("method", [each for each in METHODS if each != "none"])
def test_every_method_prunes_and_says_why(method):
    description = described(CREDIT, pruning=method)
    trace = description.find(Trace)
    assert description.find(Tree).size == trace.kept.sum() < trace.grown.size
    ends = trace.origins[description.find(Tree).widths == 0]
    for node in ends[trace.grown.widths[ends] > 0]:
        assert re.search(r"\d.*: (prune|stop|collapse)\.$", trace.verdict(node))


@given(seeds)
def test_a_weight_counts_as_repeated_rows(seed):
    table, twice = mixed(seed, missing=0), np.arange(80).repeat(2)
    doubled = replace(table, weights=2 * table.weights)
    texts = (
        described(each, min_leaf=1).text for each in (Sample.of(doubled), Sample(table, twice))
    )
    assert len(set(texts)) == 1


@pytest.mark.parametrize(("ours", "theirs"), [("gini", "gini"), ("gain", "entropy")])
def test_the_first_cut_is_scikit_learns(ours, theirs):
    sample = Sample.of(read_table(dataset("diabetes")))
    tree = described(sample, criterion=ours, cut_penalty=ours == "gini").find(Tree)
    peer = DecisionTreeClassifier(criterion=theirs, max_depth=1).fit(sample.values, sample.classes)
    assert tree.tests[0] == peer.tree_.feature[0]
    assert tree.weights[1] == peer.tree_.n_node_samples[1]


def test_pre_pruning_keeps_to_its_limits():
    tree = described(CREDIT, pruning="pre", max_depth=2, min_split=100, p_value=1).find(Tree)
    assert tree.depths.max() == 2
    assert tree.weights[tree.widths > 0].min() >= 100


def test_reduced_error_pruning_grows_on_two_thirds_of_each_class():
    assert described(CREDIT, pruning="reduced-error").find(Tree).counts[0] == pytest.approx(
        [467, 200], abs=1
    )


def test_sizes_come_from_one_nested_sequence():
    trees = [
        fit(DecisionTree().unrestrained("max_nodes").at("max_nodes", most), CREDIT).describe()
        for most in (1, 20, 60, 300)
    ]
    nodes = [set(each.find(Trace).origins) for each in trees]
    assert nodes[0] < nodes[1] < nodes[2] < nodes[3]
    assert all(len(each) <= most for each, most in zip(nodes, (1, 20, 60, 300), strict=True))


def holds(condition, row):
    name, sign, value = condition.split(" ", 2)
    cell = row[name]
    return cell == value if sign == "=" else (float(cell) <= float(value)) == (sign == "<=")


def test_the_rules_and_the_dot_file_predict_as_the_tree_does():
    model = fit(DecisionTree(), CREDIT)
    tree, table = model.describe().find(Tree), CREDIT.table
    rules, text = tree.as_rules().grid().rows, dot(tree)
    names = dict(re.findall(r'^  (n\d+) \[label="(.*?)"', text, re.MULTILINE))
    edges = re.findall(r'(n\d+) -> (n\d+) \[label="(.*)"\]', text)
    for values, decision in zip(
        table.values[::5], model.predict(CREDIT).decisions[::5], strict=True
    ):
        row = {each.name: each.text(x) for each, x in zip(table.attributes, values, strict=True)}
        (answer,) = (
            rule[1] for rule in rules if all(holds(each, row) for each in rule[0].split(" and "))
        )
        node = "n0"
        while onward := [
            to for at, to, test in edges if at == node and holds(f"{names[at]} {test}", row)
        ]:
            (node,) = onward
        assert answer == names[node].split()[0] == CREDIT.labels[decision]


def test_a_node_knows_its_rows():
    tree = described(CREDIT).find(Tree)
    assert [
        len(tree.rows_at(node, CREDIT.table)) for node in range(tree.size)
    ] == tree.weights.tolist()
