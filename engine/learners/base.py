"""What every learner and fitted model provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self, TypeVar

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.sample import Sample

if TYPE_CHECKING:
    from fitbench.engine.learners.tree.structure import Tree

UNCLASSIFIED = -1

T = TypeVar("T")


@dataclass(frozen=True)
class Prediction:
    shares: Floats  # rows × declared classes; each row sums to 1
    decisions: Ints  # a class, or UNCLASSIFIED
    extras: dict[str, Ints] = field(default_factory=dict)  # what else a model says of each row

    @classmethod
    def by_share(cls, shares: Floats) -> "Prediction":
        return cls(shares, shares.argmax(axis=1))


@dataclass(frozen=True)
class Description:
    """A fitted model as plain data, which the window can hold without numba or scikit-learn."""

    summary: str = ""  # of a model that is no tree
    tree: "Tree | None" = None
    remarks: tuple[str, ...] = ()  # paragraphs from whatever wraps the learner
    details: tuple[object, ...] = ()  # for views: frozen dataclasses of plain values and arrays

    @property
    def text(self) -> str:
        return self.summary if self.tree is None else self.tree.text()

    def detail(self, kind: type[T]) -> T | None:
        return next((each for each in self.details if isinstance(each, kind)), None)

    def adding(self, remark: str, *details: object) -> "Description":
        return replace(self, remarks=(*self.remarks, remark), details=(*self.details, *details))


class Model(ABC):
    @abstractmethod
    def predict(self, sample: Sample) -> Prediction:
        """Classify rows with the training rows' attributes, never reading their class."""

    @abstractmethod
    def describe(self) -> Description: ...

    def choices(self) -> dict[str, str]:
        """What was chosen from the training rows, for the report's table of folds."""
        return {}


Fit = Callable[[Sample], Model]
"""A way to learn from training rows. Filters, samplers and costs each wrap one in another."""


@dataclass(frozen=True)
class Caution:
    """What a user should know before starting, and a learner that avoids the trouble."""

    message: str
    alternative: "Learner"


class Learner(Settings):
    """A learner is its settings. The window imports these, so heavy libraries load in `fit`."""

    @property
    def name(self) -> str:
        """A few words for the run list."""
        return self.title

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        """The settings that govern overfitting, each with values from simple to complex."""
        return {}

    def at(self, key: str, value: float) -> Self:
        """This learner at one point of a fitting graph."""
        return self.changed(**{key: value})

    @abstractmethod
    def fit(self, sample: Sample, seed: int) -> Model:
        """Learn from the rows, some of which may have no class."""

    def caution(self, sample: Sample) -> Caution | None:
        """A reason to think again before learning from these rows. Quick enough for the window."""
        return None

    def warm_up(self) -> None:
        """Load what `fit` needs, in an idle worker, so that the first run does not wait."""
