"""One-class learning, and k-NN with Weka's distance."""

from dataclasses import replace

import numpy as np
import pytest
from tables import fit, table_of

from fitbench.datasets import dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.learners.one_class import OneClass
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run


@pytest.mark.parametrize(("name", "area"), [("breast-w", 0.98), ("diabetes", 0.73)])
def test_one_class_flags_a_tenth_of_the_usual_class_and_ranks_the_rare_one_higher(name, area):
    result = run(read_table(dataset(name)), Recipe(learner=OneClass()))
    tested = result.predictions
    assert np.mean(tested.decisions[tested.truth == 0]) == pytest.approx(0.1, abs=0.02)
    assert result.scores.roc_area[1] > area


@pytest.mark.parametrize(
    "more",
    [
        {"sampler": {"kind": "smote"}},
        {"costs": {"fn": 20, "aware": True, "way": "weights"}},
        {"preparation": {"positive": "tested_negative"}},
    ],
)
def test_the_usual_class_stays_the_larger_one(more):
    recipe = Recipe(learner=OneClass(), test={"kind": "training"}, **more)
    assert (
        "of tested_negative alone" in run(read_table(dataset("diabetes")), recipe).description.text
    )


def test_one_class_needs_no_rare_row():
    sample = Sample.of(table_of(x=[*range(20), 60], y=["usual"] * 20 + ["rare"]))
    model = fit(OneClass(), sample.take(np.arange(20)))
    assert list(model.predict(sample).decisions[[10, 20]]) == [0, 1]


def test_a_number_that_only_the_rare_class_changes_still_counts():
    table = table_of(x=np.arange(44) % 10, alarm=[0] * 40 + [1] * 4, y=["a"] * 40 + ["b"] * 4)
    sample = Sample.of(table)
    assert fit(OneClass(), sample).predict(sample).decisions[40:].all()


def test_a_rows_own_group_does_not_lower_the_limit():
    x = np.random.default_rng(0).normal(size=50).repeat(6)
    table = replace(table_of(x=[*x, 9], y=["a"] * 300 + ["b"]), kinship=np.arange(301) // 6)
    assert fit(OneClass(), Sample.of(table)).median > 0.005


def test_one_class_refuses_three_classes():
    with pytest.raises(InputError, match="there are 3 classes"):
        run(read_table(dataset("iris")), Recipe(learner=OneClass()))


def votes_the_slow_way(training, row, k):
    squares = np.zeros(len(training))
    for attribute, column, own in zip(training.attributes, training.values.T, row, strict=True):
        if attribute.is_nominal:
            squares += column != own
            continue
        both = np.append(column, own)
        scaled = (both - np.nanmin(both)) / (np.nanmax(both) - np.nanmin(both) or 1)
        for at, other in enumerate(scaled[:-1]):
            known = [value for value in (scaled[-1], other) if not np.isnan(value)]
            if len(known) == 2:
                squares[at] += (known[0] - known[1]) ** 2
            else:
                squares[at] += max(known[0], 1 - known[0]) ** 2 if known else 1
    voters = squares <= np.sort(squares)[k - 1]
    votes = np.bincount(training.classes, training.weights * voters) + 1 / len(training)
    return votes / votes.sum()


@pytest.mark.parametrize("seed", range(6))
def test_wekas_distance_equals_a_plain_sum_with_gaps_ties_weights_and_outliers(seed):
    random = np.random.default_rng(seed)
    table = table_of(
        random.integers(1, 4, 60),
        whole=random.integers(4, size=60),
        label=list(random.choice(list("pqr"), 60)),
        wide=random.normal(size=60) * np.repeat([1, 3], [40, 20]),
        flat=[2] * 55 + [3] * 5,
        y=list("abc") * 20,
    )
    table.values[:, :-1][random.random((60, 4)) < 0.15] = np.nan
    sample, k = Sample.of(table), 1 + seed % 3
    training = sample.take(np.arange(40))
    model = fit(NearestNeighbours(k=k, weighting="equal", distance="weka"), training)
    expected = [votes_the_slow_way(training, row, k) for row in sample.values]
    assert np.allclose(model.predict(sample).shares, expected)
