"""Radial expansion, which grows a ball, and linear expansion, which slides it into capsules."""

from collections.abc import Iterator

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, row_blocks
from fitbench.engine.meta.hba.space import squared_distances
from fitbench.engine.meta.hba.spheres import NO_SPHERE, Spheres, padded_squares, winners

MOST_NOISE = 64
_UNHINDERED = 10_000  # more steps than any α allows
_SHORT = 1 - 1e-9  # stops a hair before the row in the way


def growth(degrees: Floats) -> Floats:
    """What one step multiplies the radius by."""
    return 1 + 1 / (2 * np.maximum(degrees, 1))


def _steps_within(factors: Floats, degrees: Floats) -> Floats:
    return np.floor(np.log(np.maximum(factors, 1)) / np.log(growth(degrees)))


def clear_steps(spheres: Spheres, obstacles: Floats) -> Ints:
    """How many steps stay short of each of the distances, which are spheres × obstacles."""
    steps = _steps_within(_SHORT * obstacles / spheres.radii[:, None], spheres.degrees[:, None])
    return steps.clip(max=_UNHINDERED).astype(np.int16)


def expanded_radii(spheres: Spheres, clear: Ints, alphas: Floats) -> Floats:
    """After as many steps as α and the rows of other classes allow; see `clear_steps`."""
    reach = alphas * spheres.degrees  # in radii
    noise = np.minimum(reach / spheres.sizes, MOST_NOISE).astype(np.intp)
    steps = np.minimum(_steps_within(reach, spheres.degrees), clear[np.arange(len(clear)), noise])
    return spheres.radii * growth(spheres.degrees) ** steps


def slides(balls: Spheres, reaches: Floats, points: Floats, classes: Ints) -> Floats:
    """Balls × axes × (down, up): how far each slides before its reach or another class's row."""
    room = np.maximum(reaches - balls.radii, 0)
    lengths = np.tile(room[:, None, None], (1, points.shape[1], 2))
    for label in np.unique(balls.labels):
        moving = np.flatnonzero((balls.labels == label) & (room > 0))
        for _, ball, axis, way, touch in _in_line(balls.take(moving), points[classes != label]):
            np.minimum.at(lengths, (moving[ball], axis, way), _SHORT * touch)
    return lengths


def in_capsules(balls: Spheres, lengths: Floats, points: Floats) -> Ints:
    """For points outside every ball: the densest ball that slides over each."""
    moving = np.flatnonzero(lengths.any(axis=(1, 2)))
    found = np.full(len(points), NO_SPHERE)
    for row, ball, axis, way, touch in _in_line(balls.take(moving), points):
        reached = touch <= lengths[moving[ball], axis, way]
        earlier = np.flatnonzero(found >= 0)
        pairs = np.append(row[reached], earlier), np.append(moving[ball[reached]], found[earlier])
        found = winners(pairs, len(points), balls.labels, densest_wins=True)
    return found


def _in_line(balls: Spheres, points: Floats) -> Iterator[tuple[Ints, Ints, Ints, Ints, Floats]]:
    """Each outside point that a ball would meet: point, ball, axis, way, and length of slide."""
    width = points.shape[1]
    for block in row_blocks(len(points), len(balls) * width):
        near = points[block]
        gaps = squared_distances(near, balls.centres) - padded_squares(balls.radii)
        # A ball passes over a point whose offset along the axis accounts for all of the gap.
        farthest = np.maximum(near.max(axis=1, initial=0), -near.min(axis=1, initial=0))
        bound = farthest[:, None] + np.abs(balls.centres).max(axis=1, initial=0)
        row, ball = np.nonzero((gaps > 0) & (gaps <= bound**2))
        offsets, gap = near[row] - balls.centres[ball], gaps[row, ball]
        pair, axis = np.nonzero(offsets**2 >= gap[:, None])
        along = offsets[pair, axis]
        touch = np.abs(along) - np.sqrt(along**2 - gap[pair])
        yield block.start + row[pair], ball[pair], axis, (along > 0).astype(np.intp), touch
