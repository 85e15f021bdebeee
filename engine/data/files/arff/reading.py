"""Reading ARFF, block by block, so that one odd line slows only its own block."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.cells import Cells, SparseCells
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.arff.fields import Field
from fitbench.engine.data.files.arff.header import read_header
from fitbench.engine.data.files.arff.rows import SparseRows, read_rows
from fitbench.engine.data.files.notes import Notes, listed
from fitbench.engine.data.files.roles import looks_like_id
from fitbench.engine.data.files.stated_roles import StatedRoles
from fitbench.engine.data.files.text import count_lines
from fitbench.engine.data.table import Reading, Table

BLOCK_BYTES = 1 << 21
BULK_BYTES = 1 << 19  # a smaller file is read before Arrow would have loaded
_THREADS = 2
_LEAST_SPARSE_CELLS, _MOST_SPARSE_DENSITY = 1_000_000, 0.2
_SPARSE_START = re.compile(rb"(?:\s|%[^\n]*+)*+\{")


def read_arff(
    name: str, data: bytes, roles: StatedRoles, notes: Notes, advance: Callable[[float], None]
) -> Table:
    """The table as declared. What the header says of roles is added to `roles`."""
    fields, start = read_header(data, roles, notes)
    values, weights = _read_cells(data, start, fields, notes, advance)
    attributes = tuple(field.attribute for field in fields)
    stated = {roles.class_name or fields[-1].name, roles.group, *roles.left_out}
    in_use = [each.name for each in attributes if each.in_use and each.name not in stated]
    ids = [name for name in in_use if looks_like_id(name)]
    if ids:
        notes.add(f"Named like an ID, but in use as the file declares: {listed(ids)}")
    reading = Reading(is_declared=True)
    return Table(name, attributes, values, weights, len(fields) - 1, reading=reading)


def _read_cells(
    data: bytes, start: int, fields: list[Field], notes: Notes, advance: Callable[[float], None]
) -> tuple[Cells, Floats]:
    """The values and the weights."""
    is_sparse = _is_best_kept_sparse(data, start, len(fields))
    most = count_lines(data, start) + 1 if is_sparse else _most_rows(data, start, len(fields))
    values = None if is_sparse else np.zeros((most, len(fields)), order="F")
    weights, sparse = np.ones(most), SparseRows(fields, notes)
    count, line, counted = 0, 1, 0
    for begin, end, parsed in _blocks(data, start, None if is_sparse else fields):
        advance(begin / len(data))
        if parsed is not None and values is not None:
            from fitbench.engine.data.files.arff.bulk import fill

            if fill(parsed, fields, values[count:]):
                count += len(parsed)
                continue
        line, counted = line + data.count(b"\n", counted, begin), begin
        text = data[begin:end].decode()
        count = read_rows(text, line, count, fields, notes, values, weights, sparse)
    places = np.asarray(sparse.rows), np.asarray(sparse.columns)
    if values is None:
        from scipy.sparse import coo_array

        matrix = coo_array((np.asarray(sparse.values), places), (count, len(fields)))
        return SparseCells.of(matrix), weights[:count]
    values[places] = sparse.values
    return np.asfortranarray(values[:count]), weights[:count]


def _is_best_kept_sparse(data: bytes, start: int, width: int) -> bool:
    """Whether the table is large and mostly zeros. Then the limit counts the values given."""
    if not _SPARSE_START.match(data, start):
        return False
    rows = count_lines(data, start) + 1
    given = data.count(b",", start) + rows
    if rows * width < _LEAST_SPARSE_CELLS or given > _MOST_SPARSE_DENSITY * rows * width:
        return False
    limits.check_shape(rows, width, given)
    return True


def _most_rows(data: bytes, start: int, width: int) -> int:
    """Exact for a regular file, whose values then need no copying."""
    most = count_lines(data, start) + 1 - data.startswith(b"\n", start) - data.endswith(b"\n")
    if most * width > limits.MAX_CELLS:
        most -= sum(1 for _ in re.compile(rb"\n(?=[\n%])").finditer(data, start + 1))
    limits.check_shape(most, width)
    return max(most, 0)


def _blocks(data: bytes, start: int, fields: list[Field] | None) -> Iterator[tuple[int, int, Any]]:
    """Where each block begins and ends, and what Arrow made of it, a few blocks ahead.

    Without `fields`, Arrow is not asked.
    """
    if fields is None or len(data) < BULK_BYTES:
        while start < len(data):
            begin, start = start, _block_end(data, start)
            yield begin, start, None
        return
    from fitbench.engine.data.files.arff.bulk import split

    ahead: deque[tuple[int, int, Future[Any]]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        while ahead or start < len(data):
            while start < len(data) and len(ahead) <= _THREADS:
                end = _block_end(data, start)
                ahead.append((start, end, pool.submit(split, data[start:end], fields)))
                start = end
            begin, end, parsed = ahead.popleft()
            yield begin, end, parsed.result()


def _block_end(data: bytes, start: int) -> int:
    return data.find(b"\n", start + BLOCK_BYTES) + 1 or len(data)
