"""An exact search that screens all pairs in single precision, one cache-sized tile at a time."""

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.learners.screening.kernels import KERNELS
from fitbench.engine.learners.screening.kernels.picking import Nearest, pick

FEWEST_STORED = 3_000  # with fewer rows, loading the kernel takes longer than it saves
MOST_FOUND = 256  # they are kept in order by insertion, which is slow for more
TILE_ROWS, TILE_STORED = 128, 512


class ScreenedSearch:
    """Finds the nearest of some rows. Of rows at the same distance, the first come first."""

    def __init__(self, stored: Floats) -> None:
        self._stored = np.array(stored, float, order="C")
        ones, lengths = np.ones(len(stored)), _shrunk_lengths(self._stored)
        terms = np.column_stack([-2 * self._stored, ones, lengths]).astype(np.float32)
        firsts = range(0, len(stored), TILE_STORED)
        self._tiles = {first: terms[first : first + TILE_STORED].T.copy() for first in firsts}

    def find(
        self, rows: Floats, count: int, k: int | None = None, slack: float = 0.0
    ) -> tuple[Floats, Ints]:
        """Distances, and which stored rows have them: both rows × `count`, the nearest first.

        With `k`, the places beyond the k-th are right only as far as `slack` from its distance.
        """
        rows, shape = np.array(rows, float, order="C"), (len(rows), count)
        terms = np.column_stack([rows, _shrunk_lengths(rows), np.ones(len(rows))])
        terms = terms.astype(np.float32)
        squares, found = np.full(shape, np.inf), np.zeros(shape, np.intp)
        for start in range(0, len(rows), TILE_ROWS):
            block = slice(start, start + TILE_ROWS)
            own_rows, own_terms = rows[block], terms[block]
            nearest = Nearest(squares[block], found[block], np.full(len(own_rows), np.inf))
            for first, tile in self._tiles.items():
                arguments = (
                    own_terms @ tile,
                    own_rows,
                    self._stored,
                    first,
                    nearest,
                    k or count,
                    slack,
                )
                KERNELS.call(pick, len(rows) * len(self._stored), *arguments)
        return np.sqrt(squares), found


def _shrunk_lengths(rows: Floats) -> Floats:
    """Squared lengths, less the most that rounding to single precision can add to a distance."""
    error = (rows.shape[1] + 4) * 2.0**-22
    return np.einsum("ij,ij->i", rows, rows) * (1 - error)


def exercise() -> None:
    """Call the kernel, so that it is compiled or loaded."""
    ScreenedSearch(np.eye(2)).find(np.eye(2), 1)
