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
_BELOW = 32  # a tally packs a class's rows below the cut, plus one, over those above it
_ONE_RANK = 1 << RANK_SHIFT
_MOVE_UP = 1 - (1 << _BELOW)


class SplitRules(NamedTuple):
    """Which splits are allowed, and how they are rated."""

    min_leaf: float
    gini: bool
    by_ratio: bool
    penalise_cuts: bool
    max_depth: int
    binary: bool = False  # a nominal attribute sets one label against the others


class Scratch(NamedTuple):
    """Scratch space for one node."""

    xlogx: Array  # of the whole numbers
    xlogx_rises: Array  # from each one's predecessor
    weights: Array  # by row
    present: Array  # the node's classes
    tallies: Array  # these five are by class
    known: Array
    above: Array
    terms_above: Array
    terms_below: Array
    impurities: Array  # these three are by step in value, from the highest down
    weights_above: Array
    places: Array  # of the entry just above the step
    leader: Array  # the best step; in memory, so that the compiler branches to change it
    histogram: Array  # labels × classes, flat; all zero between nodes


class Here(NamedTuple):
    """The node being split."""

    counts: Array
    classes: int  # how many are present
    size: int  # in rows
    weight: float
    whole: bool  # every row weighs 1


@kernel
def xlogx(x: float, whole: bool, scratch: Scratch) -> float:
    """x · log₂ x, which is looked up if x is a whole number."""
    if whole:
        return scratch.xlogx[int(x) & ROW_MASK]
    return x * math.log2(x) if x > SLACK else 0.0


@kernel
def _term(count: float, whole: bool, gini: bool, scratch: Scratch) -> float:
    return count * count if gini else xlogx(count, whole, scratch)


@kernel
def _impurity(weight: float, terms: float, whole: bool, gini: bool, scratch: Scratch) -> float:
    """Weight × entropy, or × Gini's index, from the sum of each class's term."""
    if gini:
        return weight - terms / weight if weight > SLACK else 0.0
    return xlogx(weight, whole, scratch) - terms


@kernel
def _split_information(terms: float, known: float, here: Here, scratch: Scratch) -> float:
    unknown = xlogx(here.weight - known, here.whole, scratch)
    return (xlogx(here.weight, here.whole, scratch) - terms - unknown) / here.weight


@kernel
def offer_nominal(
    start: int,
    labels: int,
    cells: Array,
    rows: Array,
    here: Here,
    rules: SplitRules,
    scratch: Scratch,
) -> tuple[float, float, bool]:
    """Gain, split information and candidacy, from the histogram at `start`, which this clears."""
    whole, gini, histogram, stride = here.whole, rules.gini, scratch.histogram, len(here.counts)
    known = before = after = split_terms = 0.0
    for label in scratch.present[: here.classes]:
        missing = start + labels * stride + label
        count = here.counts[label] - histogram[missing]
        histogram[missing] = 0
        known += count
        before += _term(count, whole, gini, scratch)
    large_branches = 0
    for turn in range(min(labels, here.size)):  # a small node visits only its own labels
        line = start + turn * stride if labels <= here.size else int(cells[rows[turn]])
        weight = terms = 0.0
        for label in scratch.present[: here.classes]:
            count = histogram[line + label]
            histogram[line + label] = 0
            weight += count
            terms += _term(count, whole, gini, scratch)
        after += _impurity(weight, terms, whole, gini, scratch)
        split_terms += xlogx(weight, whole, scratch)
        large_branches += weight >= rules.min_leaf - SLACK
    drop = _impurity(known, before, whole, gini, scratch) - after
    gain = drop / here.weight if drop > SLACK else 0.0
    return gain, _split_information(split_terms, known, here, scratch), large_branches >= 2


