from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_like, read_table, write_table
from fitbench.engine.data.table import Attribute, Table
from fitbench.engine.filters.preparation import Preparation

BODY = "@relation r\n@attribute y {a,b}\n@attribute id numeric\n@attribute x numeric\n@data\n"
BODY += "a,1,5\nb,1,6\na,2,7\nb,2,8\n"
names = st.text(st.sampled_from("aA ,'\"%{}?:\\\n\r\u2028é"), max_size=4)


@pytest.fixture
def read(tmp_path):
    def call(text):
        (tmp_path / "data.arff").write_text(text)
        return read_table(tmp_path / "data.arff")

    return call


def roles(table):
    return table.class_index, table.group_index, table.inputs


@settings(max_examples=40)
@given(st.lists(names, min_size=4, max_size=4, unique=True), st.permutations(range(4)))
def test_roles_survive_with_any_names(tmp_path_factory, titles, order):
    target, group, unused, _ = order
    attributes = tuple(Attribute(name, in_use=at != unused) for at, name in enumerate(titles))
    table = Table("t", attributes, np.eye(4), np.ones(4), target, group)
    path = tmp_path_factory.getbasetemp() / "roles.arff"
    assert write_table(table, path) == ()
    again = read_table(path)
    assert roles(again) == roles(table)
    assert roles(read_like(path, again, titles, titles[target])) == roles(table)


def test_groups_that_were_turned_down_stay_off(read, tmp_path):
    table = Preparation().apply(read("% fitbench left-out: id\n% fitbench class: y\n" + BODY))
    assert roles(table) == (0, 1, [2])
    write_table(replace(table, group_index=None), tmp_path / "off.arff")
    assert roles(Preparation().apply(read_table(tmp_path / "off.arff"))) == (0, None, [2])


@pytest.mark.parametrize("comment", ["class: gone", "class: 'y", "group:", "left-out: gone"])
def test_a_stale_comment_is_noted_and_passed_over(read, comment):
    table = read(f"% fitbench {comment}\n{BODY}")
    assert roles(table) == (2, None, [0, 1])
    assert any("no such column" in note or "Ignored" in note for note in table.notes)


def test_keel_names_the_inputs_and_the_class(read):
    table = read(BODY.replace("@data", "@inputs x\n@output y\n@data").replace("8", "<null>"))
    assert (table.class_index, table.inputs, table.reading.is_declared) == (0, [2], True)
    assert np.isnan(table.values[3, 2])


def test_dates_are_read_rightly_or_refused(read):
    def first(pattern, text):
        table = read(f"@relation r\n@attribute d date '{pattern}'\n@data\n'{text}'\n")
        return table.attributes[0].text(table.values[0, 0])

    for year in date.today().year - 79, date.today().year + 19:
        assert first("dd/MM/yy", f"01/02/{year % 100:02}") == f"{year}-02-01"
    for pattern in "ss.SSSSSS", "ss.SSS":
        assert first(pattern, "07.250000") == "1970-01-01 00:00:07.250"
    assert first("hh:mm a", "03:30 PM") == "1970-01-01 15:30:00"
    with pytest.raises(InputError, match="15:30"):
        first("hh:mm", "15:30")
