"""The fitting graph: training and held-out error against complexity."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.chart import Chart, Series
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.search_space import NODES, Axis, axes_of, axis_of
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.metrics.measures import MeasureId
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Findings, Result
from fitbench.engine.studies.base import Study
from fitbench.engine.studies.error_graph import (
    ErrorGraph,
    both_scores,
    distinct_points,
    graph_measure,
    rows_by_fold,
    study_folds,
)
from fitbench.engine.workers import Job
from fitbench.engine.workers.plan import Plan


def recipe_at(recipe: Recipe, key: str, value: float) -> Recipe:
    """The recipe of one point. Tuning is off, as it would overrule the setting."""
    learner = recipe.learner.unrestrained(key).at(key, value)
    return recipe.changed(learner=learner, choosing=recipe.choosing.changed(tune="off"))


@stored("fitting-points")
@dataclass(frozen=True, eq=False)
class FittingPoints(Findings):
    """The errors at each value of one setting."""

    axis: Axis  # with a value for each point
    graph: ErrorGraph

    def blocks(self, result: Result) -> list[Block]:
        return [self.chart(result)]

    def chart(self, result: Result) -> Chart:
        """With the base rate, and the sweet spot circled."""
        graph, loss = self.graph, self.graph.score_name(result)
        places, best = graph.places, [graph.best]
        lowest = graph.mean(graph.held_out)[best]
        ends = np.array([places.min(), places.max()])
        base_rate = Series("Base rate", ends, np.full(2, graph.base_rate), "faint", "dashed")
        sweet_spot = Series("Sweet spot", places[best], lowest, "text", "ring")
        x_title = "Nodes in the tree" if self.axis.key == NODES else self.axis.title
        place = places[graph.best]
        where = f"{place:,.0f}" if place.is_integer() else f"{place:.3g}"
        if self.axis.key == NODES:
            where += " node" if place == 1 else " nodes"
        caption = (
            f"The sweet spot is at {where}. Its held-out figure, "
            f"{lowest[0]:.{graph.decimals}f}, is optimistic, being picked on these folds: "
            "Tune in the recipe gives an honest one. Bands are ±1 standard deviation over "
            "the folds."
        )
        if self.axis.key == NODES:
            caption += " The sizes are those cut from a tree that is free to memorise all the rows."
        return Chart(
            FittingGraph.title,
            x_title,
            graph.y_title(result),
            (*graph.series(), base_rate, sweet_spot),
            graph.grid(FittingGraph.title, x_title, loss),
            caption,
            log_x=graph.is_spread_widely,
            reverse_x=bool(places[0] > places[-1]),  # complexity grows to the right
        )


class FittingGraph(Study):
    """Tests the run's recipe at each value of one setting."""

    title = "Fitting graph"
    name = "fitting-graph"

    vary: str | None = setting(
        None, "Vary", "The key of the learner's setting.", unset="its first measure of complexity"
    )

    def key(self, result: Result) -> str:
        """Each setting's graph is kept apart."""
        return f"{self.name} {self._axis(result).key}"

    def refusal(self, result: Result) -> str:
        return "" if axes_of(result.recipe.learner) else "This learner has no setting to vary."

    def fits(self, result: Result) -> int:
        axis = self._axis(result)
        recipes = (recipe_at(result.recipe, axis.key, value) for value in axis.values)
        return study_folds(result).folds * sum(each.fits(result.table) for each in recipes)

    def plan(self, result: Result) -> Plan[Findings]:
        axis, table, recipe = self._axis(result), result.table, result.recipe
        learners = [recipe_at(recipe, axis.key, value).assembled() for value in axis.values]
        folds = rows_by_fold(table, study_folds(result), recipe.seed, recipe.assembled())
        measure_id = graph_measure(result)
        jobs = [(_fold, table, learners, result.context, measure_id, axis, *rows) for rows in folds]

        sizing: list[Job] = [(_sizes, table, learners, result.context)] if axis.key == NODES else []

        def finish(results: list[Any], seconds: float) -> Findings:
            found = np.array(results[: len(folds)])
            if sizing:
                found[:, :, 0] = results[-1]
            points = distinct_points(found)
            reached = replace(axis, values=tuple(axis.values[point] for point in points))
            return FittingPoints(reached, ErrorGraph.of(result, folds, found[:, points]))

        return Plan([*jobs, *sizing], finish, lambda _: self.title)

    def _axis(self, result: Result) -> Axis:
        axis = axis_of(result.recipe.learner, self.vary)
        assert axis, "refused"
        return axis


def _fold(
    table: Table,
    learners: list[Learner],
    context: Context,
    measure_id: MeasureId | None,
    axis: Axis,
    training_rows: Ints,
    held_out_rows: Ints,
) -> list[list[float]]:
    # One Sample for all the points, so that a tree is grown once.
    training, held_out = Sample(table, training_rows), Sample(table, held_out_rows)
    points = []
    for learner, value in zip(learners, axis.values, strict=True):
        model = learner.fit(training, context.inner())
        points.append([value, *both_scores(model.predict, training, held_out, context, measure_id)])
    return points


def _sizes(table: Table, learners: list[Learner], context: Context) -> list[int]:
    """Of each learner's tree from all the rows, which is the one that a run would show."""
    rows = Sample.of(table)
    trees = (learner.fit(rows, context.inner()).describe().find(Tree) for learner in learners)
    return [tree.size if tree else 1 for tree in trees]
