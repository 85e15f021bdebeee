"""What a fit may see, and that each part of a recipe reaches it."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pytest
from tables import fit, table_of

from fitbench.datasets import dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import inner_splits
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.forest import RandomForest
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.meta.sampling.catalogue import SAMPLERS
from fitbench.engine.meta.sampling.resampled import Rebalanced
from fitbench.engine.meta.tuning import Tuning
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.text import text_report
from fitbench.engine.runner import run
from fitbench.engine.studies.permutation_test import with_shuffled_labels

DIABETES = read_table(dataset("diabetes"))
TWO_FOLDS = {"kind": "cross-validation", "folds": 2}


def noise(rows=300, rare=0.5, weights=None):
    random = np.random.default_rng(0)
    y = np.where(np.arange(rows) < rare * rows, "rare", "common").tolist()
    return table_of(weights, a=random.normal(size=rows), b=random.normal(size=rows), y=y)


class Witness(Learner):
    """Keeps what it was given."""

    seen: ClassVar[list] = []

    def fit(self, sample, context):
        self.seen.append((sample, context))
        return MajorityModel.of(sample)


def test_inner_validation_scores_rows_that_it_did_not_train_on():
    model = Recipe(learner="knn", choosing={"tune": "cross-validation"}).fit(Sample.of(noise()))
    assert min(model.describe().find(Tuning).costs) > 35  # a memorised row would cost nothing


def test_tuning_goes_by_the_costs():
    def tuning(**costs):
        recipe = Recipe(learner="logistic", choosing={"tune": "holdout"}, costs=costs or None)
        return recipe.fit(Sample.of(DIABETES)).describe().find(Tuning)

    assert tuning(fp=100, fn=1).value < tuning().value
    assert tuning(fp=10, fn=10).costs == pytest.approx(10 * np.array(tuning().costs))


@pytest.mark.parametrize(
    "around", [{}, {"sampler": {"kind": "under"}}, {"costs": {"aware": True}}, {"hba": {}}]
)
def test_the_seed_reaches_the_learner(around):
    Witness.seen.clear()
    run(noise(60, 0.3), Recipe(learner=Witness(), seed=7, test=TWO_FOLDS, **around))
    assert {context.seed for _, context in Witness.seen} == {7}


def test_the_baseline_knows_only_the_training_rows():
    result = run(noise(10), Recipe(learner="majority", test={"kind": "leave-one-out"}))
    assert result.scores.baseline == 0  # leaving a row out makes the other class the larger
    assert result.scores.rae == pytest.approx(100)


def test_the_forest_keeps_to_its_depth():
    assert (
        "Mean depth: 2.0"
        in fit(RandomForest(trees=5, max_depth=2), Sample.of(DIABETES)).describe().text
    )


@pytest.mark.parametrize("pruning", ["post", "none", "pre", "mdl", "reduced-error"])
def test_depth_and_size_limit_every_kind_of_tree(pruning):
    shallow = run(DIABETES, Recipe(learner=DecisionTree(pruning=pruning, max_depth=1))).tree
    small = run(DIABETES, Recipe(learner=DecisionTree(pruning=pruning, max_nodes=5))).tree
    assert shallow.size == 3 and 1 < small.size <= 5


def test_tuning_a_tree_keeps_the_users_settings():
    learner = DecisionTree(min_leaf=60, pruning="none", criterion="gini")
    result = run(DIABETES, Recipe(learner=learner, choosing={"tune": "holdout"}, test=TWO_FOLDS))
    assert result.tree.weights.min() >= 60
    assert "tuned" in next(
        line for line in text_report(result).splitlines() if "Most nodes" in line
    )


def test_a_mistyped_tuning_key_is_refused():
    with pytest.raises(InputError, match=r"no setting “confidense”.*confidence"):
        run(DIABETES, Recipe(choosing={"tune": "holdout", "tuned": "confidense"}))


def test_a_setting_without_effect_is_refused_and_none_lingers():
    with pytest.raises(InputError, match="omega has no effect unless pruning is pessimistic"):
        Recipe.checked(learner={"kind": "tree", "omega": 2})
    assert DecisionTree(confidence=0.1).changed(pruning="mdl") == DecisionTree(pruning="mdl")


@pytest.mark.parametrize("sampler", ["over", "od", "smote", "asmo"])
def test_a_rows_copies_and_offspring_stay_on_its_side_of_an_inner_split(sampler):
    Witness.seen.clear()
    Recipe(learner=Witness(), sampler={"kind": sampler}).fit(Sample.of(noise(200, 0.1)))
    rows = Witness.seen[-1][0]
    assert rows.class_weights[0] > 20
    for split in inner_splits(rows, 3, 1):
        training, held_out = (
            {*side.families, *side.table.partners[side.rows]}
            for side in (split.training, split.held_out)
        )
        assert not training & held_out


def test_reduced_error_pruning_does_not_prune_on_copies():
    recipe = Recipe(learner=DecisionTree(pruning="reduced-error"), sampler={"kind": "over"})
    assert (
        run(noise(1000, 0.05), recipe.changed(test={"kind": "training"})).tree.size < 100
    )  # pruned on copies, it has 127


@pytest.mark.parametrize("sampler", ["over", "under", "od", "smote"])
def test_samplers_count_weights(sampler):
    """The class with more rows is the lighter one."""
    table = noise(100, 0.7, np.where(np.arange(100) < 70, 1, 20))
    recipe = Recipe(learner="majority", sampler={"kind": sampler})
    done = recipe.fit(Sample.of(table)).describe().find(Rebalanced)
    assert done.before.tolist() == [70, 600]
    assert done.after == pytest.approx(SAMPLERS[sampler]().sizes(70, 600))


def test_a_shuffled_label_takes_its_weight_along():
    table = noise(100, 0.2, np.where(np.arange(100) < 20, 4, 1))
    shuffled = with_shuffled_labels(table, np.random.default_rng(0))
    assert (shuffled.classes != table.classes).any()
    assert np.array_equal(shuffled.weights, np.where(shuffled.classes == 0, 4, 1))


def test_a_cancel_stops_a_job_between_its_fits():
    Witness.seen.clear()

    def cancel():
        if len(Witness.seen) > 1:
            raise KeyboardInterrupt

    sample = Sample.of(noise())
    context = replace(Context.plain(sample), check_cancelled=cancel)
    with pytest.raises(KeyboardInterrupt):
        Recipe(learner=Witness(), costs={"aware": True}).assembled().fit(sample, context)
    assert len(Witness.seen) == 2


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "settings",
    [
        *({"learner": kind} for kind in ("tree", "logistic", "svm", "knn", "naive-bayes")),
        *(
            {"preparation": {"filters": [{"kind": kind}]}}
            for kind in ("fill", "normalise", "standardise", "discretise")
        ),
        {"preparation": {"filters": [{"kind": "discretise", "way": "width"}]}},
        {"sampler": {"kind": "smote"}},
    ],
    ids=str,
)
def test_values_near_the_largest_float_just_work(settings):
    x = np.append(np.linspace(-1, -0.5, 40), np.linspace(0.5, 1, 20)) * 1.7e308
    table = table_of(x=x, y=["low"] * 40 + ["high"] * 20)
    assert run(table, Recipe(**settings, test=TWO_FOLDS)).scores.accuracy > 0.9
