"""A plane for each pair of classes, by the squared hinge loss, in time linear in the rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, row_blocks
from fitbench.engine.data.cells import Matrix
from fitbench.engine.learners.planes.kernels import KERNELS
from fitbench.engine.learners.planes.kernels.newton import Scratch, fit_pairs

INTERCEPT_SCALE = 10.0  # the intercept is the weight of a constant column; large, it is nearly free
MOST_WORK = 1_000_000  # products in one Newton step, beyond which liblinear is quicker
FEW_PAIRS = 100  # liblinear has fitted so many before the kernels are loaded


def is_small_pair(rows: Any, width: int) -> Any:
    """Whether calling liblinear on so many dense rows takes longer than solving them here."""
    return rows * width * np.minimum(rows, width) <= MOST_WORK


def fit_planes(
    rows: Matrix, classes: Ints, costs: Floats, check_cancelled: Callable[[], None]
) -> tuple[Floats, Floats]:
    """Weights, as columns × pairs, and intercepts. `costs` are C times each row's weight."""
    order, counts = np.argsort(classes, kind="stable"), np.bincount(classes)
    rows, costs, starts = rows[order], costs[order], np.append(0, counts.cumsum())
    pairs = np.column_stack(np.triu_indices(len(counts), 1))
    planes = np.empty((len(pairs), rows.shape[1] + 1))
    is_left = np.ones(len(pairs), bool)
    if isinstance(rows, np.ndarray) and len(pairs) > FEW_PAIRS:
        small = np.flatnonzero(is_small_pair(counts[pairs].sum(axis=1), planes.shape[1]))
        is_left[small] = False
        for block in row_blocks(len(small), planes.shape[1]):
            check_cancelled()
            planes[small[block]] = _by_newton(rows, costs, starts, pairs[small[block]])
    for pair in np.flatnonzero(is_left):
        check_cancelled()
        first, second = (np.arange(starts[label], starts[label + 1]) for label in pairs[pair])
        planes[pair] = _by_liblinear(rows, costs, first, second)
    return planes[:, :-1].T, planes[:, -1].copy()


def _by_newton(rows: Floats, costs: Floats, starts: Ints, pairs: Ints) -> Floats:
    targets = np.sqrt(2 * costs)
    rows = np.column_stack([rows, np.full(len(rows), INTERCEPT_SCALE)]) * targets[:, None]
    size, width = np.diff(starts)[pairs].sum(axis=1).max(), rows.shape[1]
    lines = min(size, width)
    scratch = Scratch(
        rows=np.empty((size, width)),
        targets=np.empty(size),
        shortfalls=np.empty(size),
        aimed_shortfalls=np.empty(size),
        short_targets=np.empty(size),
        lines=np.empty(size * width),
        factor=np.empty((lines, lines)),
        solution=np.empty(lines),
        aim=np.empty(width),
    )
    planes = np.zeros((len(pairs), width))
    arguments = np.ascontiguousarray(rows), targets, starts, np.ascontiguousarray(pairs)
    KERNELS.call(fit_pairs, len(pairs) * size * width, *arguments, planes, scratch)
    planes[:, -1] *= INTERCEPT_SCALE
    return planes


def _by_liblinear(rows: Matrix, costs: Floats, first: Ints, second: Ints) -> Floats:
    """By its primal solver: the dual one would share one random state among folds."""
    from sklearn.svm import LinearSVC

    both = np.concatenate([first, second])
    solver = LinearSVC(dual=False, intercept_scaling=INTERCEPT_SCALE, random_state=0)
    solver.fit(rows[both], np.arange(len(both)) < len(first), costs[both])
    return np.append(solver.coef_, solver.intercept_)


def exercise() -> None:
    """Call the kernel, so that it is compiled or loaded."""
    _by_newton(np.eye(2), np.ones(2), np.arange(3), np.array([[0, 1]]))
