"""The filters. To add one, write its class and name it in `AnyFilter`."""

from typing import get_args

from fitbench.engine.filters.columns import BinClass, ChangeType, Keep, Relabel, Remove
from fitbench.engine.filters.learned import (
    Discretise,
    FillMissing,
    KeepTop,
    Normalise,
    Standardise,
)
from fitbench.engine.filters.rows import RemoveDuplicates, RemoveRows, SampleRows

AnyFilter = (
    Remove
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
)
FILTERS: tuple[type[AnyFilter], ...] = get_args(AnyFilter)
