import json
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from leaks import LIMIT, area_by_luck, noise
from tables import fit, table_of

from fitbench.datasets import dataset
from fitbench.engine.core.java_random import JavaRandom
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import inner_splits
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.search_space import axes_of
from fitbench.engine.meta.ensembles.bagging import Bagging
from fitbench.engine.meta.ensembles.boosting import AdaBoost
from fitbench.engine.meta.ensembles.drawing import Urn
from fitbench.engine.meta.ensembles.members import Members
from fitbench.engine.meta.ensembles.stacking import Stacking
from fitbench.engine.meta.ensembles.voting import Vote
from fitbench.engine.project import Project, open_project, save_project
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.fitting_graph import FittingGraph

# Weka 3.9.7's rows right, members and mean absolute error.
WEKA = json.loads(Path(__file__).with_name("weka.json").read_bytes())
AS_IN_WEKA = {
    "boosted stumps": AdaBoost(),
    "boosted trees": AdaBoost(base="tree"),
    "boosted OneR": AdaBoost(base="one-rule"),
    "bagged trees": Bagging(),
}
# Here two tests tie, and the last digit of a sum of weights decides between them.
NEAR_TIES = {("vote", "boosted trees"), ("weather.numeric", "boosted stumps")}
SMALL = [
    Bagging(size=3),
    AdaBoost(size=3),
    Vote(members="tree,stump"),
    Stacking(members="tree,stump", folds=2),
]
each_ensemble = pytest.mark.parametrize("learner", SMALL, ids=lambda learner: learner.kind)
LABOR = read_table(dataset("labor"))


class Spy(Learner):
    """Keeps the samples that it is fitted on."""

    title = "Spy"
    seen: ClassVar[list] = []

    def fit(self, sample, context):
        self.seen.append(sample)
        return MajorityModel.of(sample)

    def refusal(self, sample):
        return "" if (sample.weights == 1).all() else "No weights."


@pytest.fixture
def spy():
    Spy.seen.clear()
    return Spy()


@pytest.mark.parametrize("name", WEKA)
def test_the_bundled_sets_give_wekas_figures(name):
    table = read_table(dataset(name))
    for title, learner in AS_IN_WEKA.items():
        result, expected = run(table, Recipe(learner=learner)), WEKA[name][title]
        found = [result.scores.correct, len(result.model.members), result.scores.mae]
        if (name, title) in NEAR_TIES:
            assert found[0] == pytest.approx(expected[0], abs=1)
            assert found[2] == pytest.approx(expected[2], abs=0.02)
        else:
            assert found == pytest.approx(expected, abs=1e-7), title


@pytest.mark.parametrize("name", ["labor", "vote", "contact-lenses"])
def test_a_vote_gives_wekas_count(name):
    nearest = {"kind": "knn", "k": 1, "weighting": "equal", "distance": "weka"}
    learner = Vote(members=("tree", "naive-bayes", nearest))
    result = run(read_table(dataset(name)), Recipe(learner=learner))
    assert result.scores.correct == WEKA[name]["vote"][0]


@given(st.lists(st.sampled_from([0.01, 0.5, 1, 1, 7]), min_size=1, max_size=30))
def test_each_row_is_drawn_in_proportion_to_its_weight(weights):
    urn, count = Urn.of(np.array(weights, float)), len(weights)
    own = (urn.limits - np.arange(count)).clip(0, 1)
    chances = (own + np.bincount(urn.aliases, 1 - own, count)) / count
    assert chances == pytest.approx(np.array(weights) / sum(weights))
    assert set(urn.draw(JavaRandom(1))) <= set(range(count))


@each_ensemble
def test_shuffled_labels_give_no_skill(learner):
    assert area_by_luck(noise(attributes=20), Recipe(learner=learner)) < LIMIT


