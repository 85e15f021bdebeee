"""Everything that decides a run's numbers, apart from the data."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.data.classes import positive_class
from fitbench.engine.data.evaluation_methods import AnyMethod, CrossValidation, OnTraining
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.learners.base import AnyLearner, Context, Learner
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.naming import differences
from fitbench.engine.learners.search_space import axes_of
from fitbench.engine.meta.auto.deciding import LeastCostAsCalibrated
from fitbench.engine.meta.auto.learner import Auto
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.cost_sensitive import CostWeighted, LeastCost
from fitbench.engine.meta.filtered import Filtered
from fitbench.engine.meta.hba.learner import WithSpheres
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.meta.sampling.catalogue import AnySampler
from fitbench.engine.meta.sampling.resampled import Resampled
from fitbench.engine.meta.search import Search
from fitbench.engine.meta.threshold import Threshold
from fitbench.engine.metrics.costs import Costs, unit_costs
from fitbench.engine.metrics.measures import (
    ACCURACY,
    MEASURES,
    MEASURES_BY_ID,
    ROC_AREA,
    TOTAL_COST,
    Measure,
    MeasureId,
    measure_without_costs,
)
from fitbench.engine.metrics.pooling import why_areas_are_withheld


class Recipe(Settings):
    """Flat settings, as the user gives them. `assembled` nests them into one learner."""

    preparation: Preparation = Preparation()
    learner: AnyLearner = LEARNERS["tree"]()
    choosing: Search = Search()
    sampler: AnySampler | None = Field(default=None, discriminator="kind")
    costs: Costs | None = None
    hba: Hba | None = None
    threshold: Threshold | None = None
    subgroup: str | None = None  # an attribute, for each of whose values the scores are given
    test: AnyMethod = Field(default=CrossValidation(), discriminator="kind")
    measure: MeasureId | None = setting(
        None,
        "Leading measure",
        "The score that the headline, comparisons and tuning go by. Automatic is total cost if "
        "there are costs, ROC area if one of two classes is rare, and otherwise accuracy.",
        choices={measure.id: measure.title for measure in MEASURES},
        unset="automatic",
    )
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
        """The learner, and what differs from the defaults in how it learns."""
        by_cost = "by cost weights" if self.weights_by_cost else "by cost"
        wrappers = [part for part in (self.sampler, self.hba) if part]
        parts = (
            self._learner_name,
            self.choosing.suffix,
            self.sampler.name if self.sampler else "",
            *(part.phrase(key) for part in wrappers for key in part.changed_keys()),
            *(f"{each.title[0].lower()}{each.title[1:]}" for each in self.preparation.filters),
            self.threshold.name if self.threshold else "",
            by_cost if self.weights_by_cost or (self.cost_aware and not self.hba) else "",
            self.phrase("seed") if "seed" in self.changed_keys() else "",
        )
        return ", ".join(dict.fromkeys(filter(None, parts)))

    @property
    def _learner_name(self) -> str:
        tuned = []
        with suppress(InputError):  # a recipe that cannot run still has a name
            tuned = [axis.key for axis in self.choosing.axes(self.learner)]
        name = self.learner.name
        if self.hba:
            name += "-HBA, published" if self.hba.preset == "published" else "-HBA"
        return ", ".join([name, *differences(self.learner, tuned)])

    @property
    def cost_aware(self) -> bool:
        """Whether the costs change the decisions, and do not only score them."""
        return self.costs is not None and self.costs.aware

    @property
    def weights_by_cost(self) -> bool:
        """Whether they do so by weighting the training rows."""
        return self.costs is not None and self.costs.aware and self.costs.way == "weights"

    def with_learner(self, learner: Learner) -> "Recipe":
        """With another learner. If that lacks a setting being tuned, its own first is tuned."""
        choosing = self.choosing
        if choosing.paths and not {axis.key for axis in axes_of(learner)} >= set(choosing.paths):
            choosing = choosing.changed(tuned=None)
        return self.changed(learner=learner, choosing=choosing)

    def automatic(self) -> "Recipe":
        """Auto with nothing around it, on the same data and costs, and tested on unseen rows."""
        learner = self.learner.changed(only=None) if isinstance(self.learner, Auto) else Auto()
        return self.changed(
            learner=learner,
            choosing=Search(),
            sampler=None,
            hba=None,
            threshold=None,
            costs=self.costs and self.costs.changed(aware=True, way="probabilities"),
            test=CrossValidation() if isinstance(self.test, OnTraining) else self.test,
        )

    def learner_lines(self) -> Iterator[tuple[str, str]]:
        """The learner's settings for a report, less those that tuning overrules."""
        axes = self.choosing.axes(self.learner)
        ends = ({axis.key: axis.values[end] for axis in axes} for end in (0, -1))
        first, last = (self.learner.with_paths(values).lines() for values in ends)
        for (label, value), (_, other) in zip(first, last, strict=False):
            yield label, value if value == other else "tuned"

    def leading_measure(self, table: Table) -> Measure:
        """The measure that leads on this prepared table: the chosen one, or the automatic one."""
        if self._settled_measure:
            return MEASURES_BY_ID[self._settled_measure]
        measure = measure_without_costs(Sample.of(table).class_weights)
        if measure is ROC_AREA and why_areas_are_withheld(self.test, table):
            return ACCURACY
        return measure

    @property
    def _settled_measure(self) -> MeasureId | None:
        """The leading measure, if it does not depend on the data."""
        if self.measure is None and self.costs:
            return TOTAL_COST.id
        return self.measure

    def cost_matrix(self, table: Table, positive: int | None = None) -> Floats:
        """True classes × actions, the last action being “no answer”."""
        labels = table.class_attribute.labels
        if self.costs is None:
            return unit_costs(len(labels))
        if positive is None:
            positive = positive_class(table, self.preparation.positive)
        return self.costs.matrix(labels, positive)

    def context(self, table: Table) -> Context:
        """What every fit on this table is told."""
        positive = positive_class(table, self.preparation.positive)
        return Context(self.seed, self.cost_matrix(table, positive), positive)

    def assembled(self) -> Learner:
        """One learner that does it all, so that all learning sees only its training rows.

        From the outside in: HBA, costs or a threshold; selection, tuning, filters, the sampler.
        """
        learner = self.choosing.around(self.learner, self._pipeline, self._settled_measure)
        if self.threshold:
            if self.hba or self.cost_aware:
                raise InputError(
                    "HBA and deciding by cost make their own decisions, so a threshold cannot be "
                    "set as well. Switch one of them off."
                )
            return self.threshold.around(learner)
        if self.hba:
            return WithSpheres(base=learner, hba=self.hba)
        if self.cost_aware and not self.weights_by_cost:
            # Behind a filter or a sampler, Auto's inner folds are no longer unseen, natural rows.
            if isinstance(learner, Auto):
                return LeastCostAsCalibrated(base=learner)
            return LeastCost(base=learner)
        return learner

    def _pipeline(self, learner: Learner) -> Learner:
        if self.weights_by_cost:
            learner = CostWeighted(base=learner)
        if self.sampler:
            target = self.preparation.positive
            learner = Resampled(base=learner, sampler=self.sampler, target=target)
        if filters := self.preparation.in_each_fold:
            learner = Filtered(base=learner, filters=filters)
        return learner

    def fit(self, training: Sample) -> Model:
        """The recipe's model of some rows of a prepared table."""
        return self.assembled().fit(training, self.context(training.table))

    def fits(self, table: Table) -> int:
        """About how many plain models one call of `fit` trains."""
        return self.assembled().fits(len(table.inputs))

    def warm_up(self) -> None:
        """Load what `fit` needs."""
        self.assembled().warm_up()
