"""From the table as read to the table that is learned from."""

from dataclasses import replace

import numpy as np

from fitbench.engine.data.table import Kind, Table
from fitbench.engine.errors import InputError
from fitbench.engine.learners.base import Fit
from fitbench.engine.settings import Settings

FEW_NUMBERS = 30  # more distinct whole numbers than this are a quantity, not classes


class Preparation(Settings):
    """What each attribute is for. Whatever is unset stays as the file has it."""

    class_name: str | None = None
    positive: str | None = None
    group: str | None = None  # "" for no groups
    in_use: dict[str, bool] = {}  # noqa: RUF012 (pydantic copies defaults)

    def apply(self, source: Table) -> Table:
        attributes = list(source.attributes)
        for name, in_use in self.in_use.items():
            index = source.index_of(name)
            attributes[index] = replace(attributes[index], in_use=in_use)
        class_index = source.index_of(self.class_name) if self.class_name else source.class_index
        group_index = source.index_of(self.group) if self.group else None
        if group_index == class_index:
            raise InputError("The class cannot also group the rows. Choose another attribute.")
        return _with_labelled_class(
            replace(
                source,
                attributes=tuple(attributes),
                class_index=class_index,
                group_index=group_index,
            )
        )

    def wrap(self, fit: Fit) -> Fit:
        """Fit the filters that learn from data on the same rows as the model."""
        return fit

    def apply_to_new_rows(self, source: Table, new: Table) -> Table:
        """Prepare a test file that was read like `source`, keeping every row."""
        prepared = self.apply(source)
        values, target = new.values, prepared.class_attribute
        if target.kind is not source.attributes[prepared.class_index].kind:
            values = values.copy(order="F")
            column = values[:, prepared.class_index]
            numbers = np.array(target.labels, float)
            if len(unknown := np.setdiff1d(column[~np.isnan(column)], numbers)):
                raise InputError(f"{new.name} has a class {unknown[0]:g} that {source.name} lacks.")
            column[:] = np.where(np.isnan(column), np.nan, np.searchsorted(numbers, column))
        return replace(prepared, name=new.name, values=values, weights=new.weights, notes=new.notes)


def _with_labelled_class(table: Table) -> Table:
    """A class of a few whole numbers is simply a class."""
    target, column = table.class_attribute, table.values[:, table.class_index]
    if target.kind is not Kind.NUMERIC:
        return table
    numbers = np.unique(column[~np.isnan(column)])
    if len(numbers) > FEW_NUMBERS or (numbers % 1).any():
        return table
    values, attributes = table.values.copy(order="F"), list(table.attributes)
    values[:, table.class_index] = np.where(
        np.isnan(column), np.nan, np.searchsorted(numbers, column)
    )
    labels = tuple(map(target.text, numbers))
    attributes[table.class_index] = replace(target, kind=Kind.NOMINAL, labels=labels)
    return replace(table, attributes=tuple(attributes), values=values)
