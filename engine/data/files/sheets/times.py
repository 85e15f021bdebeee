"""Times of day and durations, as numbers of minutes."""

import re

import numpy as np
import pyarrow as pa

from fitbench.engine.data.files.sheets.spellings import Spelling
from fitbench.engine.data.table import Kind

CLOCK, STOPWATCH = "h:mm", "m:ss"  # the two meanings of 12:30
_PROBES = 50
_AMOUNT = r"\d+(?:[.,]\d+)?"
_DAYS = r"(?:(?P<days>\d+) ?(?:d|days?),? ?)?"
_FORMS = (
    rf"{_DAYS}(?P<hours>\d+):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:[.,]\d+)?)",
    r"(?P<first>\d+):(?P<second>[0-5]\d(?:[.,]\d+)?)",
    r"(?P<hours>\d\d?)(?:[:.](?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d))?)?"
    r" ?(?P<half>[ap])\.?m\.?",
    r"(?P<hours>\d\d?) ?h ?(?P<minutes>[0-5]\d)",
    # As in 1h 30m or PT45M. A lone 5m or 1990s is no duration.
    rf"(?!{_AMOUNT} ?[msd]$)(?=.*\d)P?{_DAYS}T?"
    rf"(?:(?P<hours>{_AMOUNT}) ?(?:h|hrs?|hours?),? ?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?(?:m|mins?|minutes?),? ?)?"
    rf"(?:(?P<seconds>{_AMOUNT}) ?(?:s|secs?|seconds?))?",
)
_PATTERNS = [re.compile(form, re.IGNORECASE) for form in _FORMS]
_LONE_UNIT = re.compile(rf"(?P<minutes>{_AMOUNT}) ?m|(?P<seconds>{_AMOUNT}) ?s|(?P<days>\d+) ?d")
_MINUTES_IN = {"days": 1440, "hours": 60, "minutes": 1, "seconds": 1 / 60}


def time_spelling(texts: pa.Array, key: str | None = None) -> Spelling | None:
    """The texts as minutes, or None if they are no times. `key` is what 12:30 means, if known."""
    probes = [_parts(text) for text in texts[:_PROBES].to_pylist()]
    if not any(parts and parts.keys() != {"days"} for parts in probes):
        return None
    times = [_parts(text) or _parts(text, _LONE_UNIT) for text in texts.to_pylist()]
    key = key or _meaning_of_two_parts(times)
    values = np.array([_minutes(parts, key) if parts else np.nan for parts in times])
    return Spelling(Kind.NUMERIC, key, values)


def _parts(text: str, *patterns: re.Pattern[str]) -> dict[str, float]:
    """The amounts in a time by their units, or nothing if it is no time."""
    sign = -1 if text.startswith("-") else 1
    for pattern in patterns or _PATTERNS:
        found = pattern.fullmatch(text.removeprefix("-"))
        if found:
            written = {unit: amount for unit, amount in found.groupdict().items() if amount}
            half = written.pop("half", "")
            parts = {unit: float(amount.replace(",", ".")) for unit, amount in written.items()}
            if half:
                parts["hours"] = parts["hours"] % 12 + 12 * (half in "pP")
            return {unit: sign * amount for unit, amount in parts.items()}
    return {}


def _meaning_of_two_parts(times: list[dict[str, float]]) -> str:
    """Minutes and seconds if they have decimals, or run up to the first hours: 58:10, 1:02:45."""
    short = [parts for parts in times if "first" in parts]
    hours = [parts["hours"] for parts in times if "hours" in parts and "seconds" in parts]
    if any(parts["second"] % 1 for parts in short):
        return STOPWATCH
    if short and hours and min(hours) == 1 and all(parts["first"] < 60 for parts in short):
        return STOPWATCH if max(parts["first"] for parts in short) > max(hours) else CLOCK
    return CLOCK


def _minutes(parts: dict[str, float], key: str) -> float:
    if "first" in parts:
        sixtieths = 60 * parts["first"] + parts["second"]
        return sixtieths if key == CLOCK else sixtieths / 60
    return sum(amount * _MINUTES_IN[unit] for unit, amount in parts.items())
