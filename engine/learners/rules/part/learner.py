"""PART's settings, and its loop: take a rule, remove what it covers, and repeat."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Literal

import numpy as np

from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.rules.conditions import Condition
from fitbench.engine.learners.rules.decision_list import DecisionList
from fitbench.engine.learners.rules.part.kernels import KERNELS
from fitbench.engine.learners.rules.part.kernels.expanding import Expansion, best_leaf
from fitbench.engine.learners.rules.rule_list import Listing, RuleList
from fitbench.engine.learners.tree.growing import TrainingRows, Workspace, with_room
from fitbench.engine.learners.tree.kernels import OUT_OF_ROOM, SLACK
from fitbench.engine.learners.tree.kernels.routing import Nodes
from fitbench.engine.learners.tree.kernels.splitting import SplitRules
from fitbench.engine.learners.tree.structure import branch_condition


@stored("part-listing")
@dataclass(frozen=True)
class PartListing(Listing):
    """A paragraph for each rule, with a line for each condition."""

    is_ordered = True

    def lines(self, rules: RuleList) -> Iterator[str]:
        yield from ("PART decision list", "------------------", "")
        for number, rule in enumerate(rules.rules):
            *first, last = [rules.condition_text(each) for each in rule] or [""]
            yield from (f"{text} AND" for text in first)
            yield from (f"{last}: {rules.leaf_text(number)}", "")
        yield f"Number of Rules  : \t{len(rules)}"


class Part(Learner):
    """Frank and Witten's PART, as Weka learns it."""

    title = "PART"
    weka_name = "PART"

    kind: Literal["part"] = "part"
    confidence: float = setting(0.25, "Confidence", "Smaller values prune more.", ge=1e-6, le=0.5)
    min_leaf: int = setting(
        2, "Rows per rule", "A test needs two branches with this many rows.", ge=1, le=10**9
    )

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"min_leaf": (128, 64, 32, 16, 8, 4, 2, 1)}

    def warm_up(self) -> None:
        KERNELS.warm_up()

    def fit(self, sample: Sample, context: Context) -> Model:
        if not sample.class_weights.any():
            return MajorityModel.of(sample)
        training = TrainingRows.of(sample, context)
        return DecisionList(with_room(partial(self._rule_list, training, context)))

    def _rule_list(self, training: TrainingRows, context: Context, room: int) -> RuleList | None:
        space, left = Workspace.of(training, room), training.labelled
        state, nodes, buffer = self._expansion(space, len(left.table)), space.nodes, space.buffer
        splitting = SplitRules(float(self.min_leaf), False, True, True, sys.maxsize)
        arguments = space.inputs, splitting, nodes, buffer, space.lists, space.scratch, state
        weights, rules, counts = left.weights, list[tuple[Condition, ...]](), []
        while len(left):
            context.check_cancelled()
            buffer.rows[: len(left)], buffer.weights[: len(left)] = left.rows, weights
            buffer.ends[0] = buffer.tops[0] = len(left)
            leaf = KERNELS.call(
                best_leaf, training.cells, training.coded.sorted, *arguments, not rules
            )
            if leaf == OUT_OF_ROOM:
                return None
            rules.append(_path_to(leaf, nodes, state))
            counts.append(nodes.counts[leaf].copy())
            degrees = np.ones(len(left))
            for condition in rules[-1]:
                degrees *= condition.degrees(left.column(condition.column))
            stays = degrees < 1 - SLACK
            left, weights = left.take(stays), (weights * (1 - degrees))[stays]
        return RuleList.by_counts(PartListing(), training.sample, rules, np.array(counts))

    def _expansion(self, space: Workspace, rows: int) -> Expansion:
        size = len(space.nodes.tests)
        return Expansion(
            confidence=self.confidence,
            z=NormalDist().inv_cdf(1 - self.confidence),
            parents=np.empty(size, np.int64),
            can_split=np.empty(size, bool),
            entropies=np.empty(size),
            weights=np.empty(size),
            best_leaves=np.empty(size, np.int64),
            marks=np.zeros(rows, np.uint8),
            offers=np.empty((len(space.inputs.columns), 4)),
        )


def _path_to(node: int, nodes: Nodes, state: Expansion) -> tuple[Condition, ...]:
    conditions = []
    while node:
        parent = state.parents[node]
        part = float(state.weights[node] / state.weights[parent])
        conditions.append(branch_condition(nodes, parent, node, part))
        node = parent
    return tuple(reversed(conditions))
