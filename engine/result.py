"""A finished run."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version

from fitbench.engine.checks.findings import findings
from fitbench.engine.checks.overlap import Overlap
from fitbench.engine.checks.twins import twins_note
from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.numbers import fixed, percent
from fitbench.engine.core.stored import stored
from fitbench.engine.data.evaluation_methods import OnTraining
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.model import Description, Model, Terms
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.metrics.baseline import ConstantAnswer, best_constant
from fitbench.engine.metrics.costs import thresholds
from fitbench.engine.metrics.measures import ACCURACY, PRC_AREA, ROC_AREA, Measure
from fitbench.engine.metrics.pooling import why_areas_are_withheld
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.recipe import Recipe


@cache
def current_versions() -> str:
    """Of Fitbench and of the libraries that its numbers depend on."""
    names = "fitbench", "numpy", "scikit-learn", "lightgbm"
    return ", ".join(f"{name} {version(name)}" for name in names)


class Findings(ABC):
    """What a study of a run found, as plain data."""

    @abstractmethod
    def blocks(self, result: "Result") -> list[Block]:
        """The findings as the window and the reports show them."""


@stored("run")
@dataclass(frozen=True, eq=False)
class Result:
    """The data and the recipe, each tested row's prediction, and the model from all rows."""

    source: Table  # as read
    table: Table  # as prepared
    tested: Table  # what `predictions.rows` index: `table`, or the test file
    recipe: Recipe
    predictions: Predictions
    description: Description  # of the model from all rows
    training_accuracy: float
    training_decisions: Ints  # for the rows with a class
    seconds: float
    positive: int  # the class that costs, curves and thresholds refer to
    model: Model | None = None  # projects of format version 1 kept none
    choices: tuple[dict[str, str], ...] = ()  # each fold's, then the final model's
    versions: str = field(default_factory=current_versions)
    studies: dict[str, Findings] = field(default_factory=dict)  # made from it since
    overlap: Overlap | None = None  # of a test file with the training rows
    annotations: dict[str, str] = field(default_factory=dict)  # the user's, such as its "name"

    @property
    def name(self) -> str:
        """The name that the user gave the run, or else its recipe's."""
        return self.annotations.get("name") or self.recipe.name

    def rename(self, name: str) -> None:
        """Give the run a name, which projects keep. A blank one brings the recipe's back."""
        self.annotations["name"] = " ".join(name.split())

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes."""
        return self.table.class_attribute.labels

    @property
    def is_on_training(self) -> bool:
        """Whether the model had seen every scored row, as when a test file holds nothing new."""
        has_nothing_new = self.overlap is not None and not self.overlap.new
        return has_nothing_new or isinstance(self.recipe.test, OnTraining)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What was assumed, mended or withheld."""
        own = self.table.notes
        of_test = (f"{self.tested.name}: {note}" for note in self.tested.notes if note not in own)
        notes = [*own, *of_test, self.scores.areas_withheld, self._free_mistakes_note()]
        notes.append(self.recipe.test.note(self.table))
        if self.overlap:
            notes.insert(0, self.overlap.note(self.tested.name))
        elif self.tested is self.table and not self.is_on_training:
            notes.append(twins_note(self.table, self.predictions))
        return tuple(dict.fromkeys(filter(None, notes)))

    def _free_mistakes_note(self) -> str | None:
        """Two costs price only the positive class's mistakes, which more classes would hide."""
        costs = self.recipe.costs
        if costs is None or costs.table or len(self.labels) <= 2:
            return None
        return (
            f"The costs are for “{self.labels[self.positive]}” against the rest, so mistaking one "
            "other class for another costs nothing. A full table of costs can price that too."
        )

    @property
    def checks(self) -> tuple[str, ...]:
        """What the checks find amiss in the data. Skew is no fault once the recipe meets it."""
        meets_skew = self.recipe.sampler is not None or self.recipe.cost_aware
        found = findings(self.table, self.recipe.preparation)
        return tuple(each.text for each in found if each.mended or not meets_skew)

    @property
    def tree(self) -> Tree | None:
        """The model's decision tree, if it is one."""
        return self.description.find(Tree)

    @cached_property
    def measure(self) -> Measure:
        """The measure that leads this run."""
        return self.recipe.leading_measure(self.table)

    @cached_property
    def score_in_words(self) -> str:
        """The leading measure's name and value, such as “Accuracy 96.0%”."""
        measure = self.measure
        if measure is ACCURACY:
            return f"Accuracy {percent(self.scores.accuracy)}"
        if measure in (ROC_AREA, PRC_AREA) and self.scores.areas_withheld:
            return f"{measure.title} withheld"
        title = measure.title.partition(" (")[0]
        score = measure.of(self.scores, self.positive, self.costs)
        return f"{title} {fixed(score, measure.places)}"

    @property
    def terms(self) -> Terms:
        """This run's words for its classes and its loss."""
        return Terms(self.labels, "total cost (TC)" if self.recipe.costs else "error (%)")

    @cached_property
    def costs(self) -> Floats:
        """True classes × actions, the last action being “no answer”."""
        return self.recipe.cost_matrix(self.table, self.positive)

    @property
    def context(self) -> Context:
        """What this run's fits were told, for further fits like them."""
        return Context(self.recipe.seed, self.costs, self.positive)

    @property
    def total_cost(self) -> float:
        """TC: the mean cost of 100 tested rows."""
        return self.scores.total_cost(self.costs)

    @property
    def best_constant(self) -> ConstantAnswer:
        """The cheapest answer to give every tested row alike: the baseline for `total_cost`."""
        return best_constant(self.scores.actual, self.costs)

    @property
    def threshold(self) -> float | None:
        """The positive class's probability from which the run answers it, if a single one holds."""
        recipe = self.recipe
        if recipe.hba:
            return None
        if recipe.cost_aware and not recipe.weights_by_cost:
            found = thresholds(self.costs, self.positive)
            return found[1] if found else None
        if len(self.labels) != 2 and not recipe.threshold:
            return None
        return self.model.threshold(self.positive) if self.model else 0.5

    @cached_property
    def scores(self) -> Scores:
        """Of all the tested rows together."""
        return Scores(self.predictions, why_areas_are_withheld(self.recipe.test, self.table))


def titles(results: Sequence[Result]) -> dict[Result, str]:
    """Each run's name, numbered if an earlier run on the same data has it too."""
    seen, named = Counter[tuple[str, str]](), {}
    for result in results:
        key = result.table.name, result.name
        seen[key] += 1
        named[result] = result.name + (f" ({seen[key]})" if seen[key] > 1 else "")
    return named
