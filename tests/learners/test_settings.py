"""Every setting of every learner changes the model, or is refused."""

from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from tables import fit

from fitbench.datasets import dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.search_space import axes_of
from fitbench.engine.meta.catalogue import LEARNERS

SAMPLES = [
    Sample.of(read_table(dataset(name))).take(np.arange(rows))
    for name, rows in (("credit-g", 200), ("diabetes", 300))
]
QUICKER = {"forest": {"trees": 3}}
SHOWING = {  # settings whose effect shows only beside others
    ("tree", "collapse"): {"pruning": "none"},
    ("adaboost", "seed"): {"base": "one-rule"},
}
SETTINGS = [(kind, key) for kind, learner in LEARNERS.items() for key in learner.displays()]


def other_values(learner, key):
    display, value = learner.displays()[key], getattr(learner, key)
    if display.choices:
        return list(display.choices)
    if isinstance(value, bool):
        return [not value]
    if any(path.partition(".")[0] == key for path in learner.children):
        return ["knn" if key in learner.children else "knn,majority"]
    axes = {axis.key: axis.values for axis in axes_of(learner)}
    extremes = (axes[key][0], axes[key][-1]) if key in axes else ()
    return [*extremes, 1, 2, 10, "3,2"]


@cache
def outcome(learner, number):
    sample = SAMPLES[number]
    if learner.refusal(sample):
        return None
    with_new_rows = Sample(sample.table, np.arange(len(sample) + 50))
    return fit(learner, sample).predict(with_new_rows).shares.round(9).tobytes()


@pytest.mark.parametrize(("kind", "key"), SETTINGS)
def test_a_setting_changes_the_model_where_it_applies(kind, key):
    needed = {other: values[0] for other, values in LEARNERS[kind].displays()[key].when.items()}
    start = LEARNERS[kind](**QUICKER.get(kind, {}) | needed)
    start = start.changed(**SHOWING.get((kind, key), {}))
    for value in other_values(start, key):
        with suppress(InputError):
            changed = start.at(key, value)
            if any(outcome(changed, at) != outcome(start, at) for at in range(len(SAMPLES))):
                return
    pytest.fail(f"{key} changes nothing")


@pytest.mark.parametrize(
    ("kind", "key"), [(kind, key) for kind, key in SETTINGS if LEARNERS[kind].displays()[key].when]
)
def test_a_setting_is_refused_where_it_does_not_apply(kind, key):
    learner = LEARNERS[kind]
    needed = {other: values[0] for other, values in learner.displays()[key].when.items()}
    start, (other, allowed) = learner(**needed), next(iter(learner.displays()[key].when.items()))
    value = next(each for each in other_values(start, key) if each != getattr(start, key))
    options = other_values(start, other)
    elsewhere = next(each for each in options if each not in allowed)
    with pytest.raises(InputError, match="no effect"):
        learner.checked(**needed | {other: elsewhere, key: value})