def test_copies_and_groups_stay_together_at_any_depth(spy):
    table = table_of(ward=np.arange(60) // 3, x=np.arange(60), y=["a", "b"] * 30)
    for group in None, 0:
        nested = Bagging(size=2, base=Stacking(members=(spy,), combiner=spy, folds=3))
        fit(nested, Sample.of(replace(table, group_index=group)))
        *inner, combiner, bag = spy.seen[:5]
        assert bag.has_repeats
        for training in inner:  # each has all the copies of a row, and all of a group, or none
            assert np.isin(bag.families, training.families).sum() == len(training)
        assert sorted(combiner.families) == sorted(bag.families)
        for split in inner_splits(bag, 3, 1):
            assert not set(split.training.rows) & set(split.held_out.rows)
        spy.seen.clear()


def test_drawn_rows_weigh_one_so_a_member_need_not_take_weights(spy):
    weighted = Sample.of(replace(LABOR, weights=np.arange(1.0, 58)))
    assert Vote(members=("tree", spy)).refusal(weighted) == "No weights."
    assert Stacking(combiner=spy).refusal(weighted) == "No weights."
    assert Bagging(base=spy).refusal(weighted) == ""
    fit(Bagging(base=spy, size=5), weighted)
    assert {weight for bag in spy.seen for weight in bag.weights} == {1}
    assert np.mean([bag.rows for bag in spy.seen]) > 33
    assert AdaBoost(base="one-rule").tags.weights and not Vote(members="one-rule").tags.weights


def test_the_fitting_graph_fits_each_member_once_in_a_fold(spy):
    result = run(LABOR, Recipe(learner=Bagging(base=spy), test=CrossValidation(folds=2)))
    spy.seen.clear()
    sizes = FittingGraph().run(result).axis.values
    assert (sizes[0], sizes[-1], len(spy.seen)) == (1, 50, 100)
    assert "seed" not in [axis.key for axis in axes_of(Bagging())]


@pytest.mark.parametrize("learner", [Bagging(), AdaBoost(), AdaBoost(resample=True)])
def test_members_that_are_reused_give_the_same_model(learner):
    shared, context = Sample.of(LABOR), Context.plain(Sample.of(LABOR))
    for changes in {"size": 3}, {"size": 7}, {"size": 2}, {"size": 7, "seed": 5}:
        reused = learner.changed(**changes).fit(shared, context)
        fresh = learner.changed(**changes).fit(Sample.of(LABOR), context)
        assert np.array_equal(reused.predict(shared).shares, fresh.predict(shared).shares)


@each_ensemble
def test_works_inside_the_other_steps_and_is_reopened(learner, tmp_path):
    steps = [
        {"sampler": {"kind": "smote"}, "costs": {"aware": True, "fn": 5}},
        {"choosing": {"tune": "holdout"}, "costs": {"aware": True, "way": "weights", "fn": 2}},
        {"hba": {}, "preparation": {"group": "working-hours"}},
    ]
    common = {"learner": learner, "test": {"kind": "split"}}
    runs = tuple(run(LABOR, Recipe(**common, **each)) for each in steps)
    save_project(Project(LABOR, LABOR, runs[0].recipe, runs), tmp_path / "runs.fitbench")
    for before, after in zip(runs, open_project(tmp_path / "runs.fitbench").runs, strict=True):
        rows = Sample.of(before.table)
        assert after.recipe == before.recipe and after.description.text == before.description.text
        assert np.array_equal(after.model.predict(rows).shares, before.model.predict(rows).shares)
        assert after.description.find(Members).descriptions


def test_settings_names_and_counts_recurse():
    learner = Vote().with_paths(
        {"members": "tree,adaboost", "members.2.base": "tree", "members.2.base.confidence": "0.1"}
    )
    lines = dict(learner.lines())
    assert lines["Decision tree (1): confidence"] == "0.25"
    assert lines["AdaBoost (2): decision tree: confidence"] == "0.1"
    assert (learner.fits(4), learner.tags.any_order) == (11, False)
    assert learner.members[1].name == "AdaBoost (Tree)"


def test_a_lone_boosted_member_answers_for_itself_and_says_why():
    sample = Sample.of(table_of(x=np.arange(10), y=["a"] * 5 + ["b"] * 5))
    model = fit(AdaBoost(), sample)
    assert set(model.predict(sample).shares.flat) == {0, 1}
    assert "made no mistake" in model.describe().find(Members).caption
