"""The kernels behind the forest, the linear SVM and k-NN give what the plain methods give."""

import numpy as np
import pytest
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners import neighbours
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.forest import RandomForest
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.planes.fitting import INTERCEPT_SCALE, fit_planes
from fitbench.engine.learners.random_trees.growing import DenseGrower
from fitbench.engine.learners.screening.search import ScreenedSearch
from fitbench.engine.learners.svm import Svm
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.learners.tree.structure import MOST_BARS, Tree
from fitbench.engine.meta import vector_scaling
from fitbench.engine.meta.calibration import Calibrator


def sample_of(rows, classes):
    labels = tuple(f"c{label}" for label in range(classes.max() + 1))
    inputs = [Attribute(f"x{at}") for at in range(rows.shape[1])]
    attributes = *inputs, Attribute("class", Kind.NOMINAL, labels)
    values = np.asfortranarray(np.column_stack([rows, classes]), float)
    return Sample.of(Table("made", attributes, values, np.ones(len(rows)), len(inputs)))


def fit(learner, sample):
    return learner.fit(sample, Context.plain(sample))


@pytest.mark.parametrize("width", [3, 40])  # more rows in a pair than columns, and fewer
def test_each_pairs_plane_is_the_one_that_liblinear_finds(width):
    random = np.random.default_rng(width)
    classes = random.permutation(160) % 16
    rows, costs = random.normal(size=(160, width)), random.uniform(0.5, 3, 160)
    weights, intercepts = fit_planes(rows, classes, costs, lambda: None)
    for pair, first, second in (0, 0, 1), (15, 1, 2), (119, 14, 15):
        both = np.isin(classes, [first, second])
        peer = LinearSVC(dual=False, intercept_scaling=INTERCEPT_SCALE, tol=1e-9)
        peer.fit(rows[both], classes[both] == first, costs[both])
        assert np.allclose(weights[:, pair], peer.coef_[0], atol=1e-4)
        assert intercepts[pair] == pytest.approx(peer.intercept_[0], abs=1e-4)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_an_svm_warns_of_a_thousand_classes_but_not_of_a_hundred(kernel):
    rows, svm = np.zeros((3000, 20)), Svm(kernel=kernel)
    caution = svm.caution(sample_of(rows, np.arange(3000) % 1000))
    assert "1,000 classes" in caution.message
    assert caution.alternative == Logistic()
    assert svm.caution(sample_of(rows, np.arange(3000) % 100)) is None


@pytest.mark.parametrize("size", [8, 60, 250, 3000])  # each is sorted in its own way
@pytest.mark.parametrize("places", [1, 5])
def test_a_random_trees_split_is_the_best_by_ginis_index(size, places):
    random = np.random.default_rng(size)
    rows = random.normal(size=(2 * size, 3)).round(places).astype(np.float32)
    classes = np.digitize(rows[:, 1] + random.normal(size=2 * size), [-0.5, 0.5])
    chosen, times = np.arange(0, 2 * size, 2), random.integers(1, 9, size)
    tree = DenseGrower(rows, classes, 3, 1).grow(chosen, times, np.random.RandomState(0))
    peer = DecisionTreeClassifier(max_depth=1, random_state=0)
    peer = peer.fit(rows[chosen], classes[chosen], times).tree_
    assert tree.tests[0] == peer.feature[0]
    assert tree.thresholds[0] == pytest.approx(peer.threshold[0])
    assert sorted(tree.vote_weights) == pytest.approx(sorted(peer.value[1:][peer.value[1:] > 0]))


def test_a_forest_learns_its_rows_by_heart_with_many_classes():
    random = np.random.default_rng(0)
    sample = sample_of(random.normal(size=(900, 4)), np.arange(900) % 300)
    decisions = fit(RandomForest(trees=30), sample).predict(sample).decisions
    assert np.mean(decisions == sample.classes) > 0.99


@pytest.mark.parametrize("offset", [0, 1e5])  # far out, single precision tells no rows apart
def test_screening_finds_exactly_the_nearest_and_the_first_of_equals(offset):
    random = np.random.default_rng(0)
    stored, rows = (offset + random.integers(3, size=(count, 9)) for count in (700, 150))
    distances = np.linalg.norm(rows[:, None] - stored, axis=2)
    found = ScreenedSearch(stored).find(rows, 7)
    assert np.array_equal(found[0], np.sort(distances)[:, :7])
    assert np.array_equal(found[1], np.argsort(distances, kind="stable")[:, :7])


def test_screened_neighbours_vote_as_the_others_do_ties_included(monkeypatch):
    random = np.random.default_rng(0)
    rows = np.tile(random.normal(size=(200, 10)), (3, 1))
    sample, learner = sample_of(rows, random.integers(3, size=600)), neighbours.NearestNeighbours()
    new = sample_of(random.normal(size=(50, 10)), np.arange(50) % 3)
    expected = fit(learner, sample).predict(new).shares
    monkeypatch.setattr(neighbours, "FEWEST_STORED", 1)
    assert np.allclose(fit(learner, sample).predict(new).shares, expected)


def test_single_precision_calibrates_many_classes_as_double_does(monkeypatch):
    random = np.random.default_rng(0)
    shares = random.dirichlet(np.full(40, 0.1), 800)
    classes = np.where(random.random(800) < 0.5, shares.argmax(axis=1), np.arange(800) % 40)
    calibrator = Calibrator(shares, sample_of(np.zeros((800, 1)), classes))
    single = calibrator.fit().calibration.probabilities(shares)
    monkeypatch.setattr(vector_scaling, "MANY_CLASSES", 1000)
    assert np.allclose(calibrator.fit().calibration.probabilities(shares), single, atol=1e-3)


def test_a_very_deep_trees_lines_stay_short():
    numbers = np.arange(6000)
    sample = sample_of(numbers[:, None], numbers % 2)
    learner = DecisionTree(pruning="none", min_leaf=1, criterion="gini", collapse=False)
    tree = fit(learner, sample).describe().find(Tree)
    lines = tree.as_text().splitlines()
    assert len(lines) == tree.size - 1
    assert max(map(len, lines)) < 4 * MOST_BARS + 40
    assert any(line.startswith(f"[depth {tree.depths.max()}] x0") for line in lines)
