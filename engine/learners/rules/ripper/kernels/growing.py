"""Growing, pruning and applying a rule, which is an array of conditions × (input, sign, value).

Each numeric column is cut into buckets. One pass over the rows tallies every bucket, and only the
buckets that could hold the best threshold are then looked at value by value.
"""

import math
from typing import NamedTuple

from fitbench.engine.learners.rules.ripper.kernels import kernel
from fitbench.engine.learners.tree.kernels import SLACK, Array

INPUT, SIGN, VALUE = range(3)
EQUAL, AT_LEAST, AT_MOST = range(3)
NEGATIVE, POSITIVE = range(2)
LEAST_GAIN = 1e-9
_LN2 = math.log(2)


class Buckets(NamedTuple):
    """A table's inputs. Each has a run of buckets, the last of which is for missing values."""

    values: Array  # inputs × rows
    is_nominal: Array  # by input; then each label is a bucket
    firsts: Array  # by input: its first bucket; and at the end, the number of buckets
    cells: Array  # rows × inputs: twice the row's bucket
    order: Array  # inputs × rows: the rows by rising value
    starts: Array  # by bucket: where its rows begin in `order`
    only_values: Array  # by bucket: its value, or NaN if it has several


class Target(NamedTuple):
    """The class being learned, and space to learn it in."""

    is_positive: Array  # by row
    weights: Array  # by row
    min_weight: float
    histogram: Array  # buckets × (NEGATIVE, POSITIVE), flat
    covered_weights: Array  # by row; all zero between searches
    covered: Array  # a list of rows


class Best(NamedTuple):
    """The best condition so far."""

    gain: float
    positives: float
    input: int
    sign: int
    value: float


@kernel
def grow(table: Buckets, target: Target, rows: Array, rule: Array, length: int) -> int:
    """Add conditions to the first `length` of the rule while they gain. Gives the new length."""
    covered = target.covered[: len(rows)]
    _copy(rows, covered)
    for condition in rule[:length]:
        covered = covered[: _narrow(table, condition, covered)]
    while True:
        positives, negatives = _weigh(target, covered)
        rate = (positives + 1) / (positives + negatives + 1)
        if rate >= 1 - SLACK or positives < target.min_weight - SLACK:
            return length
        best = _best_condition(table, target, covered, positives, negatives)
        if best.input < 0 or best.positives < target.min_weight - SLACK:
            return length
        rule[length, INPUT], rule[length, SIGN] = best.input, best.sign
        rule[length, VALUE] = best.value
        before = len(covered)
        covered = covered[: _narrow(table, rule[length], covered)]
        if len(covered) == before:  # it gained by rounding alone
            return length
        length += 1


@kernel
def prune(table: Buckets, target: Target, rows: Array, rule: Array, by_accuracy: bool) -> int:
    """The number of the rule's first conditions that is worth most on these rows."""
    covered = target.covered[: len(rows)]
    _copy(rows, covered)
    all_positives, all_negatives = _weigh(target, covered)
    total = all_positives + all_negatives
    if total <= SLACK:
        return len(rule)
    length, most = 0, (all_positives + 1) / (total + 2)
    for place in range(len(rule)):
        covered = covered[: _narrow(table, rule[place], covered)]
        positives, negatives = _weigh(target, covered)
        if by_accuracy:
            worth = (positives + all_negatives - negatives) / total
        else:
            worth = (positives + 1) / (positives + negatives + 2)
        if worth > most:
            length, most = place + 1, worth
    return length


@kernel
def mark(table: Buckets, target: Target, rows: Array, rule: Array, is_covered: Array) -> int:
    """Set `is_covered`, which is by row, for those of the rows that meet every condition."""
    covered = target.covered[: len(rows)]
    _copy(rows, covered)
    for condition in rule:
        covered = covered[: _narrow(table, condition, covered)]
    for row in covered:
        is_covered[row] = True
    return 0


@kernel
def count_conditions(table: Buckets, is_training: Array) -> int:
    """Every label, and twice every distinct number among the training rows."""
    count = 0
    for position, values in enumerate(table.values):
        missing = table.firsts[position + 1] - 1
        if table.is_nominal[position]:
            count += missing - table.firsts[position]
            continue
        previous = math.nan
        for row in table.order[position, : table.starts[missing]]:
            if is_training[row] and values[row] != previous:
                count, previous = count + 2, values[row]
    return count


@kernel
def _copy(rows: Array, space: Array) -> None:
    for place in range(len(rows)):
        space[place] = rows[place]


@kernel
def _narrow(table: Buckets, condition: Array, rows: Array) -> int:
    """Move the rows that meet the condition to the front of the list. Gives their number."""
    values = table.values[int(condition[INPUT])]
    low = -math.inf if condition[SIGN] == AT_MOST else condition[VALUE]
    high = math.inf if condition[SIGN] == AT_LEAST else condition[VALUE]
    kept = 0
    for row in rows:
        rows[kept] = row
        kept += int(values[row] >= low) & int(values[row] <= high)
    return kept


@kernel
def _weigh(target: Target, rows: Array) -> tuple[float, float]:
    positives = negatives = 0.0
    for row in rows:
        positive = target.weights[row] * target.is_positive[row]
        positives += positive
        negatives += target.weights[row] - positive
    return positives, negatives


