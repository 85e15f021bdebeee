"""Forward selection and backward elimination, which try the learner on inner folds."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.numbers import fixed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import AnyLearner, Context
from fitbench.engine.learners.model import Terms
from fitbench.engine.meta.selection import Found, Narrowing, Selected, Selection
from fitbench.engine.meta.validation import INNER_FOLDS, Loss, losses, validation_splits

MOST_ELIMINATED = 100  # inputs; the fits of backward elimination grow with their square
_USUAL_STEPS = 4  # for estimates


@stored("selection-step")
@dataclass(frozen=True)
class SelectionStep:
    """The attribute that it was best to add, or to drop, at one step."""

    name: str
    cost: float  # on the validation rows, after this step
    kept: bool


@stored("selection")
@dataclass(frozen=True)
class ForwardSelection(Selection):
    """The steps of forward selection. The last, if it was not kept, is the one that ended it."""

    method = "Forward selection"
    steps: tuple[SelectionStep, ...]
    offered: int

    @property
    def names(self) -> list[str]:
        return [step.name for step in self.steps if step.kept]

    def blocks(self, terms: Terms) -> list[Block]:
        rows = [
            [step.name, str(number), fixed(step.cost, 2), "kept" if step.kept else "no gain: stop"]
            for number, step in enumerate(self.steps, 1)
        ]
        return self._table(["Attribute added", "Step", f"Inner {terms.loss}", "Verdict"], rows)


@stored("elimination")
@dataclass(frozen=True)
class Elimination(Selection):
    """The steps of backward elimination. The last, if it was kept, is the one that ended it."""

    method = "Backward elimination"
    heading = "Attributes kept"
    steps: tuple[SelectionStep, ...]
    offered: int
    remaining: tuple[str, ...]
    cost_with_all: float

    @property
    def names(self) -> list[str]:
        return list(self.remaining)

    def blocks(self, terms: Terms) -> list[Block]:
        rows = [["(none)", "0", fixed(self.cost_with_all, 2), ""]]
        for number, step in enumerate(self.steps, 1):
            verdict = "needed: stop" if step.kept else "dropped"
            rows.append([step.name, str(number), fixed(step.cost, 2), verdict])
        return self._table(["Attribute left out", "Step", f"Inner {terms.loss}", "Verdict"], rows)


class Stepwise(Selected):
    """Adds or drops one attribute at a time, by how `judge` does on inner folds."""

    judge: AnyLearner

    @abstractmethod
    def _steps(self, table: Table, loss_of: Callable[[list[int]], Loss]) -> Found: ...

    def _search(self, sample: Sample, context: Context) -> Found | None:
        splits = validation_splits(sample, False, context.seed)
        narrowing = Narrowing(sample.table)

        def loss_of(inputs: list[int]) -> Loss:
            narrowed = narrowing.to(inputs)
            return losses([self.judge], [split.of(narrowed) for split in splits], context)[0]

        return self._steps(sample.table, loss_of) if splits else None

    def _fits_for(self, subsets: int, attributes: int) -> int:
        return subsets * INNER_FOLDS * self.judge.fits(attributes) + self.base.fits(attributes)


class ForwardSelected(Stepwise):
    """Adds the attribute that helps most until none helps.

    The first is always taken. Only the `shortlist` that do best alone compete in the later steps.
    """

    shortlist: int

    def fits(self, attributes: int) -> int:
        later = range(min(attributes, self.shortlist) - 1, 0, -1)[:_USUAL_STEPS]
        return self._fits_for(attributes + sum(later), attributes)

    def _steps(self, table: Table, loss_of: Callable[[list[int]], Loss]) -> Found:
        candidates = table.inputs
        kept: list[int] = []
        steps = []
        best = None
        while candidates:
            ranked = sorted((loss_of([*kept, index]), index) for index in candidates)
            loss, winner = ranked[0]
            helps = best is None or loss < best
            steps.append(SelectionStep(table.attributes[winner].name, loss.cost, helps))
            if not helps:
                break
            kept.append(winner)
            candidates = [index for _, index in ranked[1 : self.shortlist]]
            best = loss
        return kept, ForwardSelection(tuple(steps), len(table.inputs))


class BackwardSelected(Stepwise):
    """Drops the attribute that is missed least, until dropping any does harm. One always stays."""

    def fits(self, attributes: int) -> int:
        usually_kept = attributes // 2
        return self._fits_for(1 + sum(range(usually_kept, attributes + 1)), attributes)

    def refusal(self, sample: Sample) -> str:
        if len(sample.attributes) <= MOST_ELIMINATED:
            return super().refusal(sample)
        return (
            f"Backward elimination takes up to {MOST_ELIMINATED} attributes, and there are "
            f"{len(sample.attributes):,}. Choose forward selection or CFS."
        )

    def _steps(self, table: Table, loss_of: Callable[[list[int]], Loss]) -> Found:
        kept = list(table.inputs)
        steps = []
        best = with_all = loss_of(kept)
        while len(kept) > 1:
            # On a tie the last goes, since learners prefer the first.
            losses_without = {
                index: loss_of([other for other in kept if other != index])
                for index in reversed(kept)
            }
            loser = min(losses_without, key=lambda index: losses_without[index])
            loss = losses_without[loser]
            is_needed = loss > best
            steps.append(SelectionStep(table.attributes[loser].name, loss.cost, is_needed))
            if is_needed:
                break
            kept.remove(loser)
            best = loss
        names = tuple(table.attributes[index].name for index in kept)
        return kept, Elimination(tuple(steps), len(table.inputs), names, with_all.cost)
