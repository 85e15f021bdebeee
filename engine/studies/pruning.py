"""One tree under other pruning: at another strength, and by every method."""

import math
from dataclasses import dataclass, replace

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.model import Description
from fitbench.engine.learners.tree.learner import METHODS, DecisionTree
from fitbench.engine.learners.tree.verdicts import bits
from fitbench.engine.meta.selection import Narrowing
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Findings, Result
from fitbench.engine.runner import plan_run
from fitbench.engine.studies.base import Study, TableFindings
from fitbench.engine.workers.plan import Plan, joined


@dataclass(frozen=True)
class Strength:
    """The setting that a slider moves, on a log scale from the weakest pruning to the strongest."""

    key: str
    weakest: float
    strongest: float

    def value(self, share: float) -> float:
        """The setting at this part of the slider's length."""
        value = self.weakest * (self.strongest / self.weakest) ** share
        return round(value) if self.key in ("min_leaf", "max_nodes") else float(f"{value:.2g}")

    def share(self, value: float) -> float:
        """Where on the slider this value lies."""
        share = math.log(max(value, 1e-12) / self.weakest) / math.log(self.strongest / self.weakest)
        return min(max(share, 0), 1)


def strength_of(learner: DecisionTree, rows: int) -> Strength:
    """The setting that prunes this tree more or less."""
    if learner.max_nodes:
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
    """The tree from all rows, with a run's recipe and selected attributes but other pruning."""
    if selected:
        table = Narrowing(table).to([table.index_of(name) for name in selected])
    costs = recipe.costs
    if costs and recipe.hba and not recipe.weights_by_cost:  # HBA shows its plain base learner
        costs = costs.changed(aware=False)
    recipe = recipe.changed(learner=learner, choosing={}, hba=None, costs=costs)
    context = replace(recipe.context(table), is_shown=True)
    return recipe.assembled().fit(Sample.of(table), context).describe()


class PruningComparison(Study):
    """Runs the tree with each way of pruning, on the run's data and folds."""

    title = "Pruning methods compared"
    name = "pruning"

    def refusal(self, result: Result) -> str:
        is_tree = isinstance(result.recipe.learner, DecisionTree)
        return "" if is_tree else "Only a decision tree is pruned, and this run has none."

    def fits(self, result: Result) -> int:
        return len(METHODS) * result.recipe.test.models(result.table)

    def plan(self, result: Result) -> Plan[Findings]:
        learner = result.recipe.learner
        assert isinstance(learner, DecisionTree)
        plain = result.recipe.changed(hba=None, costs=None, choosing={})
        recipes = (plain.changed(learner=learner.changed(pruning=method)) for method in METHODS)
        plans = [plan_run(result.source, each, tested=result.tested) for each in recipes]

        def tabulate(runs: list[Result]) -> Findings:
            header = ["Pruning", "Nodes", "Leaves", "Training error"]
            header += [f"Pessimistic (Ω = {learner.omega:g})", "Description length (bits)"]
            rows = [
                [title, *_figures(run, learner.omega)]
                for title, run in zip(METHODS.values(), runs, strict=True)
            ]
            return TableFindings(Grid(self.title, [*header, "Held-out error"], rows))

        return joined(plans, tabulate, "Comparing the ways of pruning")


def _figures(run: Result, omega: float) -> list[str]:
    tree = run.tree
    assert tree is not None
    weight = Sample.of(run.table).class_weights.sum()
    errors = (1 - run.training_accuracy) * weight
    per_test, per_leaf, per_error = bits(len(run.table.inputs), len(tree.labels), weight)
    length = per_test * (tree.size - tree.leaves) + per_leaf * tree.leaves + per_error * errors
    return [
        str(tree.size),
        str(tree.leaves),
        percent(errors / weight),
        percent((errors + omega * tree.leaves) / weight),
        fixed(length, 0),
        percent(1 - run.scores.accuracy),
    ]
