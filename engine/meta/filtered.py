"""A learner behind filters that are fitted on the same training rows as it is."""

from dataclasses import dataclass

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.filters.base import FittedFilter, apply_all, fit_in_turn
from fitbench.engine.filters.catalogue import Filters
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.model import Description, Detail, Model, Terms
from fitbench.engine.meta.wrapper import Wrapper, WrapperModel
from fitbench.engine.metrics.predictions import Prediction

_JUDGED_ROWS = 500


@stored("filter-report")
@dataclass(frozen=True)
class FilterReport(Detail):
    """What the filters learned from all the training rows."""

    shown: tuple[Block, ...]

    def blocks(self, terms: Terms) -> list[Block]:
        return list(self.shown)


@stored("filtered-model")
@dataclass(frozen=True, eq=False)
class FilteredModel(WrapperModel):
    """New rows pass through the fitted filters first."""

    filters: tuple[FittedFilter, ...]

    def predict(self, sample: Sample) -> Prediction:
        return self.base.predict(Sample.of(apply_all(self.filters, sample.as_table())))

    def describe(self) -> Description:
        shown = tuple(block for each in self.filters for block in each.blocks())
        description = self.base.describe()
        return description.adding("", FilterReport(shown)) if shown else description


class Filtered(Wrapper):
    """Fits the filters, in order, and then the base learner on what they leave."""

    filters: Filters

    def refusal(self, sample: Sample) -> str:
        """Judged on some of the rows, since fitting the filters on all could take long."""
        rows = sample.take(stratified_sample(sample.classes, _JUDGED_ROWS, 0))
        try:
            table, _ = fit_in_turn(self.filters, rows.as_table())
        except InputError:
            return ""  # all the rows may yet suit the filters
        return self.base.refusal(Sample.of(table))

    def fit(self, sample: Sample, context: Context) -> Model:
        table, fitted = fit_in_turn(self.filters, sample.as_table())
        return FilteredModel(self.base.fit(Sample.of(table), context), fitted)
