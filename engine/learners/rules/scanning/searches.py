"""The best test for a stump, and the best attribute for OneR."""

import math

from fitbench.engine.learners.rules.scanning import kernel
from fitbench.engine.learners.rules.scanning.tallies import Scan, tally
from fitbench.engine.learners.tree.kernels import Array

NO_COLUMN = -1
TIE = 1e-12  # as a part of the rows' total weight


@kernel
def best_test(scan: Scan, known: Array, passing: Array) -> tuple[int, float]:
    """The column, and its label or threshold, that leave the least class entropy.

    `known` and `passing` are scratch space, by class.
    """
    winner, value, to_beat = NO_COLUMN, 0.0, math.inf
    margin = TIE * _total(scan.class_weights)
    for column in scan.inputs:
        begin, end = tally(scan, column)
        is_nominal = scan.labels[column] >= 0
        for label in range(len(known)):
            known[label] = scan.class_weights[label] - scan.missing[label]
            passing[label] = 0
        of_missing = _entropy(scan.missing)
        unsplit, known_weight = of_missing + _entropy(known), _total(known)
        for line in range(begin, end if is_nominal else end - 1):
            for label in range(len(known)):
                earlier = 0.0 if is_nominal else passing[label]
                passing[label] = earlier + scan.counts[line, label]
            if not _may_gain(unsplit - to_beat, passing, known, known_weight):
                continue
            entropy = of_missing + _entropy(passing) + _entropy_of_rest(passing, known)
            if entropy < to_beat:
                winner, to_beat = column, entropy - margin
                value = float(line) if is_nominal else _cut(scan.values, line)
    return winner, value


@kernel
def _cut(values: Array, line: int) -> float:
    """Halfway to the next value, but always below it."""
    midpoint = values[line] / 2 + values[line + 1] / 2
    return midpoint if midpoint < values[line + 1] else values[line]


@kernel
def _may_gain(needed: float, passing: Array, known: Array, known_weight: float) -> bool:
    """A split gains at most its chi-square, which takes no logarithm to work out."""
    if needed <= 0:
        return True
    weight, squares = _total(passing), 0.0
    for label in range(len(known)):
        if known[label] > 0:
            excess = passing[label] * known_weight - weight * known[label]
            squares += excess * excess / known[label]
    return squares >= needed * weight * (known_weight - weight)


@kernel
def _total(counts: Array) -> float:
    total = 0.0
    for label in range(len(counts)):
        total += counts[label]
    return total


@kernel
def _xlogx(x: float) -> float:
    return x * math.log(x) if x > 0 else 0.0


@kernel
def _entropy(counts: Array) -> float:
    """In nats, times the weight."""
    terms = 0.0
    for label in range(len(counts)):
        terms += _xlogx(counts[label])
    return _xlogx(_total(counts)) - terms


@kernel
def _entropy_of_rest(part: Array, whole: Array) -> float:
    weight = terms = 0.0
    for label in range(len(whole)):
        weight += whole[label] - part[label]
        terms += _xlogx(whole[label] - part[label])
    return _xlogx(weight) - terms


@kernel
def best_rule(scan: Scan, min_bucket: float) -> tuple[int, int]:
    """The column whose rule gets most rows right, and its number of labels or intervals.

    The scan is left with their counts, and with each interval's upper boundary in `values`.
    """
    winner, to_beat = NO_COLUMN, -1.0
    for column in scan.inputs:
        cases = _tally_cases(scan, column, min_bucket)
        right = scan.missing[_commonest(scan.missing)]
        for case in range(cases):
            right += scan.counts[case, _commonest(scan.counts[case])]
        if cases and right > to_beat:
            winner, to_beat = column, right * (1 + TIE)
    if winner == NO_COLUMN:
        return NO_COLUMN, 0
    return winner, _tally_cases(scan, winner, min_bucket)


@kernel
def _tally_cases(scan: Scan, column: int, min_bucket: float) -> int:
    begin, end = tally(scan, column)
    if scan.labels[column] >= 0:
        return end
    for line in range(begin, end - 1):
        midpoint = scan.values[line] / 2 + scan.values[line + 1] / 2
        scan.values[line] = midpoint if midpoint > scan.values[line] else scan.values[line + 1]
    return _join(scan, 0, _join(scan, begin, end, min_bucket), 0.0)


@kernel
def _join(scan: Scan, begin: int, end: int, min_bucket: float) -> int:
    """Join each line to the one below, if that is too small or has the same commonest class."""
    counts, top = scan.counts, -1
    for line in range(begin, end):
        joins = False
        if top >= 0:
            leader = _commonest(counts[top])
            joins = counts[top, leader] < min_bucket or leader == _commonest(counts[line])
        if not joins:
            top += 1
        for label in range(counts.shape[1]):
            counts[top, label] = counts[line, label] + (counts[top, label] if joins else 0.0)
        scan.values[top] = scan.values[line]
    return top + 1


@kernel
def _commonest(counts: Array) -> int:
    leader = 0
    for label in range(1, len(counts)):
        if counts[label] > counts[leader]:
            leader = label
    return leader
