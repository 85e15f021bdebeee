"""Everything that decides a run's numbers, apart from the data."""

import json
from functools import partial
from pathlib import Path

from pydantic import Field

from fitbench.engine.arrays import Floats
from fitbench.engine.costs.deciding import CostAwareModel
from fitbench.engine.costs.settings import Costs, unit_costs
from fitbench.engine.data.classes import positive_class
from fitbench.engine.data.preparation import Preparation
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.errors import InputError
from fitbench.engine.evaluation.methods import AnyMethod, CrossValidation
from fitbench.engine.learners import AnyLearner
from fitbench.engine.learners.base import Fit, Model
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.settings import Settings, setting


class Recipe(Settings):
    preparation: Preparation = Preparation()
    learner: AnyLearner = Field(default=DecisionTree(), discriminator="kind")
    costs: Costs | None = None
    test: AnyMethod = Field(default=CrossValidation(), discriminator="kind")
    seed: int = setting(
        1, "Seed", "The same seed gives the same folds and results.", ge=0, le=2**31 - 1
    )

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        try:
            return cls.checked(**json.loads(path.read_bytes()))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, TypeError) as error:
            raise InputError(f"{path} is not a recipe: it must hold one JSON object.") from error

    @property
    def name(self) -> str:
        return self.learner.name + (", by cost" if self.cost_aware else "")

    @property
    def cost_aware(self) -> bool:
        return self.costs is not None and self.costs.aware

    def cost_matrix(self, table: Table) -> Floats:
        labels = table.class_attribute.labels
        if self.costs is None:
            return unit_costs(len(labels))
        return self.costs.matrix(labels, positive_class(table, self.preparation.positive))

    def fit(self, training: Sample) -> Model:
        """All learning happens here, where only the training rows are in reach."""
        fit: Fit = partial(self.learner.fit, seed=self.seed)
        if self.cost_aware:
            return CostAwareModel.fit(fit, training, self.cost_matrix(training.table), self.seed)
        return fit(training)

    def warm_up(self) -> None:
        """Load what `fit` needs."""
        self.learner.warm_up()
        if self.cost_aware:
            Logistic().warm_up()
