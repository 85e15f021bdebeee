"""Growing boosted trees with LightGBM, on several folds in step."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.data.cells import Matrix
from fitbench.engine.learners.boosted.sums import TreeSum

PATIENCE = 20  # rounds without a lower loss, after which boosting stops
LEAST_GAIN = 1e-5  # of log loss; on separable classes it falls for ever, by less and less

_REMEDIES = {
    "darwin": "run “brew install libomp”",
    "win32": "install Microsoft's Visual C++ Redistributable",
}
_LINUX_REMEDY = "install the system package libgomp1 (or libgomp)"


def load_lightgbm() -> Any:
    """The library; or an InputError with the remedy, if the system lacks what it needs."""
    try:
        load_libraries("lightgbm")
    except OSError as error:
        raise InputError(
            "Boosted trees and Auto need the OpenMP runtime, which LightGBM could not load. "
            f"To get it, {_REMEDIES.get(sys.platform, _LINUX_REMEDY)}, and start Fitbench again. "
            f"The other learners work without it. ({error})"
        ) from error
    return sys.modules["lightgbm"]


@dataclass(frozen=True)
class Rows:
    """Labelled rows, as LightGBM takes them."""

    cells: Matrix
    classes: Ints
    weights: Floats

    def dataset(self, **options: Any) -> Any:
        """For LightGBM."""
        from scipy.sparse import csr_matrix

        cells = self.cells if isinstance(self.cells, np.ndarray) else csr_matrix(self.cells)
        return load_lightgbm().Dataset(cells, self.classes, weight=self.weights, **options)


@dataclass(frozen=True)
class Grown:
    """Each fold's trees, up to the round at which the held-out rows' loss was lowest."""

    sums: tuple[TreeSum, ...]
    rounds: int


def grow(
    folds: Sequence[tuple[Rows, Rows | None]],
    nominal: list[int],
    parameters: dict[str, Any],
    most_rounds: int,
    check_cancelled: Callable[[], None],
) -> Grown:
    """Boost each fold's training rows. With no held-out rows, `most_rounds` are run."""
    boosters, weights = [], []
    for number, (training, held_out) in enumerate(folds):
        own = parameters | {"seed": (parameters["seed"] + number) % 2**31}
        dataset = training.dataset(categorical_feature=nominal, params=own)
        boosters.append(load_lightgbm().Booster(own, dataset))
        if held_out:
            boosters[-1].add_valid(held_out.dataset(reference=dataset, params=own), "held out")
            weights.append(held_out.weights.sum())

    least_loss, best_round, kept = np.inf, 0, []
    for done in range(1, most_rounds + 1):
        check_cancelled()
        for booster in boosters:
            booster.update()
        loss = -done
        if weights:
            loss = np.average([each.eval_valid()[0][2] for each in boosters], weights=weights)
        if loss < least_loss - LEAST_GAIN:
            least_loss, best_round = loss, done
            kept = [each.current_iteration() for each in boosters]  # a round may find no split
        if done - best_round >= PATIENCE:
            break

    sums = []
    for booster, rounds in zip(boosters, kept, strict=True):
        text = booster.model_to_string(rounds)
        sums.append(TreeSum.read(text, booster.num_feature(), booster.num_model_per_iteration()))
    return Grown(tuple(sums), best_round)
