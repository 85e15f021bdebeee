"""The block that shows rules. Each learner's `Listing` says how they read and apply."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice
from typing import ClassVar

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import percent, trimmed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.model import DecisionRule, ShowsAnswers
from fitbench.engine.learners.rules.conditions import COMPARISONS, Clause, Condition, Rule
from fitbench.engine.learners.rules.wording import leaf_text
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Prediction

SLACK = 1e-6  # a smaller part of a row counts as none


class Listing(ABC):
    """How one learner's rules are printed, and whether their order matters."""

    is_ordered: ClassVar[bool] = False  # a row goes to the first rule that covers it
    remark: ClassVar[str] = ""  # what else a reader must know about how the rules apply

    @abstractmethod
    def lines(self, rules: "RuleList") -> Iterator[str]:
        """The listing, line by line."""

    def threshold(self, condition: Condition) -> str:
        """A numeric condition's threshold, as the listing prints it."""
        if 0 < abs(condition.value) < 1e-5:  # six decimals would hide it
            return f"{condition.value:.6g}"
        return trimmed(condition.value, 6)


@stored("rule-list")
@dataclass(frozen=True, eq=False)
class RuleList(Block, ShowsAnswers):
    """Rules, each with the training rows that it covers and the answer that it gives."""

    title = "Rules"

    listing: Listing
    attributes: tuple[Attribute, ...]  # the table's
    labels: tuple[str, ...]
    rules: tuple[Rule, ...]
    counts: Floats  # rules × classes: the weight of the training rows that each answers
    shares: Floats  # rules × classes: the probabilities that each gives
    answers: Ints  # by rule: a class, or UNCLASSIFIED
    is_overruled: bool = False  # costs or rebalancing have had their say in the answers

    @classmethod
    def by_counts(
        cls,
        listing: Listing,
        sample: Sample,
        rules: Sequence[Rule],
        counts: Floats,
        if_empty: Sequence[int] | None = None,
    ) -> "RuleList":
        """Each rule answers its rows' class frequencies; one with no rows, its class `if_empty`."""
        evidence = counts
        if if_empty is not None:
            certain = np.eye(len(sample.labels))[list(if_empty)]
            evidence = np.where(counts.any(axis=1, keepdims=True), counts, certain)
        shares = evidence / evidence.sum(axis=1, keepdims=True)
        answers = shares.round(12).argmax(axis=1)
        schema = sample.table.schema
        return cls(listing, schema, sample.labels, tuple(rules), counts, shares, answers)

    def __len__(self) -> int:
        return len(self.rules)

    @property
    def reading(self) -> str:
        """How the rules apply, and what their figures count."""
        order = "The first rule that covers a row answers it." if self.listing.is_ordered else ""
        sentences = order, self.listing.remark, "The figures are for the training rows."
        return " ".join(filter(None, sentences))

    def decided_by(self, rule: DecisionRule) -> "RuleList":
        decided = rule(Prediction(self.shares.round(12), self.answers))
        return replace(self, shares=decided.shares, answers=decided.decisions, is_overruled=True)

    @cached_property
    def weights(self) -> Floats:
        """Each rule's coverage: the weight of its training rows."""
        return self.counts.sum(axis=1)

    @cached_property
    def errors(self) -> Floats:
        """The weight of each rule's training rows that it gets wrong."""
        wrong = self.weights - self.counts[np.arange(len(self)), self.answers]
        return np.where(self.answers == UNCLASSIFIED, 0, wrong)

    @cached_property
    def accuracies(self) -> Floats:
        """On each rule's training rows; NaN if it has none, or gives no answer."""
        is_defined = (self.weights > 0) & (self.answers != UNCLASSIFIED)
        return 1 - self.errors / np.where(is_defined, self.weights, np.nan)

    def answer_text(self, number: int) -> str:
        """A rule's answer in words."""
        answer = self.answers[number]
        return "no answer" if answer == UNCLASSIFIED else self.labels[answer]

    def leaf_text(self, number: int) -> str:
        """A rule's answer with its rows and errors, as a tree's leaf prints them."""
        return leaf_text(self.answer_text(number), self.weights[number], self.errors[number])

    def value_text(self, condition: Condition) -> str:
        """The label, date or threshold with which a condition compares."""
        attribute = self.attributes[condition.column]
        if attribute.kind is Kind.NUMERIC:
            return self.listing.threshold(condition)
        return attribute.text(condition.value)

    def condition_text(self, condition: Condition | Clause) -> str:
        """Such as “petalwidth <= 0.6”."""
        if isinstance(condition, Clause):
            return f"({' or '.join(map(self.condition_text, condition.literals))})"
        test = f"{self.attributes[condition.column].name} {condition.relation}"
        if condition.relation not in COMPARISONS:
            return test
        return f"{test} {self.value_text(condition)}"

    def rule_text(self, number: int) -> str:
        """All of a rule's conditions."""
        conditions = " and ".join(map(self.condition_text, self.rules[number]))
        return conditions or ("otherwise" if number and self.listing.is_ordered else "always")

    def as_text(self, most_lines: int | None = None) -> str:
        lines = self.listing.lines(self)
        shown = list(islice(lines, most_lines))
        if next(lines, None) is not None:
            shown.append(f"… and more of the {len(self):,} rules, which Copy and Export include")
        return "\n".join(shown)

    def grid(self, most_rules: int | None = None) -> Grid:
        """A table of the rules, or of the first so many, with their coverage and accuracy."""
        total = self.weights.sum() or np.nan
        rows = [
            [
                self.rule_text(number),
                self.answer_text(number),
                str(number + 1),
                trimmed(self.weights[number], 2),
                percent(self.weights[number] / total),
                "" if np.isnan(self.accuracies[number]) else percent(self.accuracies[number]),
            ]
            for number in range(len(self))[:most_rules]
        ]
        return Grid(self.title, ["If", "Then", "Rule", "Rows", "Coverage", "Accuracy"], rows)

    def coverage(self, sample: Sample) -> Iterator[tuple[Ints, Floats]]:
        """For each rule, the positions of the rows that it answers, and the part of each."""
        column = cache(sample.column)

        def degrees_of(condition: Condition | Clause, positions: Ints) -> Floats:
            if isinstance(condition, Clause):
                return np.max([degrees_of(each, positions) for each in condition.literals], axis=0)
            return condition.degrees(column(condition.column)[positions])

        waiting = np.arange(len(sample))
        unanswered = np.ones(len(sample))  # by position
        for rule in self.rules:
            positions, degrees = waiting, np.ones(len(waiting))
            for condition in rule:
                degrees = degrees * degrees_of(condition, positions)
                is_covered = degrees > SLACK
                positions, degrees = positions[is_covered], degrees[is_covered]
            yield positions, degrees * unanswered[positions]
            if self.listing.is_ordered:
                unanswered[positions] *= 1 - degrees
                waiting = waiting[unanswered[waiting] > 0]

    def rows_of(self, number: int, table: Table) -> Ints:
        """The table's rows that a rule answers, wholly or, through an unknown value, in part."""
        positions, _ = next(islice(self.coverage(Sample.of(table)), number, None))
        return positions
