"""k-nearest neighbours."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, normalised, row_blocks
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import Matrix
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.encoded import EncodedLearner, Fitted, Training
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.listing import listing
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.range_neighbours import NEAREST, RangeNeighboursModel, votes_in_words
from fitbench.engine.learners.screening.search import FEWEST_STORED, MOST_FOUND, ScreenedSearch

Search = Callable[[Matrix, int], tuple[Floats, Ints]]
"""Takes rows and a count; gives each row's distances to that many stored rows, and which."""

LIBRARIES = "sklearn.neighbors", "scipy.spatial"
MOST_TIES = 25  # further rows that vote if they are as near as the k-th
SAME_DISTANCE = 1e-6
SEARCH_MEGABYTES = 32
KD_TREE_WIDTH = 8  # with more columns, comparing every pair is quicker


@stored("neighbours")
@dataclass(frozen=True)
class NeighboursModel(Fitted):
    """The training rows, standardised. The nearest of them vote."""

    encoder: Encoder
    labels: tuple[str, ...]
    rows: Matrix  # encoded
    classes: Ints
    weights: Floats
    k: int
    by_distance: bool

    @cached_property
    def _search(self) -> Search:
        is_large = len(self.classes) >= FEWEST_STORED and self.rows.shape[1] > KD_TREE_WIDTH
        if is_large and isinstance(self.rows, np.ndarray) and self.k + MOST_TIES <= MOST_FOUND:
            return partial(ScreenedSearch(self.rows).find, k=self.k, slack=2 * SAME_DISTANCE)
        return search_among(self.rows)

    def shares(self, sample: Sample) -> Floats:
        load_libraries(*LIBRARIES)
        rows = self.encoder.complete(sample)
        count = min(self.k + MOST_TIES, len(self.classes))
        runs = row_blocks(len(sample), count)
        votes = [self._votes(*nearest(self._search, rows[run], count)) for run in runs]
        return normalised(np.vstack(votes))

    def _votes(self, distances: Floats, found: Ints) -> Floats:
        strengths = self.weights[found] * (distances <= distances[:, [self.k - 1]] + SAME_DISTANCE)
        if self.by_distance:
            strengths /= distances + NEAREST
        votes = np.zeros((len(found), len(self.labels)))
        np.add.at(votes, (np.arange(len(found))[:, None], self.classes[found]), strengths)
        return votes

    def text(self) -> str:
        return (
            f"{votes_in_words(self.k, len(self.classes), self.by_distance)}\n"
            "Distance is Euclidean, over standardised numbers and a column for each label.\n\n"
        ) + listing(self.labels, ["stored rows"], np.bincount(self.classes)[:, None])


class NearestNeighbours(EncodedLearner):
    """Keeps the training rows, and lets the nearest of them vote on each new one."""

    title = "k-nearest neighbours"
    weka_name = "IBk"
    libraries = LIBRARIES
    kind: Literal["knn"] = "knn"
    k: int = setting(
        5, "Neighbours (k)", "How many of the nearest training rows vote.", ge=1, le=10_000
    )
    weighting: Literal["distance", "equal"] = setting(
        "distance",
        "Votes",
        "By distance, a neighbour half as far away has twice the say.",
        choices={"distance": "By distance", "equal": "Equal"},
    )
    distance: Literal["standardised", "weka"] = setting(
        "standardised",
        "Distance",
        "Standardised measures numbers in standard deviations. Weka's scales each from 0 to 1, and "
        "takes a missing value to be far away; with equal votes it gives IBk's answers.",
        choices={"standardised": "Standardised", "weka": "Weka's (0 to 1)"},
    )

    @property
    def name(self) -> str:
        return f"{self.k}-NN"

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"k": (101, 51, 31, 21, 15, 9, 7, 5, 3, 1)}

    def fit(self, sample: Sample, context: Context) -> Model:
        if self.distance == "standardised":
            return super().fit(sample, context)
        rows = sample.labelled()
        if not len(rows) or not rows.attributes:
            return MajorityModel.of(rows)
        return RangeNeighboursModel.of(rows, self.k, self.weighting == "distance")

    def warm_up(self) -> None:
        if self.distance == "standardised":
            super().warm_up()

    def _fit(self, training: Training) -> Fitted:
        # Where too many rows tie, the first ones vote, and files are often sorted by class.
        order = np.random.default_rng(training.context.seed).permutation(len(training))
        return NeighboursModel(
            training.encoder,
            training.labels,
            training.encoder.complete(training.sample)[order],
            training.classes[order],
            training.weights[order],
            min(self.k, len(training)),
            self.weighting == "distance",
        )


def search_among(rows: Matrix) -> Search:
    """The quickest way to find the nearest of these rows. `LIBRARIES` must have been loaded."""
    from scipy.spatial import KDTree
    from sklearn.neighbors import NearestNeighbors

    if isinstance(rows, np.ndarray) and rows.shape[1] <= KD_TREE_WIDTH:
        return KDTree(rows).query  # scikit-learn's own resets the warning filters of all threads
    return NearestNeighbors(algorithm="brute").fit(rows).kneighbors


def nearest(search: Search, rows: Matrix, count: int) -> tuple[Floats, Ints]:
    """Run a search in little memory. Both answers are rows × `count`, the nearest first."""
    from sklearn import config_context

    with config_context(working_memory=SEARCH_MEGABYTES):
        distances, found = search(rows, count)
    return distances.reshape(-1, count), found.reshape(-1, count)
