"""Choosing attributes by their correlations, as Weka's CfsSubsetEval does."""

from dataclasses import dataclass

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.numbers import fixed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.correlation import Correlations, best_subset, locally_predictive
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.model import Terms
from fitbench.engine.meta.selection import Found, Selected, Selection


@stored("correlated-input")
@dataclass(frozen=True)
class CorrelatedInput:
    """An attribute that CFS kept."""

    name: str
    with_class: float  # its symmetric uncertainty
    is_in_best: bool  # the subset that the search found; the others were added after it


@stored("correlation-selection")
@dataclass(frozen=True)
class CorrelationSelection(Selection):
    """What CFS kept, in the order in which it did so."""

    method = "CFS"
    inputs: tuple[CorrelatedInput, ...]
    offered: int
    merit: float  # of the best subset

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.inputs]

    def blocks(self, terms: Terms) -> list[Block]:
        in_best = f"in the best subset (merit {fixed(self.merit)})"
        rows = [
            [each.name, fixed(each.with_class), in_best if each.is_in_best else "unlike the others"]
            for each in self.inputs
        ]
        return self._table(["Attribute kept", "Correlation with the class", "Why"], rows)


class CorrelationSelected(Selected):
    """CFS keeps attributes that go with the class but not with each other. It fits no model."""

    def _search(self, sample: Sample, context: Context) -> Found | None:
        rows = sample.labelled()
        if len(rows) < 2:
            return None
        correlations = Correlations(rows)
        best = best_subset(correlations)
        chosen = [*best.inputs, *locally_predictive(correlations, best.inputs)]
        inputs = tuple(
            CorrelatedInput(
                rows.attributes[at].name, float(correlations.with_class[at]), at in best.inputs
            )
            for at in chosen
        )
        kept = [rows.table.inputs[at] for at in chosen]
        return kept, CorrelationSelection(inputs, len(rows.attributes), best.merit)