@kernel
def offer_one_label(
    start: int, labels: int, here: Here, rules: SplitRules, scratch: Scratch
) -> tuple[float, float, float]:
    """Gain, split information and label of the best “= label” test; the label is NaN if none.

    It reads the histogram at `start`, and clears it.
    """
    whole, gini, histogram, stride = here.whole, rules.gini, scratch.histogram, len(here.counts)
    known = known_terms = 0.0
    for label in scratch.present[: here.classes]:
        missing = start + labels * stride + label
        scratch.known[label] = here.counts[label] - histogram[missing]
        histogram[missing] = 0
        known += scratch.known[label]
        known_terms += _term(scratch.known[label], whole, gini, scratch)
    before = _impurity(known, known_terms, whole, gini, scratch)
    best_gain, best_information, best_value, best_merit = 0.0, 0.0, math.nan, 0.0
    for value in range(labels):
        weight = terms = other_terms = 0.0
        for label in scratch.present[: here.classes]:
            count = histogram[start + value * stride + label]
            histogram[start + value * stride + label] = 0
            weight += count
            terms += _term(count, whole, gini, scratch)
            other_terms += _term(scratch.known[label] - count, whole, gini, scratch)
        if min(weight, known - weight) < rules.min_leaf - SLACK:
            continue
        drop = before - _impurity(weight, terms, whole, gini, scratch)
        drop -= _impurity(known - weight, other_terms, whole, gini, scratch)
        gain = drop / here.weight if drop > SLACK else 0.0
        split_terms = xlogx(weight, whole, scratch) + xlogx(known - weight, whole, scratch)
        information = _split_information(split_terms, known, here, scratch)
        merit = gain / information if rules.by_ratio else gain
        if math.isnan(best_value) or merit > best_merit + SLACK:
            best_gain, best_information = gain, information
            best_value, best_merit = float(value), merit
    return best_gain, best_information, best_value


@kernel
def offer_numeric(
    entries: Array,
    distinct: Array,
    crowd: int,
    gap: float,
    here: Here,
    rules: SplitRules,
    scratch: Scratch,
) -> tuple[float, float, float]:
    """Gain, split information and midpoint of the best cut; the midpoint is NaN if there is none.

    Values more than `crowd` ranks apart are always more than `gap` apart.
    """
    known_entries, known, terms = _set_aside_missing(entries, here, rules.gini, scratch)
    least = 0.1 * known / len(here.counts)
    least = rules.min_leaf if least <= rules.min_leaf + SLACK else min(least, MOST_PER_SIDE)
    if not known_entries or here.size - (len(entries) - known_entries) < 2 * least - SLACK:
        return 0.0, 0.0, math.nan
    entries = entries[:known_entries]
    if here.whole and not rules.gini:
        steps = _sweep_whole(entries, int(known), terms, here, scratch)
    else:
        steps = _sweep_weighted(entries, known, terms, here, rules.gini, scratch)
    before = _impurity(known, terms, here.whole, rules.gini, scratch)
    margin, most = SLACK * here.weight, known - least + SLACK
    cuts, to_beat, scratch.leader[0] = 0, before - margin, -1
    for step in range(steps - 1, -1, -1):
        above = scratch.weights_above[step]
        if above < least - SLACK or above > most:
            continue
        if crowd and _too_close(entries, scratch.places[step], distinct, crowd, gap):
            continue
        cuts += 1
        if scratch.impurities[step] < to_beat:
            scratch.leader[0], to_beat = step, scratch.impurities[step] - margin
    if scratch.leader[0] < 0:
        return 0.0, 0.0, math.nan
    penalty = math.log2(cuts) if rules.penalise_cuts else 0.0
    gain = (before - scratch.impurities[scratch.leader[0]] - penalty) / here.weight
    above, best = scratch.weights_above[scratch.leader[0]], scratch.places[scratch.leader[0]]
    split_terms = xlogx(above, here.whole, scratch) + xlogx(known - above, here.whole, scratch)
    under, over = distinct[_rank_before(entries, best)], distinct[entries[best] >> RANK_SHIFT]
    midpoint = under / 2 + over / 2
    information = _split_information(split_terms, known, here, scratch)
    return gain, information, midpoint if midpoint < over else under


