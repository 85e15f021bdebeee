"""The filters on offer. To add one, write its class and name it in `AnyFilter`."""

from typing import Annotated, get_args

from pydantic import Field

from fitbench.engine.filters.columns import BinClass, ChangeType, Keep, Relabel, Remove
from fitbench.engine.filters.formulas.column import Formula
from fitbench.engine.filters.lab_values import LabValues
from fitbench.engine.filters.learned import (
    Discretise,
    FillMissing,
    KeepTop,
    Normalise,
    Standardise,
)
from fitbench.engine.filters.rows import RemoveDuplicates, RemoveRows, SampleRows
from fitbench.engine.filters.words import Words

AnyFilter = (
    Formula
    | LabValues
    | Remove
    | Keep
    | ChangeType
    | Relabel
    | BinClass
    | RemoveRows
    | RemoveDuplicates
    | SampleRows
    | FillMissing
    | Normalise
    | Standardise
    | Discretise
    | KeepTop
    | Words
)
Filters = tuple[Annotated[AnyFilter, Field(discriminator="kind")], ...]
FILTERS: tuple[type[AnyFilter], ...] = get_args(AnyFilter)
