import datetime
import gzip

import numpy as np
import openpyxl
import pytest

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import Ambiguous, ReadOptions, limits, read_table
from fitbench.engine.data.files.sheets import delimited
from fitbench.engine.filters.preparation import Preparation

CLEAN = "dose,seen,ward,ill\n1234.5,2021-04-23,Süd,yes\n-2,2021-12-01,east,no\n7.25,,Süd,no\n"


@pytest.fixture
def read(tmp_path):
    def call(text, encoding="utf-8", name="data.csv", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_table(tmp_path / name, ReadOptions(**options))

    return call


def same(first, second):
    return first.attributes == second.attributes and np.array_equal(
        first.values, second.values, equal_nan=True
    )


@pytest.mark.parametrize("in_bulk", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace("1234.5", "1.234,5").replace("7.25", "7,25"),
        CLEAN.replace("1234.5", '"1,234.50"').replace("-2,", "(2),"),
        CLEAN.replace("1234.5", "$1 234.5").replace("-2,", "−2,"),
        CLEAN.replace("2021-04-23", "23/04/2021").replace("2021-12-01", "01/12/2021"),
        CLEAN.replace("2021-04-23", "4/23/21").replace("2021-12-01", "12/1/21"),
        CLEAN.replace("2021-04-23", "23 Apr 2021").replace("2021-12-01", '"Dec 1, 2021"'),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        "Ward audit, spring, 2021\nby the night staff\n\n" + CLEAN + "\nSource: the ward's book\n",
        CLEAN + "Total,,,\n",
        CLEAN.replace("ill\n", "ill\nmg,date,,\n"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("7.25", "dose,seen,ward,ill\n7.25"),
        "sep=;\n" + CLEAN.replace(",", ";"),
    ],
)
def test_other_spellings_give_the_same_table(read, text, in_bulk, monkeypatch):
    clean = read(CLEAN)
    monkeypatch.setattr(delimited, "BULK_BYTES", 0 if in_bulk else 10**6)
    assert same(read(text), clean)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(read, encoding):
    assert same(read(CLEAN, encoding), read(CLEAN))


@pytest.mark.parametrize(
    ("cell", "key", "answers"),
    [
        ('"1,234"', "decimal", {".": "1234", ",": "1.234"}),
        ("03/04/2021", "date_order", {"dmy": "2021-04-03", "mdy": "2021-03-04"}),
    ],
)
def test_what_stays_ambiguous_is_asked(read, cell, key, answers):
    with pytest.raises(Ambiguous) as question:
        read(text := f"x,y\n{cell},a\n{cell},b\n")
    assert question.value.key == key
    for answer, meaning in answers.items():
        table = read(text, **{key: answer})
        assert table.attributes[0].text(table.values[0, 0]) == meaning


def test_a_file_without_a_header_keeps_its_first_row(read):
    assert len(read("5.1,3,a\n4.9,2,a\n6,1,b\n")) == len(read("u,p\nv,p\nu,q\n")) == 3


def test_ids_are_left_out_and_group_the_rows_if_they_repeat(read):
    table = read(
        "n,Patient ID,zip,x,y\n"
        + "".join(f"{n},P{n // 2},0{n % 3}1,{n % 5},{'ab'[n % 2]}\n" for n in range(1, 9))
    )
    assert (table.inputs, Preparation().apply(table).group_index) == ([3], 1)
    assert Preparation(in_use={"zip": True}, group="").apply(table).inputs == [2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,x\n2,y,z\n3,x\n", "Line 3 has 3 values for 2 columns"),
        ('a,b\n1,"x\n2,y\n3,z\n', "line 2 is never closed"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_workbook_gives_the_same_table_from_the_chosen_sheet(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Ward")
    sheet["B3"] = "Audit"
    rows = (
        [1234.5, datetime.date(2021, 4, 23), "Süd", "yes"],
        [-2, datetime.date(2021, 12, 1), "east", "no"],
    )
    for row in (["dose", "seen", "ward", "ill"], *rows, [7.25, None, "Süd", "no"]):
        sheet.append([None, *row])
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx", ReadOptions(sheet="ward"))
    assert same(table, read(CLEAN))
    assert "(line 3)" in table.notes[0]
    assert same(read_table(tmp_path / "book.xlsx"), table)


def test_limits_are_met_before_memory_is_spent(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    header = "@relation r\n" + "".join(f"@attribute a{at} numeric\n" for at in range(10_000))
    (tmp_path / "long.arff").write_text(header + "@data\n" + "1\n" * 30_000)
    (tmp_path / "wide.csv").write_text("x," * 30_000 + "y\n")
    (tmp_path / "big.arff.gz").write_bytes(gzip.compress(b" " * 2_000_000))
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="the limit of"):
            read_table(path)


def test_a_test_file_is_read_as_its_training_file_was(read, tmp_path):
    training = read("x;when;y\n1,5;23/04/2021;a\n2,25;01/02/2021;b\n")
    (path := tmp_path / "new.csv").write_text("Y;extra;WHEN;X\nB;0;03/04/2021;1,234\n")
    _, new = Preparation().read_new_rows(path, training, True)
    assert [each.text(x) for each, x in zip(new.attributes, new.values[0], strict=True)] == [
        "1.234",
        "2021-04-03",
        "b",
    ]
    for text, message in (
        ("x,y\n1,a\n", "lacks “when”"),
        ("x,when,y\n1,,c\n", "“c”"),
        ("x,when,y\nhigh,,a\n", "“x” is text.*“high”"),
    ):
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            Preparation().read_new_rows(path, training, True)


@pytest.mark.parametrize(
    ("text", "first_name", "rows"),
    [
        ("NA,2,a\n1,2,b\n3,4,a\n5,6,b\n", "column 1", 4),
        ("5.1,3.5,rare\n" + "1,2,usual\n" * 4, "column 1", 5),
        ("?,no,u\nyes,no,v\nno,yes,v\n", "column 1", 3),
        ("more,5more,a\n2,3,b\n4,2,a\nmore,5more,b\n2,2,a\n4,3,b\n2,4,a\n", "column 1", 7),
        ("400,410,y\n" + "0.5,0.7,1\n0.2,0.1,0\n" * 2, "400", 4),
        ("2019,2020,trend\n" + "5,7,up\n" * 4, "2019", 4),
        ("Results, spring\n\ncolour,pass\nred,a\nblue,b\nred,a\n", "colour", 3),
        ("# iris, subset\nx,c\n1.5,a\n2.5,b\n3,a\n", "x", 3),
        ("Study,Trial A\nage,ill\n40,a\n61,b\n", "age", 2),
        ("q,n,c\ngood,5,b\ngood,6,b\naverage,1,a\n", "q", 3),
        ("x,k\n1,red\n9,blue\n\n3,\n4,\n", "x", 4),
        ("fruit\nred apple\ngreen pear\n", "fruit", 2),
    ],
)
def test_the_header_is_found_and_no_row_is_lost(read, text, first_name, rows):
    table = read(text)
    assert (table.attributes[0].name, len(table)) == (first_name, rows)


def test_an_id_in_the_last_column_is_left_out_when_another_is_the_class(read):
    source = read("x,c,patient_id\n" + "".join(f"{n % 7},0{n % 2},{n // 4}\n" for n in range(48)))
    table = Preparation(class_name="c").apply(source)
    assert (table.inputs, table.group_index, table.class_attribute.labels) == ([0], 2, ("00", "01"))


def test_a_test_file_from_another_locale_keeps_its_own_decimals(read, tmp_path):
    (path := tmp_path / "new.csv").write_text("x,c\n1.500,TBD\n")
    _, new = Preparation().read_new_rows(path, read("x;c\n1,5;'+ve\n8,5;b\n"), False)
    assert (new.values[0, 0], new.class_attribute.labels) == (1.5, ("+ve", "b"))
