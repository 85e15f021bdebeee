"""Numbers as Weka's listings of trees and rules print them."""

import math

import numpy as np


def java_style(number: float) -> str:
    """The shortest digits that identify the number, such as 14.0 or 1.5E-4."""
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return np.format_float_positional(number, trim="0")
    scientific = np.format_float_scientific(number, trim="0", exp_digits=1)
    return scientific.replace("e+", "e").upper()


def weight_text(weight: float) -> str:
    """A sum of row weights, to two decimals."""
    return repr(math.floor(100 * weight + 0.5) / 100)


def leaf_text(answer: str, weight: float, errors: float) -> str:
    """Such as “yes (4.0/1.0)”. The errors are left out if there are none."""
    wrong = f"/{weight_text(errors)}" if errors > 1e-6 else ""
    return f"{answer} ({weight_text(weight)}{wrong})"
