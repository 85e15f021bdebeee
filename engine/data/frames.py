"""One column, to and from pandas."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fitbench.engine.core.arrays import Floats, label_codes
from fitbench.engine.data.attribute import Attribute, Kind

if TYPE_CHECKING:
    import pandas as pd

_MOST_PLAIN_LABELS = 30  # more strings than this are text, if most occur only once


def from_series(series: "pd.Series", is_class: bool) -> tuple[Kind, tuple[str, ...], Floats]:
    """The column's type, labels and values."""
    import pandas as pd

    series = series.infer_objects()
    inferred = pd.api.types.infer_dtype(series)
    if inferred in ("datetime64", "datetime", "date"):
        since = pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")
        return Kind.DATE, (), _floats(since / pd.Timedelta(milliseconds=1))
    if inferred in ("timedelta64", "timedelta"):
        return Kind.NUMERIC, (), _floats(pd.to_timedelta(series) / pd.Timedelta(minutes=1))
    if inferred in ("floating", "integer", "mixed-integer-float", "decimal", "empty"):
        return Kind.NUMERIC, (), _floats(series)
    is_declared = inferred == "categorical"
    labelled = series if is_declared else series.map(str, na_action="ignore").astype("category")
    texts = [str(each) for each in labelled.cat.categories]
    places = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    labels, codes = tuple(places), np.array([*map(places.get, texts), None], float)
    is_text = len(labels) > max(_MOST_PLAIN_LABELS, len(series) / 2) and not (
        is_declared or is_class
    )
    return Kind.TEXT if is_text else Kind.NOMINAL, labels, codes[labelled.cat.codes]


def _floats(series: "pd.Series") -> Floats:
    values = series.to_numpy(float, na_value=np.nan)
    return np.where(np.isinf(values), np.nan, values)


def to_series(attribute: Attribute, values: Floats) -> Any:
    """The column as pandas holds it: categories, strings, dates or numbers."""
    import pandas as pd

    if attribute.is_nominal:
        return pd.Categorical.from_codes(label_codes(values), attribute.labels)
    if attribute.kind is Kind.TEXT:
        return np.array([*attribute.labels, None], object)[label_codes(values)]
    if attribute.kind is Kind.DATE:
        moments = np.nan_to_num(values).round().astype("datetime64[ms]")
        return np.where(np.isnan(values), np.datetime64("NaT", "ms"), moments)
    return values.copy()
