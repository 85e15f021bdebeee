"""What every learner and fitted model provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fitbench.engine.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.settings import Settings

if TYPE_CHECKING:
    from fitbench.engine.learners.tree.structure import Tree

UNCLASSIFIED = -1


@dataclass(frozen=True)
class Prediction:
    shares: Floats  # rows × declared classes; each row sums to 1
    decisions: Ints  # a class, or UNCLASSIFIED

    @classmethod
    def by_share(cls, shares: Floats) -> "Prediction":
        return cls(shares, shares.argmax(axis=1))


@dataclass(frozen=True)
class Description:
    """A fitted model as plain data, which the window can hold without numba or scikit-learn."""

    text: str
    tree: "Tree | None" = None


class Model(ABC):
    @abstractmethod
    def predict(self, sample: Sample) -> Prediction:
        """Classify rows with the training rows' attributes, never reading their class."""

    @abstractmethod
    def describe(self) -> Description: ...


class Learner(Settings):
    """A learner is its settings. The window imports these, so heavy libraries load in `fit`."""

    @property
    def name(self) -> str:
        """A few words for the run list."""
        return self.title

    @abstractmethod
    def fit(self, sample: Sample, seed: int) -> Model:
        """Learn from the rows, some of which may have no class."""

    def warm_up(self) -> None:
        """Load what `fit` needs, in an idle worker, so that the first run does not wait."""
