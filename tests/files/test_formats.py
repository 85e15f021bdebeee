"""Every format gives the table that a CSV file would, within the same limits."""

import datetime
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from odf.table import TableCell, TableRow

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits, read_like, read_table


def write_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Ward")
    for row, cells in enumerate([list(frame), *frame.to_numpy(object)]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, None if pd.isna(cell) else cell)
    book.save(path)


def write_zip(frame, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("ward/data.csv", frame.to_csv(index=False))
        archive.writestr("README.txt", "About the ward")
        archive.writestr("__MACOSX/ward/._data.csv", "")


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "ods": lambda frame, path: frame.to_excel(path, index=False),
    "xls": write_xls,
    "zip": write_zip,
    "parquet": lambda frame, path: frame.to_parquet(path),
    "json": lambda frame, path: frame.to_json(path, orient="records", indent=1),
    "jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "dta": pyreadstat.write_dta,
    "sav": pyreadstat.write_sav,
    "xpt": pyreadstat.write_xport,
}
WARD = pd.DataFrame({"dose": [1.234, 2.5, None, 7], "ill": ["no", "yes", "no", "no"]})


def written(frame, folder, suffix):
    path = folder / f"ward.{suffix}"
    WRITERS[suffix](frame, path)
    return path


def contents(table):
    columns = zip(table.attributes, table.values.T, strict=True)
    return [(each.name, each.kind, each.in_use, [*map(each.text, x)]) for each, x in columns]


@pytest.mark.parametrize("suffix", list(WRITERS)[1:])
@settings(max_examples=8)
@given(
    st.lists(
        st.tuples(
            st.integers(-(10**6), 10**6).map(lambda n: n / 1000) | st.just(np.nan),
            st.sampled_from(["east", "West", "west", "a, b", "NA", ""]),
            st.sampled_from(["no", "yes"]),
        ),
        max_size=6,
    )
)
def test_any_format_gives_the_table_of_the_csv_file(tmp_path_factory, suffix, rows):
    frame = pd.DataFrame([(0.5, "east", "no"), *rows], columns=["dose", "ward", "ill"])
    folder = tmp_path_factory.getbasetemp()
    expected = read_table(written(frame, folder, "csv"))
    table = read_table(written(frame, folder, suffix))
    assert (contents(table), table.class_index) == (contents(expected), expected.class_index)


@pytest.mark.parametrize("suffix", WRITERS)
def test_any_format_is_a_test_file_and_is_refused_if_cut_or_too_large(
    tmp_path, suffix, monkeypatch
):
    (tmp_path / "train.csv").write_text("ILL;Dose\nYes;1,5\nNo;2,25\n")
    path = written(WARD, tmp_path, suffix)
    new = read_like(path, read_table(tmp_path / "train.csv"), ["ILL", "Dose"], "ILL")
    assert [x[3] for x in contents(new)] == [["No", "Yes", "No", "No"], ["1.234", "2.5", "?", "7"]]
    with monkeypatch.context() as patch, pytest.raises(InputError, match="the limit of"):
        patch.setattr(limits, "MAX_CELLS", 5)
        read_table(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 4])
    with pytest.raises(InputError, match="Cannot"):
        read_table(path)


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_value_labels_stand_for_their_codes(tmp_path, suffix):
    frame = pd.DataFrame({"seen": [datetime.date(2021, 4, 3)] * 3, "ill": [1, 2, 1]})
    path = tmp_path / f"ward.{suffix}"
    WRITERS[suffix](frame, path, variable_value_labels={"ill": {1: "no", 2: "yes"}})
    assert contents(read_table(path)) == [
        ("seen", "date", True, ["2021-04-03"] * 3),
        ("ill", "nominal", True, ["no", "yes", "no"]),
    ]


