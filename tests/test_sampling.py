import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from leaks import LIMIT, area_by_luck, noise
from scipy.spatial.distance import cdist
from tables import table_of

from fitbench.datasets import dataset
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table, write_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.bayes.naive import NaiveBayes
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.meta.sampling.asmo import Asmo
from fitbench.engine.meta.sampling.base import Skew
from fitbench.engine.meta.sampling.catalogue import SAMPLERS
from fitbench.engine.meta.sampling.simple import Over, Smote
from fitbench.engine.meta.sampling.space import NeighbourSpace
from fitbench.engine.metrics.costs import Costs
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.text import text_report
from fitbench.engine.runner import run
from fitbench.engine.studies.resampling import resample_all

seeds = st.integers(0, 10**6)


def resampled(table, sampler, seed=1, learner=None):
    return sampler.resample(
        Skew.of(Sample.of(table), None),
        learner or NaiveBayes(),
        Context.plain(Sample.of(table), seed),
    )


def mixed(seed, rare=12):
    random, y = np.random.default_rng(seed), ["big"] * 90 + ["middle"] * 30 + ["rare"] * rare
    table = table_of(
        x=random.normal(size=len(y)),
        n=random.integers(20, size=len(y)),
        c=[f"c{each}" for each in random.integers(3, size=len(y))],
        y=y,
    )
    table.values[:, :3][random.random((len(y), 3)) < 0.1] = np.nan
    return table


def plane(common, rare):
    x, z = np.vstack([common, rare]).T
    return table_of(x=x, z=z, y=["common"] * len(common) + ["rare"] * len(rare))


@pytest.mark.parametrize(
    ("kind", "sizes"),
    [
        ("over", [90, 30, 90]),
        ("under", [12, 30, 12]),
        ("od", [33, 30, 33]),
        ("smote", [48, 30, 48]),
        ("reweight", [44, 44, 44]),
    ],
)
def test_the_sizes_afterwards(kind, sizes):
    table = mixed(0)
    assert resampled(table, SAMPLERS[kind]()).sample(table).class_weights == pytest.approx(sizes)


@pytest.mark.parametrize("sampler", [Smote(), Asmo(two_class="always")], ids=["smote", "asmo"])
@given(seed=seeds)
def test_new_rows_lie_between_their_parents_and_repeat_with_the_seed(sampler, seed):
    table = mixed(seed, rare=5)
    done = resampled(table, sampler, seed)
    new, own, other = (
        done.made.values,
        table.values[done.made.seeds],
        table.values[done.made.partners],
    )
    assert np.array_equal(new, resampled(table, sampler, seed).made.values, equal_nan=True)
    assert np.array_equal(np.isnan(new), np.isnan(own))
    assert not ((new < np.fmin(own, other)) | (new > np.fmax(own, other)))[:, :2].any()
    assert not (np.nan_to_num(new[:, 1]) % 1).any()
    assert ((new == own) | (new == other) | np.isnan(new))[:, 2].all()
    big, _, rare = done.sample(table).class_weights
    assert (new[:, 3] == 2).all() and rare <= big


@pytest.mark.parametrize("width", [2, 12])
def test_neighbours_are_the_nearest_rows(width):
    sample = Sample.of(noise(80, width))
    points = sample.values / sample.values.std(axis=0)
    expected = cdist(points, points).argsort()[:, 1:6]
    assert np.array_equal(NeighbourSpace.of(sample).nearest(sample.rows, sample.rows, 5), expected)


@pytest.mark.parametrize("kind", SAMPLERS)
def test_no_sampler_leaks(kind):
    recipe = Recipe(learner=NearestNeighbours(k=3), sampler=SAMPLERS[kind]())
    assert area_by_luck(noise(100, 4, rare=0.2), recipe, folds=2) <= LIMIT


def test_resampling_before_the_split_would_leak():
    def beforehand(table):
        return resampled(table, Smote()).sample(table).table

    assert (
        area_by_luck(noise(100, 4, rare=0.2), Recipe(learner=NearestNeighbours()), beforehand) > 0.7
    )


