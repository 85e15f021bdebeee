"""Auto's members, and which of them a table gets. That goes by its size, and never by the clock."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.boosting import BoostedTrees
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.learners.network import FULL_BATCH_ROWS, NeuralNetwork
from fitbench.engine.learners.svm import Svm
from fitbench.engine.meta.auto.extra_trees import ExtraTrees
from fitbench.engine.metrics.scores import LEAST_PROBABILITY

EXTRA_TREES = 150  # over all the folds
MOST_TREES_PER_FOLD = 60
VOTE_FLOOR = 0.01  # a class that gets no vote is not impossible
SVM_ROWS, SVM_CLASSES = 4_000, 50  # its time grows with the square of each
WIDE = 1_000  # encoded columns


@dataclass(frozen=True)
class Size:
    """What the members' settings depend on."""

    rows: int
    folds: int
    variance: float  # of all the encoded columns together


@dataclass(frozen=True)
class Member:
    """One learner of the portfolio."""

    key: str  # stored in recipes, so it never changes
    title: str
    learner: Callable[[Size], Learner]
    numbers: Literal["as given", "z-scores", "ranks"] = "z-scores"
    most_rows: int = 100_000  # beyond this it learns from a stratified sample
    most_classes: int = 1_000
    floor: float = LEAST_PROBABILITY  # added to a row's probabilities, before logs are taken
    takes_wide: bool = True  # a sparse table, or one with more than `WIDE` columns
    is_quick: bool = True  # otherwise only a thorough search has it

    def suits(self, encoder: Encoder, classes: int) -> bool:
        """Whether it is worth its time on such a table."""
        if encoder.is_sparse and self.numbers == "ranks":  # they would fill in its zeros
            return False
        is_wide = encoder.is_sparse or encoder.width > WIDE
        return classes <= self.most_classes and (self.takes_wide or not is_wide)


def _svm(key: str, title: str, c: float, gamma: float, on_ranks: bool, is_quick: bool) -> Member:
    """`gamma` is in units of the SVM's automatic one."""
    return Member(
        key,
        title,
        lambda size: Svm(c=c, gamma=min(max(gamma / size.variance, 1e-9), 1e6)),
        "ranks" if on_ranks else "z-scores",
        most_rows=SVM_ROWS,
        most_classes=SVM_CLASSES,
        is_quick=is_quick,
    )


def _network(size: Size, units: int, penalty: float) -> Learner:
    if size.rows > FULL_BATCH_ROWS:
        return NeuralNetwork(hidden_units=4 * units, penalty=penalty)
    return NeuralNetwork(hidden_units=units, penalty=penalty, passes=100)


MEMBERS = (
    Member("boosting", "Boosted trees", lambda _: BoostedTrees(), "as given"),
    Member(
        "extra-trees",
        "Extra trees",
        lambda size: ExtraTrees(trees=min(EXTRA_TREES // size.folds, MOST_TREES_PER_FOLD)),
        "as given",
        most_rows=20_000,
        floor=VOTE_FLOOR,
    ),
    _svm("svm", "SVM, C 1", c=1, gamma=1, on_ranks=False, is_quick=True),
    _svm("tight-svm", "SVM, C 100", c=100, gamma=0.25, on_ranks=False, is_quick=True),
    _svm("rank-svm", "SVM on ranks", c=3, gamma=2, on_ranks=True, is_quick=True),
    Member("logistic", "Logistic", lambda _: Logistic(c=3)),
    Member("rank-logistic", "Logistic on ranks", lambda _: Logistic(c=0.1), "ranks"),
    Member("network", "Network", lambda size: _network(size, 32, 0.3), takes_wide=False),
    Member(
        "neighbours",
        "15-NN on ranks",
        lambda _: NearestNeighbours(k=15),
        "ranks",
        most_rows=20_000,
        floor=VOTE_FLOOR,
        takes_wide=False,
    ),
    Member(
        "exact-boosting",
        "Boosted, best cuts",
        lambda _: BoostedTrees(random_cuts=False, rate=0.07),
        "as given",
        is_quick=False,
    ),
    Member(
        "shallow-boosting",
        "Boosted, 4 leaves",
        lambda _: BoostedTrees(leaves=4),
        "as given",
        is_quick=False,
    ),
    _svm("narrow-svm", "SVM, narrow", c=10, gamma=4, on_ranks=False, is_quick=False),
    Member(
        "rank-network",
        "Network on ranks",
        lambda size: _network(size, 64, 3),
        "ranks",
        takes_wide=False,
        is_quick=False,
    ),
)
BY_KEY = {member.key: member for member in MEMBERS}
