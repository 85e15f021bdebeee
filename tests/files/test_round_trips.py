from contextlib import suppress
from pathlib import Path

import arff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitbench.datasets import dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table, write_table
from fitbench.engine.data.files.arff import reading as reader
from fitbench.engine.data.table import Attribute, Kind, Table

hostile = st.text(st.sampled_from("ab ,'\"%{}?\\\n\t\r=@é<>&"), max_size=5) | st.text(max_size=3)


@st.composite
def tables(draw):
    attributes, columns, rows = [], [], draw(st.integers(0, 5))
    for name in draw(st.lists(hostile, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from([Kind.NUMERIC, Kind.NOMINAL, Kind.DATE, Kind.TEXT]))
        labels = tuple(draw(st.lists(hostile, min_size=1, max_size=3, unique=True)))
        cells = {
            Kind.NUMERIC: st.floats(allow_infinity=False),
            Kind.DATE: st.integers(-(10**12), 10**13),
        }.get(kind, st.integers(0, len(labels) - 1))
        attributes.append(
            Attribute(name, kind, labels if kind in (Kind.NOMINAL, Kind.TEXT) else ())
        )
        columns.append(draw(st.lists(cells | st.none(), min_size=rows, max_size=rows)))
    weights = np.array(
        draw(st.lists(st.sampled_from([1, 0.1, 2.5]), min_size=rows, max_size=rows)), float
    )
    return Table("t", tuple(attributes), np.array(columns, float).T, weights, len(attributes) - 1)


def contents(table):
    columns = zip(table.attributes, table.values.T, strict=True)
    return table.weights.tolist(), [
        (
            each.name,
            each.kind,
            each.is_nominal and each.labels,
            [x == x and each.text(x) for x in column],
        )
        for each, column in columns
    ]


@pytest.mark.parametrize("bulk_bytes", [0, 10**6])
@settings(max_examples=100)
@given(table=tables())
def test_any_table_survives_arff(tmp_path_factory, table, bulk_bytes):
    path = tmp_path_factory.getbasetemp() / "table.arff.gz"
    write_table(table, path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "BULK_BYTES", bulk_bytes)
        assert contents(read_table(path)) == contents(table)


def test_another_reader_agrees_with_what_is_written(tmp_path):
    table = read_table(dataset("credit-g"))
    write_table(table, tmp_path / "credit.arff")
    theirs = arff.loads((tmp_path / "credit.arff").read_text("utf-8"), encode_nominal=True)
    assert np.array_equal(theirs["data"], table.values)


def test_csv_keeps_the_cells_and_says_what_it_loses(tmp_path):
    table = read_table(Path(__file__).with_name("awkward") / "row-weights.arff")
    assert "row weights" in " ".join(write_table(table, tmp_path / "table.csv"))
    again = read_table(tmp_path / "table.csv")
    assert [each[3] for each in contents(again)[1]] == [each[3] for each in contents(table)[1]]


SAMPLES = sorted(Path(__file__).with_name("awkward").iterdir())
junk = st.binary(max_size=3) | st.sampled_from(
    [b"\n", b",", b"'", b'"', b"{", b"}", b";", b"?", b"e9"]
)


@settings(max_examples=300)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), junk), max_size=4),
)
def test_a_damaged_file_loads_or_gets_our_own_error(tmp_path_factory, sample, damages):
    data = sample.read_bytes()
    for share, length, replacement in damages:
        start = int(share * len(data))
        data = data[:start] + replacement + data[start + length :]
    (path := tmp_path_factory.getbasetemp() / f"damaged{sample.suffix}").write_bytes(data)
    with suppress(InputError):
        table = read_table(path)
        assert table.values.shape == (len(table), len(table.attributes))
