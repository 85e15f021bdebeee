from dataclasses import replace

import numpy as np
import pytest
from leaks import LIMIT, area_by_luck, noise
from tables import table_of

from fitbench.datasets import dataset
from fitbench.engine.checks.profile import Profile
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.evaluation_methods import SuppliedFile
from fitbench.engine.data.files import read_table, write_table
from fitbench.engine.data.information import entropy_cuts, gain_and_ratio
from fitbench.engine.data.sample import Sample
from fitbench.engine.filters import columns, learned, rows
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.learners.bayes.naive import NaiveBayes
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

IRIS = read_table(dataset("iris"))
TABLE = table_of(x=[1, 2, None, 9, 2], c=["p", "q", "r", None, "q"], y=list("ababb"))


def shown(*filters, table=TABLE):
    preparation = Preparation(filters=filters)
    table = preparation.preview(preparation.apply(table))
    pairs = zip(table.attributes, table.values.T, strict=True)
    return {each.name: "|".join(map(each.text, column)) for each, column in pairs}


@pytest.mark.parametrize(
    ("chosen", "name", "expected"),
    [
        (columns.Remove(names=("x",)), "x", None),
        (columns.Keep(names=("x",)), "c", None),
        (columns.ChangeType(name="x"), "x", "1|2|?|9|2"),
        (columns.Relabel(name="c", labels=("p", "r"), to="q"), "c", "q|q|q|?|q"),
        (rows.RemoveRows(name="x", test="≥", value="2"), "x", "1|?"),
        (rows.RemoveRows(name="c", test="≠", value="Q"), "c", "q|?|q"),
        (rows.RemoveRows(name="c", test="missing"), "c", "p|q|r|q"),
        (rows.RemoveDuplicates(), "x", "1|2|?|9"),
        (learned.FillMissing(), "x", "1|2|3.5|9|2"),
        (learned.FillMissing(), "c", "p|q|r|q|q"),
        (learned.Normalise(), "x", "0|0.125|?|1|0.125"),
        (learned.Discretise(way="width", bins=2), "x", "(-inf, 5]|(-inf, 5]|?|(5, inf)|(-inf, 5]"),
    ],
)
def test_what_each_filter_does(chosen, name, expected):
    assert shown(chosen).get(name) == expected


def test_standardising_sampling_and_equal_frequencies():
    filters = rows.SampleRows(percent=40), learned.Standardise(names=("sepalwidth",))
    preparation = Preparation(
        filters=(*filters, learned.Discretise(way="frequency", bins=3, names=("petallength",)))
    )
    table = preparation.preview(preparation.apply(IRIS))
    assert Sample.of(table).class_weights.tolist() == [20, 20, 20]
    assert (table.values[:, 1].mean(), table.values[:, 1].std(ddof=1)) == pytest.approx((0, 1))
    assert np.bincount(table.values[:, 2].astype(int)) == pytest.approx([20, 20, 20], abs=2)


def test_cuts_and_ranks_are_wekas():
    sample = Sample.of(IRIS)
    assert entropy_cuts(sample, 2) == pytest.approx([2.45, 4.75])
    assert np.ravel([gain_and_ratio(sample, at) for at in (0, 3)]) == pytest.approx(
        [0.698, 0.381, 1.378, 0.871], abs=5e-4
    )


@pytest.mark.parametrize(
    ("chosen", "table"),
    [(learned.KeepTop(count=5, by="gain"), noise(40, 100)), (learned.Discretise(), noise(40, 100))],
    ids=["top-ranked", "entropy"],
)
def test_filters_that_learn_do_not_leak(chosen, table):
    honest = Recipe(preparation=Preparation(filters=(chosen,)), learner=NaiveBayes())
    assert area_by_luck(table, honest) <= LIMIT
    assert area_by_luck(table, Recipe(learner=NaiveBayes()), honest.preparation.preview) > LIMIT


def test_a_test_file_takes_the_filters_and_keeps_every_row(tmp_path):
    remeasured = IRIS.values + [0, 0, 0, 0.1, 0] * np.linspace(0.2, 0.4, len(IRIS))[:, None]
    remeasured[:, 0] += 0.1
    write_table(replace(IRIS, values=remeasured), tmp_path / "iris.csv")
    filters = (
        rows.RemoveRows(name="sepallength", test=">", value="7"),
        learned.Discretise(),
        columns.Remove(names=("sepalwidth",)),
        columns.Relabel(name="class", labels=("Iris-virginica", "Iris-versicolor")),
    )
    recipe = Recipe(
        preparation=Preparation(filters=filters), test=SuppliedFile(path=tmp_path / "iris.csv")
    )
    result = run(IRIS, recipe)
    assert (len(result.table), result.scores.confusion.tolist()) == (138, [[50, 0], [0, 100]])


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ([columns.Remove(names=("y",))], "class cannot be removed"),
        ([columns.ChangeType(name="c", to="numeric")], "“p” in “c”"),
        ([rows.RemoveRows(name="x", value="1,5")], "like 1234.5"),
        ([rows.RemoveRows(name="y", value=label) for label in "ab"], "no rows"),
        ([columns.Remove(names=("x",)), learned.Normalise(names=("x",))], "no attribute “x”"),
    ],
)
def test_a_filter_that_cannot_work_says_why(filters, message):
    with pytest.raises(InputError, match=message):
        shown(*filters)


def test_each_check_is_mended_by_its_fix():
    y, random = ["a"] * 30 + ["b"] * 28 + ["c", "d"], np.random.default_rng(0)
    source = table_of(
        case_id=random.permutation(60),
        same=[1] * 60,
        empty=[None] * 50 + list(range(10)),
        answer=y,
        x=np.arange(60) % 7,
        y=y,
    )
    preparation, met = Preparation(), []
    while found := [
        each for each in Profile.of(preparation.apply(source), preparation).findings if each.mended
    ]:
        met.append(found[0].text.split()[0])
        preparation = found[0].mended
    assert met[:4] == ["Like", "The", "Mostly", "Gives"]
    assert met[4:] == ["Under", "Under"]
    assert [source.attributes[at].name for at in preparation.apply(source).inputs] == ["x"]


def test_a_continuous_class_is_offered_bins():
    preparation = Preparation(class_name="petalwidth")
    (finding, *_) = Profile.of(preparation.apply(IRIS), preparation).findings
    assert len(run(IRIS, Recipe(preparation=finding.mended)).labels) == 3


def test_filters_run_in_the_users_order():
    fill, drop = learned.FillMissing(), rows.RemoveRows(name="x", test="missing")
    assert shown(fill, drop)["x"] == "1|2|3.5|9|2"
    assert shown(drop, fill)["x"] == "1|2|9|2"
