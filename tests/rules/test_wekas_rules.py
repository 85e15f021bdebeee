"""Weka 3.9.7's rows right, model size and mean absolute error, and the layout of its listings."""

import json
from pathlib import Path

import pytest
from tables import fit, table_of

from fitbench.datasets import dataset
from fitbench.engine.core.java_random import JavaRandom
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.rules.ripper.seeding import main_generator
from fitbench.engine.learners.rules.rule_list import RuleList
from fitbench.engine.learners.rules.wording import java_style
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

WEKA = json.loads(Path(__file__).with_name("weka.json").read_bytes())


@pytest.mark.parametrize("name", WEKA)
def test_the_bundled_sets_give_wekas_figures(name):
    table = read_table(dataset(name))
    for kind, (correct, size, error) in WEKA[name].items():
        is_tree = kind == "binary-tree"
        learner = {"kind": "tree", "binary_splits": True} if is_tree else {"kind": kind}
        result = run(table, Recipe(learner=learner))
        found = result.tree.size if is_tree else len(result.description.find(RuleList))
        assert (result.scores.correct, found) == (correct, size or 3), kind
        assert result.scores.mae == pytest.approx(error, abs=1e-7), kind


LABOR = {
    "one-rule": """wage-increase-first-year:
\t< 2.9\t-> bad
\t>= 2.9\t-> good
\t?\t-> good
(48/57 instances correct)""",
    "part": """PART decision list
------------------

wage-increase-first-year > 2.5 AND
longterm-disability-assistance = yes AND
statutory-holidays > 10: good (25.67)

wage-increase-first-year <= 4 AND
working-hours > 36: bad (19.4/1.58)

: good (11.93/2.18)

Number of Rules  : \t3""",
    "ripper": """JRIP rules:
===========

(wage-increase-first-year <= 2.5) => class=bad (15.0/2.0)
(statutory-holidays <= 10) and (wage-increase-first-year <= 4) => class=bad (5.0/0.0)
(longterm-disability-assistance = no) => class=bad (2.0/0.0)
 => class=good (35.0/0.0)

Number of Rules : 4""",
}


@pytest.mark.parametrize("kind", LABOR)
def test_listings_are_wekas(kind):
    model = fit(LEARNERS[kind](), Sample.of(read_table(dataset("labor"))))
    assert model.describe().text == LABOR[kind]


def test_numbers_print_as_in_java():
    texts = [java_style(x) for x in (14.0, 0.0, 0.001, 1.5e-4, -1e7, 9999999.5)]
    assert texts == ["14.0", "0.0", "0.001", "1.5E-4", "-1.0E7", "9999999.5"]


def test_a_negative_zero_seeds_ripper_as_java_spells_it():
    sample = Sample.of(table_of(x=[-0.0], y=["a"]))
    assert main_generator(sample, 1).state == JavaRandom(1388184 + 1).state  # the hash of “-0,a”


def test_ripper_without_optimisation_hands_on_its_rows_as_weka_does():
    recipe = Recipe(learner={"kind": "ripper", "optimisations": 0})
    assert run(read_table(dataset("glass")), recipe).scores.correct == 137
