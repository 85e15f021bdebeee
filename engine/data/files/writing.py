"""Saving a table as ARFF, which keeps everything, or as CSV."""

import gzip
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.saving import atomic, inert
from fitbench.engine.data.cells import Matrix, SparseCells
from fitbench.engine.data.files.arff.comments import role_comments
from fitbench.engine.data.files.arff.sparse import sparse_lines
from fitbench.engine.data.files.arff.words import as_word
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.table import Attribute, Kind, Table

_CELLS_AT_ONCE = 100_000
_SPARSE_ROWS_AT_ONCE = 10_000


def write_table(table: Table, path: Path | str, progress: Progress = silent) -> tuple[str, ...]:
    """Save in the format that the name ends with. Gives notes on what that cannot keep."""
    name = Path(path).name
    packed, suffix = name.lower().endswith(".gz"), Path(name.lower().removesuffix(".gz")).suffix
    if suffix not in (".arff", ".csv"):
        raise InputError(f"Cannot write {name}. End the name with .arff or .csv.")
    is_arff = suffix == ".arff"
    step = max(_CELLS_AT_ONCE // len(table.attributes), 1)
    if is_arff and table.is_sparse:
        step = _SPARSE_ROWS_AT_ONCE
    quote, missing = (as_word, "?") if is_arff else (_csv_cell, "")
    spellers = [_speller(attribute, quote, missing) for attribute in table.attributes]
    with atomic(path) as draft, gzip.open(draft, "wb") if packed else draft.open("wb") as file:
        file.write((_arff_header(table) if is_arff else _csv_header(table)).encode())
        for start in range(0, len(table), step):
            progress(f"Saving {name}", start / len(table))
            if is_arff and isinstance(table.values, SparseCells):
                rows = _sparse_rows(table.values.by_row[start : start + step], table, spellers)
            else:
                block = table.values[start : start + step].T
                columns = [spell(column) for spell, column in zip(spellers, block, strict=True)]
                rows = list(map(",".join, zip(*columns, strict=True)))
            weights = table.weights[start : start + step]
            for row in np.flatnonzero(weights != 1) if is_arff else ():
                rows[row] += f",{{{float(weights[row])!r}}}"
            file.write(("\n".join(rows) + "\n").encode())
    return () if is_arff else (*_lost_in_csv(table), *_lost_roles(table))


def _sparse_rows(
    block: Matrix, table: Table, spellers: list[Callable[[Floats], list[str]]]
) -> list[str]:
    cells = SparseCells.of(block)
    words: list[dict[int, str]] = [{} for _ in range(len(cells))]
    for index, spell in enumerate(spellers):
        rows, values = cells.held(index)
        if table.attributes[index].kind is Kind.TEXT:  # an omitted text would read as empty
            rows, values = np.arange(len(cells)), cells[:, index]
        for row, word in zip(rows.tolist(), spell(values), strict=True):
            words[row][index] = word
    return sparse_lines(words, len(spellers))


def _speller(
    attribute: Attribute, quote: Callable[[str], str], missing: str
) -> Callable[[Floats], list[str]]:
    labels = np.array([*map(quote, attribute.labels), missing], object)

    def spell(column: Floats) -> list[str]:
        absent = np.isnan(column)
        if attribute.kind is Kind.NUMERIC:
            return [repr(x).removesuffix(".0") if x == x else missing for x in column.tolist()]
        if attribute.kind is Kind.DATE:
            moments = np.where(absent, 0, column).round().astype("datetime64[ms]").astype(str)
            if quote is not as_word:
                moments = np.array([attribute.text(value) for value in column])
            return np.where(absent, missing, moments).tolist()
        return labels[np.where(absent, -1, column).astype(int)].tolist()

    return spell


def _arff_header(table: Table) -> str:
    types = {
        Kind.NUMERIC: "numeric",
        Kind.TEXT: "string",
        Kind.DATE: "date \"yyyy-MM-dd'T'HH:mm:ss.SSS\"",
    }
    lines = [*role_comments(table), f"@relation {as_word(table.name)}", ""]
    for attribute in table.attributes:
        declared = types.get(attribute.kind) or f"{{{','.join(map(as_word, attribute.labels))}}}"
        lines.append(f"@attribute {as_word(attribute.name)} {declared}")
    return "\n".join([*lines, "", "@data", ""])


def _csv_header(table: Table) -> str:
    # Spreadsheets read a CSV file as UTF-8 only if it starts with a byte order mark.
    return "\ufeff" + ",".join(_csv_cell(attribute.name) for attribute in table.attributes) + "\n"


def _csv_cell(text: str) -> str:
    text = inert(text)
    needs_quotes = text != text.strip() or any(mark in text for mark in ',;|"\t\r\n')
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _lost_in_csv(table: Table) -> Iterator[str]:
    yield "CSV keeps no attribute types, order of labels or unused labels; ARFF does."
    if (table.weights != 1).any():
        yield "CSV cannot keep the row weights; ARFF does."
    texts = (text for each in table.attributes for text in (each.name, *each.labels))
    marked = [text for text in texts if inert(text) != text]
    if marked:
        yield f"An apostrophe stops spreadsheets from running {listed(marked, 3)} as a formula."


def _lost_roles(table: Table) -> Iterator[str]:
    if table.class_index != len(table.attributes) - 1:
        yield f"CSV cannot say that {quoted(table.class_attribute.name)} is the class; ARFF does."
    if table.group_index is not None:
        group = quoted(table.attributes[table.group_index].name)
        yield f"CSV cannot say that {group} groups the rows; ARFF does."
    unused = [each for each in table.attributes if not each.in_use and each.kind is not Kind.TEXT]
    if unused:
        yield f"CSV cannot say what is left out: {listed([each.name for each in unused])}."
