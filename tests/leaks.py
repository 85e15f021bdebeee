"""With shuffled labels there is nothing to learn, so any skill is a leak."""

import numpy as np
from tables import table_of

from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.runner import run
from fitbench.engine.studies.permutation_test import with_shuffled_labels

LIMIT = 0.55


def noise(rows=60, attributes=200, rare=0.5):
    values = np.random.default_rng(0).normal(size=(attributes, rows))
    labels = ["rare" if row < rare * rows else "common" for row in range(rows)]
    return table_of(**{f"x{at}": column for at, column in enumerate(values)}, y=labels)


def area_by_luck(table, recipe, beforehand=lambda table: table, folds=3):
    """The mean ROC area over 20 shuffles. `beforehand` sees the test rows too, and so leaks."""
    random, recipe = np.random.default_rng(1), recipe.changed(test=CrossValidation(folds=folds))
    shuffles = (beforehand(with_shuffled_labels(table, random)) for _ in range(20))
    return np.mean([run(each, recipe).scores.roc_area[0] for each in shuffles])