@pytest.mark.parametrize("kind", SAMPLERS)
@pytest.mark.parametrize("rare", [1, 2, 3])
def test_very_few_rare_rows_give_a_result(kind, rare):
    result = run(mixed(0, rare), Recipe(sampler=SAMPLERS[kind](), test=CrossValidation(folds=3)))
    assert result.scores.total == 120 + rare
    if kind in ("smote", "asmo"):
        assert "The rare class has" in " ".join(result.description.remarks)


def test_equal_classes_are_left_alone():
    done = resampled(read_table(dataset("iris")), Smote())
    assert (len(done.kept), done.made) == (150, None)


def test_the_sparsity_test_tells_scattered_rare_rows_from_a_clump():
    random = np.random.default_rng(0)
    common = random.uniform(-5, 5, (900, 2))
    scattered = resampled(plane(common, random.uniform(-5, 5, (15, 2))), Asmo()).feedback
    clumped = resampled(plane(common, random.normal(0, 0.1, (15, 2))), Asmo()).feedback
    assert (scattered.two_class, clumped.two_class, clumped.isolated) == (True, False, 0)


def test_clustering_finds_separate_groups_and_dissolves_a_small_one():
    random = np.random.default_rng(0)
    groups = [
        random.normal(centre, 0.1, (size, 2)) for centre, size in ((-4, 45), (4, 45), ((4, -1), 4))
    ]
    done = resampled(
        plane(random.uniform(-5, 5, (900, 2)), np.vstack(groups)), Asmo(two_class="always")
    )
    assert sorted(done.feedback.sizes) == [45, 49]


def test_two_class_generation_does_not_bridge_the_common_class_as_smote_does():
    random = np.random.default_rng(0)
    table = plane(random.uniform(-5, 5, (900, 2)), [(x, z) for x in (-4, 0, 4) for z in (-4, 4)])

    def farthest(sampler):
        return (
            cdist(resampled(table, sampler).made.values[:, :2], table.values[900:, :2])
            .min(axis=1)
            .max()
        )

    assert farthest(Asmo()) < 0.4 < 2 < farthest(Smote())


def test_feedback_raises_the_rates_only_where_that_helps():
    random = np.random.default_rng(0)
    common, sampler = random.normal(size=(800, 2)), Asmo(two_class="never")
    apart, overlapping = (plane(common, random.normal(at, 1, (25, 2))) for at in (20, 1.2))
    assert resampled(apart, sampler, learner=Logistic()).feedback.rates == ((1, 1),)
    ((over, keep),) = resampled(overlapping, sampler, learner=Logistic()).feedback.rates
    assert (1 + over) / keep >= 8


def test_probabilities_after_resampling_are_those_of_real_rows():
    table, recipe = read_table(dataset("abalone5")), Recipe(learner=Logistic(), sampler=Over())
    sample = Sample.of(table)
    raw, calibrated = (
        each.fit(sample).predict(sample).shares[:, 1].mean()
        for each in (recipe, recipe.changed(costs=Costs(aware=True)))
    )
    assert calibrated == pytest.approx(115 / 4177, abs=0.003)
    assert raw == pytest.approx(115 / 4177, abs=0.003)


@pytest.mark.parametrize("name", ["rows.arff", "rows.csv"])
def test_exported_synthetic_rows_are_set_aside_on_loading(tmp_path, name):
    table = mixed(0)
    done = resample_all(table, Recipe(sampler=Smote()))
    write_table(done.marked(table), tmp_path / name)
    again = read_table(tmp_path / name)
    assert again.values.shape == (len(done.kept), 4)
    assert "36 synthetic rows" in again.notes[-1]


def test_the_report_gives_asmos_decisions():
    report = text_report(run(mixed(0, 20), Recipe(sampler=Asmo(), test=CrossValidation(folds=2))))
    assert all(words in report for words in ("Isolated rare rows", "ASMO's trials", "G-mean"))
