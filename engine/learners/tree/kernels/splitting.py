"""The best split that each attribute offers at a node.

A numeric attribute comes as a sorted list of entries, each a row's rank, class and number packed
into one integer. Rows with the lowest value, rank 0, are left out: in sparse data, that is most.
"""

import math
from typing import NamedTuple

from fitbench.engine.learners.tree.kernels import SLACK, Array, kernel

CLASS_SHIFT, RANK_SHIFT = 26, 36
ROW_MASK, CLASS_MASK = (1 << CLASS_SHIFT) - 1, (1 << (RANK_SHIFT - CLASS_SHIFT)) - 1
MISSING_RANK = 1 << CLASS_SHIFT

GAIN, SPLIT_INFORMATION, MIDPOINT, IS_CANDIDATE = range(4)  # the figures of one attribute's offer
MOST_PER_SIDE = 25.0


class Rules(NamedTuple):
    min_leaf: float
    gini: bool
    by_ratio: bool
    penalise_cuts: bool


class Bench(NamedTuple):
    """Scratch space for one node."""

    xlogx: Array  # of the whole numbers
    weights: Array  # by row
    present: Array  # the node's classes
    known: Array  # these four are by class
    above: Array
    terms_above: Array
    terms_below: Array
    impurities: Array  # these three are by cut, from the highest down
    weights_above: Array
    places: Array
    histogram: Array  # labels × classes, flat; all zero between nodes


class Here(NamedTuple):
    """The node being split."""

    counts: Array
    classes: int  # how many are present
    size: int  # in rows
    weight: float
    whole: bool  # every row weighs 1


@kernel
def xlogx(x: float, whole: bool, bench: Bench) -> float:
    if whole:
        return bench.xlogx[int(x) & ROW_MASK]
    return x * math.log2(x) if x > SLACK else 0.0


@kernel
def _term(count: float, whole: bool, gini: bool, bench: Bench) -> float:
    return count * count if gini else xlogx(count, whole, bench)


@kernel
def _impurity(weight: float, terms: float, whole: bool, gini: bool, bench: Bench) -> float:
    """Weight × entropy, or × Gini's index, from the sum of each class's term."""
    if gini:
        return weight - terms / weight if weight > SLACK else 0.0
    return xlogx(weight, whole, bench) - terms


@kernel
def _split_information(terms: float, known: float, here: Here, bench: Bench) -> float:
    unknown = xlogx(here.weight - known, here.whole, bench)
    return (xlogx(here.weight, here.whole, bench) - terms - unknown) / here.weight


@kernel
def offer_nominal(
    start: int, labels: int, cells: Array, rows: Array, here: Here, rules: Rules, bench: Bench
) -> tuple[float, float, bool]:
    """Gain, split information and candidacy, from the histogram at `start`, which this clears."""
    whole, gini, histogram, stride = here.whole, rules.gini, bench.histogram, len(here.counts)
    known = before = after = split_terms = 0.0
    for label in bench.present[: here.classes]:
        missing = start + labels * stride + label
        count = here.counts[label] - histogram[missing]
        histogram[missing] = 0
        known, before = known + count, before + _term(count, whole, gini, bench)
    large_branches = 0
    for turn in range(min(labels, here.size)):  # a small node visits only its own labels
        line = start + turn * stride if labels <= here.size else int(cells[rows[turn]])
        weight = terms = 0.0
        for label in bench.present[: here.classes]:
            count = histogram[line + label]
            histogram[line + label] = 0
            weight, terms = weight + count, terms + _term(count, whole, gini, bench)
        after += _impurity(weight, terms, whole, gini, bench)
        split_terms += xlogx(weight, whole, bench)
        large_branches += weight >= rules.min_leaf - SLACK
    drop = _impurity(known, before, whole, gini, bench) - after
    gain = drop / here.weight if drop > SLACK else 0.0
    return gain, _split_information(split_terms, known, here, bench), large_branches >= 2


