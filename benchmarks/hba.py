"""HBA's `balanced` preset beside its cost-aware base learner, on held-out rows.

uv run benchmarks/hba.py FOLDER [tuning]    (FOLDER holds data/)

The preset was developed on the `tuning` sets alone. Its probabilities do not depend on the costs,
so each model is fitted once and its cheapest actions are scored in all three cases of costs.
"""

import sys
from pathlib import Path

from peers import print_header, print_row

# isort: split
import numpy as np

from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.metrics.costs import PRESETS, Costs, cheapest
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.runner import run

TUNING = "diabetes", "breast.w", "heart.statlog", "liver-disorders", "fourclass"
UNSEEN = (
    *("ionosphere", "sonar", "vote", "colic", "hepatitis"),
    *("credit.g", "breast.cancer", "labor", "yeast4", "sick"),
)
TARGETS = {"tree": 15, "logistic": 7, "svm": 0, "ann": 0}  # percent below the cost-aware base
TEST = CrossValidation(folds=5)


def total_costs(result: Result) -> list[float]:
    """TC in each case of costs, of the cheapest actions under the run's probabilities."""
    tested, totals = result.predictions, []
    for fp, fn, uc in PRESETS.values():
        costs = Costs(fp=fp, fn=fn, uc=uc).matrix(result.labels, result.positive)
        paid = costs[tested.truth, cheapest(tested.shares, costs)]
        totals.append(100 * float(np.average(paid, weights=tested.weights)))
    return totals


def compare(table: Table, kind: str) -> list[float]:
    """HBA's mean saving in percent over the three cases; then the base's ROC area, and HBA's."""
    labels = Preparation().apply(table).class_attribute.labels
    recipe = Recipe(
        preparation=Preparation(positive=labels[1]),
        learner=LEARNERS[kind](),
        costs=Costs(aware=True),
        test=TEST,
    )
    base, wrapped = run(table, recipe), run(table, recipe.changed(hba=Hba()))
    savings = 100 * (1 - np.divide(total_costs(wrapped), total_costs(base)))
    return [savings.mean(), base.scores.roc_area[1], wrapped.scores.roc_area[1]]


def main(folder: Path, names: tuple[str, ...]) -> None:
    """Print each set's savings and ROC areas, then each learner's means beside its target."""
    print_header("Set", *(LEARNERS[kind].title for kind in TARGETS))
    found = []
    for name in names:
        table = read_table(folder / "data" / f"{name}.arff")
        found.append([compare(table, kind) for kind in TARGETS])
        cells = (f"{saving:.1f} ({old:.3f} → {new:.3f})" for saving, old, new in found[-1])
        print_row(name, *cells)
    savings, base_areas, areas = np.transpose(found)
    errors = savings.std(axis=1, ddof=1) / np.sqrt(len(names))
    means = zip(savings.mean(axis=1), errors, strict=True)
    print_row("**Mean ± standard error**", *(f"{mean:.1f} ± {error:.1f}" for mean, error in means))
    print_row("Median", *(f"{median:.1f}" for median in np.median(savings, axis=1)))
    print_row("Target", *map(str, TARGETS.values()))
    print_row("ROC area of the base", *(f"{area:.3f}" for area in base_areas.mean(axis=1)))
    print_row("ROC area with HBA", *(f"{area:.3f}" for area in areas.mean(axis=1)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), TUNING if "tuning" in sys.argv[2:] else UNSEEN)
