"""When the folds' probabilities cannot be pooled into one ranking.

Holding out a row makes its class rarer among the training rows, so its model gives that class a
lower probability than the other rows' models do. A stratified fold of several rows holds every
class, which evens this out. A fold of one row or group cannot, and a learner that only knows the
class frequencies then gets a ROC area of 0 (Parker, Günter and Bedo, 2007).
"""

from fitbench.engine.data.evaluation_methods import CrossValidation, EvaluationMethod, LeaveOneOut
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import units
from fitbench.engine.data.table import Table

USUAL_FOLDS = 10
FEWEST_IN_A_FOLD = 3  # with more folds than usual; two rows a fold are nearly as biased as one


def why_areas_are_withheld(test: EvaluationMethod, table: Table) -> str:
    """Why a run tested in this way gets no ROC or PRC areas and curves, or "" if it does."""
    if not _holds_out_singly(test, table):
        return ""
    unit = "row" if table.families is None else "group"
    return (
        f"ROC and PRC areas and curves are withheld: leaving out one {unit} at a time biases them, "
        "as each model sees less of the class that it is tested on. "
        f"Use cross-validation with several {unit}s in a fold."
    )


def _holds_out_singly(test: EvaluationMethod, table: Table) -> bool:
    if not isinstance(test, CrossValidation):
        return isinstance(test, LeaveOneOut)
    if test.folds == USUAL_FOLDS and table.families is None:
        return False  # the standard run gives Weka's figures, however small the table
    count = units(Sample.of(table).labelled()).max(initial=-1) + 1
    if test.folds <= USUAL_FOLDS:
        return bool(count <= test.folds)
    return bool(count < FEWEST_IN_A_FOLD * test.folds)