@kernel
def offer_numeric(
    entries: Array, distinct: Array, crowd: int, gap: float, here: Here, rules: Rules, bench: Bench
) -> tuple[float, float, float]:
    """Gain, split information and midpoint of the best cut; the midpoint is NaN if there is none.

    Values more than `crowd` ranks apart are always more than `gap` apart.
    """
    known_entries, known, terms = _set_aside_missing(entries, here, rules.gini, bench)
    least = 0.1 * known / len(here.counts)
    least = rules.min_leaf if least <= rules.min_leaf + SLACK else min(least, MOST_PER_SIDE)
    if here.size - (len(entries) - known_entries) < 2 * least - SLACK:
        return 0.0, 0.0, math.nan
    entries = entries[:known_entries]
    bounds = least - SLACK, known - least + SLACK
    # With constants for its two switches, the compiler makes a plain loop of the usual case.
    if here.whole and not rules.gini:
        cuts = _sweep(entries, distinct, crowd, gap, known, terms, bounds, True, False, bench)
    else:
        whole, gini = here.whole, rules.gini
        cuts = _sweep(entries, distinct, crowd, gap, known, terms, bounds, whole, gini, bench)

    before = lowest = _impurity(known, terms, here.whole, rules.gini, bench)
    best, margin = -1, SLACK * here.weight
    for cut in range(cuts - 1, -1, -1):
        if bench.impurities[cut] < lowest - margin:
            best, lowest = cut, bench.impurities[cut]
    if best < 0:
        return 0.0, 0.0, math.nan
    gain = (before - lowest - (math.log2(cuts) if rules.penalise_cuts else 0.0)) / here.weight
    above, place = bench.weights_above[best], bench.places[best]
    split_terms = xlogx(above, here.whole, bench) + xlogx(known - above, here.whole, bench)
    low, high = distinct[_rank_before(entries, place)], distinct[entries[place] >> RANK_SHIFT]
    midpoint = low / 2 + high / 2
    information = _split_information(split_terms, known, here, bench)
    return gain, information, midpoint if midpoint < high else low


@kernel
def _set_aside_missing(
    entries: Array, here: Here, gini: bool, bench: Bench
) -> tuple[int, float, float]:
    """Start with all known rows below the cut. Gives their entries, weight and sum of terms."""
    for label in bench.present[: here.classes]:
        bench.known[label] = here.counts[label]
    end = len(entries)
    while end and entries[end - 1] >> RANK_SHIFT == MISSING_RANK:
        end -= 1
        label = entries[end] >> CLASS_SHIFT & CLASS_MASK
        bench.known[label] -= bench.weights[entries[end] & ROW_MASK]
    weight = terms = 0.0
    for label in bench.present[: here.classes]:
        bench.above[label] = bench.terms_above[label] = 0
        bench.terms_below[label] = _term(bench.known[label], here.whole, gini, bench)
        weight, terms = weight + bench.known[label], terms + bench.terms_below[label]
    return end, weight, terms


@kernel
def _rank_before(entries: Array, place: int) -> int:
    return entries[place - 1] >> RANK_SHIFT if place else 0


@kernel
def _sweep(
    entries: Array,
    distinct: Array,
    crowd: int,
    gap: float,
    known: float,
    terms_below: float,
    bounds: tuple[float, float],
    whole: bool,
    gini: bool,
    bench: Bench,
) -> int:
    """Move the cut from the top down, and list those with a weight above them within `bounds`."""
    cuts, above, terms_above, moved = 0, 0.0, 0.0, 0.0
    following = entries[len(entries) - 1] if len(entries) else 0
    for place in range(len(entries) - 1, -1, -1):
        entry, following = following, entries[place - 1] if place > 0 else 0
        moved += 1.0 if whole else bench.weights[entry & ROW_MASK]
        if entry >> CLASS_SHIFT == following >> CLASS_SHIFT:
            continue  # rows of one value and class move together
        label = entry >> CLASS_SHIFT & CLASS_MASK
        bench.above[label] = count = bench.above[label] + moved
        above, moved = above + moved, 0.0
        term_above = _term(count, whole, gini, bench)
        term_below = _term(bench.known[label] - count, whole, gini, bench)
        terms_above += term_above - bench.terms_above[label]
        terms_below += term_below - bench.terms_below[label]
        bench.terms_above[label], bench.terms_below[label] = term_above, term_below
        high, low = entry >> RANK_SHIFT, following >> RANK_SHIFT
        apart = high - low > crowd or (high > low and distinct[low] + gap < distinct[high])
        if apart and bounds[0] <= above <= bounds[1]:
            impurity = _impurity(above, terms_above, whole, gini, bench)
            impurity += _impurity(known - above, terms_below, whole, gini, bench)
            bench.impurities[cuts], bench.weights_above[cuts] = impurity, above
            bench.places[cuts] = place
            cuts += 1
    return cuts
