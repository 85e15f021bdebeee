"""What the rule learners promise beyond Weka's figures."""

from dataclasses import replace

import numpy as np
import pytest
from leaks import LIMIT, area_by_luck, noise
from tables import fit, table_of

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.rules.ripper.rows import RipperRows
from fitbench.engine.learners.rules.rule_list import RuleList
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.html_blocks import as_html
from fitbench.engine.runner import run

KINDS = ["stump", "one-rule", "part", "ripper", "ocat"]
every_kind = pytest.mark.parametrize("kind", KINDS)
DIABETES = read_table(dataset("diabetes")).take(np.arange(200))


@every_kind
def test_shuffled_labels_give_no_skill(kind):
    assert area_by_luck(noise(60, 20), Recipe(learner={"kind": kind})) < LIMIT


@every_kind
def test_a_rules_rows_are_those_that_it_counts(kind):
    table = read_table(dataset("labor"))
    sample = Sample.of(table)
    rules = fit(LEARNERS[kind](), sample).describe().find(RuleList)
    for number, (positions, parts) in enumerate(rules.coverage(sample)):
        assert np.bincount(table.classes[positions], parts, 2) == pytest.approx(
            rules.counts[number]
        )
        assert np.array_equal(rules.rows_of(number, table), positions)


@pytest.mark.parametrize("kind", ["stump", "one-rule", "part", "ripper"])
@pytest.mark.parametrize(
    "wrapping", [{"costs": {"aware": True, "fn": 9}}, {"sampler": {"kind": "smote"}}]
)
def test_rules_show_the_decisions_really_made(kind, wrapping):
    result = run(DIABETES, Recipe(learner={"kind": kind}, test={"kind": "training"}, **wrapping))
    rules = result.description.find(RuleList)
    for number, (positions, _) in enumerate(rules.coverage(Sample.of(result.table))):
        assert (result.training_decisions[positions] == rules.answers[number]).all()


@pytest.mark.parametrize("kind", ["stump", "one-rule"])
def test_a_weight_counts_as_repeats(kind):
    times = np.random.default_rng(0).integers(4, size=len(DIABETES))
    weighted = Sample.of(replace(DIABETES, weights=times.astype(float)))
    repeated = Sample(DIABETES, np.repeat(np.arange(len(DIABETES)), times))
    first, second = (fit(LEARNERS[kind](), each).describe().text for each in (weighted, repeated))
    assert first == second


def test_ripper_never_prunes_on_a_relative_of_a_growing_row():
    families = np.arange(len(DIABETES)) // 4
    partners = np.where(np.arange(len(DIABETES)) % 8 == 0, families[::-1], families)
    sample = Sample.of(replace(DIABETES, kinship=families, partners=partners))
    data = RipperRows(sample, Context.plain(sample), folds=3, min_weight=2)
    for _ in range(5):
        _, growing, pruning = data.deal(data.rows)
        relatives = [{*families[rows], *partners[rows]} for rows in (growing, pruning)]
        assert not relatives[0] & relatives[1]
        assert 0.25 < len(pruning) / (len(growing) + len(pruning)) < 0.4


@pytest.mark.parametrize(
    "settings", [{"prune": False}, {"folds": 5}, {"min_weight": 20}, {"optimisations": 0}]
)
def test_each_of_rippers_settings_changes_its_rules(settings):
    sample, ripper = Sample.of(read_table(dataset("glass"))), LEARNERS["ripper"]
    assert fit(ripper(**settings), sample).describe().text != fit(ripper(), sample).describe().text


@pytest.mark.parametrize("name", ["iris", "labor", "contact-lenses"])
def test_formulas_fit_their_training_rows(name):
    sample = Sample.of(read_table(dataset(name)))
    decisions = fit(LEARNERS["ocat"](), sample).predict(sample).decisions
    assert np.array_equal(decisions, sample.classes)


def test_formulas_leave_a_contradiction_unclassified():
    sample = Sample.of(table_of(x=[1, 2, 2, 3], y=["a", "a", "b", "b"]))
    decisions = fit(LEARNERS["ocat"](), sample).predict(sample).decisions
    assert decisions.tolist() == [0, UNCLASSIFIED, UNCLASSIFIED, 1]


def test_a_page_keeps_a_label_as_text():
    sample = Sample.of(table_of(x=["<b>", "plain"] * 5, y=["<i>", "no"] * 5))
    page = as_html(fit(LEARNERS["part"](), sample).describe().find(RuleList))
    assert "<td>x = &lt;b&gt;</td><td>&lt;i&gt;</td>" in page
    assert "<b>" not in page and "<i>" not in page
