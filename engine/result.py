"""A finished run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.classes import positive_class
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Description
from fitbench.engine.metrics.baseline import ConstantAnswer, best_constant
from fitbench.engine.metrics.pooling import why_areas_are_withheld
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.recipe import Recipe


@cache
def current_versions() -> str:
    return ", ".join(f"{name} {version(name)}" for name in ("fitbench", "numpy", "scikit-learn"))


@dataclass(frozen=True, eq=False)
class Result:
    source: Table  # as read
    table: Table  # as prepared
    tested: Table  # what `predictions.rows` index: `table`, or the test file
    recipe: Recipe
    predictions: Predictions
    description: Description  # of the model from all rows
    training_accuracy: float
    training_decisions: Ints  # for the rows with a class; a later refit is checked against them
    seconds: float
    choices: tuple[dict[str, str], ...] = ()  # each fold's, then the final model's
    versions: str = field(default_factory=current_versions)
    studies: dict[str, object] = field(default_factory=dict)  # graphs and tests made from it since

    @property
    def labels(self) -> tuple[str, ...]:
        return self.table.class_attribute.labels

    @property
    def notes(self) -> tuple[str, ...]:
        notes = (*self.table.notes, *self.tested.notes, self.scores.areas_withheld)
        return tuple(dict.fromkeys(filter(None, notes)))

    @cached_property
    def positive(self) -> int:
        return positive_class(self.table, self.recipe.preparation.positive)

    @cached_property
    def costs(self) -> Floats:
        return self.recipe.cost_matrix(self.table)

    @property
    def total_cost(self) -> float:
        return self.scores.total_cost(self.costs)

    @property
    def best_constant(self) -> ConstantAnswer:
        """The cheapest answer to give every tested row alike: the baseline for `total_cost`."""
        return best_constant(self.scores.actual, self.costs)

    @property
    def threshold(self) -> float | None:
        """The positive class's probability from which the run answers it, if a single one holds."""
        return None

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.predictions, why_areas_are_withheld(self.recipe.test, self.table))


def titles(results: Sequence[Result]) -> dict[Result, str]:
    """Each run's name, numbered if an earlier run on the same data has it too."""
    seen, named = Counter[tuple[str, str]](), {}
    for result in results:
        seen[key := (result.table.name, result.recipe.name)] += 1
        named[result] = result.recipe.name + (f" ({seen[key]})" if seen[key] > 1 else "")
    return named
