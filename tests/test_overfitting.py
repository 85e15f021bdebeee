from itertools import pairwise

import numpy as np
import pytest
from leaks import LIMIT, area_by_luck, noise

from fitbench.datasets import dataset
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.bayes.naive import NaiveBayes
from fitbench.engine.learners.search_space import axes_of
from fitbench.engine.learners.tree.growing import Grown
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.search import Search
from fitbench.engine.meta.selection import Narrowing, Selection
from fitbench.engine.metrics.measures import ACCURACY
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.text import text_report
from fitbench.engine.runner import run
from fitbench.engine.studies.fitting_graph import FittingGraph, recipe_at
from fitbench.engine.studies.learning_curve import LearningCurve, growing_parts
from fitbench.engine.studies.permutation_test import PermutationTest
from fitbench.engine.studies.pruning import PruningComparison

DIABETES = run(read_table(dataset("diabetes")), Recipe())
FORWARD = Search(select="forward", shortlist=4)


def test_a_trees_training_error_vanishes_while_its_held_out_error_turns_upward(monkeypatch):
    grown, grow = [], Grown.of
    monkeypatch.setattr(Grown, "of", lambda *arguments: grown.append(1) or grow(*arguments))
    study = FittingGraph().run(DIABETES)
    training, held_out = (
        study.graph.mean(each) for each in (study.graph.training, study.graph.held_out)
    )
    assert len(grown) == 11  # one for each fold, and one from all rows for the sizes
    assert (np.diff(training) <= 0).all() and training[-1] < 0.5
    assert held_out[0] == pytest.approx(study.graph.base_rate)
    assert held_out[0] > held_out.min() + 8 and held_out[-1] > held_out.min() + 4
    again = run(DIABETES.source, recipe_at(DIABETES.recipe, "max_nodes", study.axis.values[3]))
    assert 100 * (1 - again.scores.accuracy) == pytest.approx(held_out[3])


@pytest.mark.parametrize("kind", [each for each in LEARNERS if each not in ("majority", "stump")])
def test_every_setting_of_every_learner_can_be_varied(kind):
    learner = LEARNERS[kind]()
    assert axes_of(learner)
    for axis in axes_of(learner):
        assert len({learner.at(axis.key, value).model_dump_json() for value in axis.values}) > 1
        if "." not in axis.key:
            reached = [getattr(learner.at(axis.key, value), axis.key) for value in axis.values]
            assert reached == list(axis.values)


def test_a_graph_passes_through_the_score_of_a_learner_that_minds_the_order_of_rows():
    result = run(read_table(dataset("labor")), Recipe(learner=LEARNERS["bagging"]()))
    study = FittingGraph().run(result)
    own = study.graph.mean(study.graph.held_out)[study.axis.values.index(10)]
    assert own == pytest.approx(100 * (1 - result.scores.accuracy))


def test_the_learning_curve_ends_at_the_runs_own_error():
    graph = LearningCurve().run(DIABETES).graph
    assert graph.mean(graph.held_out)[-1] == pytest.approx(100 * (1 - DIABETES.scores.accuracy))
    parts = growing_parts(Sample.of(DIABETES.table), 1)
    assert all(set(small.rows) < set(large.rows) for small, large in pairwise(parts))
    assert parts[2].classes.mean() == pytest.approx(268 / 768, abs=0.02)


def test_shuffled_labels_tell_skill_from_luck():
    assert PermutationTest(shuffles=19).run(DIABETES).p_value(ACCURACY) == 0.05
    assert PermutationTest(shuffles=19).run(run(noise(60, 5), Recipe())).p_value(ACCURACY) > 0.05


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(choosing=Search(tune="cross-validation")),
        Recipe(learner=NaiveBayes(), choosing=FORWARD),
    ],
    ids=["tune", "select"],
)
def test_choosing_does_not_leak(recipe):
    assert (
        area_by_luck(noise(60, 200 if recipe.choosing.select == "off" else 30), recipe, folds=2)
        <= LIMIT
    )


def test_selecting_before_the_split_would_leak():
    def beforehand(table):
        sample = Sample.of(table)
        names = (
            Recipe(learner=NaiveBayes(), choosing=FORWARD)
            .fit(sample)
            .describe()
            .find(Selection)
            .names
        )
        return Narrowing(table).to([*map(table.index_of, names)])

    assert area_by_luck(noise(60, 20), Recipe(learner=NaiveBayes()), beforehand) > LIMIT


def test_the_report_shows_what_each_fold_chose():
    choosing = Search(tune="holdout", select="forward")
    result = run(
        read_table(dataset("iris")), Recipe(choosing=choosing, test=CrossValidation(folds=3))
    )
    assert [set(each) for each in result.choices] == [{"Attributes, in order", "Most nodes"}] * 4
    assert result.description.find(Selection).names[0].startswith("petal")
    assert "=== Chosen in each fold ===" in text_report(result)


def test_comparing_the_pruning_methods():
    rows = {name: figures for name, *figures in PruningComparison().run(DIABETES).grid.rows}
    assert len(rows) == 7
    assert rows["Error-based (C4.5)"] == ["39", "20", "15.9%", "17.2%", "1246", "26.2%"]
