from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import table_of

from fitbench.engine.core.java_random import JavaRandom
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import (
    held_out_share,
    shuffled,
    stratified_folds,
)

seeds = st.integers(0, 2**31 - 1)
class_columns = st.lists(st.sampled_from(["a", "a", "b", "c", None]), max_size=80).map(
    lambda rest: ["a", *rest]
)


def java_draws(bounds, seed):
    """The generator as Java's documentation specifies it, one draw at a time."""
    state = (seed ^ 0x5DEECE66D) % 2**48
    for bound in bounds:
        while True:
            state = (state * 0x5DEECE66D + 11) % 2**48
            bits = state >> 17
            if bound & (bound - 1) == 0:
                yield bound * bits >> 31
                break
            if bits - bits % bound + bound - 1 < 2**31:
                yield bits % bound
                break


@given(st.lists(st.sampled_from([2, 7, 64, 1000, 2**30 + 1]), max_size=60), seeds)
def test_draws_follow_the_java_generator(bounds, seed):
    drawn = JavaRandom(seed).next_ints(np.array(bounds, int))
    assert drawn.tolist() == list(java_draws(bounds, seed))


def test_each_kind_of_draw_gives_what_java_gives():
    generator = JavaRandom(42)
    assert [generator.next_int(), generator.next_int()] == [-1170105035, 234785527]
    assert JavaRandom(42).next_doubles(2).tolist() == [0.7275636800328681, 0.6832234717598454]
    generator = JavaRandom(42)
    assert [generator.next_int(10) for _ in range(5)] == [0, 3, 8, 4, 0]
    one_by_one = JavaRandom(-7)
    singly = [one_by_one.next_doubles(1)[0] for _ in range(2100)]
    assert JavaRandom(-7).next_doubles(2100).tolist() == singly


@given(st.integers(0, 200), seeds)
def test_a_shuffle_exchanges_each_place_with_a_drawn_one(count, seed):
    order, bounds = list(range(count)), range(count, 1, -1)
    for bound, partner in zip(bounds, java_draws(bounds, seed), strict=True):
        order[bound - 1], order[partner] = order[partner], order[bound - 1]
    assert shuffled(count, seed).tolist() == order


def test_draws_continue_across_blocks():
    bounds = range(10_000, 1, -1)
    assert JavaRandom(1).next_ints(np.array(bounds)).tolist() == list(java_draws(bounds, 1))


@given(class_columns, st.integers(2, 10), seeds)
def test_folds_are_dealt_after_gathering_classes_by_exchange(classes, folds, seed):
    order, start = shuffled(len(classes), seed).tolist(), 0
    while start < len(order):
        label = classes[order[start]]
        for position in range(start, len(order)):
            if classes[order[position]] == label:
                order[start], order[position] = order[position], order[start]
                start += 1
    dealt = stratified_folds(Sample.of(table_of(c=classes)), folds, seed)
    assert dealt[order].tolist() == [position % folds for position in range(len(order))]


@pytest.mark.parametrize(("rows", "percent", "training"), [(150, 66, 99), (5, 50, 3), (14, 66, 9)])
def test_a_percentage_split_rounds_halves_up(rows, percent, training):
    held_out = held_out_share(Sample.of(table_of(c=["a"] * rows)), percent, 1)
    assert held_out.tolist() == sorted(shuffled(rows, 1)[training:])


@given(class_columns, seeds)
def test_a_group_is_never_on_both_sides(classes, seed):
    groups = np.random.default_rng(seed).integers(0, 12, len(classes))
    sample = Sample.of(replace(table_of(patient=groups, c=classes), group_index=0))
    tested = np.isin(sample.rows, held_out_share(sample, 60, seed))
    for sides in (stratified_folds(sample, 3, seed), tested):
        assert all(len(set(sides[groups == group])) == 1 for group in set(groups))
