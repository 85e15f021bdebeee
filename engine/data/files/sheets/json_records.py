"""The cells of a JSON list of records, or of JSON Lines."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.sheets.sheet import Sheet
from fitbench.engine.data.files.sheets.spellings import cell_text
from fitbench.engine.data.files.sheets.typed import typed_sheet


def json_sheet(data: bytes, request: ReadRequest) -> Sheet:
    """A row for each record and a column for each key. Nested keys are joined with a point."""
    if data.count(b'":') > limits.MAX_CELLS:
        raise InputError(
            f"It has more than the limit of {limits.MAX_CELLS:,} cells. Open a sample of its rows."
        )
    columns: dict[str, list[str]] = {}
    try:
        records = _records(data.decode())
        for count, record in enumerate(records, 1):
            if not count % 4096:
                request.advance(count / len(records) / 2)
            for name, text in dict(_cells(record)).items():
                if name not in columns:
                    limits.check_shape(len(records), len(columns) + 1)
                    columns[name] = [""] * len(records)
                columns[name][count - 1] = text
        # A null in place of a nested record is no column of its own.
        parents = {name.rpartition(".")[0] for name in columns}
        arrays = {
            name: pa.array(cells, pa.string())
            for name, cells in columns.items()
            if name not in parents or any(cells)
        }
        table = pa.table(arrays)
    except json.JSONDecodeError as error:
        raise InputError(f"It is not valid JSON on line {error.lineno}: {error.msg}.") from None
    except (RecursionError, UnicodeError):
        raise InputError("Its JSON is nested too deeply, or holds broken text.") from None
    return typed_sheet(table, request)


def _records(text: str) -> list[dict[str, Any]]:
    """The file's records: one after another, in a list, or in the only list of an object."""
    decoder, values = json.JSONDecoder(parse_int=str), []
    end = _after_space(text, 0)
    while end < len(text):
        value, end = decoder.raw_decode(text, end)
        values.append(value)
        end = _after_space(text, end)
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
    elif len(values) == 1 and isinstance(values[0], dict):
        nested = [value for value in values[0].values() if isinstance(value, list | dict)]
        tables: list[Any] = [value for value in nested if _are_records(value)]
        if nested:
            values = tables[0] if len(tables) == 1 else []
    if not _are_records(values):
        raise InputError(
            'It is JSON, but no list of records like [{"age": 31, "ill": "no"}, …]. '
            "Save it so, or as .csv."
        )
    return values


def _after_space(text: str, start: int) -> int:
    while start < len(text) and text[start].isspace():
        start += 1
    return start


def _are_records(values: object) -> bool:
    return isinstance(values, list) and any(values) and all(isinstance(x, dict) for x in values)


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield prefix + key, ", ".join(map(cell_text, value))
        else:
            yield prefix + key, cell_text(value)