def test_parquet_types(tmp_path):
    frame = pd.DataFrame(
        {
            "single": np.float32([1.1, 2.5]),
            "seen": pd.to_datetime(["2021-04-03 08:15+02:00", None]),
            "took": pd.to_timedelta([90, 5], "min"),
            "zone": pd.Categorical(["1", "2"]),
            "lists": [[1], [2]],
            "ill": [True, False],
        },
        index=[7, 3],
    )
    table = read_table(written(frame, tmp_path, "parquet"))
    assert [x[3][0] for x in contents(table)] == [
        "1.1",
        "2021-04-03 06:15:00",
        "90",
        "1",
        "TRUE",
        "7",
    ]
    assert (table.inputs, table.class_index) == ([0, 1, 2, 3], 4)


def test_json_records_may_be_wrapped_nested_and_uneven(tmp_path):
    (path := tmp_path / "ward.json").write_text(
        '{"rows": [{"bp": {"high": 120}, "ill": "no"}, {"ill": "yes", "age": "61", "bp": null}]}'
    )
    assert {x[0]: x[3] for x in contents(read_table(path))} == {
        "bp.high": ["120", "?"],
        "ill": ["no", "yes"],
        "age": ["?", "61"],
    }


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.rds", gzip.compress(b"X\n\0\0\0\3", mtime=0), "R data file"),
        ("a.csv", b"%PDF-1.4\n\xe2\xe3", "PDF"),
        ("a.xls", b"<html><table><tr><td>1", "HTML"),
        ("a.db", b"SQLite format 3\0", "SQLite"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0", "image/png"),
        ("a.json", b'{"x": [1, 2], "y": [3, 4]}', "no list of records"),
        ("a.jsonl", b'{"x": 1}\n{"x": }\n', "line 2"),
        ("a.sas7bdat", b"x,y\n1,2\n", "no SAS file"),
    ],
)
def test_other_formats_are_refused_by_name(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / name)


def test_a_zip_with_two_tables_names_them(tmp_path):
    with zipfile.ZipFile(written(WARD, tmp_path, "zip"), "a") as archive:
        archive.writestr("other.csv", "x,y\n1,a\n")
    with pytest.raises(InputError, match=r"data\.csv.*other\.csv"):
        read_table(tmp_path / "ward.zip")


def test_merged_hidden_and_error_cells_away_from_the_corner(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (
        [],
        ["Audit"],
        ["ward", "BP", None, "took", "ill"],
        [None, "high", "low"],
        ["east", 120, 80, datetime.time(8, 5), "no"],
        [None, "#DIV/0!", 90, datetime.timedelta(hours=26), "yes"],
        ["west", 110, 70, datetime.time(0, 30), "no"],
    ):
        sheet.append([None, *row])
    for area in "B2:F2", "B3:B4", "C3:D3", "E3:E4", "F3:F4", "B5:B6":
        sheet.merge_cells(area)
    sheet.row_dimensions[7].hidden = sheet.column_dimensions["D"].hidden = True
    book.save(tmp_path / "ward.xlsx")
    table = read_table(tmp_path / "ward.xlsx")
    assert {x[0]: x[3] for x in contents(table)} == {
        "ward": ["east", "east", "west"],
        "BP high": ["120", "?", "110"],
        "BP low": ["80", "90", "70"],
        "took": ["485", "1560", "30"],
        "ill": ["no", "yes", "no"],
    }
    for words in "others (line 7)", "others: “BP low”", "“#DIV/0!” as missing (line 6)", "merged":
        assert words in " ".join(table.notes)


def test_opendocument_merges_hides_and_repeats(tmp_path):
    path, document = tmp_path / "ward.ods", pd.ExcelWriter(io.BytesIO(), engine="odf")
    WARD.to_excel(document, index=False)
    document = document.book
    rows = document.getElementsByType(TableRow)
    rows[2].getElementsByType(TableCell)[0].setAttribute("numberrowsspanned", 2)
    rows[4].setAttribute("visibility", "collapse")
    document.save(path)
    table = read_table(path)
    assert contents(table)[0][3] == ["1.234", "2.5", "2.5", "7"]
    assert "hidden" in " ".join(table.notes)
    rows[4].setAttribute("numberrowsrepeated", 10**9)
    document.save(path)
    with pytest.raises(InputError, match="the limit of"):
        read_table(path)
