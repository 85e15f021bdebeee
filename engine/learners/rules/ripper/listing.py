"""RIPPER's rules as JRip prints them."""

from collections.abc import Iterator
from dataclasses import dataclass

from fitbench.engine.core.stored import stored
from fitbench.engine.learners.rules.rule_list import Listing, RuleList
from fitbench.engine.learners.rules.wording import java_style


@stored("ripper-listing")
@dataclass(frozen=True)
class RipperListing(Listing):
    """A line for each rule. It names the class that the rule was learned for, as Weka's does."""

    is_ordered = True

    class_name: str
    targets: tuple[int, ...]  # by rule

    def lines(self, rules: RuleList) -> Iterator[str]:
        yield from ("JRIP rules:", "===========", "")
        notes = []
        for number, rule in enumerate(rules.rules):
            answer, errors = rules.answer_text(number), rules.errors[number]
            target = self.targets[number]
            if not rules.is_overruled and target != rules.answers[number]:
                notes.append(
                    f"Rule {number + 1} answers {answer}, the likeliest class of its rows."
                )
                answer = rules.labels[target]
                errors = rules.weights[number] - rules.counts[number, target]
            conditions = " and ".join(f"({rules.condition_text(each)})" for each in rule)
            figures = "/".join(java_style(round(x, 6)) for x in (rules.weights[number], errors))
            yield f"{conditions} => {self.class_name}={answer} ({figures})"
        yield from ("", f"Number of Rules : {len(rules)}")
        if notes:
            yield from ("", *notes)
