"""What only a whole column shows: the scale of its percentages, and the century of its years."""

from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Floats, Mask
from fitbench.engine.data.files.notes import Notes, quoted

_YEARS_BACK, _YEARS_AHEAD = 15, 5  # how far from this year a column's hundred years may end


def with_percentages(
    name: str, values: Floats, signed: Mask, trained: Floats, were_fractions: bool, notes: Notes
) -> tuple[Floats, bool]:
    """The values on one scale, and whether 85% became 0.85, as a workbook stores it.

    It stays 85 beside bare numbers above 1, in this column or in the training file's (`trained`).
    """
    bare = np.abs(values[~signed & ~np.isnan(values)])
    known = np.abs(trained[~np.isnan(trained)])
    if not were_fractions and (known if len(known) else bare).max(initial=0) > 1:
        notes.add(f"Only some values of {quoted(name)} have a % sign. It was dropped, so 50% is 50")
        return values, False
    if len(bare) and np.median(bare) > 2 * known.max(initial=1):
        notes.add(f"{quoted(name)} had % signs in training, so 50 was read as 50%")
        signed = np.ones_like(signed)
    elif not were_fractions:
        notes.add(f"{quoted(name)} holds percentages, read as a workbook stores them: 50% is 0.5")
    return np.where(signed, (values / 100).round(14), values), True


def in_one_century(
    name: str, texts: pa.Array, moments: Floats, trained: Floats, notes: Notes
) -> Floats:
    """Two-digit years in the hundred years up to about now that keep the column closest together.

    So births from 25 to 54 are all in the 1900s, and visits from 98 to 05 pass the year 2000.
    """
    is_short = ~pc.match_substring_regex(texts, r"\d{4}").to_numpy(zero_copy_only=False)
    is_short &= ~np.isnan(moments)
    if not is_short.any():
        return moments
    short, others = moments[is_short], np.concatenate([moments[~is_short], trained])
    years = _years(short)
    distinct, fixed = np.unique(years), np.unique(_years(others[~np.isnan(others)]))
    now = date.today().year

    def spread(last: int) -> tuple[int, int]:
        placed = last - (last - distinct) % 100
        return int(np.ptp(np.concatenate([placed, fixed]))), abs(last - now)

    reaches_now = np.isin([(now - 1) % 100, now % 100], np.append(distinct, fixed) % 100).any()
    latest = now + _YEARS_AHEAD if reaches_now else now
    last = min(range(now - _YEARS_BACK, latest + 1), key=spread)
    placed = last - (last - years) % 100
    notes.add(
        f"{quoted(name)} has two-digit years, so their century is assumed: "
        f"they were read as {placed.min()} to {placed.max()}"
    )
    times = short.astype("datetime64[ms]")
    months = times.astype("datetime64[M]")
    moments = moments.copy()
    moments[is_short] = (months + 12 * (placed - years) + (times - months)).astype(float)
    return moments


def _years(moments: Floats) -> np.ndarray:
    return moments.astype("datetime64[ms]").astype("datetime64[Y]").astype(int) + 1970
