"""The figures of the lecture slides."""

from dataclasses import replace

import numpy as np
import pytest
from tables import fit, table_of

from fitbench.datasets import dataset
from fitbench.engine.core.numbers import fixed
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.learners.tree.trace import Trace
from fitbench.engine.learners.tree.verdicts import bits
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.examples import examples


def grown(table, **settings):
    description = fit(DecisionTree(**settings), Sample.of(table)).describe()
    return description.find(Tree), description.find(Trace)


def with_leaves(*counts):
    """One attribute, whose labels hold these numbers of yes and no."""
    rows = [
        (f"v{at}", y) for at, (yes, no) in enumerate(counts) for y in ["yes"] * yes + ["no"] * no
    ]
    return table_of(**dict(zip("xy", zip(*rows, strict=True), strict=True)))


@pytest.mark.parametrize(
    ("leaves", "estimate"),
    [
        ([(3, 0), (2, 1), (0, 2), (1, 2), (3, 1), (0, 5), (3, 1)], "0.458"),
        ([(5, 2), (1, 4), (3, 0), (3, 6)], "0.417"),
    ],
)
def test_pessimistic_estimates(leaves, estimate):
    _, trace = grown(with_leaves(*leaves), pruning="pessimistic", omega=1)
    assert fixed(trace.figures[0, 0] / trace.grown.weights[0]) == estimate


def test_a_split_that_saves_one_error_is_pruned():
    tree, trace = grown(with_leaves((8, 4), (3, 4), (4, 1), (5, 1)), pruning="pessimistic")
    assert tree.as_text() == ": yes (30.0/10.0)"
    assert trace.verdict(0).endswith("10.5/30 against 11/30: prune.")


@pytest.mark.parametrize(("rows", "lengths"), [(16, (42, 42)), (32, (49, 46)), (8, (35, 38))])
def test_description_lengths(rows, lengths):
    assert tuple(np.array([[2, 3, 7], [4, 5, 4]]) @ bits(16, 3, rows)) == lengths


def test_mdl_weighs_the_bits_of_the_tree_against_those_of_its_errors():
    _, trace = grown(with_leaves((7, 1), (1, 7)), pruning="mdl")
    assert trace.verdict(0).endswith("33 bits against 10 bits: keep.")


def test_gain_ratios_of_the_weather_with_an_id():
    _, trace = grown(read_table(examples()[0].path), min_leaf=1)
    offers = {name: figures for name, *figures, _ in trace.candidates(0).rows}
    assert offers.pop("day") == ["0.940", "3.807", "0.247"]
    ratios = {"outlook": "0.156", "temperature": "0.019", "humidity": "0.152", "windy": "0.049"}
    assert {name: figures[2] for name, figures in offers.items()} == ratios


@pytest.mark.parametrize(("cut", "information"), [(71.5, "0.939"), (77.5, "0.915")])
def test_information_after_cutting_the_temperature(cut, information):
    weather = read_table(dataset("weather.numeric"))
    warm = weather.values[:, weather.index_of("temperature")] > cut
    table = table_of(warm=1.0 * warm, play=[str(each) for each in weather.values[:, -1]])
    _, trace = grown(table, cut_penalty=False)
    assert fixed(0.940286 - trace.offers[0, 0, 0]) == information


@pytest.mark.parametrize(
    ("name", "confusion", "areas"),
    [
        ("iris", [[49, 1, 0], [0, 47, 3], [0, 2, 48]], "0.990 0.952 0.961"),
        ("contact-lenses", [[5, 0, 0], [0, 3, 1], [1, 2, 12]], "0.947 0.813 0.811"),
    ],
)
def test_the_slides_reports(name, confusion, areas):
    scores = run(read_table(dataset(name)), Recipe()).scores
    assert (scores.confusion.tolist(), " ".join(map(fixed, scores.roc_area))) == (confusion, areas)


@pytest.mark.parametrize("outlier", [False, True])
def test_tiny_units_give_the_same_tree(outlier):
    iris = read_table(dataset("iris"))
    values = iris.values * [1e-7, 1e-7, 1e-7, 1e-7, 1]
    if outlier:
        values[-1, :4] = 0.02
    tree, _ = grown(replace(iris, values=values))
    assert tree.leaves == 5
    assert float(tree.condition(1).split()[1]) == pytest.approx(6e-8)
