"""What every learner promises, whatever the table."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import fit, table_of

from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind
from fitbench.engine.meta.catalogue import LEARNERS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

DEFAULTS = {kind: learner() for kind, learner in LEARNERS.items()}
ALL = DEFAULTS | {
    "auto": DEFAULTS["auto"].changed(only="boosting"),  # test_auto.py tries the blend
    "forest": DEFAULTS["forest"].changed(trees=10),
    "linear-svm": DEFAULTS["svm"].changed(kernel="linear"),
    "polynomial-svm": DEFAULTS["svm"].changed(kernel="polynomial"),
}
every_learner = pytest.mark.parametrize("learner", ALL.values(), ids=ALL)
REAL = {kind: learner for kind, learner in ALL.items() if kind != "majority"}
real_learners = pytest.mark.parametrize("learner", REAL.values(), ids=REAL)


def clusters(seed=0, rows=90, unit=1.0, **more):
    """Three classes in turn, told apart by a number and, less well, by a label."""
    random = np.random.default_rng(seed)
    classes = np.arange(rows) % 3
    colours = np.where(random.random(rows) < 0.8, classes, random.integers(3, size=rows))
    colours[:3] = range(3)
    table = table_of(
        size=(classes * 6 + random.normal(size=rows)) * unit,
        noise=random.normal(size=rows),
        colour=[("red", "green", "blue")[colour] for colour in colours],
        **more,
        species=["abc"[label] for label in classes],
    )
    return Sample.of(table)


def with_cells(sample, rows, column, value):
    values = sample.table.values.copy(order="F")
    values[rows, column] = value
    return Sample(replace(sample.table, values=values), sample.rows)


def predicted(learner, training, tested=None, seed=1):
    """The prediction, once it and the description have been found well formed."""
    tested = training if tested is None else tested
    model = fit(learner, training, seed)
    prediction = model.predict(tested)
    assert prediction.shares.shape == (len(tested), len(tested.labels))
    assert (prediction.shares >= 0).all()
    assert np.allclose(prediction.shares.sum(axis=1), 1)
    chosen = prediction.shares[np.arange(len(tested)), prediction.decisions]
    assert np.allclose(chosen, prediction.shares.max(axis=1))
    assert model.describe().text.strip()
    return prediction


def accuracy(learner, training, tested):
    return np.mean(predicted(learner, training, tested).decisions == tested.classes)


@every_learner
def test_settings_can_be_shown_and_stored(learner):
    assert learner.title and len(learner.name) <= 20
    assert set(learner.displays()) == set(dict(learner)) - {"kind"}
    for key, display in learner.displays().items():
        assert display.label and display.help
        assert getattr(learner, key) is not None or display.unset
    assert type(learner).model_validate_json(learner.model_dump_json()) == learner
    assert learner.caution(clusters()) is None


@real_learners
def test_learns_from_numbers_and_labels(learner):
    assert accuracy(learner, clusters(), clusters(seed=1)) > 0.9


@real_learners
def test_learns_from_labels_alone(learner):
    sample = Sample.of(table_of(colour=["red", "green", "blue"] * 8, y=["a", "b", "a"] * 8))
    assert accuracy(learner, sample, sample) == 1


@real_learners
def test_learns_from_dates(learner):
    table = table_of(day=1.7e12 + 8.64e7 * np.r_[:20, 30:50], y=["a"] * 20 + ["b"] * 20)
    dated = replace(table, attributes=(Attribute("day", Kind.DATE), table.class_attribute))
    assert accuracy(learner, Sample.of(dated), Sample.of(dated)) == 1


@real_learners
def test_learns_despite_missing_values_and_useless_columns(learner):
    useless = {"empty": [None] * 90, "constant": [0.1] * 90, "same": ["x"] * 90}
    training = with_cells(clusters(**useless), np.s_[::7], np.s_[:3], np.nan)
    tested = with_cells(clusters(seed=1, **useless), np.s_[:], np.s_[3:5], 1e9)
    assert accuracy(learner, training, tested) > 0.85


@every_learner
def test_predicts_rows_that_are_blank_wild_or_absent(learner):
    sample = clusters()
    predicted(learner, sample, with_cells(sample, np.s_[:], np.s_[:], np.nan))
    predicted(learner, sample, with_cells(sample, np.s_[:], np.s_[:2], [1e308, -1e308]))
    predicted(learner, sample, sample.take(np.arange(0)))


@every_learner
def test_a_prediction_depends_on_its_own_row_and_not_on_its_class(learner):
    model, tested = fit(learner, clusters()), clusters(seed=1)
    alone = with_cells(tested, np.s_[:], -1, np.nan).take(np.array([7]))
    assert np.allclose(model.predict(alone).shares, model.predict(tested).shares[7])


@every_learner
def test_rows_outside_the_sample_without_class_or_without_weight_teach_nothing(learner):
    sample, tested = clusters(), clusters(seed=1)
    expected = predicted(learner, sample.take(np.arange(60)), tested).shares
    wild = with_cells(sample, np.s_[60:], np.s_[:2], 1e6)
    for training in (
        wild.take(np.arange(60)),
        with_cells(wild, np.s_[60:], -1, np.nan),
        Sample.of(replace(wild.table, weights=1.0 * (np.arange(90) < 60))),
    ):
        assert np.allclose(predicted(learner, training, tested).shares, expected)


@real_learners
@pytest.mark.parametrize("lacking", [0, 1, 2])
def test_a_class_that_the_fold_lacks_keeps_its_place(learner, lacking):
    sample = clusters()
    training = sample.take(sample.classes != lacking)
    assert accuracy(learner, training, training) > 0.9
    assert lacking not in predicted(learner, training, sample).decisions


@every_learner
@pytest.mark.parametrize("rows", [[1], [1, 4, 7]], ids=["one row", "one class"])
def test_the_only_class_is_always_predicted(learner, rows):
    sample = clusters()
    assert set(predicted(learner, sample.take(np.array(rows)), sample).decisions) == {1}


@every_learner
@pytest.mark.parametrize("inputs", [{}, {"x": [None] * 3}, {"x": [2] * 3}])
def test_with_nothing_to_go_on_the_commonest_class_is_predicted(learner, inputs):
    sample = Sample.of(table_of(**inputs, y=["a", "b", "b"]))
    assert set(predicted(learner, sample).decisions) == {1}


@every_learner
@pytest.mark.parametrize("heavy", [0, 1])
@pytest.mark.parametrize("unit", [1e-3, 1, 1e6])
def test_the_heavier_of_two_like_rows_wins(learner, heavy, unit):
    weights = np.where(np.arange(40) % 2 == heavy, 9, 1) * unit
    table = table_of(weights, x=np.arange(40) // 2, y=["a", "b"] * 20)
    assert set(predicted(learner, Sample.of(table)).decisions) == {heavy}


@real_learners
@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_change_nothing(learner, unit):
    if learner.kind == "tree" and unit < 1:
        pytest.skip("As in Weka, the tree takes values within 0.00001 to be equal.")
    plain = predicted(learner, clusters(), clusters(seed=1))
    scaled = predicted(learner, clusters(unit=unit), clusters(seed=1, unit=unit))
    assert np.array_equal(scaled.decisions, plain.decisions)


@every_learner
def test_threads_give_the_same_shares_and_leave_the_table_alone(learner):
    sample = clusters()
    sample.table.values.flags.writeable = sample.table.weights.flags.writeable = False

    def shares(seed):
        return predicted(learner, sample, seed=seed).shares

    seeds = [0, 2**31 - 1, 0]
    with ThreadPoolExecutor(3) as threads:
        assert np.array_equal(list(threads.map(shares, seeds)), list(map(shares, seeds)))
    assert np.array_equal(sample.values, clusters().values)


@pytest.mark.parametrize("kind", ["ann", "forest"])
def test_another_seed_gives_another_random_model(kind):
    first, second = (predicted(ALL[kind], clusters(), seed=seed).shares for seed in (1, 2))
    assert not np.array_equal(first, second)


@real_learners
def test_a_description_is_short_for_a_wide_table_with_many_classes(learner):
    values = np.random.default_rng(0).normal(size=(150, 60))
    columns = {f"{'long name ' * 10}{at}": column for at, column in enumerate(values)}
    sample = Sample.of(table_of(**columns, y=[f"class {row % 15}" for row in range(60)]))
    description = pickle.loads(pickle.dumps(fit(learner, sample).describe()))
    assert len(description.text) < 25_000


@real_learners
def test_takes_attributes_with_very_many_labels(learner):
    rows = range(900)
    table = table_of(
        name=[f"row {row}" for row in rows],
        town=[f"town {row % 150}" if row % 41 else None for row in rows],
        y=["ab"[row % 2] for row in rows],
    )
    sample = Sample.of(table)
    score = accuracy(learner, sample.take(np.arange(750)), sample.take(np.arange(750, 900)))
    assert score > (0.75 if learner.kind == "forest" else 0.9) or learner.kind == "tree"


ROWS = st.tuples(
    st.none() | st.floats(-1e100, 1e100),
    st.sampled_from([None, "p", "q", "r"]),
    st.sampled_from([None, "a", "b", "c"]),
    st.sampled_from([0, 0.01, 1, 500]),
)


@every_learner
@settings(max_examples=15)
@given(rows=st.lists(ROWS, max_size=12))
def test_any_small_table_gives_a_well_formed_prediction(learner, rows):
    x, label, y, weights = zip((0.0, "p", "a", 1), *rows, strict=True)
    predicted(learner, Sample.of(table_of(weights, x=x, label=label, y=y)))


FRESH_PROCESS = """
import pickle, sys
from fitbench.engine.learners.base import Context
from concurrent.futures import ThreadPoolExecutor

learners, sample = pickle.load(sys.stdin.buffer)
for learner in learners:
    learner.caution(sample)
assert not {"sklearn", "scipy", "numba"} & set(sys.modules)
with ThreadPoolExecutor(4) as threads:
    models = threads.map(lambda each: each.fit(sample, Context.plain(sample)), learners * 3)
    shares = [model.predict(sample).shares for model in models]
    pickle.dump(list(shares), sys.stdout.buffer)
"""


def test_a_fresh_process_imports_lightly_stays_silent_and_agrees():
    learners, sample = list(ALL.values()), clusters()
    command = [sys.executable, "-c", FRESH_PROCESS]
    process = subprocess.run(command, input=pickle.dumps((learners, sample)), capture_output=True)
    assert process.stderr.decode() == ""
    expected = [predicted(learner, sample).shares for learner in learners]
    assert np.allclose(pickle.loads(process.stdout), expected * 3)
