import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.recipe import Recipe
from fitbench.engine.weka.translation import with_scheme

IRIS = read_table(dataset("iris"))
# What Weka 3.9.7 writes for each scheme, with its default options spelt out.
COPIED = Path(__file__).with_name("copied.txt").read_text("utf-8").splitlines()
INEXACT = "SMO", "MultilayerPerceptron", "RandomForest", "Logistic", "REPTree", "Bagging"


def translated(text, recipe=None):
    return with_scheme(recipe or Recipe(), text, lambda: IRIS)


@pytest.mark.parametrize("text", COPIED, ids=lambda text: text.split()[0].rpartition(".")[2])
def test_default_options_spelt_out_change_nothing(text):
    name = text.split()[0]
    recipe, notes = translated(text)
    if "cost-matrix" not in text and "IBk" not in text.removeprefix(name):
        assert (recipe, notes) == translated(name)
    if "classifiers" in name:
        assert any("nearest settings" in note for note in notes) == name.endswith(INEXACT)


def test_every_learner_that_names_a_counterpart_is_reached_by_that_name():
    for kind, learner in LEARNERS.items():
        if learner.weka_name:
            assert translated(learner.weka_name)[0].learner.kind == kind


def test_nested_and_quoted_options_reach_their_learners():
    recipe, _ = translated(
        "Scheme:  FilteredClassifier -F “Remove -V -R 3-last” -W meta.Vote -- "
        '-B "IBk –K 3" -B "AdaBoostM1 -I 5 -W Bagging -- -I 2 -W j48 -- -U -B"'
    )
    nearest, boosted = recipe.learner.members
    assert recipe.preparation.filters[0].names == ("sepallength", "sepalwidth")
    assert (nearest.k, nearest.distance, boosted.size, boosted.base.size) == (3, "weka", 5, 2)
    assert boosted.base.base == LEARNERS["tree"](pruning="none", binary_splits=True)


def test_a_scheme_replaces_the_last_one():
    text = "CostSensitiveClassifier -cost-matrix '[0 1 1; 1 0 1; 9 9 0]' -W FilteredClassifier"
    first, _ = translated(text)
    assert first.weights_by_cost and translated(text, first)[0] == first
    second, notes = translated("J48", first)
    assert not second.cost_aware and "deciding by cost" in notes[0]
    assert "still applies" in notes[1]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("J48 -doNotMakeSplitPointActualValue", "-doNotMakeSplitPointActualValue"),
        ("NaiveBayes -K", "NaiveBayes's option -K"),
        ("Bagging -P 50", "Bagging's -P 50"),
        ("AdaBoostM1 -W J48 -C 0.1", "after “--”"),
        ("Vote -R MAJ", "-R MAJ"),
        ("IBk -A 'LinearNNSearch -A ManhattanDistance'", "ManhattanDistance"),
        ("BayesNet -Q weka.classifiers.bayes.net.search.global.K2", "global.K2"),
        ("LMT", "no LMT"),
        ("Bagging -W FilteredClassifier", "inside an ensemble"),
        ("J48 -C", "needs a value"),
        ("J48 -C high", "takes a number"),
        ("J48 -C 0.9", "confidence cannot be 0.9"),
        ('Vote -B "J48', "not closed"),
        ("Remove -R 9", "5 attributes"),
        ("CostSensitiveClassifier -cost-matrix '[0 1; 5 0]'", "3 classes"),
        ("Bagging -W " + "Bagging -- -W " * 300 + "J48", "deep"),
        ("", "starts with"),
    ],
    ids=lambda text: text[:20],
)
def test_what_we_lack_is_refused_by_name(text, named):
    with pytest.raises(InputError, match=named):
        translated(text)


WORDS = sorted({word for text in COPIED for word in text.split()} | {"0", "-3", "1e400", '""'})


@given(st.sampled_from(COPIED), st.lists(st.sampled_from(WORDS), max_size=4))
def test_any_options_give_a_recipe_or_a_plain_message(text, words):
    try:
        assert translated(" ".join([text.split()[0], *words]))[0].name
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("text", "correct"),
    [
        ("Bagging -W JRip", 143),
        ("AdaBoostM1 -W weka.classifiers.trees.J48", 140),
        ("Vote -B J48 -B NaiveBayes -B IBk", 143),
        ("BayesNet -D -Q TAN -- -S BAYES -E SimpleEstimator -- -A 0.5", 141),
        ("NaiveBayesMultinomial", 143),
        ("AttributeSelectedClassifier", 144),
    ],
)
def test_the_command_line_gives_wekas_count(text, correct, capsys):
    assert main(["run", "iris", "--weka", text, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["correct"] == correct
