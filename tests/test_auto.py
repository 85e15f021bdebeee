"""Boosted trees and Auto."""

from dataclasses import replace

import numpy as np
import pytest
from tables import fit, table_of

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.cells import SparseCells
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.boosted import growing
from fitbench.engine.learners.boosted.folds import sized_splits
from fitbench.engine.learners.boosted.sums import TreeSum
from fitbench.engine.learners.boosting import BoostedTrees
from fitbench.engine.meta.auto.blending import Temperature, greedy_weights
from fitbench.engine.meta.auto.leaderboard import Leaderboard
from fitbench.engine.meta.auto.learner import Auto
from fitbench.engine.project import Project, open_project, save_project
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

TWO_FOLDS = {"kind": "cross-validation", "folds": 2}


def signal(rows=80, rare=0.5):
    random = np.random.default_rng(0)
    x, z = random.normal(size=(2, rows))
    risk = x + random.normal(size=rows) / 2
    labels = np.where(risk > np.quantile(risk, 1 - rare), "yes", "no").tolist()
    return table_of(x=x, z=z.clip(min=0), y=labels)


def grown_by_lightgbm(classes):
    """With gaps in one number, none in another, and attributes of few and of many labels."""
    random = np.random.default_rng(classes)
    rows = np.hstack([random.normal(size=(400, 2)), random.integers(0, [4, 70], (400, 2))])
    labels = (rows @ [1, 1, 1, 0] + rows[:, 3] % 3).round() % classes
    rows[::9, 0] = rows[::11, 3] = np.nan
    lightgbm = growing.load_lightgbm()
    parameters = {"objective": "multiclass", "num_class": classes}
    if classes == 2:
        parameters = {"objective": "binary"}
    parameters |= {"verbose": -1, "min_data_per_group": 2, "cat_smooth": 1, "num_threads": 1}
    dataset = lightgbm.Dataset(rows, labels, categorical_feature=[2, 3])
    booster = lightgbm.train(parameters, dataset, 4)
    trees = TreeSum.read(booster.model_to_string(), 4, booster.num_model_per_iteration())
    return booster, trees, rows


@pytest.mark.parametrize("classes", [2, 3])
def test_the_stored_trees_answer_as_lightgbm_does(classes):
    booster, trees, rows = grown_by_lightgbm(classes)
    rows[::5, 1], rows[::7, 2], rows[::13, 3] = np.nan, np.nan, 500
    trees.validate()
    assert trees.label_runs[:, 1].max() > 1
    expected = booster.predict(rows).reshape(len(rows), -1)
    assert np.allclose(trees.probabilities(rows)[:, -expected.shape[1] :], expected)


@pytest.mark.parametrize("field", ["roots", "columns", "children", "label_runs"])
@pytest.mark.parametrize(
    "damage", [lambda a: a + 10**6, lambda a: a - 10**6, lambda a: a[:0], lambda a: a * 1.0]
)
def test_damaged_trees_are_refused(field, damage):
    trees = grown_by_lightgbm(2)[1]
    with pytest.raises(ValueError, match="trees"):
        replace(trees, **{field: damage(getattr(trees, field))}).validate()


def test_trees_that_go_round_in_a_circle_are_refused():
    trees = grown_by_lightgbm(2)[1]
    with pytest.raises(ValueError, match="damaged"):
        replace(trees, children=0 * trees.children).validate()


@pytest.mark.parametrize("kind", ["boosted-trees", "auto"])
def test_without_openmp_the_remedy_is_given(kind, monkeypatch):
    def fail(*_):
        raise OSError("libgomp.so.1: cannot open shared object file")

    monkeypatch.setattr(growing, "load_libraries", fail)
    Recipe(learner=kind).warm_up()  # idle workers do this for every learner
    with pytest.raises(InputError, match=r"OpenMP runtime.*To get it"):
        run(signal(), Recipe(learner=kind))


def test_boosting_stops_early_on_noise():
    random = np.random.default_rng(0)
    table = table_of(x=random.normal(size=200), z=random.normal(size=200), y=["a", "b"] * 100)
    assert fit(BoostedTrees(), Sample.of(table)).fitted.rounds < 30


def test_a_large_table_holds_out_few_rows_unless_a_class_is_rare():
    def folds(positives):
        labels = ["yes"] * positives + ["no"] * (30_000 - positives)
        return len(sized_splits(Sample.of(table_of(x=np.arange(30_000), y=labels)), 5, 1))

    assert (folds(10_000), folds(100)) == (1, 5)


def test_the_temperature_undoes_overconfidence_but_never_makes_certain():
    random = np.random.default_rng(0)
    true = random.dirichlet([1, 1], 4000)
    classes = (random.random(4000) < true[:, 1]).astype(int)
    too_sure = true**2 / (true**2).sum(axis=1, keepdims=True)
    assert Temperature.fit(too_sure, classes, np.ones(4000)).sharpness == pytest.approx(0.5, 0.1)
    faultless = np.tile([[0.9, 0.1], [0.1, 0.9]], (10, 1))
    scaled = Temperature.fit(faultless, np.arange(20) % 2, np.ones(20)).apply(faultless)
    assert 0.9 < scaled.max() < 0.99


def test_the_blend_takes_members_that_make_up_for_each_other():
    of_truth = np.array([[0.9, 0.2], [0.2, 0.9], [0.3, 0.3]])
    assert greedy_weights(of_truth, np.ones(2), 10).tolist() == [0.5, 0.5, 0]


def test_inner_folds_keep_groups_whole():
    """Each group is copies of one row with a random class, which only a leak could predict."""
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(30), 4)
    x, z = random.normal(size=(2, 30))[:, group]
    table = table_of(group=group, x=x, z=z, y=["ab"[each % 2] for each in group])

    def inner_loss(table):
        return Recipe(learner="auto").fit(Sample.of(table)).leaderboard.blend.log_loss

    assert inner_loss(replace(table, group_index=0)) > 0.55 > 0.2 > inner_loss(table)


def test_a_member_alone_is_fitted_as_it_is_in_the_blend():
    rows = Sample.of(signal())
    blended = fit(Auto(), rows).leaderboard
    (alone,) = fit(Auto(only="rank-svm"), rows).leaderboard.members
    assert sum(each.weight for each in blended.members) == pytest.approx(1)
    assert replace(alone, weight=0) in [replace(each, weight=0) for each in blended.members]
    assert "gives up" in blended.as_text()


def test_a_sparse_table_is_learned_from():
    table = signal()
    rows = Sample.of(replace(table, values=SparseCells.of(table.values)))
    model = Recipe(learner="auto").fit(rows)
    assert np.mean(model.predict(rows).decisions == rows.classes) > 0.8


def test_costs_take_one_fit_and_survive_a_project(tmp_path):
    recipe = Recipe(learner="auto", costs={"fn": 10, "aware": True}, test=TWO_FOLDS)
    result = run(signal(rare=0.15), recipe)
    assert recipe.fits(result.table) == 1
    tested = result.predictions
    assert (
        (tested.shares[:, result.positive] > 1 / 11) == (tested.decisions == result.positive)
    ).all()
    save_project(Project(result.source, result.table, recipe, (result,)), tmp_path / "p.fitbench")
    (again,) = open_project(tmp_path / "p.fitbench").runs
    rows = Sample.of(result.table)
    assert np.array_equal(again.model.predict(rows).shares, result.model.predict(rows).shares)
    assert again.description.find(Leaderboard).measure.id == "roc_area"
