"""A learner that is trained on rebalanced rows."""

from dataclasses import dataclass

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import trimmed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.files.notes import quoted
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Tags
from fitbench.engine.learners.model import Description, Detail, Model, Terms
from fitbench.engine.meta.prior_shift import PriorShiftModel
from fitbench.engine.meta.sampling.base import Feedback, Sampler, Skew
from fitbench.engine.meta.wrapper import Wrapper, WrapperModel

_OUTWEIGHS = 1.5  # times as heavy


@stored("rebalanced")
@dataclass(frozen=True, eq=False)
class Rebalanced(Detail):
    """What a sampler did. Sizes are weights, by class."""

    target: int
    before: Floats
    after: Floats
    notes: tuple[str, ...]
    feedback: Feedback | None

    def blocks(self, terms: Terms) -> list[Block]:
        rows = [
            [label, trimmed(before, 1), trimmed(after, 1)]
            for label, before, after in zip(terms.labels, self.before, self.after, strict=True)
        ]
        sizes = Grid("Rebalancing (full training set)", ["Class", "Before", "After"], rows)
        return [sizes, *(self.feedback.grids() if self.feedback else [])]


@stored("resampled-model")
@dataclass(frozen=True, eq=False)
class ResampledModel(WrapperModel):
    """A model, with the record of how its training rows were rebalanced."""

    report: Rebalanced

    def describe(self) -> Description:
        return self.base.describe().adding(" ".join(self.report.notes), self.report)

    def choices(self) -> dict[str, str]:
        own = self.report.feedback.choices() if self.report.feedback else {}
        return own | self.base.choices()


class Resampled(Wrapper):
    """Rebalances the training rows, and corrects the model's probabilities for that."""

    own_tags = Tags()

    sampler: Sampler
    target: str | None  # the label to raise; else the rarest

    def fits(self, attributes: int) -> int:
        return self.sampler.fits * self.base.fits(attributes)

    def warm_up(self) -> None:
        self.sampler.warm_up()
        super().warm_up()

    def fit(self, sample: Sample, context: Context) -> Model:
        skew = Skew.of(sample, self.target)
        done = self.sampler.resample(skew, self.base, context)
        rows = done.sample(sample.table)
        before, after = sample.class_weights, rows.class_weights
        model = self.base.fit(rows, context)
        if skew.is_skewed:
            model = PriorShiftModel.between(
                model, before, after, "It was trained on rebalanced rows."
            )
        notes = (*done.notes, *_outweighed(skew, after))
        return ResampledModel(model, Rebalanced(skew.target, before, after, notes, done.feedback))


def _outweighed(skew: Skew, after: Floats) -> tuple[str, ...]:
    """A note, if thinning the largest class has only left a third class in its place."""
    heaviest = int(after.argmax())
    if heaviest == skew.target or after[heaviest] < _OUTWEIGHS * after[skew.largest]:
        return ()
    thinned, untouched = (quoted(skew.sample.labels[at]) for at in (skew.largest, heaviest))
    return (
        f"Only the largest class is thinned, so {untouched} now far outweighs {thinned}, and the "
        "answers lean towards it. Re-weighting balances all the classes.",
    )
