"""The cells of formats that store types: Parquet, Stata, SAS and SPSS."""

import io
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.formats import Format
from fitbench.engine.data.files.notes import listed
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.roles import distinct_names
from fitbench.engine.data.files.sheets.cells import EXACT_BELOW
from fitbench.engine.data.files.sheets.sheet import Sheet
from fitbench.engine.data.files.sheets.spellings import cell_text
from fitbench.engine.data.table import Kind

_READSTAT = {
    Format.STATA: "read_dta",
    Format.SAS: "read_sas7bdat",
    Format.SAS_TRANSPORT: "read_xport",
    Format.SPSS: "read_sav",
    Format.SPSS_PORTABLE: "read_por",
}


def parquet_sheet(data: bytes, request: ReadRequest) -> Sheet:
    """The table in a Parquet file. Its categorical columns are nominal."""
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.py_buffer(data))
        about, schema = file.metadata, file.schema_arrow
        limits.check_shape(about.num_rows, len(schema))
        groups = (about.row_group(at) for at in range(about.num_row_groups))
        limits.check_bytes(sum(group.total_byte_size for group in groups))
        flat = [each.name for each in schema if not _is_no_cell(each.type)]
        # Repeated texts stay coded, or a small file could unfold past any limit.
        file = parquet.ParquetFile(pa.py_buffer(data), read_dictionary=flat)
        table = file.read(flat)
    except (pa.ArrowException, OSError, UnicodeError):
        raise _damaged(Format.PARQUET) from None
    nested = [name for name in schema.names if name not in flat]
    if nested:
        request.notes.add(f"Skipped columns of lists, records or bytes: {listed(nested)}")
    nominal = [each.name for each in schema if pa.types.is_dictionary(each.type)]
    return typed_sheet(table, request, nominal)


def statistics_sheet(data: bytes, source: Format, request: ReadRequest) -> Sheet:
    """The table in a Stata, SAS or SPSS file, with value labels in place of their codes."""
    import pyreadstat

    read = getattr(pyreadstat, _READSTAT[source])
    settings: dict[str, Any] = {}
    if request.options.encoding and source is not Format.SPSS_PORTABLE:
        settings["encoding"] = request.options.encoding
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, **settings)
        width = max(about.number_columns, 1)
        limits.check_shape(about.number_rows or 0, width)
        # Some files do not say how many rows they have.
        row_limit = min(limits.MAX_CELLS // width, len(data)) + 1 if not about.number_rows else 0
        frame, about = read(io.BytesIO(data), row_limit=row_limit, **settings)
        limits.check_shape(len(frame), width)
        value_labels = about.variable_value_labels
        catalogue = request.path.with_name("formats.sas7bcat")
        if request.path.with_suffix(".sas7bcat").exists():
            catalogue = request.path.with_suffix(".sas7bcat")
        if source is Format.SAS and catalogue.exists():  # SAS keeps value labels in their own file
            formats = pyreadstat.read_sas7bcat(catalogue)[1].value_labels
            named = about.variable_to_label.items()
            value_labels = {name: formats[key] for name, key in named if key in formats}
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        raise _damaged(source) from None
    columns, nominal = {}, []
    for name in frame.columns:
        column = pa.array(frame[name], from_pandas=True)
        if about.readstat_variable_types[name] == "float" and pa.types.is_floating(column.type):
            column = column.cast(pa.float32())
        labels = value_labels.get(name, {})
        codes = pc.unique(column).drop_null().to_pylist() if labels else []
        if any(code in labels for code in codes):
            texts = pa.array([labels.get(code, cell_text(code)) for code in codes], pa.string())
            column = texts.take(pc.index_in(column, pa.array(codes, column.type)))
            if all(code in labels for code in codes):
                nominal.append(name)
        columns[name] = column
    return typed_sheet(pa.table(columns), request, nominal)


def typed_sheet(table: pa.Table, request: ReadRequest, nominal: list[str] | None = None) -> Sheet:
    """A sheet of an Arrow table of any types. Its rows' numbers stand for their lines."""
    if not table.num_rows or not table.num_columns:
        raise InputError("It has no rows.")
    names = [name.strip() or f"unnamed {at}" for at, name in enumerate(table.column_names, 1)]
    return Sheet(
        distinct_names(names, request.notes),
        [_as_cells(column) for column in table.columns],
        np.arange(1, table.num_rows + 1),
        kinds=dict.fromkeys(nominal or (), Kind.NOMINAL),
    )


def _as_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Doubles for numbers, and for all else the texts that a CSV file would have."""
    stored = column.type
    if pa.types.is_dictionary(stored):
        return column
    if pa.types.is_floating(stored) or pa.types.is_decimal(stored):
        if stored != pa.float64():  # by way of text, so that a single's 1.1 stays 1.1
            column = column.cast(pa.string()).cast(pa.float64())
        return pc.if_else(pc.is_nan(column), None, column)
    if pa.types.is_integer(stored) and (pc.max(column).as_py() or 0) < EXACT_BELOW:
        return column.cast(pa.float64(), safe=False)
    if pa.types.is_timestamp(stored):
        column = column.cast(pa.timestamp("ms"), safe=False)
    if pa.types.is_duration(stored):
        lengths = column.cast(pa.duration("us"), safe=False).to_pylist()
        return pa.chunked_array([[cell_text(length) for length in lengths]], pa.string())
    if pa.types.is_boolean(stored):
        column = pc.if_else(column, cell_text(True), cell_text(False))
    return column.cast(pa.string()).fill_null("")


def _is_no_cell(stored: pa.DataType) -> bool:
    return (
        pa.types.is_nested(stored)
        or "binary" in str(stored)
        or isinstance(stored, pa.BaseExtensionType)
    )


def _damaged(source: Format) -> InputError:
    return InputError(f"It is no {source} file, or is damaged or locked. Save it again.")
