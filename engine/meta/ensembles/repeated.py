"""What bagging and boosting share: one learner, fitted again and again on varied rows."""

from abc import abstractmethod
from typing import Any

from fitbench.engine.core.java_random import JavaRandom
from fitbench.engine.core.settings import setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import AnyLearner, Context, Learner, Tags
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Model
from fitbench.engine.meta.ensembles.drawing import with_unit_weights

_SIZES = 1, 2, 3, 5, 7, 10, 15, 20, 30, 50
_KEEP_THE_RUNS_SEED = "J48", "JRip"  # Weka gives every other member a seed of its own


def seed_setting() -> Any:
    """Declare the `seed` of a learner that draws rows."""
    help = "Which rows are drawn, and what members with random choices of their own choose."
    limits: dict[str, Any] = {"ge": 0, "le": 2**31 - 1}
    return setting(None, "Seed of draws", help, unset="the run's", advanced=True, **limits)


class Repeated(Learner):
    """Fits `base` many times. The first members are the same however many follow."""

    own_tags = Tags(sparse=True, any_order=False)

    base: AnyLearner
    size: int
    seed: int | None

    @property
    def name(self) -> str:
        return f"{self.title} ({self.base.name.removeprefix('Decision ')})"

    @property
    def tags(self) -> Tags:
        """Weights are always taken, since rows can be drawn by them."""
        return super().tags._replace(weights=True)

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        # A seed has one value to try: the best of many would only be the luckiest.
        return {"size": tuple(sorted({*_SIZES, self.size})), "seed": (1,)}

    def fits(self, attributes: int) -> int:
        return self.size * self.base.fits(attributes)

    def refusal(self, sample: Sample) -> str:
        return self.base.refusal(with_unit_weights(sample.labelled()))

    def fit(self, sample: Sample, context: Context) -> Model:
        rows = sample.labelled()
        if not len(rows):
            return MajorityModel.of(sample)
        seed = context.seed if self.seed is None else self.seed
        # A fitting graph, or tuning, asks for many sizes of one sample: each member is fitted once.
        version = self.model_copy(update={"size": 1}), context.seed, context.positive
        fitted = context.shared(sample, "members", (version, context.costs.tobytes()), dict)
        return self._fit(rows, context, seed, fitted)

    @abstractmethod
    def _fit(self, rows: Sample, context: Context, seed: int, fitted: dict[int, Any]) -> Model:
        """`fitted` holds the members that are known already, by place, and takes the new ones."""

    def _member_seeds(self, seed: int) -> list[int]:
        generator = JavaRandom(seed)
        return [generator.next_int() for _ in range(self.size)]

    def _member(self, rows: Sample, context: Context, seed: int) -> Model:
        base = self.base
        if base.weka_name in _KEEP_THE_RUNS_SEED:
            return base.fit(rows, context.inner())
        if isinstance(base, Repeated):
            base = base.model_copy(update={"seed": seed})
        return base.fit(rows, context.inner(seed % 2**31))
