"""How often the 95% intervals of a cross-validation hold the true score.

uv run benchmarks/interval_coverage.py [TRIALS]

Each trial draws a table, cross-validates a learner on it, and takes as true what the model from all
its rows scores on new rows. It fails if any setting or learner is covered in under 93% of trials
that have an interval.
"""

import sys
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import percent
from fitbench.engine.data.evaluation_methods import CrossValidation, PercentageSplit, SuppliedFile
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.runner import run
from fitbench.engine.studies.intervals import accuracy_interval, roc_interval

GOAL = 0.93
KINDS = "tree", "knn", "logistic", "naive-bayes"
ATTRIBUTES = 5
NEW_ROWS = 4000


@dataclass(frozen=True)
class Setting:
    """A kind of table, and how it is cross-validated."""

    rows: int
    signal: float = 0.0  # how far apart the classes' means lie in each of two attributes
    rate: float = 0.5  # of the positive class
    group_size: int = 1
    folds: int = 10
    repeats: int = 1

    @property
    def test(self) -> CrossValidation:
        """The way of testing."""
        return CrossValidation(folds=self.folds, repeats=self.repeats)

    def draw(self, random: np.random.Generator, rows: int) -> Table:
        """A new table. A group's rows have one class, and half their variance in common."""
        group = np.arange(rows) // self.group_size
        count = group[-1] + 1
        classes = (random.random(count) < self.rate)[group]
        common = random.normal(size=(count, ATTRIBUTES))[group]
        inputs = (common + random.normal(size=(rows, ATTRIBUTES))) / np.sqrt(2)
        inputs[:, :2] += self.signal * classes[:, None]
        attributes = (
            *(Attribute(f"x{index}") for index in range(ATTRIBUTES)),
            Attribute("group", in_use=False),
            Attribute("class", Kind.NOMINAL, ("no", "yes")),
        )
        values = np.asfortranarray(np.column_stack([inputs, group, classes]))
        group_index = ATTRIBUTES if self.group_size > 1 else None
        return Table("drawn", attributes, values, np.ones(rows), ATTRIBUTES + 1, group_index)


SETTINGS = {
    "Noise, 40 rows": Setting(40),
    "Noise, 200 rows": Setting(200),
    "Noise, 100 rows, 3 × 5 folds": Setting(100, folds=5, repeats=3),
    "Noise, 100 rows, 20 folds": Setting(100, folds=20),
    "Noise, 300 rows, 5% positive": Setting(300, rate=0.05),
    "Noise, 40 groups of 5": Setting(200, group_size=5),
    "Signal, 60 rows": Setting(60, signal=1),
    "Signal, 200 rows, 2 folds": Setting(200, signal=1, folds=2),
    "Signal, 1,000 rows, 5 folds": Setting(1000, signal=1, folds=5),
    "Signal, 300 rows, 5% positive": Setting(300, signal=1, rate=0.05),
    "Signal, 40 groups of 5": Setting(200, signal=1, group_size=5),
}


def covers(result: Result, truth: Result) -> list[float]:
    """For accuracy and ROC area: 1 if the interval holds the truth, 0 if not, NaN if undefined."""
    pairs = [
        (accuracy_interval(result), truth.scores.accuracy),
        (roc_interval(result, 1), truth.scores.roc_area[1]),
    ]
    return [np.nan if np.isnan(low) else float(low <= true <= high) for (low, high), true in pairs]


def trial(setting: Setting, kind: str, random: np.random.Generator) -> list[float]:
    """What `covers` says of the intervals as given, and then as they would be unwidened."""
    table = setting.draw(random, setting.rows)
    recipe = Recipe(learner=LEARNERS[kind](), test=setting.test)
    result = run(table, recipe)
    truth = run(table, recipe.changed(test=SuppliedFile()), tested=setting.draw(random, NEW_ROWS))
    unwidened = replace(result, recipe=recipe.changed(test=PercentageSplit()))
    return covers(result, truth) + covers(unwidened, truth)


def main(trials: int) -> int:
    """Print the coverage by setting and by learner. The exit status is 1 if any misses the goal."""
    random = np.random.default_rng(1)
    by_setting, by_learner = defaultdict(list), defaultdict(list)
    for title, setting in SETTINGS.items():
        for kind in KINDS:
            outcomes = [trial(setting, kind, random) for _ in range(trials)]
            by_setting[title] += outcomes
            by_learner[LEARNERS[kind].title] += outcomes
            by_learner["All"] += outcomes
            print(f"{title}, {kind}:", np.nanmean(outcomes, axis=0).round(2), file=sys.stderr)
    by_learner["All"] = by_learner.pop("All")
    coverage = {name: np.nanmean(each, axis=0) for name, each in (by_setting | by_learner).items()}
    header = ["", "Accuracy", "ROC area", "Accuracy, unwidened", "ROC area, unwidened"]
    rows = [[name, *map(percent, figures)] for name, figures in coverage.items()]
    print(Grid("Coverage", header, rows).as_text())
    return int(any(figures[:2].min() < GOAL for figures in coverage.values()))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100))
