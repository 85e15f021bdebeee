"""What the person who is handed a model is told about it."""

from collections.abc import Iterator
from dataclasses import dataclass

from fitbench.engine.core.numbers import counted
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.filters.columns import Relabel
from fitbench.engine.filters.intake import Intake
from fitbench.engine.reports.headline import headline
from fitbench.engine.result import Result

Fact = tuple[str, str]
"""A title, and its value."""


@stored("model-card")
@dataclass(frozen=True)
class ModelCard:
    """What a model predicts, how it was made and how it scored. It names no file and no row."""

    title: str
    class_name: str
    labels: tuple[str, ...]
    scores: tuple[Fact, ...]
    recipe: tuple[Fact, ...]

    @classmethod
    def of(cls, result: Result, intake: Intake) -> "ModelCard":
        """Of a run's model, which takes new rows through this intake."""
        scores, recipe = tuple(_scores(result)), tuple(_recipe(result, intake))
        return cls(result.recipe.name, intake.class_name, result.labels, scores, recipe)

    def validate(self) -> None:
        """Raise ValueError unless it is all text."""
        texts = [self.title, self.class_name, *self.labels]
        for title, value in (*self.scores, *self.recipe):
            texts += [title, value]
        if not all(isinstance(text, str) for text in texts):
            raise ValueError("the card is not all text")


def _scores(result: Result) -> Iterator[Fact]:
    yield "Learned from", counted(len(Sample.of(result.table).labelled()), "row")
    if result.is_on_training:
        yield "Testing", "On its own training rows, so new rows will score lower"
    else:
        yield "Testing", result.recipe.test.title
    figures = headline(result, with_area=len(result.labels) == 2)
    if len(result.labels) == 2:
        yield "Positive class", result.labels[result.positive]
    for figure in figures:
        yield figure.title, figure.value


def _recipe(result: Result, intake: Intake) -> Iterator[Fact]:
    """Edits, and filters that pick rows or name an unused column's labels, could name a person."""
    recipe, used = result.recipe, {*intake.needed, intake.class_name}
    for each in recipe.preparation.filters:
        if not each.drops_rows and not (isinstance(each, Relabel) and each.name not in used):
            yield "Filter", each.summary
    yield "Learner", recipe.learner.title
    yield from recipe.learner_lines()
    if recipe.sampler:
        yield "Rebalancing", recipe.sampler.title
    if recipe.costs:
        yield from recipe.costs.lines()
    yield "Made with", result.versions
