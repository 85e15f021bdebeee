"""A table's cells, dense or sparse, and the few operations that must keep sparse ones sparse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.stored import stored

MAX_CELLS = 200_000_000  # that are held in memory; a sparse table's zeros are not

Matrix = Any
"""A numpy array, or one of scipy's sparse ones."""


@stored("sparse-cells")
@dataclass(frozen=True, eq=False)
class SparseCells:
    """Rows × attributes, with only the cells that are not 0 held. A missing value is held, as NaN.

    Indexing gives a dense array of just the cells asked for, so code that reads a column at a time
    need not know. Whatever takes all cells at once, such as `T`, fills in the zeros.
    """

    by_column: Matrix  # a CSR array, attributes × rows

    @classmethod
    def of(cls, matrix: Matrix) -> "SparseCells":
        """From any matrix of rows × attributes."""
        from scipy.sparse import csr_array

        by_column = csr_array(matrix.T, dtype=float)
        by_column.eliminate_zeros()
        by_column.sort_indices()
        return cls(by_column)

    @cached_property
    def by_row(self) -> Matrix:
        """The cells as a CSR array, rows × attributes."""
        return self.by_column.T.tocsr()

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and attributes."""
        return self.by_column.shape[1], self.by_column.shape[0]

    @property
    def size(self) -> int:
        """The number of cells, zeros included."""
        return self.shape[0] * self.shape[1]

    @property
    def dtype(self) -> np.dtype[np.float64]:
        """The type of a cell."""
        return self.by_column.dtype

    @property
    def T(self) -> Floats:
        """Attributes × rows, dense."""
        return self.copy().T

    def copy(self, order: str = "F") -> Floats:
        """All the cells, dense and stored column by column."""
        return _filled_in(self.by_column.T)

    def held(self, column: int) -> tuple[Ints, Floats]:
        """The rows in which a column is not 0, and its values there."""
        start, end = self.by_column.indptr[column : column + 2]
        return self.by_column.indices[start:end], self.by_column.data[start:end]

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return self.copy()

    def __getitem__(self, key: Any) -> Any:
        """As for an array, except that two lists of indexes give every pair, and not a diagonal."""
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        if isinstance(columns, int | np.integer):
            column = np.zeros(len(self))
            places, values = self.held(range(self.shape[1])[columns])
            column[places] = values
            return column[rows]
        chosen_rows = np.arange(self.shape[0])[rows]
        chosen_columns = np.arange(self.shape[1])[columns].ravel()
        cells = _filled_in(self.by_row[chosen_rows.ravel()][:, chosen_columns])
        return cells if chosen_rows.ndim else cells[0]


Cells = Floats | SparseCells


def too_large_to_fill_in(rows: int, columns: int) -> str:
    """Why a sparse table of this shape cannot be made dense, or ""."""
    if rows * columns <= MAX_CELLS:
        return ""
    return (
        f"This needs the table with its zeros filled in, and {rows:,} rows of {columns:,} "
        f"attributes are more than the limit of {MAX_CELLS:,} cells. Use logistic regression, "
        "an SVM or multinomial naive Bayes, or keep the top-ranked attributes."
    )


def _filled_in(matrix: Matrix) -> Floats:
    if problem := too_large_to_fill_in(*matrix.shape):
        raise InputError(problem)
    return matrix.toarray(order="F")


def take_rows(cells: Cells, rows: Ints | Mask) -> Cells:
    """A copy of these rows."""
    if isinstance(cells, SparseCells):
        return SparseCells.of(cells.by_row[rows])
    return np.ascontiguousarray(cells.T[:, rows]).T


def take_columns(cells: Cells, columns: Sequence[int]) -> Cells:
    """A copy of these columns."""
    if isinstance(cells, SparseCells):
        return SparseCells(cells.by_column[np.array(columns, np.intp)])
    return np.asfortranarray(cells[:, list(columns)])


def side_by_side(first: Cells, second: Cells) -> Cells:
    """The columns of both. They are sparse if either is."""
    if not isinstance(first, SparseCells) and not isinstance(second, SparseCells):
        return np.vstack([first.T, second.T]).T
    from scipy.sparse import vstack

    parts = (
        each if isinstance(each, SparseCells) else SparseCells.of(each) for each in (first, second)
    )
    return SparseCells(vstack([part.by_column for part in parts], format="csr"))


def replace_columns(cells: Cells, columns: Mapping[int, Floats]) -> Cells:
    """A copy with other values in these columns."""
    if not isinstance(cells, SparseCells):
        cells = cells.copy(order="F")
        for index, column in columns.items():
            cells[:, index] = column
        return cells
    if not columns:
        return cells
    from scipy.sparse import csr_array

    held = [np.flatnonzero(column) for column in columns.values()]
    values = [column[rows] for column, rows in zip(columns.values(), held, strict=True)]
    starts = np.cumsum([0, *map(len, held)])
    parts = np.concatenate(values), np.concatenate(held), starts
    new = SparseCells(csr_array(parts, (len(columns), len(cells))))
    sources = np.arange(cells.shape[1])
    sources[list(columns)] = cells.shape[1] + np.arange(len(columns))
    return take_columns(side_by_side(cells, new), sources.tolist())


def are_equal(first: Cells, second: Cells) -> bool:
    """Whether they hold the same cells, missing ones included."""
    if first.shape != second.shape:
        return False
    if isinstance(first, SparseCells) and isinstance(second, SparseCells):
        ours, theirs = first.by_column, second.by_column
        pairs = (
            (ours.indptr, theirs.indptr),
            (ours.indices, theirs.indices),
            (ours.data, theirs.data),
        )
        return all(np.array_equal(*pair, equal_nan=True) for pair in pairs)
    return np.array_equal(first, second, equal_nan=True)
