"""Tables and results as the command line's JSON gives them. Undefined values are None."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from fitbench.engine.data.statistics import statistics_of
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.learners.rules.rule_list import RuleList
from fitbench.engine.reports.intervals import estimate_fields
from fitbench.engine.reports.repeats import accuracy_by_split, mean_and_deviation
from fitbench.engine.reports.subgroups import subgroup_records
from fitbench.engine.result import Result
from fitbench.engine.studies.intervals import (
    accuracy_interval,
    calibration_estimates,
    rate_estimates,
    roc_interval,
)


def plain(value: Any) -> Any:
    """The value in JSON's own types, with None for NaN and infinity."""
    match value:
        case np.ndarray() | np.generic():
            return plain(value.tolist())
        case list() | tuple():
            return [plain(item) for item in value]
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case float() if not math.isfinite(value):
            return None
    return value


def record(result: Result, load_seconds: float = 0.0) -> dict[str, Any]:
    """A run's scores, model and recipe. docs/command-line.md lists the keys."""
    scores, tree = result.scores, result.tree
    fields = {"classes": result.labels, "rows": len(result.predictions), "weight": scores.total}
    for name in ("correct", "unclassified", "confusion", "kappa", "mae", "rmse", "rae", "rrse"):
        fields[name] = getattr(scores, name)
    fields |= {"log_loss": scores.log_loss, "brier": scores.brier}
    for name in ("precision", "recall", "mcc", "roc_area", "prc_area"):
        fields[name] = getattr(scores, name)
    fields |= {"f_measure": scores.f_measure(), "model": result.description.text}
    fields |= {"positive": result.labels[result.positive], "accuracy": scores.accuracy}
    fields["accuracy_interval"] = accuracy_interval(result)
    fields["positive_roc_interval"] = roc_interval(result, result.positive)
    by_split = accuracy_by_split(result)
    if len(by_split):
        fields["accuracy_by_split"] = by_split
        fields["accuracy_mean"], fields["accuracy_sd"] = mean_and_deviation(by_split)
    fields |= _validation(result)
    if scores.unclassified:
        fields["unclassified_by_class"] = scores.actions[:, -1]
    if result.recipe.costs:
        baseline = result.best_constant
        fields["total_cost"] = result.total_cost
        fields["baseline_cost"] = baseline.total_cost
        fields["baseline_answer"] = (
            None if baseline.label is None else result.labels[baseline.label]
        )
    if scores.areas_withheld:
        fields["areas_withheld"] = scores.areas_withheld
    if tree is not None:
        fields |= {"leaves": tree.leaves, "size": tree.size}
    rules = result.description.find(RuleList)
    if rules is not None:
        fields["rules"] = len(rules)
    fields["on_training"] = result.is_on_training
    fields["notes"] = [*result.notes, *result.checks]
    fields["recipe"] = result.recipe.model_dump(mode="json")
    return plain(fields | {"seconds": {"load": load_seconds, "evaluate": result.seconds}})


def _validation(result: Result) -> dict[str, Any]:
    """The positive class's rates, calibration and threshold, and the subgroups."""
    fields = estimate_fields(rate_estimates(result))
    if len(result.labels) == 2:
        slope, intercept = calibration_estimates(result, result.positive)
        fields |= estimate_fields({"calibration_slope": slope, "calibration_intercept": intercept})
    if result.recipe.threshold:
        fields["threshold"] = result.threshold
    if result.recipe.subgroup:
        fields["subgroups"] = subgroup_records(result, result.recipe.subgroup)
    return fields


def table_record(table: Table, checks: Sequence[str] = ()) -> dict[str, Any]:
    """A table's size, roles, notes and checks, and a summary of each attribute."""
    attributes = []
    for index, attribute in enumerate(table.attributes):
        found = statistics_of(table, index)
        entry: dict[str, Any] = {"name": attribute.name, "type": attribute.kind.value}
        entry |= {"missing": found.missing, "in_use": attribute.in_use}
        if attribute.is_nominal:
            entry["labels"] = attribute.labels
        elif attribute.kind is not Kind.TEXT:
            entry |= {"min": found.minimum, "max": found.maximum, "mean": found.mean}
        attributes.append(entry)
    totals = {"rows": len(table), "weight": table.weights.sum()}
    group = None if table.group_index is None else table.attributes[table.group_index].name
    roles = {"class": table.class_attribute.name, "group": group}
    about = {"notes": table.notes, "checks": list(checks), "attributes": attributes}
    return plain(totals | roles | about)
