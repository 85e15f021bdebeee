"""Gradient-boosted trees, with defaults that do not overfit a small table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import Matrix
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split
from fitbench.engine.learners.base import Tags
from fitbench.engine.learners.boosted.folds import SMALL_ROWS, sized_splits
from fitbench.engine.learners.boosted.growing import Rows, grow, load_lightgbm
from fitbench.engine.learners.boosted.kernels import KERNELS
from fitbench.engine.learners.boosted.sums import TreeSum
from fitbench.engine.learners.encoded import EncodedLearner, Fitted, Training
from fitbench.engine.learners.encoding import Encoder

INNER_FOLDS = 5
SMALL_TABLE_LEAVES, LARGE_TABLE_LEAVES = 16, 48
MOST_ROUNDS = 600
MOST_TREES = 6_000  # in one fold, by default: each round grows one for every class
UNCHECKED_ROUNDS = 30  # where no rows can be held out


@stored("boosted-columns")
@dataclass(frozen=True)
class NativeColumns:
    """What the trees see: z-scores with their gaps, then each nominal attribute's label."""

    encoder: Encoder

    @property
    def nominal(self) -> list[int]:
        """The columns that hold labels."""
        first = len(self.encoder.scale.inputs)
        return list(range(first, first + len(self.encoder.levels)))

    def of(self, sample: Sample) -> Matrix:
        """The rows. Those of a sparse table stay sparse."""
        from scipy import sparse

        labels = np.empty((len(sample), len(self.encoder.levels)))
        for place, levels in enumerate(self.encoder.levels):
            labels[:, place] = sample.input(levels.input)
        if self.encoder.is_sparse:
            numbers = self.encoder.scale.sparse_scores(sample)
            return sparse.hstack([numbers, sparse.csr_array(labels)], format="csr")
        return np.hstack([self.encoder.scale.z_scores(sample), labels])


@stored("boosted-trees")
@dataclass(frozen=True, eq=False)
class BoostedTreesModel(Fitted):
    """The mean of the inner folds' models."""

    columns: NativeColumns
    sums: tuple[TreeSum, ...]
    rounds: int
    stopped_early: bool  # rather than at the limit of rounds

    def shares(self, sample: Sample) -> Floats:
        rows = self.columns.of(sample)
        if not isinstance(rows, np.ndarray):
            rows = rows.toarray()
        return np.mean([each.probabilities(rows) for each in self.sums], axis=0)

    def of_fold(self, fold: int) -> "BoostedTreesModel":
        """The model that has not seen this fold's held-out rows."""
        return replace(self, sums=(self.sums[fold],))

    def text(self) -> str:
        why = "did best on held-out training rows" if self.stopped_early else "is the limit"
        return (
            f"Rounds of boosting: {self.rounds:,}, which {why}.\n"
            f"The answer is the mean of {counted(len(self.sums), 'model')}, one an inner fold."
        )


class BoostedTrees(EncodedLearner):
    """LightGBM on inner folds, which stop together when their held-out loss stops falling.

    The folds' models are kept and averaged, so nothing is fitted twice.
    """

    title = "Boosted trees"
    own_tags = Tags(sparse=True)
    kind: Literal["boosted-trees"] = "boosted-trees"
    leaves: int | None = setting(
        None,
        "Leaves per tree",
        f"More leaves let more attributes act together. Automatic is {SMALL_TABLE_LEAVES}, or "
        f"{LARGE_TABLE_LEAVES} above {SMALL_ROWS:,} rows.",
        unset="automatic",
        ge=2,
        le=1024,
    )
    rate: float = setting(
        0.15,
        "Learning rate",
        "How much of each tree counts. Smaller values are steadier, and need more rounds.",
        ge=0.001,
        le=1,
    )
    rounds: int | None = setting(
        None,
        "Most rounds",
        "Boosting stops sooner once held-out training rows gain nothing. Automatic is "
        f"{MOST_ROUNDS}, or fewer for many classes.",
        unset="automatic",
        advanced=True,
        ge=1,
        le=100_000,
    )
    random_cuts: bool = setting(
        True,
        "Random cuts",
        "Try one random cut of each attribute instead of all of them, which overfits less.",
        advanced=True,
    )

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"leaves": (2, 4, 8, 16, 32, 64), "rate": (0.03, 0.07, 0.15, 0.3)}

    def warm_up(self) -> None:
        with suppress(InputError):  # `fit` tells the user
            load_lightgbm()
        KERNELS.warm_up()

    def _fit(self, training: Training) -> Fitted:
        splits = sized_splits(training.sample, INNER_FOLDS, training.context.seed)
        return self.fit_folds(training, splits)

    def fit_folds(self, training: Training, splits: Sequence[Split]) -> BoostedTreesModel:
        """A model for each of these splits of the training rows; with none, one of all rows."""
        columns, sample = NativeColumns(training.encoder), training.sample
        cells = columns.of(sample)
        order = np.argsort(sample.rows, kind="stable")

        def rows_of(part: Sample) -> Rows:
            positions = order[np.searchsorted(sample.rows, part.rows, sorter=order)]
            return Rows(cells[positions], training.classes[positions], training.weights[positions])

        folds = [(rows_of(split.training), rows_of(split.held_out)) for split in splits]
        affordable = min(MOST_ROUNDS, max(MOST_TREES // len(training.labels), UNCHECKED_ROUNDS))
        limit = self.rounds or (affordable if splits else UNCHECKED_ROUNDS)
        grown = grow(
            folds or [(rows_of(sample), None)],
            columns.nominal,
            self._parameters(training),
            limit,
            training.context.check_cancelled,
        )
        stopped_early = grown.rounds < limit
        return BoostedTreesModel(columns, grown.sums, grown.rounds, stopped_early)

    def _parameters(self, training: Training) -> dict[str, Any]:
        rows, classes = len(training), len(training.labels)
        usual_leaves = SMALL_TABLE_LEAVES if rows <= SMALL_ROWS else LARGE_TABLE_LEAVES
        least_rows = min(max(rows // 100, 2), 20)
        return {
            "objective": "binary" if classes == 2 else "multiclass",
            "num_class": 1 if classes == 2 else classes,
            "learning_rate": self.rate,
            "num_leaves": self.leaves or usual_leaves,
            "extra_trees": self.random_cuts,
            "feature_fraction_bynode": 0.5,
            "lambda_l2": 1,
            "max_bin": 127,
            "min_data_in_leaf": least_rows,
            "min_data_in_bin": 1,
            "feature_pre_filter": False,
            # Up to 8 labels, a split is one against the rest; with more, they are sorted and cut.
            "max_cat_to_onehot": 8,
            "min_data_per_group": least_rows,
            "cat_smooth": 3,
            "seed": training.context.seed,
            "num_threads": 1,
            "deterministic": True,
            "force_row_wise": True,  # or else it times both ways, and takes the quicker
            "verbose": -1,
        }
