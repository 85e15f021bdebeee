"""Everything that decides a run's numbers, apart from the data."""

import json
from functools import partial
from pathlib import Path

from pydantic import Field

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.data.classes import positive_class
from fitbench.engine.data.evaluation_methods import AnyMethod, CrossValidation
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.learners import AnyLearner
from fitbench.engine.learners.base import Fit, Learner, Model
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.meta.choosing import Choosing
from fitbench.engine.meta.cost_sensitive import INNER_FOLDS, CostAwareModel
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.meta.sampling import AnySampler
from fitbench.engine.metrics.costs import Costs, unit_costs


class Recipe(Settings):
    preparation: Preparation = Preparation()
    learner: AnyLearner = Field(default=DecisionTree(), discriminator="kind")
    choosing: Choosing = Choosing()
    sampler: AnySampler | None = Field(default=None, discriminator="kind")
    costs: Costs | None = None
    hba: Hba | None = None
    test: AnyMethod = Field(default=CrossValidation(), discriminator="kind")
    seed: int = setting(
        1, "Seed", "The same seed gives the same folds and results.", ge=0, le=2**31 - 1
    )

    @classmethod
    def read(cls, path: Path | str) -> "Recipe":
        """From a file, or from the JSON itself."""
        try:
            text = str(path) if str(path).startswith("{") else Path(path).read_bytes()
            return cls.checked(**json.loads(text))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        except (ValueError, TypeError) as error:
            raise InputError(f"{path} is not a recipe: it must hold one JSON object.") from error

    @property
    def name(self) -> str:
        parts = (
            self.learner.name + ("-HBA" if self.hba else ""),
            self.choosing.suffix,
            self.sampler.name if self.sampler else "",
            "by cost" if self.cost_aware and not self.hba else "",
        )
        return ", ".join(filter(None, parts))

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
        costs = self.cost_matrix(training.table)
        fit = self.choosing.wrap(self.pipeline, self.learner, costs, self.seed)
        if self.hba:
            positive = positive_class(training.table, self.preparation.positive)
            return self.hba.fit(fit, training, costs, positive, self.seed)
        if self.cost_aware:
            return CostAwareModel.fit(fit, training, costs, self.seed)
        return fit(training)

    def pipeline(self, learner: Learner) -> Fit:
        """The learned filters, then the sampler, then this learner."""
        fit: Fit = partial(learner.fit, seed=self.seed)
        if self.sampler:
            fit = self.sampler.wrap(fit, self.preparation.positive, self.seed)
        return self.preparation.wrap(fit)

    def fits(self, table: Table) -> int:
        """About how many times one call of `fit` trains the learner."""
        deciding = self.hba.fits if self.hba else INNER_FOLDS + 1 if self.cost_aware else 1
        choosing = self.choosing.fits(self.learner, len(table.inputs))
        return deciding * choosing * (self.sampler.fits if self.sampler else 1)

    def warm_up(self) -> None:
        """Load what `fit` needs."""
        for part in (self.learner, self.sampler, self.hba, Logistic() if self.cost_aware else None):
            if part:
                part.warm_up()
