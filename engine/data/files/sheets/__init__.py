"""Tables whose columns are typed from their cells. Importing this loads Arrow."""

from fitbench.engine.data.files.sheets.reading import read_delimited, read_workbook

__all__ = ["read_delimited", "read_workbook"]
