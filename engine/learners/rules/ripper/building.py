"""The rules for one class: adding them, and then optimising each in turn."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.learners.rules.ripper.lengths import Cover, Lengths
from fitbench.engine.learners.rules.ripper.rows import Candidate, Deal, RipperRows
from fitbench.engine.learners.tree.kernels import SLACK

MOST_SURPLUS = 64  # bits above the shortest description so far


def first_covering(rules: list[Candidate], rows: Ints) -> Ints:
    """For each row, the number of the first rule that covers it; or else the number of rules."""
    numbers = np.full(len(rows), len(rules))
    for number in reversed(range(len(rules))):
        numbers[rules[number].covers.take(rows)] = number
    return numbers


@dataclass(frozen=True)
class ClassRules:
    """Learns the rules of the class at which `data` aims."""

    data: RipperRows
    in_play: Ints  # the rows that earlier classes' rules leave, in training order
    lengths: Lengths
    prunes: bool

    def learn(self, optimisations: int) -> tuple[list[Candidate], Ints]:
        """The rules, and the rows that they leave in play, in the order that Weka leaves them."""
        dealt = self._deal(self.in_play)
        rules = self._added([], [], dealt.rows, dealt)
        for _ in range(optimisations):
            rules = self._optimised(rules)
        rows = dealt.rows if rules and not optimisations else self.in_play
        return rules, rows[first_covering(rules, rows) == len(rules)]

    def _optimised(self, rules: list[Candidate]) -> list[Candidate]:
        """With each rule kept, revised or replaced, more rules added, and useless ones deleted."""
        kept, covers = list[Candidate](), list[Cover]()
        left = self.in_play  # what the kept rules leave, in training order
        to_deal = left  # the same rows; after a rule that covers none, as its deal left them
        followers = np.zeros(len(self.data.table), np.intp)  # by row: its first later rule
        for number, rule in enumerate(rules):
            dealt, later = self.data.deal(to_deal), rules[number + 1 :]
            passed_on = left[followers.take(left) == 0]
            followers -= 1
            followers[passed_on] = first_covering(later, passed_on)
            if not rule.covers.take(left).any():
                kept.append(rule)
                covers.append(Cover(rule.theory, 0, 0))
                to_deal = dealt.rows
                continue
            dealt = dealt._replace(pruning=dealt.pruning[followers[dealt.pruning] == len(later)])
            replacement = self.data.learn(dealt, by_accuracy=True)
            revision = self.data.learn(dealt, rule.conditions, by_accuracy=True)
            best = self._cheapest([rule, revision, replacement], covers, later, left, followers)
            kept.append(best)
            covers.append(self._cover(best, left))
            left = to_deal = left[~best.covers.take(left)]
            if not self._has_positives(left):
                break
        if self._has_positives(left):
            kept = self._added(kept, covers, left, self.data.deal(to_deal))
        groups = first_covering(kept, self.in_play)
        covers = self._covers(kept, self.in_play, groups)
        _, struck = self.lengths.sweep(covers, reversed(range(len(kept))))
        return [rule for number, rule in enumerate(kept) if number not in struck]

    def _added(
        self, rules: list[Candidate], covers: list[Cover], left: Ints, dealt: Deal
    ) -> list[Candidate]:
        """With rules for the positives among `left`, the first of them learned from this deal."""
        rules, covers = list(rules), list(covers)
        total = lowest = 0.0
        while True:
            rule = self.data.learn(dealt)
            cover = self._cover(rule, left)
            with_it = self.lengths.value([*covers, cover], [])
            total += with_it + rule.theory - self.lengths.value(covers, [])
            lowest = min(lowest, total)
            if total > lowest + MOST_SURPLUS or cover.positives <= SLACK or cover.is_poor:
                return rules
            rules.append(rule)
            covers.append(cover)
            left = left[~rule.covers.take(left)]
            if not self._has_positives(left):
                return rules
            dealt = self._deal(left)

    def _cheapest(
        self,
        rivals: list[Candidate],
        earlier: list[Cover],
        later: list[Candidate],
        left: Ints,
        followers: Ints,
    ) -> Candidate:
        """The first of the rivals that adds fewest bits between the earlier and later rules."""
        groups = followers.take(left)
        without = self.lengths.value(earlier, self._covers(later, left, groups))

        def price(rival: Candidate) -> float:
            own_groups = np.where(rival.covers.take(left), 0, groups + 1)
            own, *after = self._covers([rival, *later], left, own_groups)
            return self.lengths.value([*earlier, own], after) + rival.theory - without

        return min(rivals, key=price)

    def _deal(self, rows: Ints) -> Deal:
        return self.data.deal(rows) if self.prunes else Deal(rows, rows, rows[:0])

    def _cover(self, rule: Candidate, rows: Ints) -> Cover:
        return Cover(rule.theory, *self.data.weigh(rows[rule.covers.take(rows)])[0])

    def _covers(self, rules: list[Candidate], rows: Ints, groups: Ints) -> list[Cover]:
        *weights, _ = self.data.weigh(rows, groups, len(rules) + 1)
        return [Cover(rule.theory, *own) for rule, own in zip(rules, weights, strict=True)]

    def _has_positives(self, rows: Ints) -> bool:
        _, positives = self.data.weigh(rows)[0]
        return positives > SLACK
