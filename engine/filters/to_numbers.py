"""Columns that filters turn into numbers or dates. A new file's values there must all survive."""

from collections.abc import Sequence
from dataclasses import replace

from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.base import Filter
from fitbench.engine.filters.columns import ChangeType
from fitbench.engine.filters.lab_values import LabValues


def _parsed_names(filters: Sequence[Filter]) -> set[str]:
    quantities = Kind.NUMERIC, Kind.DATE
    return {
        each.name
        for each in filters
        if isinstance(each, LabValues) or (isinstance(each, ChangeType) and each.to in quantities)
    }


def template_for_new_files(source: Table, filters: Sequence[Filter]) -> Table:
    """What a new file is matched to. Labels that become numbers are read as text, since a value
    that training never met is then no unknown label. So are lab values that had no limits."""
    parsed = _parsed_names(filters)
    labs = {each.name for each in filters if isinstance(each, LabValues)}
    attributes = tuple(
        replace(each, kind=Kind.TEXT)
        if each.name in labs or (each.is_nominal and each.name in parsed)
        else each
        for each in source.attributes
    )
    return replace(source, attributes=attributes)


def by_way_of_text(filters: Sequence[Filter]) -> list[Filter]:
    """The filters, but a column on its way to numbers is made text, and not labels: those are
    only the ones that training met."""
    changed = list(filters)
    for place, each in enumerate(filters):
        if not isinstance(each, ChangeType) or each.to is not Kind.NOMINAL:
            continue
        if each.name in _parsed_names(filters[place + 1 :]):
            changed[place] = each.changed(to=Kind.TEXT)
    return changed
