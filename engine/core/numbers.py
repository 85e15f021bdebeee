"""Figures as Weka rounds them: the exact value, halves away from zero. Undefined is “?”."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def fixed(value: float, places: int = 3) -> str:
    """With exactly so many decimals."""
    if not math.isfinite(value):
        return "?"
    return f"{_ROUNDING.quantize(Decimal(float(value)), Decimal(10) ** -places):zf}"


def trimmed(value: float, places: int = 4) -> str:
    """With up to so many decimals, and no trailing zeros."""
    return fixed(value, places).rstrip("0").removesuffix(".")


def percent(share: float, places: int = 1) -> str:
    """A fraction of 1 as a percentage."""
    return "?" if math.isnan(share) else fixed(100 * float(share), places) + "%"


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun, such as “1 row” or “1,200 rows”."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
