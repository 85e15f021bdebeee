"""Sequential forward selection of attributes, from the training rows alone."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from fitbench.engine.core.numbers import counted
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Description, Fit, Model, Prediction
from fitbench.engine.meta.validation import Validation

_MOST_NAMED = 8  # in a cell of the table of folds


@dataclass(frozen=True)
class SelectionStep:
    name: str
    cost: float  # on the validation rows, with this attribute and those before it
    kept: bool


@dataclass(frozen=True)
class Selection:
    """The last step, if it was not kept, is the one that ended the search."""

    steps: tuple[SelectionStep, ...]
    offered: int

    @property
    def names(self) -> list[str]:
        return [step.name for step in self.steps if step.kept]


class Narrowing:
    """Views of one sample with only some attributes in use. No cell is copied."""

    def __init__(self, sample: Sample) -> None:
        self._sample, self._unused = sample, list(sample.table.attributes)
        for index in sample.table.inputs:
            self._unused[index] = replace(self._unused[index], in_use=False)

    def to(self, kept: Collection[int]) -> Sample:
        table, attributes = self._sample.table, self._unused.copy()
        for index in kept:
            attributes[index] = table.attributes[index]
        return Sample(replace(table, attributes=tuple(attributes)), self._sample.rows)


def select_forward(
    fit: Fit, sample: Sample, validation: Validation, shortlist: int
) -> tuple[list[int], Selection]:
    """Add the attribute that helps most until none helps. The first is always taken.

    Only the `shortlist` attributes that do best alone compete in the later steps.
    """
    table, narrowing = sample.table, Narrowing(sample)
    candidates, kept, steps, best = table.inputs, list[int](), [], None
    while candidates:
        (loss, winner), *rest = sorted(
            (validation.losses([fit], narrowing.to([*kept, at]))[0], at) for at in candidates
        )
        helps = best is None or loss < best
        steps.append(SelectionStep(table.attributes[winner].name, loss.cost, helps))
        if not helps:
            break
        kept.append(winner)
        candidates, best = [index for _, index in rest[: shortlist - 1]], loss
    return kept, Selection(tuple(steps), len(table.inputs))


@dataclass(frozen=True)
class SelectedModel(Model):
    base: Model
    kept: list[int]
    selection: Selection

    def predict(self, sample: Sample) -> Prediction:
        return self.base.predict(Narrowing(sample).to(self.kept))

    def choices(self) -> dict[str, str]:
        names = self.selection.names
        rest = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        return {
            "Attributes, in order": ", ".join(names[:_MOST_NAMED]) + rest,
            **self.base.choices(),
        }

    def describe(self) -> Description:
        return self.base.describe().adding(
            f"Forward selection kept {len(self.kept)} of "
            f"{counted(self.selection.offered, 'attribute')}: {', '.join(self.selection.names)}.",
            self.selection,
        )