@kernel
def _best_condition(
    table: Buckets, target: Target, rows: Array, positives: float, negatives: float
) -> Best:
    histogram = target.histogram
    for place in range(len(histogram)):
        histogram[place] = 0
    for row in rows:
        weight, own = target.weights[row], histogram[target.is_positive[row] :]
        target.covered_weights[row] += weight
        for cell in table.cells[row]:
            own[cell] += weight
    rate = (positives + 1) / (positives + negatives + 1)
    floor = _floor(table, histogram, positives, negatives, rate) * (1 - 1e-9)
    best = Best(max(floor, LEAST_GAIN), 0.0, -1, EQUAL, 0.0)
    for position in range(len(table.values)):
        if table.is_nominal[position]:
            best = _try_labels(table, histogram, position, rate, best)
        else:
            best = _try_numbers(table, target, position, positives, negatives, rate, best)
    for row in rows:
        target.covered_weights[row] = 0
    return best


@kernel
def _gain_over(bar: float, positives: float, negatives: float, rate: float) -> float:
    """FOIL's gain, or `bar` if it is no greater. Most are ruled out by ln x ≤ (x − 1)/√x."""
    before, after = rate * (positives + negatives + 1), positives + 1
    if after <= before or (positives * (after - before)) ** 2 < (bar * _LN2) ** 2 * after * before:
        return bar
    bits = math.log((positives + 1) / (positives + negatives + 1)) / _LN2 - math.log(rate) / _LN2
    return max(positives * bits, bar)


@kernel
def _floor(
    table: Buckets, histogram: Array, positives: float, negatives: float, rate: float
) -> float:
    """The best gain of a threshold between two buckets. The winner gains at least this."""
    floor = 0.0
    for position in range(len(table.values)):
        if table.is_nominal[position]:
            continue
        missing = table.firsts[position + 1] - 1
        known_positives = positives - histogram[2 * missing + POSITIVE]
        known_negatives = negatives - histogram[2 * missing + NEGATIVE]
        below_positives = below_negatives = 0.0
        for bucket in range(table.firsts[position] + 1, missing - 1, 2):
            below_positives += (
                histogram[2 * bucket - 2 + POSITIVE] + histogram[2 * bucket + POSITIVE]
            )
            below_negatives += (
                histogram[2 * bucket - 2 + NEGATIVE] + histogram[2 * bucket + NEGATIVE]
            )
            floor = _gain_over(floor, below_positives, below_negatives, rate)
            above_positives = known_positives - below_positives
            floor = _gain_over(floor, above_positives, known_negatives - below_negatives, rate)
    return floor


@kernel
def _try(
    best: Best, positives: float, negatives: float, rate: float, at: int, sign: int, value: float
) -> Best:
    gain = _gain_over(best.gain, positives, negatives, rate)
    return Best(gain, positives, at, sign, value) if gain > best.gain else best


@kernel
def _try_labels(table: Buckets, histogram: Array, position: int, rate: float, best: Best) -> Best:
    first = table.firsts[position]
    for bucket in range(first, table.firsts[position + 1] - 1):
        positives, negatives = histogram[2 * bucket + POSITIVE], histogram[2 * bucket + NEGATIVE]
        best = _try(best, positives, negatives, rate, position, EQUAL, float(bucket - first))
    return best


@kernel
def _try_numbers(
    table: Buckets,
    target: Target,
    position: int,
    positives: float,
    negatives: float,
    rate: float,
    best: Best,
) -> Best:
    histogram, missing = target.histogram, table.firsts[position + 1] - 1
    positives -= histogram[2 * missing + POSITIVE]
    negatives -= histogram[2 * missing + NEGATIVE]
    below_positives = below_negatives = 0.0
    for bucket in range(table.firsts[position], missing):
        own_positives = histogram[2 * bucket + POSITIVE]
        own_negatives = histogram[2 * bucket + NEGATIVE]
        if not own_positives and not own_negatives:
            continue
        # At best, a threshold here takes all of the bucket's positives and none of its negatives.
        above_negatives = negatives - below_negatives - own_negatives
        most = _gain_over(best.gain, positives - below_positives, above_negatives, rate)
        most = _gain_over(most, below_positives + own_positives, below_negatives, rate)
        if most > best.gain:
            known, below = (positives, negatives), (below_positives, below_negatives)
            best = _try_bucket(table, target, position, bucket, known, below, rate, best)
        below_positives += own_positives
        below_negatives += own_negatives
    return best


@kernel
def _try_bucket(
    table: Buckets,
    target: Target,
    position: int,
    bucket: int,
    known: tuple[float, float],
    below: tuple[float, float],
    rate: float,
    best: Best,
) -> Best:
    """Each value upward, “>=” before “<=”. `known` and `below` are positives and negatives."""
    positives, negatives = below
    value = table.only_values[bucket]
    if not math.isnan(value):
        best = _try(
            best, known[0] - positives, known[1] - negatives, rate, position, AT_LEAST, value
        )
        positives += target.histogram[2 * bucket + POSITIVE]
        negatives += target.histogram[2 * bucket + NEGATIVE]
        return _try(best, positives, negatives, rate, position, AT_MOST, value)
    for row in table.order[position, table.starts[bucket] : table.starts[bucket + 1]]:
        weight = target.covered_weights[row]
        if not weight:
            continue
        if table.values[position, row] != value:
            if not math.isnan(value):
                best = _try(best, positives, negatives, rate, position, AT_MOST, value)
            value = table.values[position, row]
            above_positives, above_negatives = known[0] - positives, known[1] - negatives
            best = _try(best, above_positives, above_negatives, rate, position, AT_LEAST, value)
        if target.is_positive[row]:
            positives += weight
        else:
            negatives += weight
    return _try(best, positives, negatives, rate, position, AT_MOST, value)
