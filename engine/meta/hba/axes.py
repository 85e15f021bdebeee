"""Axis weights: stretching the attributes along which a row's neighbours have its class.

This is neighbourhood components analysis (Goldberger and others, 2004) with one weight for each
attribute, drawn towards how well that attribute parts the classes alone.
"""

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, label_codes
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import units
from fitbench.engine.meta.calibration import LIBRARIES
from fitbench.engine.meta.hba.space import SphereSpace, squared_lengths

MOST_JUDGES = 1_000  # rows that the weights are learned from
QUANTILES = 5  # the groups in which a numeric attribute's relevance is measured
STARTING_VARIANCE = 4  # summed over the weighted axes
FORGIVENESS = 0.05  # added to a row's chance, so that a hopeless row bends no axis
EVALUATIONS = 15
LOG_LIMIT = 8
_BLOCK_ROWS = 128  # few enough for the processor's cache
_NEGLIGIBLE = -40  # an exponent; smaller numbers are slow, and add nothing


def even_sample(classes: Ints, most: int, seed: int) -> Ints:
    """The positions of at most so many rows, in order. Only the larger classes lose any."""
    if len(classes) <= most:
        return np.arange(len(classes))
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], stable=True)]
    in_order = classes[by_class]
    rank_in_class = np.arange(len(classes)) - np.searchsorted(in_order, in_order)
    return np.sort(by_class[np.argsort(rank_in_class, stable=True)[:most]])


def learn_axis_weights(space: SphereSpace, sample: Sample, seed: int) -> Floats:
    """For each column of an unweighted space, a factor that its attribute's columns share."""
    rows = sample.take(even_sample(sample.classes, MOST_JUDGES, seed))
    rows = rows.take(np.argsort(rows.classes, stable=True))
    attributes, owners = np.unique(space.encoder.sources, return_inverse=True)
    points = space.points(rows)
    if len(attributes) < 2 or not points.var(axis=0).any():
        return np.ones(len(owners))

    relevances = np.array([_relevance(rows, position) for position in attributes])
    expected = np.log(relevances / relevances.mean()) / 2
    overall = np.log(STARTING_VARIANCE / (np.exp(expected)[owners] @ points.var(axis=0)))
    neighbourhood = _Neighbourhood(points, rows)

    def loss_and_gradient(logs: Floats) -> tuple[float, Floats]:
        """The last of the logs scales all axes alike, and is free of the penalty."""
        squared_weights = np.exp(logs[:-1] + logs[-1])
        loss, by_column = neighbourhood.loss_and_gradient(squared_weights[owners])
        by_log = np.bincount(owners, by_column) * squared_weights
        drift = logs[:-1] - expected
        return loss + drift @ drift / 2, np.append(by_log + drift, by_log.sum())

    load_libraries(*LIBRARIES)
    from scipy.optimize import Bounds, minimize

    found = minimize(
        loss_and_gradient,
        np.append(expected, overall).clip(-LOG_LIMIT, LOG_LIMIT),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(-LOG_LIMIT, LOG_LIMIT),
        options={"maxfun": EVALUATIONS - 1},
    )
    return np.exp(found.x[:-1] / 2)[owners]


def _relevance(rows: Sample, position: int) -> float:
    """η², the part of the class's variance that one attribute explains, less what luck would."""
    column, count = rows.input(position), len(rows)
    codes = label_codes(column) if rows.attributes[position].is_nominal else _quantiles(column)
    _, groups = np.unique(codes, return_inverse=True)
    joint = np.zeros((groups.max() + 1, len(rows.labels)))
    np.add.at(joint, (groups, rows.classes), rows.weights / rows.weights.sum())
    agreement = (joint.sum(axis=0) ** 2).sum()
    agreement_in_groups = (joint**2 / joint.sum(axis=1, keepdims=True)).sum()
    explained = (agreement_in_groups - agreement) / max(1 - agreement, 1e-12)
    by_luck = (len(joint) - 1) / (count - 1)
    return max(explained - by_luck, 0) + 1 / count


def _quantiles(column: Floats) -> Ints:
    """Each value's quantile, which equal values share; −1 if it is missing."""
    is_missing = np.isnan(column)
    known = np.sort(column[~is_missing])
    middle_ranks = (np.searchsorted(known, column) + np.searchsorted(known, column, "right")) / 2
    quantiles = (QUANTILES * middle_ranks / max(len(known), 1)).astype(np.intp)
    return np.where(is_missing, -1, quantiles)


class _Neighbourhood:
    """Rows in order of class. Each picks another, the likelier the nearer, but never a relative."""

    def __init__(self, points: Floats, rows: Sample) -> None:
        self._points = (points - points.mean(axis=0)).astype(np.float32)
        self._ones = np.ones(len(points), np.float32)
        self._powers = np.column_stack([self._ones, self._points, self._points**2])
        self._weights = (rows.weights / rows.weights.mean()).astype(np.float32)
        self._log_weights = np.log(self._weights.clip(min=1e-30))
        family = units(rows)
        self._blocks = []  # a few rows of one class, all of that class, and the relatives
        _, starts, sizes = np.unique(rows.classes, return_index=True, return_counts=True)
        for start, stop in zip(starts, starts + sizes, strict=True):
            for first in range(start, stop, _BLOCK_ROWS):
                block = slice(first, min(first + _BLOCK_ROWS, stop))
                relatives = np.flatnonzero(family[block, None] == family)
                self._blocks.append((block, slice(start, stop), relatives))

    def loss_and_gradient(self, squared_weights: Floats) -> tuple[float, Floats]:
        """−Σ ln(the chance of picking one's own class), and its slope by each squared weight."""
        alike, anyone = self._picked_powers(squared_weights)
        chances = alike[:, 0] / anyone[:, 0]
        loss = -float(self._weights @ np.log(chances + FORGIVENESS))
        # A pair's squared gap counts by pick × (1 if alike − chance). That sums to 0 for each
        # row, so the row's own square drops out.
        stakes = self._weights / (chances + FORGIVENESS) / anyone[:, 0]
        firsts, squares = np.hsplit((alike - chances[:, None] * anyone)[:, 1:], 2)
        return loss, (stakes @ (squares - 2 * self._points * firsts)).astype(float)

    def _picked_powers(self, squared_weights: Floats) -> tuple[Floats, Floats]:
        """For each row, Σ pick × (1, x, x²) over the others of its class, and over all others."""
        stretched = self._points * np.sqrt(squared_weights, dtype=np.float32)
        # Their product is ln(weight) − distance², but for a constant in each row.
        pickers = np.column_stack([2 * stretched, self._ones])
        picked = np.vstack([stretched.T, self._log_weights - squared_lengths(stretched)])
        alike, anyone = np.empty_like(self._powers), np.empty_like(self._powers)
        for block, own, relatives in self._blocks:
            picks = pickers[block] @ picked
            picks.put(relatives, -1e30)
            picks -= picks.max(axis=1, keepdims=True)
            np.exp(picks.clip(_NEGLIGIBLE, 0, out=picks), out=picks)
            alike[block] = picks[:, own] @ self._powers[own]
            anyone[block] = picks @ self._powers
        return alike, anyone
