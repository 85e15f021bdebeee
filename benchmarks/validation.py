"""Calibration figures and intervals beside statsmodels', and how well a target sensitivity holds.

uv run --with statsmodels benchmarks/validation.py
"""

import numpy as np
import statsmodels.api as sm
from statsmodels.stats.proportion import proportion_confint

from fitbench.engine.data.evaluation_methods import PercentageSplit
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.threshold import Threshold
from fitbench.engine.metrics.calibration_scores import SPAN, calibration_curve
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.runner import run
from fitbench.engine.studies.intervals import calibration_estimates, rate_intervals

KINDS = ("logistic", "naive-bayes", "tree", "knn")
TABLES, TARGET = 25, 0.9


def cohort(seed: int, rows: int, is_weighted: bool = False) -> Table:
    """Four normal attributes, two of which bear on an outcome that about one row in six has."""
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(rows, 4))
    outcome = random.logistic(size=rows) < inputs @ [1.5, 0.8, 0, 0] - 2.3
    attributes = (*map(Attribute, "abcd"), Attribute("outcome", Kind.NOMINAL, ("no", "yes")))
    weights = random.uniform(0.2, 3, rows) if is_weighted else np.ones(rows)
    return Table("cohort", attributes, np.column_stack([inputs, outcome]), weights, 4)


def gaps(result: Result) -> dict[str, float]:
    """How far each of the run's figures lies from statsmodels'."""
    tested = result.predictions
    probabilities, outcomes = tested.shares[:, 1], tested.truth
    log_odds = sm.families.links.Logit()(probabilities.clip(1e-6, 1 - 1e-6))
    common = {"family": sm.families.Binomial(), "var_weights": tested.weights}
    models = {
        "slope": sm.GLM(outcomes, sm.add_constant(log_odds, prepend=False), **common),
        "intercept": sm.GLM(outcomes, np.ones(len(outcomes)), offset=log_odds, **common),
    }
    found = {}
    for (name, model), ours in zip(models.items(), calibration_estimates(result, 1), strict=True):
        start = np.zeros(model.exog.shape[1])
        near = model.fit(start, method="bfgs").params  # its Newton steps alone can diverge
        fit = model.fit(near, cov_type="HC0", tol=1e-12)
        found[name] = abs(ours.value - fit.params[0])
        found[f"{name}'s interval"] = np.abs(fit.conf_int()[0] - ours.interval).max()
    if not np.ptp(tested.weights):
        wilson = proportion_confint(result.scores.hits[1], outcomes.sum(), method="wilson")
        found["sensitivity's interval"] = np.abs(
            np.subtract(wilson, rate_intervals(result, 1)[0])
        ).max()
        if len(np.unique(probabilities)) == len(probabilities):
            places, ours = calibration_curve(tested, 1)
            theirs = sm.nonparametric.lowess(outcomes, probabilities, SPAN, it=0, xvals=places)
            found["smooth curve"] = np.abs(theirs.clip(0, 1) - ours).max()
    return found


def main() -> None:
    """Print the largest gap of each figure, and each learner's sensitivity on new rows."""
    largest: dict[str, float] = {}
    for kind in KINDS:
        for seed in range(6):
            recipe = Recipe(learner=LEARNERS[kind](), test=PercentageSplit())
            for name, gap in gaps(run(cohort(seed, 1500, bool(seed % 2)), recipe)).items():
                largest[name] = max(largest.get(name, 0), gap)
    for name, gap in largest.items():
        print(f"Largest gap from statsmodels, {name}: {gap:.1e}")
    for kind in KINDS:
        recipe = Recipe(
            learner=LEARNERS[kind](),
            threshold=Threshold(sensitivity=TARGET),
            test=PercentageSplit(percent=20),
        )
        recalls = [run(cohort(seed, 3000), recipe).scores.recall for seed in range(TABLES)]
        specificity, sensitivity = np.mean(recalls, axis=0)
        print(
            f"Target {TARGET}, {kind}: sensitivity {sensitivity:.3f}, specificity {specificity:.3f}"
        )


if __name__ == "__main__":
    main()
