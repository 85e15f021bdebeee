"""What a recipe answers all over the plane of two attributes, and how added points move that."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.learners.encoded import EncodedModel
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.regions import CELLS, Regions, grid_cells, plane_bounds
from fitbench.engine.learners.svm import SvmModel
from fitbench.engine.metrics.predictions import Prediction
from fitbench.engine.recipe import Recipe
from fitbench.engine.studies.contours import zero_contour

NO_PLANE = "Regions need two numeric attributes that vary, and this data has fewer."
_NO_LINE = np.empty((0, 2, 2))


@dataclass(frozen=True)
class DecisionMap:
    """One model over a plane. Lines are segments × ends × coordinates."""

    regions: Regions
    probabilities: Floats  # of each cell's answer
    wrong: Ints  # the rows that the model gives another class
    boundary: Floats
    earlier_boundary: Floats  # without the added points
    margin: Floats  # of an SVM for two classes


def scratch_copy(table: Table, columns: tuple[int, int], rows: Ints, added: Floats) -> Table:
    """Two attributes and the class of some rows, and then the added rows."""
    kept, sample = [*columns, table.class_index], Sample(table, rows)
    own = np.column_stack([sample.column(index) for index in kept])
    weights = np.append(sample.weights, np.full(len(added), table.weights.mean()))
    attributes = tuple(replace(table.attributes[index], in_use=True) for index in kept)
    return Table(table.name, attributes, np.asfortranarray(np.vstack([own, added])), weights, 2)


def plane_recipe(recipe: Recipe) -> Recipe:
    """What of a recipe bears on two given attributes: not its filters, checks or searches."""
    return Recipe(
        preparation=Preparation(positive=recipe.preparation.positive, finds_leaks=False),
        learner=recipe.learner,
        sampler=recipe.sampler,
        costs=recipe.costs,
        hba=recipe.hba,
        threshold=recipe.threshold,
        seed=recipe.seed,
    )


def decision_map(scratch: Table, recipe: Recipe, added: int) -> DecisionMap | str:
    """The map of a `scratch_copy` with so many added rows; or else why there is none."""
    sample = Sample.of(scratch).labelled()
    bounds = plane_bounds(sample)
    if bounds is None:
        return NO_PLANE
    refusal = recipe.assembled().refusal(sample)
    if refusal:
        return refusal
    cells, earlier_boundary = grid_cells(scratch, bounds), _NO_LINE
    try:
        model = recipe.fit(sample)
        if added:
            earlier = recipe.fit(sample.take(sample.rows < len(scratch) - added))
            earlier_boundary = _boundary(earlier.predict(cells), bounds, dashed=True)
    except InputError as error:
        return str(error)
    answer, own = model.predict(cells), model.predict(sample).decisions
    probabilities = answer.shares[np.arange(len(cells)), answer.decisions]
    return DecisionMap(
        Regions(bounds, answer.decisions.reshape(CELLS, CELLS)),
        probabilities.reshape(CELLS, CELLS),
        sample.rows[(own >= 0) & (own != sample.classes)],
        _boundary(answer, bounds),
        earlier_boundary,
        _margin(model, cells, bounds),
    )


def _boundary(answer: Prediction, bounds: Floats, dashed: bool = False) -> Floats:
    """Where the answer changes. Between two cells, it is nearer the one that is less sure."""
    leads = np.ones(len(answer.decisions))
    if np.array_equal(answer.decisions, answer.shares.argmax(axis=1)):
        leads = np.ptp(np.sort(answer.shares)[:, -2:], axis=1) + 1e-9
    lines = [_NO_LINE]
    for action in np.unique(answer.decisions)[:-1]:  # the others' lines include the last one's
        field = np.where(answer.decisions == action, leads, -leads)
        lines.append(zero_contour(field.reshape(CELLS, CELLS), bounds, dashed))
    return np.concatenate(lines)


def _margin(model: Model, cells: Sample, bounds: Floats) -> Floats:
    svm = model.fitted if isinstance(model, EncodedModel) else None
    if not isinstance(svm, SvmModel) or len(svm.labels) != 2:
        return _NO_LINE
    margins = next(svm.machine.margins(svm.encoder.complete(cells), 2)).reshape(CELLS, CELLS)
    return zero_contour(np.abs(margins) - 1, bounds)
