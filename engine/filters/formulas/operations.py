"""All that a formula can do. Each operation takes whole columns, with NaN for a missing value."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.filters.formulas.terms import ValueType

DAY = 86_400_000  # milliseconds
FIRST_DATE, LAST_DATE = -719_162 * DAY, 2_932_897 * DAY - 1  # the years 1 to 9999


@dataclass(frozen=True)
class Operation:
    """An operator or a function. Only a function has a `usage`, and can be called by name."""

    compute: Callable[..., Floats]
    takes: tuple[ValueType, ...]
    gives: ValueType
    usage: str = ""
    repeats: bool = False  # it takes any number of arguments, and joins them two at a time
    default: float | None = None  # for the last argument, if that may be left out


def _strict(compute: Callable[..., object]) -> Callable[..., Floats]:
    """Make the result missing wherever an argument is."""

    def strictly(*columns: Floats) -> Floats:
        is_missing = reduce(np.logical_or, map(np.isnan, columns))
        return np.where(is_missing, np.nan, np.asarray(compute(*columns), float))

    return strictly


def _both(first: Floats, second: Floats) -> Floats:
    return np.where((first == 0) | (second == 0), 0.0, first * second)


def _either(first: Floats, second: Floats) -> Floats:
    return 1 - _both(1 - first, 1 - second)


def _choose(condition: Floats, then: Floats, otherwise: Floats) -> Floats:
    return np.where(np.isnan(condition), np.nan, np.where(condition == 1, then, otherwise))


def _round(values: Floats, places: Floats) -> Floats:
    """Halves go away from zero, as in a spreadsheet: 1.005 to two places is 1.01."""
    scale = 10.0 ** np.trunc(places)
    return np.sign(values) * np.floor(np.round(np.abs(values) * scale, 9) + 0.5) / scale


def _logarithm(values: Floats, base: Floats) -> Floats:
    return np.where(base > 0, np.log(values) / np.log(base), np.nan)


def _months(dates: Floats) -> Floats:
    """Whole months since January 1970."""
    moments = np.nan_to_num(dates).astype(np.int64).astype("datetime64[ms]")
    return moments.astype("datetime64[M]").astype(np.int64).astype(float)


def _month_start(months: Floats) -> Floats:
    moments = months.astype(np.int64).astype("datetime64[M]").astype("datetime64[ms]")
    return moments.astype(np.int64).astype(float)


def _years(start: Floats, end: Floats) -> Floats:
    """By the calendar, so that the result is whole on each anniversary."""
    first, last = np.minimum(start, end), np.maximum(start, end)
    month = _months(first)
    into_month = first - _month_start(month)

    def anniversary(years: Floats) -> Floats:
        return _month_start(month + 12 * years) + into_month

    whole = (_months(last) - month) // 12
    whole = whole - (anniversary(whole) > last)
    passed = anniversary(whole)
    return np.sign(end - start) * (whole + (last - passed) / (anniversary(whole + 1) - passed))


def _later(dates: Floats, days: Floats) -> Floats:
    moved = np.round(dates + days * DAY)
    return np.where((moved >= FIRST_DATE) & (moved <= LAST_DATE), moved, np.nan)


_ONE: tuple[ValueType, ...] = ("number",)
_TWO: tuple[ValueType, ...] = ("number", "number")
_DATES: tuple[ValueType, ...] = ("date", "date")
_ALIKE: tuple[ValueType, ...] = ("any", "any")
_CONDITIONS: tuple[ValueType, ...] = ("condition", "condition")

OPERATIONS = {
    "+": Operation(np.add, _TWO, "number"),
    "-": Operation(np.subtract, _TWO, "number"),
    "*": Operation(np.multiply, _TWO, "number"),
    "/": Operation(np.divide, _TWO, "number"),
    "^": Operation(_strict(np.power), _TWO, "number"),
    "negative": Operation(np.negative, _ONE, "number"),
    "days later": Operation(_later, ("date", "number"), "date"),
    "=": Operation(_strict(np.equal), _ALIKE, "condition"),
    "<>": Operation(_strict(np.not_equal), _ALIKE, "condition"),
    "<": Operation(_strict(np.less), _ALIKE, "condition"),
    "<=": Operation(_strict(np.less_equal), _ALIKE, "condition"),
    ">": Operation(_strict(np.greater), _ALIKE, "condition"),
    ">=": Operation(_strict(np.greater_equal), _ALIKE, "condition"),
    "if": Operation(_choose, ("condition", *_ALIKE), "any", "if(condition, then, otherwise)"),
    "and": Operation(_both, _CONDITIONS, "condition", "and(a, b, …)", repeats=True),
    "or": Operation(_either, _CONDITIONS, "condition", "or(a, b, …)", repeats=True),
    "not": Operation(lambda x: 1 - x, ("condition",), "condition", "not(condition)"),
    "missing": Operation(lambda x: np.isnan(x) * 1.0, ("any",), "condition", "missing(x)"),
    "years": Operation(_strict(_years), _DATES, "number", "years(from, to)"),
    "days": Operation(lambda start, end: (end - start) / DAY, _DATES, "number", "days(from, to)"),
    "year": Operation(
        _strict(lambda x: 1970 + _months(x) // 12), ("date",), "number", "year(date)"
    ),
    "month": Operation(_strict(lambda x: 1 + _months(x) % 12), ("date",), "number", "month(date)"),
    "round": Operation(_round, _TWO, "number", "round(x, places)", default=0),
    "floor": Operation(np.floor, _ONE, "number", "floor(x)"),
    "ceiling": Operation(np.ceil, _ONE, "number", "ceiling(x)"),
    "abs": Operation(np.abs, _ONE, "number", "abs(x)"),
    "sqrt": Operation(np.sqrt, _ONE, "number", "sqrt(x)"),
    "exp": Operation(np.exp, _ONE, "number", "exp(x)"),
    "ln": Operation(np.log, _ONE, "number", "ln(x)"),
    "log": Operation(_logarithm, _TWO, "number", "log(x, base)", default=np.e),
    "log10": Operation(np.log10, _ONE, "number", "log10(x)"),
    "mod": Operation(np.mod, _TWO, "number", "mod(x, divisor)"),
    "min": Operation(np.minimum, _TWO, "number", "min(a, b, …)", repeats=True),
    "max": Operation(np.maximum, _TWO, "number", "max(a, b, …)", repeats=True),
    "sum": Operation(np.add, _TWO, "number", "sum(a, b, …)", repeats=True),
}
FUNCTIONS = {name: each for name, each in OPERATIONS.items() if each.usage}