@kernel
def _set_aside_missing(
    entries: Array, here: Here, gini: bool, scratch: Scratch
) -> tuple[int, float, float]:
    """Start with all known rows below the cut. Gives their entries, weight and sum of terms."""
    for label in scratch.present[: here.classes]:
        scratch.known[label] = here.counts[label]
    end = len(entries)
    while end and entries[end - 1] >> RANK_SHIFT == MISSING_RANK:
        end -= 1
        label = entries[end] >> CLASS_SHIFT & CLASS_MASK
        scratch.known[label] -= scratch.weights[entries[end] & ROW_MASK]
    weight = terms = 0.0
    for label in scratch.present[: here.classes]:
        weight += scratch.known[label]
        terms += _term(scratch.known[label], here.whole, gini, scratch)
    return end, weight, terms


@kernel
def _rank_before(entries: Array, place: int) -> int:
    return entries[(place - 1) & ROW_MASK] >> RANK_SHIFT if place else 0


@kernel
def _too_close(entries: Array, place: int, distinct: Array, crowd: int, gap: float) -> bool:
    low, high = _rank_before(entries, place), entries[place] >> RANK_SHIFT
    return high - low <= crowd and distinct[low] + gap >= distinct[high]


@kernel
def _sweep_whole(entries: Array, known: int, terms: float, here: Here, scratch: Scratch) -> int:
    """Move the cut from the top down, and list each step in value. Gives their number."""
    table, rises, tallies = scratch.xlogx, scratch.xlogx_rises, scratch.tallies
    for label in scratch.present[: here.classes]:
        tallies[label] = (int(scratch.known[label]) + 1) << _BELOW
    steps, place, entry = 0, len(entries), entries[len(entries) - 1]
    while place > 0:
        place -= 1
        following = entries[place - 1] if place > 0 else 0
        at = steps & ROW_MASK
        label = entry >> CLASS_SHIFT & CLASS_MASK  # masks spare the checks for a negative index
        both = tallies[label] + _MOVE_UP
        tallies[label] = both
        terms += rises[both & ROW_MASK] - rises[both >> _BELOW & ROW_MASK]
        scratch.impurities[at], scratch.places[at] = terms, place
        steps += (entry ^ following) >= _ONE_RANK  # cheaper than a branch
        entry = following
    for step in range(steps):
        above = (len(entries) - scratch.places[step]) & ROW_MASK
        scratch.weights_above[step] = above
        sides = table[above] + table[(known - above) & ROW_MASK]
        scratch.impurities[step] = sides - scratch.impurities[step]
    return steps


@kernel
def _sweep_weighted(
    entries: Array, known: float, terms_below: float, here: Here, gini: bool, scratch: Scratch
) -> int:
    """The same where the counts are not whole, and cannot be looked up."""
    for label in scratch.present[: here.classes]:
        scratch.above[label] = scratch.terms_above[label] = 0
        scratch.terms_below[label] = _term(scratch.known[label], False, gini, scratch)
    steps, above, terms_above, moved = 0, 0.0, 0.0, 0.0
    for place in range(len(entries) - 1, -1, -1):
        entry = entries[place & ROW_MASK]
        moved += scratch.weights[entry & ROW_MASK]
        if place and entry >> CLASS_SHIFT == entries[(place - 1) & ROW_MASK] >> CLASS_SHIFT:
            continue  # rows of one value and class move together
        label = entry >> CLASS_SHIFT & CLASS_MASK
        count = scratch.above[label] + moved
        scratch.above[label] = count
        above += moved
        moved = 0.0
        term_above = _term(count, False, gini, scratch)
        term_below = _term(scratch.known[label] - count, False, gini, scratch)
        terms_above += term_above - scratch.terms_above[label]
        terms_below += term_below - scratch.terms_below[label]
        scratch.terms_above[label], scratch.terms_below[label] = term_above, term_below
        if entry >> RANK_SHIFT != _rank_before(entries, place):
            impurity = _impurity(above, terms_above, False, gini, scratch)
            scratch.impurities[steps] = impurity + _impurity(
                known - above, terms_below, False, gini, scratch
            )
            scratch.weights_above[steps], scratch.places[steps] = above, place
            steps += 1
    return steps
