"""Everything that decides a run's numbers, apart from the data."""

import json
from pathlib import Path

from pydantic import Field

from fitbench.engine.data.preparation import Preparation
from fitbench.engine.data.sample import Sample
from fitbench.engine.errors import InputError
from fitbench.engine.evaluation.methods import AnyMethod, CrossValidation
from fitbench.engine.learners import AnyLearner
from fitbench.engine.learners.base import Model
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.settings import Settings, setting


class Recipe(Settings):
    preparation: Preparation = Preparation()
    learner: AnyLearner = Field(default=DecisionTree(), discriminator="kind")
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
        return self.learner.name

    def fit(self, training: Sample) -> Model:
        """All learning happens here, where only the training rows are in reach."""
        return self.learner.fit(training, self.seed)
