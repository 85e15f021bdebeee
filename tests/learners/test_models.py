"""Each learner against an independent computation of what it should give."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from tables import fit, table_of

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners import margins
from fitbench.engine.learners.bayes.naive import NaiveBayes
from fitbench.engine.learners.forest import RandomForest
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.learners.network import FULL_BATCH_ROWS, NeuralNetwork
from fitbench.engine.learners.svm import EXACT_LINEAR_ROWS, Svm


def blobs(classes=2, rows=120, columns=3, gap=1.5):
    """Only the first attribute tells the classes apart."""
    y = np.arange(rows) % classes
    values = np.random.default_rng(0).normal(size=(columns, rows))
    values[0] += gap * y
    named = {f"x{at}": column for at, column in enumerate(values)}
    return Sample.of(table_of(**named, y=[f"c{label}" for label in y]))


def shares(learner, sample):
    return fit(learner, sample).predict(sample).shares


def line_of(name, learner, sample):
    lines = fit(learner, sample).describe().text.splitlines()
    (line,) = (line for line in lines if line.startswith(f"{name}  "))
    return [float(word) for word in line.removeprefix(name).split()]


@pytest.mark.parametrize("stored_rows", [0, 1000])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("kernel", "theirs"), [("rbf", "rbf"), ("linear", "linear"), ("polynomial", "poly")]
)
def test_the_logs_of_an_svms_shares_give_its_margins(
    kernel, theirs, classes, stored_rows, monkeypatch
):
    monkeypatch.setattr(margins, "STORED_KERNEL_ROWS", stored_rows)
    sample = blobs(classes)
    rows = scale(sample.values)
    peer = SVC(kernel=theirs, degree=2, coef0=1, decision_function_shape="ovo")
    duels = peer.fit(rows, sample.classes).decision_function(rows)
    logs = np.log(shares(Svm(kernel=kernel), sample))
    if classes == 2:
        assert np.allclose(logs[:, 1] - logs[:, 0], 2 * duels, atol=0.02)
    else:
        first, last = duels[:, :3].min(axis=1), (-duels[:, [2, 4, 5]]).min(axis=1)
        assert np.corrcoef(logs[:, 0] - logs[:, 3], first - last)[0, 1] > 0.9999
        assert np.mean(logs.argmax(axis=1) == peer.predict(rows)) > 0.97


@pytest.mark.parametrize(
    ("learner", "rows"),
    [(Svm(kernel="linear"), EXACT_LINEAR_ROWS + 1), (NeuralNetwork(passes=8), FULL_BATCH_ROWS + 1)],
)
def test_the_solvers_for_large_tables_learn(learner, rows):
    sample = blobs(classes=4, rows=rows, gap=5)
    assert np.mean(shares(learner, sample).argmax(axis=1) == sample.classes) > 0.97


def test_a_kernel_svm_offers_the_linear_one_for_a_large_table():
    sample = blobs()
    large = Sample(sample.table, np.zeros(100_000, int))
    caution = Svm(c=3).caution(large)
    assert "100,000 rows" in caution.message
    assert caution.alternative == Svm(c=3, kernel="linear")
    assert caution.alternative.caution(large) is None
    assert Svm().caution(large.take(np.arange(10_000))) is None


@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_regression_agrees_with_scikit_learn(classes):
    sample = blobs(classes)
    rows = scale(sample.values)
    expected = LogisticRegression(C=0.5).fit(rows, sample.classes).predict_proba(rows)
    assert np.allclose(shares(Logistic(c=0.5), sample), expected)


@pytest.mark.parametrize(("learner", "factor"), [(Logistic(), 1), (Svm(kernel="linear"), -2)])
def test_the_printed_weights_are_the_model(learner, factor):
    sample = blobs(columns=1)
    (intercept,) = line_of("(intercept)", learner, sample)
    mean, deviation, weight = line_of("x0", learner, sample)
    score = intercept + weight * (sample.column(0) - mean) / deviation
    logs = np.log(shares(learner, sample))
    assert np.allclose(factor * score, logs[:, 1] - logs[:, 0], atol=0.01)


def test_naive_bayes_multiplies_numbers_and_labels_and_skips_what_is_missing():
    x = blobs(rows=300).column(0)
    codes = (np.arange(300) % 2 + np.arange(300) % 3 // 2)[:, None]
    y = np.arange(300) % 2
    table = table_of(
        x=[*x, None], label=[*(f"l{code}" for code in codes), "l[1]"], y=[*map(str, y), None]
    )
    by_label = CategoricalNB().fit(codes, y).predict_proba(codes)
    both = by_label * GaussianNB().fit(x[:, None], y).predict_proba(x[:, None])
    found = shares(NaiveBayes(), Sample.of(table))
    assert np.allclose(found[:-1], both / both.sum(axis=1, keepdims=True), atol=0.01)
    assert np.allclose(found[-1], by_label[1])
    means = line_of("x: mean", NaiveBayes(), Sample.of(table))
    assert means == pytest.approx([x[::2].mean(), x[1::2].mean()], abs=2e-3)


@pytest.mark.parametrize("columns", [3, 12])
@pytest.mark.parametrize(("ours", "theirs"), [("equal", "uniform"), ("distance", "distance")])
def test_neighbours_agree_with_scikit_learn(columns, ours, theirs):
    sample = blobs(classes=3, columns=columns)
    training = sample.take(np.arange(90))
    rows = (sample.values - training.values.mean(axis=0)) / training.values.std(axis=0)
    peer = KNeighborsClassifier(4, weights=theirs).fit(rows[:90], training.classes)
    model = fit(NearestNeighbours(k=4, weighting=ours), training)
    assert np.allclose(model.predict(sample).shares[90:], peer.predict_proba(rows[90:]), atol=0.01)


def test_neighbours_at_the_same_distance_all_vote():
    sample = Sample.of(table_of(x=[0] * 10 + [1], y=list("aaabbbbbbba")))
    assert np.allclose(shares(NearestNeighbours(k=1), sample)[0], [0.3, 0.7])


def test_one_huge_value_does_not_blind_the_forest():
    sample = Sample.of(table_of(x=[*range(40), 1e12], y=["a"] * 20 + ["b"] * 21))
    assert np.array_equal(shares(RandomForest(trees=25), sample).argmax(axis=1), sample.classes)


def test_a_kernel_that_overflows_names_the_settings_to_lower():
    with pytest.raises(InputError, match="degree or its gamma"):
        fit(Svm(kernel="polynomial", degree=10, gamma=1e6), blobs())
