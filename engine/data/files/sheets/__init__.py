"""Tables whose columns are typed from their cells: all but ARFF. Importing this loads Arrow."""

from fitbench.engine.data.files.sheets.delimited import delimited_sheet
from fitbench.engine.data.files.sheets.json_records import json_sheet
from fitbench.engine.data.files.sheets.reading import table_of
from fitbench.engine.data.files.sheets.typed import parquet_sheet, statistics_sheet
from fitbench.engine.data.files.sheets.workbook import workbook_sheet

__all__ = [
    "delimited_sheet",
    "json_sheet",
    "parquet_sheet",
    "statistics_sheet",
    "table_of",
    "workbook_sheet",
]
