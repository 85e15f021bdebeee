"""Where JRip's random numbers start, and the order in which it takes the classes."""

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.java_random import JavaRandom
from fitbench.engine.core.numbers import trimmed
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind

_ESCAPES = {"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\t": "\\t", "\n": "\\n", "\r": "\\r"}


def main_generator(sample: Sample, seed: int) -> JavaRandom:
    """Seeded, as in Weka, by the text of one row that the seed picks."""
    table = sample.table
    row = sample.take(np.array([JavaRandom(seed).next_int(len(sample))]))
    cells = dict(zip(table.inputs, row.values[0], strict=True))
    cells[table.class_index] = row.classes[0]
    text = ",".join(_cell_text(table.attributes[at], cells[at]) for at in sorted(cells))
    return JavaRandom(_java_hash(text) + seed)


def _cell_text(attribute: Attribute, value: float) -> str:
    """As an ARFF file from Weka has it."""
    if np.isnan(value):
        return "?"
    if attribute.kind is Kind.DATE:
        return str(np.datetime64(round(value), "ms").astype("datetime64[s]"))
    if not attribute.is_nominal:
        sign = "-" if np.signbit(value) else ""  # which Java keeps, even before a zero
        return sign + trimmed(abs(value), 6)
    label = attribute.text(value)
    escaped = label.translate(str.maketrans(_ESCAPES))
    needs_quotes = escaped != label or label in ("", "?") or any(mark in label for mark in " ,{}")
    return f"'{escaped}'" if needs_quotes else label


def _java_hash(text: str) -> int:
    code = 0
    for unit in np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2").tolist():
        code = (31 * code + unit) % 2**32
    return code - 2**32 if code >= 2**31 else code


def class_order(class_weights: Floats, random: JavaRandom) -> list[int]:
    """The classes by rising weight. Ties fall as a shuffle and then Weka's quicksort leave them."""
    order: list[int] = JavaRandom(random.next_int()).shuffle(len(class_weights)).tolist()
    stretches = [(0, len(order) - 1)]
    while stretches:
        low, high = stretches.pop()
        if high > low:
            stretches += _partition(order, class_weights, low, high)
    return order


def _partition(order: list[int], weights: Floats, low: int, high: int) -> list[tuple[int, int]]:
    """One step of a median-of-three quicksort. Gives the stretches that are still unsorted."""

    def exchange(left: int, right: int) -> None:
        order[left], order[right] = order[right], order[left]

    middle = (low + high) // 2
    for left, right in (low, middle), (low, high), (middle, high):
        if weights[order[left]] > weights[order[right]]:
            exchange(left, right)
    if high - low < 3:
        return []
    exchange(middle, high - 1)
    pivot, up, down = weights[order[high - 1]], low + 1, high - 2
    while True:
        while weights[order[up]] < pivot:
            up += 1
        while weights[order[down]] > pivot:
            down -= 1
        if up >= down:
            break
        exchange(up, down)
        up, down = up + 1, down - 1
    exchange(up, high - 1)
    return [(low, up - 1), (up + 1, high)]
