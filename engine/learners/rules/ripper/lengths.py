"""Description lengths in bits, by which RIPPER chooses between rules and stops adding them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fitbench.engine.learners.tree.kernels import SLACK

_LN2 = math.log(2)


class Cover(NamedTuple):
    """A rule's theory cost, and the weight of the rows that it is first to cover."""

    theory: float
    negatives: float
    positives: float

    @property
    def is_poor(self) -> bool:
        """Whether it is wrong at least as often as right."""
        weight = self.negatives + self.positives
        return weight > 0 and self.negatives / weight >= 0.5 - SLACK


def _log2(number: float) -> float:
    """Rounded as Weka's is: the last bit decides between rules that are equally good."""
    return math.log(number) / _LN2


def subset_bits(size: float, chosen: float, probability: float) -> float:
    """To say which of so many things are chosen, if each is with this probability."""
    bits = -chosen * _log2(probability) if probability > SLACK else 0.0
    if size - chosen <= SLACK:
        return bits
    return bits - (size - chosen) * _log2(1 - probability) if probability < 1 else math.inf


def theory_bits(conditions: int, possible: int) -> float:
    """To describe a rule. It is halved, as many conditions say much the same."""
    if not conditions:
        return 0.0
    for_length = _log2(conditions)
    if conditions > 1:
        for_length += 2 * _log2(for_length)
    return (for_length + subset_bits(possible, conditions, conditions / possible)) / 2


@dataclass(frozen=True)
class Lengths:
    """The cost of one class's rules on the rows in play."""

    negatives: float
    positives: float
    expected: float  # the part of the errors that should be false positives

    def data_bits(self, false_positives: float, true_positives: float) -> float:
        """To list the errors of rules that cover so much weight."""
        covered, missed = false_positives + true_positives, self.positives - true_positives
        uncovered, errors = self.negatives + self.positives - covered, false_positives + missed
        if covered > uncovered + SLACK:
            wrong_inside, wrong_outside = self.expected * errors, missed
        else:
            wrong_inside, wrong_outside = false_positives, (1 - self.expected) * errors
        inside = outside = 0.0
        if covered > SLACK:
            inside = subset_bits(covered, false_positives, wrong_inside / covered)
        if uncovered > SLACK:
            outside = subset_bits(uncovered, missed, wrong_outside / uncovered)
        return _log2(covered + uncovered + 1) + inside + outside

    def sweep(self, covers: Sequence[Cover], visited: Iterable[int]) -> tuple[float, set[int]]:
        """Strike each visited rule that saves no bits. Gives the list's value, and those rules."""
        negatives = sum(cover.negatives for cover in covers)
        positives = sum(cover.positives for cover in covers)
        bits, savings, struck = self.data_bits(negatives, positives), 0.0, set()
        for number in visited:
            cover = covers[number]
            without = self.data_bits(negatives - cover.negatives, positives - cover.positives)
            saving = bits + cover.theory - without
            if saving >= -SLACK or cover.is_poor:
                struck.add(number)
                savings += saving
                negatives -= cover.negatives
                positives -= cover.positives
                bits = without
        return bits - savings, struck  # which counts the savings twice, as Weka does

    def value(self, earlier: Sequence[Cover], later: Sequence[Cover]) -> float:
        """Of a list, once its later rules have been swept."""
        covers = [*earlier, *later]
        return self.sweep(covers, range(len(earlier), len(covers)))[0]
