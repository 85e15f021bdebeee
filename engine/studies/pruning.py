"""One tree under other pruning: at another strength, and by every method."""

import math
from dataclasses import dataclass

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent
from fitbench.engine.core.progress import Progress, part_of, silent
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Description
from fitbench.engine.learners.tree.learner import METHODS, DecisionTree
from fitbench.engine.learners.tree.pruning import bits
from fitbench.engine.meta.selection import Narrowing
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.runner import run
from fitbench.engine.workers import SERIAL, Workers


@dataclass(frozen=True)
class Strength:
    """The setting that a slider moves, on a log scale from the weakest pruning to the strongest."""

    key: str
    weakest: float
    strongest: float

    def value(self, share: float) -> float:
        value = self.weakest * (self.strongest / self.weakest) ** share
        return round(value) if self.key in ("min_leaf", "max_nodes") else float(f"{value:.2g}")

    def share(self, value: float) -> float:
        share = math.log(max(value, 1e-12) / self.weakest) / math.log(self.strongest / self.weakest)
        return min(max(share, 0), 1)


def strength_of(learner: DecisionTree, rows: int) -> Strength:
    if learner.pruning == "cost-complexity" and learner.max_nodes:
        return Strength("max_nodes", max(rows // 2, 3), 1)
    return {
        "post": Strength("confidence", 0.5, 1e-6),
        "pre": Strength("p_value", 1, 1e-9),
        "pessimistic": Strength("omega", 0.05, max(rows / 10, 5)),
        "cost-complexity": Strength("alpha", 0.1 / rows, 0.4),
    }.get(learner.pruning, Strength("min_leaf", 1, max(rows // 2, 2)))


def describe_tree(
    table: Table, recipe: Recipe, learner: DecisionTree, selected: list[str] | None
) -> Description:
    sample = Sample.of(table)
    if selected:
        sample = Narrowing(sample).to([*map(table.index_of, selected)])
    return recipe.pipeline(learner)(sample).describe()


def compare_pruning(result: Result, workers: Workers = SERIAL, progress: Progress = silent) -> Grid:
    learner, rows = result.recipe.learner, []
    assert isinstance(learner, DecisionTree)
    plain = result.recipe.changed(hba=None, costs=None, choosing={})

    for done, (method, title) in enumerate(METHODS.items()):
        recipe = plain.changed(learner=learner.changed(pruning=method))
        each = run(
            result.source,
            recipe,
            workers,
            part_of(progress, f"Pruning: {title}", done, len(METHODS)),
            result.tested,
        )
        tree = each.description.tree
        assert tree is not None
        weight = Sample.of(each.table).class_weights.sum()
        errors = (1 - each.training_accuracy) * weight
        per_test, per_leaf, per_error = bits(len(each.table.inputs), len(tree.labels), weight)
        length = per_test * (tree.size - tree.leaves) + per_leaf * tree.leaves + per_error * errors
        rates = errors / weight, (errors + learner.omega * tree.leaves) / weight
        figures = *map(percent, rates), fixed(length, 0), percent(1 - each.scores.accuracy)
        rows.append([title, str(tree.size), str(tree.leaves), *figures])
    estimates = f"Pessimistic (Ω = {learner.omega:g})", "Description length (bits)"
    header = ["Pruning", "Nodes", "Leaves", "Training error", *estimates, "Held-out error"]
    return Grid("Pruning methods compared", header, rows)
