"""Explanations beside statsmodels, shap and scikit-learn.

uv run --group benchmarks benchmarks/explain.py [odds] [parts] [speed] [noise]
"""

import sys
import time
from pathlib import Path

from peers import print_header, print_row

# isort: split
import numpy as np
import shap
import statsmodels.api as sm
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import without
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.explain.case import Case
from fitbench.engine.studies.explain.folds import folds_of
from fitbench.engine.studies.explain.importance import Importance
from fitbench.engine.studies.explain.mixing import holding
from fitbench.engine.studies.explain.odds import OddsRatios
from fitbench.engine.studies.explain.parts import background_rows, explain_row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from cohort import cohort


def run_of(table, kind):
    return run(table, Recipe(learner=LEARNERS[kind]()))


def processor_seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def statsmodels_ratios(table, positive):
    """Terms × (value, low, high), with the first label that occurs as the reference."""
    sample, columns = Sample.of(table), []
    for attribute, column in zip(sample.attributes, sample.values.T, strict=True):
        if attribute.is_nominal:
            columns += [column == label for label in np.unique(column)[1:]]
        else:
            columns.append(column)
    design, outcome = sm.add_constant(np.column_stack(columns)), sample.classes == positive
    if table.families is None:
        binomial = sm.families.Binomial()
        fit = sm.GLM(outcome, design, binomial, freq_weights=sample.weights).fit(tol=1e-12)
    else:
        robust = {"cov_type": "cluster", "cov_kwds": {"groups": table.families}, "use_t": True}
        fit = sm.Logit(outcome, design).fit(disp=False, **robust)
    return np.exp(np.column_stack([fit.params, fit.conf_int()]))[1:]


def compare_odds_ratios():
    print_header("Odds ratios", "Terms", "Largest relative gap", "statsmodels' first term")
    tables = {name: read_table(dataset(name)) for name in ("diabetes", "credit-g")}
    tables["cohort"] = cohort()
    tables["cohort in clinics"] = cohort(clinics=40)
    tables["cohort with counts"] = cohort(weights=1 + np.arange(300) % 4)
    for name, table in tables.items():
        result = run_of(table, "logistic")
        ours = OddsRatios().run(result).ratios
        theirs = statsmodels_ratios(result.table, result.positive)
        print_row(name, len(ours), f"{abs(ours / theirs - 1).max():.1e}", str(theirs[0]))


def exact_parts(result, row):
    """shap's exact values, over the same background rows."""
    table, model, label = result.table, result.model, result.positive

    def probability(inputs):
        cells = np.zeros((len(inputs), len(table.attributes)), order="F")
        cells[:, table.inputs] = inputs
        return model.predict(Sample.of(holding(table, cells))).shares[:, label]

    sample = Sample.of(table)
    background = sample.values[background_rows(model, sample, label)]
    explained = shap.ExactExplainer(probability, background)(sample.values[[row]], silent=True)
    return dict(zip((each.name for each in sample.attributes), explained.values[0], strict=True))


def compare_parts():
    print_header("Parts of five rows", "Largest part", "Largest gap", "Mean gap")
    for kind in ("logistic", "tree", "forest"):
        result, sizes, gaps = run_of(read_table(dataset("diabetes")), kind), [], []
        for row in range(5):
            ours, theirs = (
                explain_row(result, Case(result.table, row)).found,
                exact_parts(result, row),
            )
            sizes += [*abs(ours.parts)]
            gaps += [*abs(ours.parts - [theirs[name] for name in ours.names])]
        print_row(
            f"diabetes, {kind}", *(f"{x:.4f}" for x in (max(sizes), max(gaps), np.mean(gaps)))
        )
    print("shap on the cohort's first row, logistic:", exact_parts(run_of(cohort(), "logistic"), 0))


def peer_importance(result):
    """scikit-learn's forest, with as many shuffles, on the first of the same folds."""
    sample = Sample.of(result.table)
    encoder = Encoder.of(sample)
    for fold in folds_of(result.table, result.recipe, result.recipe.test)[:1]:
        training, held_out = without(sample, fold.held_out), sample.take(fold.held_out)
        forest = RandomForestClassifier().fit(encoder.dense(training), training.classes)
        rows = encoder.dense(held_out)
        permutation_importance(
            forest, rows, held_out.classes, scoring="neg_brier_score", n_repeats=3
        )


def compare_speed():
    print_header("credit-g, processor seconds", "One row", "Importance")
    for kind in ("tree", "logistic", "forest"):
        result = run_of(read_table(dataset("credit-g")), kind)
        row = processor_seconds(explain_row, result, Case(result.table, 0))
        print_row(kind, f"{row:.2f}", f"{processor_seconds(Importance().run, result):.2f}")
    folds = result.recipe.test.folds
    print_row(
        "scikit-learn's forest", "", f"{folds * processor_seconds(peer_importance, result):.2f}"
    )


def rank_noise():
    print_header("Cohort of 600", "ROC area", "Weakest real attribute", "Noise")
    for kind, learner in LEARNERS.items():
        if learner().refusal(Sample.of(cohort(600))):
            continue
        result = run_of(cohort(600), kind)
        found = Importance().run(result)
        rises = dict(zip(found.names, found.rises[:, 0], strict=True))
        noise, area = rises.pop("noise"), result.scores.roc_area[0]
        print_row(kind, f"{area:.2f}", f"{min(rises.values()):.4f}", f"{noise:.4f}")


if __name__ == "__main__":
    PARTS = {"odds": compare_odds_ratios, "parts": compare_parts, "speed": compare_speed}
    PARTS["noise"] = rank_noise
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
