"""Sequential forward selection of attributes, from the training rows alone."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted, fixed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import AnyLearner, Context
from fitbench.engine.learners.model import Description, Detail, Model, Terms
from fitbench.engine.meta.validation import INNER_FOLDS, Loss, losses, validation_splits
from fitbench.engine.meta.wrapper import Wrapper, WrapperModel
from fitbench.engine.metrics.predictions import Prediction

_MOST_NAMED = 8  # in a cell of the table of folds
_USUAL_STEPS = 4  # for estimates


@stored("selection-step")
@dataclass(frozen=True)
class SelectionStep:
    """The attribute that helped most at one step."""

    name: str
    cost: float  # on the validation rows, with this attribute and those before it
    kept: bool


@stored("selection")
@dataclass(frozen=True)
class Selection(Detail):
    """The steps of a search. The last, if it was not kept, is the one that ended it."""

    steps: tuple[SelectionStep, ...]
    offered: int

    @property
    def names(self) -> list[str]:
        """Of the attributes that were kept, in order."""
        return [step.name for step in self.steps if step.kept]

    def blocks(self, terms: Terms) -> list[Block]:
        rows = [
            [step.name, str(number), fixed(step.cost, 2), "kept" if step.kept else "no gain: stop"]
            for number, step in enumerate(self.steps, 1)
        ]
        header = ["Attribute added", "Step", f"Inner {terms.loss}", "Verdict"]
        return [Grid("Forward selection (full training set)", header, rows)]


class Narrowing:
    """Views of one table with only some attributes in use. No cell is copied."""

    def __init__(self, table: Table) -> None:
        self._table, self._unused = table, list(table.attributes)
        for index in table.inputs:
            self._unused[index] = replace(self._unused[index], in_use=False)

    def to(self, kept: Collection[int]) -> Table:
        """The table with these inputs alone."""
        attributes = self._unused.copy()
        for index in kept:
            attributes[index] = self._table.attributes[index]
        return replace(self._table, attributes=tuple(attributes))


@stored("selected-model")
@dataclass(frozen=True, eq=False)
class SelectedModel(WrapperModel):
    """A model of the attributes that were kept."""

    kept: tuple[int, ...]
    selection: Selection

    def predict(self, sample: Sample) -> Prediction:
        return self.base.predict(Sample(Narrowing(sample.table).to(self.kept), sample.rows))

    def choices(self) -> dict[str, str]:
        names = self.selection.names
        rest = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        named = ", ".join(names[:_MOST_NAMED]) + rest
        return {"Attributes, in order": named, **self.base.choices()}

    def describe(self) -> Description:
        return self.base.describe().adding(
            f"Forward selection kept {len(self.kept)} of "
            f"{counted(self.selection.offered, 'attribute')}: {', '.join(self.selection.names)}.",
            self.selection,
        )


class ForwardSelected(Wrapper):
    """Adds the attribute that helps `judge` most until none helps, and fits `base` on those.

    The first is always taken. Only the `shortlist` that do best alone compete in the later steps.
    """

    judge: AnyLearner
    shortlist: int

    def fits(self, attributes: int) -> int:
        later = range(min(attributes, self.shortlist) - 1, 0, -1)[:_USUAL_STEPS]
        trials = (attributes + sum(later)) * INNER_FOLDS
        return trials * self.judge.fits(attributes) + self.base.fits(attributes)

    def fit(self, sample: Sample, context: Context) -> Model:
        splits = validation_splits(sample, False, context.seed)
        if not sample.attributes or not splits:
            return self.base.fit(sample, context)
        kept, selection = self._search(sample.table, splits, context)
        narrowed = Sample(Narrowing(sample.table).to(kept), sample.rows)
        return SelectedModel(self.base.fit(narrowed, context), tuple(kept), selection)

    def _search(
        self, table: Table, splits: list[Split], context: Context
    ) -> tuple[list[int], Selection]:
        narrowing = Narrowing(table)

        def loss_of(inputs: list[int]) -> Loss:
            narrowed = narrowing.to(inputs)
            return losses([self.judge], [split.of(narrowed) for split in splits], context)[0]

        candidates, kept, steps, best = table.inputs, list[int](), [], None
        while candidates:
            (loss, winner), *rest = sorted((loss_of([*kept, index]), index) for index in candidates)
            helps = best is None or loss < best
            steps.append(SelectionStep(table.attributes[winner].name, loss.cost, helps))
            if not helps:
                break
            kept.append(winner)
            candidates = [index for _, index in rest[: self.shortlist - 1]]
            best = loss
        return kept, Selection(tuple(steps), len(table.inputs))
