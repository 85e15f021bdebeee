"""Any recipe as a scikit-learn classifier."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from fitbench.engine.core.arrays import Floats, Mask
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.cells import SparseCells, side_by_side
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.files.matching import matched
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Reading, Table
from fitbench.engine.filters.base import apply_all
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Prediction
from fitbench.engine.recipe import Recipe

Part = str | Mapping[str, Any] | Settings | None

_CLASS = "(class)"
_NAMED_BY = {"learner": "kind", "sampler": "kind", "hba": "preset"}  # what a lone word sets
_PARTS = "learner", "preparation", "choosing", "sampler", "costs", "hba", "threshold", "measure"


class RecipeClassifier(ClassifierMixin, BaseEstimator):
    """Fits a recipe's filters, sampler, learner, costs and HBA.

    Each parameter is a part of a `Recipe`, given as a mapping or as its settings. A learner or
    sampler may be given by its kind, and HBA by its preset. `random_state` is the recipe's seed.
    """

    def __init__(
        self,
        learner: Part = "tree",
        *,
        preparation: Part = None,
        choosing: Part = None,
        sampler: Part = None,
        costs: Part = None,
        hba: Part = None,
        threshold: Part = None,
        measure: str | None = None,
        random_state: int | None = 1,
    ) -> None:
        self.learner = learner
        self.preparation = preparation
        self.choosing = choosing
        self.sampler = sampler
        self.costs = costs
        self.hba = hba
        self.threshold = threshold
        self.measure = measure
        self.random_state = random_state

    @classmethod
    def of(cls, recipe: Recipe) -> Self:
        """With all of this recipe's parts but its way of testing."""
        parts = {key: value for key, value in recipe if key in _PARTS}
        return cls(**parts, random_state=recipe.seed)

    def recipe(self) -> Recipe:
        """The recipe that the parameters stand for."""
        parts = {key: getattr(self, key) for key in _PARTS if getattr(self, key) is not None}
        for key, name in _NAMED_BY.items():
            if isinstance(parts.get(key), str):
                parts[key] = {name: parts[key]}
        return Recipe.checked(**parts, seed=1 if self.random_state is None else self.random_state)

    def set_params(self, **params: Any) -> Self:
        """As usual; and `learner__confidence` or `learner__base__k` sets a part's own setting."""
        super().set_params(**{key: value for key, value in params.items() if "__" not in key})
        inner: dict[str, dict[str, Any]] = {}
        for key, value in params.items():
            part, _, path = key.partition("__")
            if path:
                inner.setdefault(part, {})[path.replace("__", ".")] = value
        for part, values in inner.items():
            settings = getattr(self.recipe(), part, None)
            if part == "learner":
                self.learner = self.recipe().learner.with_paths(values)
            elif isinstance(settings, Settings):
                setattr(self, part, settings.changed(**values))
            else:
                super().set_params(**{part: values})
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from the rows. Those that share one of `groups` stay together in inner splits."""
        if y is None:
            raise ValueError("RecipeClassifier requires y to be passed, but the target y is None.")
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        self.classes_, classes = np.unique(y, return_inverse=True)
        inputs = self._inputs(X, reset=True)
        check_consistent_length(inputs.weights, classes, sample_weight, groups)
        source = self._with_class(inputs, classes.astype(float))
        if sample_weight is not None:
            source = replace(source, weights=_checked_weights(sample_weight))
        if groups is not None:
            source = replace(source, kinship=np.unique(groups, return_inverse=True)[1])
        recipe = self.recipe()
        prepared = recipe.preparation.prepare(source)
        recipe, sample = recipe.changed(preparation=prepared.preparation), Sample.of(prepared.table)
        if prepared.table.class_attribute != source.class_attribute:
            raise InputError("The recipe changes the class. Change y instead.")
        problem = class_problem(prepared.table) or recipe.assembled().refusal(sample)
        if problem:
            raise InputError(problem)
        self.model_ = recipe.fit(sample)
        self._template, self._steps = source.take(np.arange(0)), prepared.steps
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Rows × `classes_`."""
        return self._answers(X).shares

    def predict(self, X: Any) -> Any:
        """Each row's class. One that is left unclassified gets its likeliest."""
        answers = self._answers(X)
        is_left = answers.decisions == UNCLASSIFIED
        return self.classes_[np.where(is_left, answers.shares.argmax(axis=1), answers.decisions)]

    def is_unclassified(self, X: Any) -> Mask:
        """Which rows the model gives no answer for."""
        return self._answers(X).decisions == UNCLASSIFIED

    def describe(self) -> str:
        """The fitted model as the report prints it."""
        check_is_fitted(self)
        return self.model_.describe().text

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _answers(self, X: Any) -> Prediction:
        check_is_fitted(self)
        inputs = self._inputs(X, reset=False)
        template = self._template
        # Columns go by their places, as in scikit-learn; labels go by their names.
        names = (each.name for each in template.attributes)
        renamed = (
            replace(each, name=name) for each, name in zip(inputs.attributes, names, strict=False)
        )
        new = self._with_class(
            replace(inputs, attributes=tuple(renamed)), np.full(len(inputs), np.nan)
        )
        needed = {each.name for each in template.attributes if each.name != _CLASS}
        return self.model_.predict(
            Sample.of(apply_all(self._steps, matched(new, template, needed, _CLASS)))
        )

    def _inputs(self, X: Any, reset: bool) -> Table:
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
            table = Table.from_frame(X.assign(**{_CLASS: 0.0}), name="X")
            return replace(table, attributes=table.attributes[:-1], values=table.values[:, :-1])
        X = validate_data(
            self, X, reset=reset, accept_sparse="csr", dtype=float, ensure_all_finite="allow-nan"
        )
        attributes = tuple(Attribute(f"x{index}") for index in range(X.shape[1]))
        values = SparseCells.of(X.copy()) if issparse(X) else X
        return Table("X", attributes, values, np.ones(X.shape[0]), 0)

    def _with_class(self, inputs: Table, classes: Floats) -> Table:
        target = Attribute(_CLASS, Kind.NOMINAL, tuple(map(str, self.classes_)))
        return replace(
            inputs,
            attributes=(*inputs.attributes, target),
            values=side_by_side(inputs.values, classes[:, None]),
            class_index=len(inputs.attributes),
            reading=Reading(is_declared=True),  # so that no column is left out unasked
        )


def _checked_weights(given: Any) -> Floats:
    weights = check_array(
        given, ensure_2d=False, dtype=float, copy=True, input_name="sample_weight"
    )
    if weights.ndim != 1 or (weights < 0).any() or not weights.any():
        raise ValueError(
            "sample_weight needs one weight for each row: none below zero, not all zero."
        )
    return weights
