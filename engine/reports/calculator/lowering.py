"""A model as the few plain structures that the page's script can work out."""

from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.numbers import percent
from fitbench.engine.learners.encoded import EncodedModel
from fitbench.engine.learners.logistic import LogisticModel
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.rules.conditions import Clause, Condition, Rule
from fitbench.engine.learners.rules.decision_list import DecisionList
from fitbench.engine.learners.rules.ocat.learner import Formulas
from fitbench.engine.learners.rules.one_rule import OneRuleModel
from fitbench.engine.learners.rules.rule_list import RuleList
from fitbench.engine.learners.tree.model import TreeModel
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.learners.tree.stump import FAILS, MISSING, PASSES, StumpModel
from fitbench.engine.meta.cost_sensitive import LeastCostModel
from fitbench.engine.meta.filtered import FilteredModel
from fitbench.engine.meta.hba.model import HbaModel
from fitbench.engine.meta.prior_shift import PriorShiftModel
from fitbench.engine.meta.selection import Narrowing, SelectedModel
from fitbench.engine.meta.threshold import ThresholdModel
from fitbench.engine.meta.wrapper import WrapperModel
from fitbench.engine.reports.calculator.columns import Columns, refusal

Stage = dict[str, Any]
"""A `kind` that the script knows, with its figures, and perhaps a `remark` for the reader."""


def stages_of(model: Model, columns: Columns) -> list[Stage]:
    """The innermost model, and then whatever adjusts its answer. `columns` follows the filters."""
    match model:
        case FilteredModel():
            for step in model.filters:
                columns.follow(step)
        case SelectedModel():
            columns.table = Narrowing(columns.table).to(model.kept)
        case PriorShiftModel() | LeastCostModel() | ThresholdModel():
            labels = columns.table.class_attribute.labels
            return [*stages_of(model.base, columns), _adjustment(model, labels)]
        case WrapperModel() if _changes_nothing(model):
            pass
        case _:
            return [_core(model, columns)]
    return stages_of(model.base, columns)


def _changes_nothing(model: WrapperModel) -> bool:
    kind = type(model)
    return kind.predict is WrapperModel.predict and kind.adjusted is WrapperModel.adjusted


def _adjustment(
    model: PriorShiftModel | LeastCostModel | ThresholdModel, labels: tuple[str, ...]
) -> Stage:
    if isinstance(model, PriorShiftModel):
        remark = "The model leans to a rare or costly class, so it may not answer the likeliest."
        return {"kind": "priorShift", "ratios": model.ratios, "remark": remark}
    if isinstance(model, ThresholdModel):
        return {
            "kind": "threshold",
            "positive": model.positive,
            "probability": model.probability,
            "remark": f"Threshold: a case is called “{labels[model.positive]}” only if its "
            f"probability of that is {percent(model.probability)} or more.",
        }
    return {
        "kind": "leastCost",
        "priors": model.calibration.priors,
        "slopes": model.calibration.slopes,
        "intercepts": model.calibration.intercepts,
        "costs": model.costs,
        "remark": "The answer is the one of least expected cost, so it need not be the likeliest.",
    }


def _core(model: Model, columns: Columns) -> Stage:
    match model:
        case TreeModel():
            return _tree(model.tree, columns)
        case MajorityModel():
            return _rules([()], model.shares[None], columns)
        case StumpModel():
            is_missing = Condition(model.test.column, "is missing")
            rules: list[Rule] = [(is_missing,), (model.test,), ()]
            return _rules(rules, model.shares[[MISSING, PASSES, FAILS]], columns)
        case OneRuleModel():
            listed = model.describe().find(RuleList)
            assert listed is not None
            otherwise = np.eye(len(model.labels))[model.answers[-1]]
            return _rules([*listed.rules, ()], np.vstack([listed.shares, otherwise]), columns)
        case DecisionList():
            return _rules(list(model.rules.rules), model.rules.shares, columns) | {"rounds": True}
        case Formulas():
            stage = _rules(list(model.rules.rules), model.rules.shares, columns)
            return stage | {"kind": "formulas", "answers": model.rules.answers}
        case EncodedModel() if isinstance(model.fitted, LogisticModel):
            return _logistic(model, model.fitted, columns)
        case HbaModel():
            raise refusal("HBA's spheres would put training rows in the page")
    raise refusal("only a tree, rules or logistic regression can be worked out in a page")


def _tree(tree: Tree, columns: Columns) -> Stage:
    tests = zip(tree.tests.tolist(), tree.widths.tolist(), strict=True)
    return {
        "kind": "tree",
        "places": [columns.place_of(column) if width else 0 for column, width in tests],
        "thresholds": tree.thresholds,
        "firsts": tree.firsts,
        "widths": tree.widths,
        "byEquality": tree.nodes.by_equality.astype(int),
        "weights": tree.weights,
        "probabilities": tree.probabilities(),
    }


def _rules(rules: list[Rule], probabilities: Floats, columns: Columns) -> Stage:
    """Each rule is clauses that must all hold, and each clause conditions of which one must."""

    def clause(part: Condition | Clause) -> list[list[Any]]:
        literals = part.literals if isinstance(part, Clause) else (part,)
        return [
            [columns.place_of(each.column), each.relation, each.value, each.if_missing]
            for each in literals
        ]

    clauses = [list(map(clause, rule)) for rule in rules]
    return {"kind": "rules", "rules": clauses, "probabilities": probabilities}


def _logistic(model: EncodedModel, fitted: LogisticModel, columns: Columns) -> Stage:
    """With a weight for every declared class. One that training lacked can never be answered."""
    encoder, inputs = fitted.encoder, columns.table.inputs
    scored = model.trained_on[-len(fitted.intercepts) :]  # of two classes, only the second
    weights = np.zeros((len(fitted.weights), model.class_count))
    weights[:, scored] = fitted.weights
    intercepts = np.full(model.class_count, -np.inf)
    intercepts[model.trained_on] = 0
    intercepts[scored] = fitted.intercepts

    scale, numbers = encoder.scale, []
    for row, position in enumerate(scale.inputs):
        place = columns.place_of(inputs[position])
        numbers.append([place, scale.means[row], scale.deviations[row], weights[row]])
    if encoder.is_sparse:  # its numbers are not centred, but the page's are
        intercepts += (scale.means / scale.deviations) @ weights[: len(numbers)]

    labels, common_start, rare_start = [], len(numbers), encoder.width
    for levels in encoder.levels:
        by_label = np.zeros((levels.declared, model.class_count))
        by_label[levels.common] = weights[common_start:][: len(levels.common)]
        by_label[levels.rare] = weights[rare_start:][: len(levels.rare)]
        if_missing = levels.frequencies @ by_label[levels.common]
        labels.append([columns.place_of(inputs[levels.input]), by_label, if_missing])
        common_start += len(levels.common)
        rare_start += len(levels.rare)
    return {"kind": "logistic", "intercepts": intercepts, "numbers": numbers, "labels": labels}
