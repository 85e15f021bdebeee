"""A paragraph of methods for a paper, written from a run's recipe."""

from collections.abc import Iterable, Iterator

import numpy as np

from fitbench.engine.core.numbers import counted, percent, trimmed
from fitbench.engine.data.evaluation_methods import CrossValidation, LaterDates, SuppliedFile
from fitbench.engine.data.sample import Sample
from fitbench.engine.meta.calibration import INNER_FOLDS
from fitbench.engine.reports.intervals import interval_methods
from fitbench.engine.reports.tables import how_tested
from fitbench.engine.result import Result

Lines = Iterable[tuple[str, str]]
"""Settings, each as its label and its value."""


def methods_paragraph(result: Result) -> str:
    """The data, the model, the decisions, the test and the software, in plain sentences."""
    parts = _data(result), _model(result), _decisions(result), _testing(result)
    sentences = [sentence for part in parts for sentence in part]
    software = f"The software was {result.versions}, with the seed {result.recipe.seed}."
    return " ".join([*sentences, software])


def _listed(lines: Lines) -> str:
    return "; ".join(f"{label}: {value}" for label, value in lines)


def _in_brackets(lines: Lines) -> str:
    text = _listed(lines)
    return f" ({text})" if text else ""


def _data(result: Result) -> Iterator[str]:
    table, preparation = result.table, result.recipe.preparation
    rows = Sample.of(table).labelled()
    positives = np.count_nonzero(rows.classes == result.positive)
    inputs = counted(len(table.inputs), "attribute")
    if preparation.in_each_fold:
        inputs += ", counted before the steps that were fitted with the model"
    yield (
        f"We predicted “{table.class_attribute.name}” from {inputs}. "
        f"The data set, “{table.name}”, had {counted(len(rows), 'row')} with a known class, "
        f"of which {positives:,} "
        f"({percent(positives / len(rows))}) had the positive class, "
        f"“{result.labels[result.positive]}”."
    )
    if len(rows) < len(table):
        yield f"We left out {counted(len(table) - len(rows), 'row')} with no class or no weight."
    if np.ptp(rows.weights):
        yield "Rows were weighted, in training and in the scores."
    if preparation.once:
        steps = "; ".join(each.summary for each in preparation.once)
        yield f"These steps were first applied to the whole table: {steps}."
    if preparation.in_each_fold:
        steps = "; ".join(each.summary for each in preparation.in_each_fold)
        yield f"These steps were fitted with the model, on its training rows alone: {steps}."


def _model(result: Result) -> Iterator[str]:
    recipe = result.recipe
    defaults = set(type(recipe.learner)().lines())
    changed = [line for line in recipe.learner_lines() if line not in defaults]
    exceptions = f" except for these{_in_brackets(changed)}" if changed else ""
    yield f"The learner was “{recipe.learner.title}”, with its default settings{exceptions}."
    search = list(recipe.choosing.lines())
    if search:
        yield f"Choices were made within the training rows alone{_in_brackets(search)}."
    if recipe.sampler:
        sampler = f"“{recipe.sampler.title}”{_in_brackets(recipe.sampler.lines())}"
        yield f"The training rows alone were rebalanced by {sampler}."
    if recipe.hba:
        settings = _in_brackets(recipe.hba.lines())
        yield f"The Homogeneity-Based Algorithm was applied to the learner{settings}."


def _decisions(result: Result) -> Iterator[str]:
    recipe, threshold = result.recipe, result.recipe.threshold
    if recipe.costs:
        yield f"Mistakes were scored by their costs{_in_brackets(recipe.costs.lines())}."
    if threshold and threshold.sensitivity is not None:
        yield (
            "The threshold for the positive class was chosen to give a sensitivity of "
            f"{trimmed(100 * threshold.sensitivity)}%, on {INNER_FOLDS} inner folds of each "
            "model's training rows."
        )
    elif threshold:
        yield f"A row was called positive from a probability of {threshold.probability:g}."
    elif recipe.weights_by_cost:
        yield "Each training row was weighted by the cost of mistaking its class."
    elif recipe.cost_aware and not recipe.hba:
        yield (
            "Probabilities were calibrated within the training rows, and each row was given "
            "the answer of least expected cost."
        )


def _testing(result: Result) -> Iterator[str]:
    table, test = result.table, result.recipe.test
    if result.is_on_training:
        yield "The model was scored on the rows that it was trained on, which is optimistic."
        return
    tested = counted(len(np.unique(result.predictions.rows)), "row")
    method = how_tested(result)
    if isinstance(test, CrossValidation):
        method += ", stratified by class, with the folds' predictions pooled"
    if isinstance(test, LaterDates):
        method = f"training on “{test.column}” before {test.start}, and testing from then on"
    yield f"Performance was estimated on {tested} held out from training ({method})."
    if test.note(table):
        yield test.note(table)
    if not isinstance(test, SuppliedFile):
        if table.group_index is not None:
            name = table.attributes[table.group_index].name
            yield f"Rows with the same “{name}” were never on both sides of a split."
        elif table.kinship is not None:
            yield "Copies of a row were never on both sides of a split."
        yield "The model that is shown was then trained on all the rows."
    for_rates, for_area, for_calibration = interval_methods(result)
    methods = [("rates", for_rates), ("ROC area", for_area), ("calibration", for_calibration)]
    if result.scores.areas_withheld:
        del methods[1]
    yield f"Intervals are 95% confidence intervals{_in_brackets(methods)}."
    yield (
        "Calibration was judged by a lowess curve, and by logistic regression of the outcome on "
        "the predicted log odds, with the slope held at 1 for the intercept."
    )
    if result.recipe.subgroup:
        yield f"The same predictions were also scored in subgroups by “{result.recipe.subgroup}”."
