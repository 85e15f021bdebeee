"""The Bayesian learners, Weka's distance and the searches for attributes."""

import csv
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from leaks import LIMIT, area_by_luck, noise
from sklearn.naive_bayes import MultinomialNB
from tables import fit, table_of

from fitbench.datasets import dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.bayes import structure
from fitbench.engine.learners.bayes.graph import BayesGraph
from fitbench.engine.learners.bayes.layout import laid_out
from fitbench.engine.learners.bayes.multinomial import MultinomialBayes
from fitbench.engine.learners.bayes.network import BayesNet
from fitbench.engine.learners.network import NeuralNetwork
from fitbench.engine.meta.selection import Selection
from fitbench.engine.project import Project, open_project, save_project
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.html_blocks import as_html
from fitbench.engine.runner import run

TAN = BayesNet(search="tan")
IBK = {"kind": "knn", "weighting": "equal", "distance": "weka"}
SCHEMES = {
    "NaiveBayes": Recipe(learner="naive-bayes"),
    "NaiveBayesMultinomial": Recipe(learner="multinomial-bayes"),
    "BayesNet TAN": Recipe(learner=TAN),
    **{f"BayesNet K2 -P {n}": Recipe(learner=BayesNet(max_parents=n)) for n in (1, 2, 3)},
    **{f"IBk -K {k}": Recipe(learner=IBK | {"k": k}) for k in (1, 3)},
    "CfsSubsetEval": Recipe(choosing={"select": "cfs"}),
}
# Weka 3.9.7's figures. IBk's are left out where one tested row widens the ranges for another.
WEKA = list(csv.DictReader(Path(__file__).with_name("weka_bayes.csv").read_text().splitlines()))
TWO_FOLDS = {"kind": "cross-validation", "folds": 2}


def counts(rows=80):
    """The rare class uses the first word more, and the common one the second."""
    is_rare = np.arange(rows) % 4 == 0
    rates = np.where(is_rare[:, None], [4, 1, 2, 2], [1, 4, 2, 2])
    cells = np.random.default_rng(0).poisson(rates).T
    words = {f"word{at}": column for at, column in enumerate(cells)}
    return table_of(**words, y=["rare" if each else "common" for each in is_rare])


@pytest.mark.parametrize("weka", WEKA, ids=lambda row: f"{row['dataset']}, {row['scheme']}")
def test_the_bundled_sets_give_wekas_figures(weka):
    result = run(read_table(dataset(weka["dataset"])), SCHEMES[weka["scheme"]])
    assert result.scores.correct == int(weka["correct"])
    assert result.scores.mae == pytest.approx(float(weka["mean_absolute_error"]), abs=1e-7)
    if weka["scheme"].startswith("BayesNet"):
        assert result.description.find(BayesGraph).arcs == int(weka["size"])
    if weka["scheme"] == "CfsSubsetEval":
        assert len(result.description.find(Selection).names) == int(weka["size"])


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(learner=TAN),
        Recipe(learner="one-class"),
        Recipe(learner="multinomial-bayes"),
        Recipe(learner="naive-bayes", choosing={"select": "cfs"}),
        Recipe(learner="multinomial-bayes", choosing={"select": "backward"}),
    ],
    ids=lambda recipe: recipe.name,
)
def test_nothing_leaks(recipe):
    table = noise(100, 4 if recipe.choosing.select == "backward" else 10)
    table.values[:] = np.abs(table.values)
    assert area_by_luck(table, recipe, folds=2) < LIMIT


def test_each_works_inside_every_wrapper_and_is_reopened(tmp_path):
    table = counts()
    wrappers = [
        {"sampler": {"kind": "smote"}, "choosing": {"select": "cfs"}},
        {"costs": {"fn": 3, "aware": True}, "choosing": {"tune": "holdout"}},
        {"hba": {}},
    ]
    recipes = [
        Recipe(learner=learner, test=TWO_FOLDS, **wrapper)
        for learner in ("naive-bayes", "multinomial-bayes", TAN, "one-class", IBK)
        for wrapper in wrappers
    ]
    recipes.append(Recipe(learner="naive-bayes", test=TWO_FOLDS, choosing={"select": "backward"}))
    runs = tuple(run(table, recipe) for recipe in recipes)
    save_project(Project(table, table, recipes[0], runs), tmp_path / "all.fitbench")
    sample = Sample.of(table)
    for before, after in zip(runs, open_project(tmp_path / "all.fitbench").runs, strict=True):
        assert before.scores.roc_area[0] > 0.65, before.recipe.name
        assert after.description.text == before.description.text
        expected = before.model.predict(sample).shares
        assert np.array_equal(after.model.predict(sample).shares, expected)


