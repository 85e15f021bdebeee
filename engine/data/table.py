"""The table that every reader makes and everything else uses."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.stored import stored
from fitbench.engine.data.attribute import Attribute, Kind
from fitbench.engine.data.cells import Cells, SparseCells, take_rows
from fitbench.engine.data.frames import from_series, to_series

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

__all__ = ["NO_CLASS", "Attribute", "Kind", "Reading", "Table"]

NO_CLASS = -1


@stored("reading")
@dataclass(frozen=True)
class Reading:
    """How a file was read, so that its test and prediction files are read the same way."""

    path: str = ""
    options: str = "{}"  # what the user overruled, as JSON
    spellings: tuple[tuple[str, str], ...] = ()  # columns, each with its decimal mark or date order
    sheets: tuple[str, ...] = ()  # those that a workbook offers
    separator: str = ""
    has_header: bool = True
    code_page: str = ""  # of a text file that is not Unicode
    is_declared: bool = False  # the file declares its attributes, as ARFF does
    full_path: str = ""  # `path` is as typed, so it may depend on the working folder
    checksum: str = ""  # of the file when it was read; "" if none was taken
    is_ungrouped: bool = False  # the file says that no ID is to group its rows


@stored("table")
@dataclass(frozen=True, eq=False)
class Table:
    """Never changed once made, so anything derived from one can be cached by its identity.

    `values` is rows × attributes, stored column by column. A label or string is its index in
    `labels`, a date is milliseconds since 1970, and a missing value is NaN. A table that is
    mostly zeros holds `SparseCells`, which can be indexed in the same way.
    """

    name: str
    attributes: tuple[Attribute, ...]
    values: Cells
    weights: Floats
    class_index: int
    group_index: int | None = None  # rows that share this attribute's value stay together
    notes: tuple[str, ...] = ()  # what was assumed or mended on the way here
    reading: Reading = Reading()
    kinship: Ints | None = None  # rows that share a number stay together; it overrules the groups
    partners: Ints | None = None  # the number of a synthetic row's second parent; else its own

    @classmethod
    def from_frame(
        cls,
        frame: "pd.DataFrame",
        class_name: str | None = None,
        weights: "ArrayLike | None" = None,
        name: str = "data frame",
    ) -> "Table":
        """From a pandas data frame. The class is the named column, or else the last.

        Categories, strings and booleans become labels; dates stay dates; NaN, NaT and None are
        missing. Strings that hardly repeat are text.
        """
        names = [str(each) for each in frame.columns]
        if not names or len(set(names)) < len(names):
            raise InputError("The data frame needs columns, each with a name of its own.")
        if class_name is not None and class_name not in names:
            raise InputError(f"The data frame has no column “{class_name}”.")
        class_index = len(names) - 1 if class_name is None else names.index(class_name)
        attributes, values = [], np.empty(frame.shape, order="F")
        for index, own in enumerate(names):
            kind, labels, values[:, index] = from_series(frame.iloc[:, index], index == class_index)
            attributes.append(Attribute(own, kind, labels, kind is not Kind.TEXT))
        row_weights = np.ones(len(frame)) if weights is None else np.array(weights, float)
        if (
            row_weights.shape != (len(frame),)
            or not (np.isfinite(row_weights) & (row_weights >= 0)).all()
        ):
            raise InputError("Each row needs one weight, of 0 or more.")
        return cls(name, tuple(attributes), values, row_weights, class_index)

    def to_frame(self) -> "pd.DataFrame":
        """As a pandas data frame, with categories for labels. It has no row weights."""
        import pandas as pd

        columns = enumerate(self.attributes)
        return pd.DataFrame(
            {each.name: to_series(each, self.values[:, at]) for at, each in columns}
        )

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def class_attribute(self) -> Attribute:
        """The attribute to predict."""
        return self.attributes[self.class_index]

    @property
    def is_sparse(self) -> bool:
        """Whether only the cells that are not 0 are held."""
        return isinstance(self.values, SparseCells)

    @cached_property
    def classes(self) -> Ints:
        """Each row's label, for a nominal class."""
        return np.fmax(self.values[:, self.class_index], NO_CLASS).astype(np.intp)

    @cached_property
    def all_rows_labelled(self) -> bool:
        """Whether every row has a class and some weight."""
        return bool((self.classes != NO_CLASS).all() and self.weights.all())

    @cached_property
    def inputs(self) -> list[int]:
        """The attributes that learners may look at."""
        return [
            index
            for index, attribute in enumerate(self.attributes)
            if attribute.in_use
            and attribute.kind is not Kind.TEXT
            and index not in (self.class_index, self.group_index)
        ]

    @cached_property
    def schema(self) -> tuple[Attribute, ...]:
        """The attributes as a model keeps them: one that is no input has none of its values."""
        inputs = set(self.inputs)
        return tuple(
            attribute if index in inputs else replace(attribute, labels=())
            for index, attribute in enumerate(self.attributes)
        )

    def take(self, rows: Ints | Mask) -> "Table":
        """A copy with these rows only."""
        return replace(
            self,
            values=take_rows(self.values, rows),
            weights=self.weights[rows],
            kinship=None if self.kinship is None else self.kinship[rows],
            partners=None if self.partners is None else self.partners[rows],
        )

    @cached_property
    def families(self) -> Ints | None:
        """A number for each row, shared by the rows that must stay on one side of every split.

        None if each row stands alone.
        """
        if self.kinship is not None or self.group_index is None:
            return self.kinship
        groups = self.values[:, self.group_index]
        return np.unique(groups, return_inverse=True, equal_nan=False)[1]

    def validate(self) -> None:
        """Raise ValueError if the cells do not fit the attributes: compiled code trusts them."""
        if self.values.shape != (len(self), len(self.attributes)) or self.values.dtype != float:
            raise ValueError("the cells do not fit the attributes")
        for index, attribute in enumerate(self.attributes):
            codes = self.values[:, index] if attribute.is_nominal else np.empty(0)
            if ((codes < 0) | (codes >= len(attribute.labels))).any():
                raise ValueError("a cell holds an undeclared label")

    def index_of(self, name: str) -> int:
        """The place of the attribute with this name, or a message that lists the names."""
        if name not in self._places:
            names = list(self._places)
            shown = ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
            raise InputError(f"{self.name} has no attribute “{name}”. It has: {shown}.")
        return self._places[name]

    @cached_property
    def _places(self) -> dict[str, int]:
        return {attribute.name: index for index, attribute in enumerate(self.attributes)}