def test_multinomial_bayes_agrees_with_scikit_learn_and_names_the_telling_words():
    sample = Sample.of(replace(counts(), weights=1.0 + np.arange(80) % 3))
    peer = MultinomialNB(class_prior=sample.prior)
    peer.fit(sample.values, sample.classes, sample.weights)
    model = fit(MultinomialBayes(), sample)
    assert np.allclose(model.predict(sample).shares, peer.predict_proba(sample.values))
    firsts = {label: word for word, label, *_ in reversed(model.describe().blocks[1].rows)}
    assert firsts == {"rare": "word0", "common": "word1"}


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ([1, -1], "“x” has negative values"),
        ([1, None], "“x” has missing values. Add the filter"),
        (["p", "q"], "“x” holds labels"),
    ],
)
def test_multinomial_bayes_refuses_what_is_no_count(column, words):
    with pytest.raises(InputError, match=words):
        run(table_of(fine=[1, 2], x=column, y=["a", "b"]), Recipe(learner="multinomial-bayes"))


@pytest.mark.parametrize("learner", [TAN, BayesNet(max_parents=100)])
def test_no_arc_makes_a_table_too_large(learner, monkeypatch):
    monkeypatch.setattr(structure, "MOST_CELLS", 30)
    graph = fit(learner, Sample.of(read_table(dataset("credit-g")))).graph
    assert graph.arcs > 20
    assert max(node.table.size for node in graph.nodes) <= 30


def test_a_networks_picture_has_every_arc_and_keeps_names_as_text():
    table = read_table(dataset("vote"))
    marked = replace(table.attributes[0], name="<b>&")
    table = replace(table, attributes=(marked, *table.attributes[1:]))
    graph = fit(BayesNet(max_parents=3), Sample.of(table)).graph
    layout = laid_out(graph, len)
    between_inputs = [arc for arc in layout.arcs if arc.parent]
    assert all(layout.boxes[arc.parent].top < layout.boxes[arc.child].top for arc in between_inputs)
    page = ElementTree.fromstring(f"<div>{as_html(graph)}</div>")
    assert len(page.findall(".//path")) == graph.arcs == 40
    assert "<b>&" in [text.text for text in page.findall(".//text")]


def test_backward_elimination_keeps_a_pair_that_only_helps_together():
    first, second, *rest = np.random.default_rng(0).integers(2, size=(5, 120))
    useless = {f"noise{at}": column for at, column in enumerate(rest)}
    table = table_of(**useless, first=first, second=second, y=list(map(str, first ^ second)))
    recipe = Recipe(
        learner=IBK | {"k": 1}, choosing={"select": "backward"}, test={"kind": "training"}
    )
    selection = run(table, recipe).description.find(Selection)
    assert selection.names == ["first", "second"]
    assert [step.kept for step in selection.steps] == [False, False, False, True]
    with pytest.raises(InputError, match="up to 100 attributes"):
        run(noise(20, 101), recipe)


def test_cfs_takes_two_attributes_that_name_every_row():
    names = [f"row {row}" for row in range(6_000)]
    table = table_of(name=names, code=names, x=np.arange(6_000) % 2, y=["a", "b"] * 3_000)
    recipe = Recipe(learner="majority", choosing={"select": "cfs"}, test={"kind": "training"})
    assert run(table, recipe).description.find(Selection).names[0] == "x"


@pytest.mark.parametrize("given", ["5, 3", "5,3", " 5 3", [5, 3]])
def test_the_neural_network_takes_later_layers(given):
    learner = NeuralNetwork.checked(hidden_units=10, later_layers=given)
    assert learner.later_layers == "5, 3"
    assert "10, then 5, then 3" in fit(learner, Sample.of(counts())).describe().text


@pytest.mark.parametrize("given", ["0", "a", "2.5", "-1", ",", "2001"])
def test_a_later_layer_is_a_whole_number_of_units(given):
    with pytest.raises(InputError, match="whole numbers from 1 to 2000"):
        NeuralNetwork.checked(later_layers=given)
