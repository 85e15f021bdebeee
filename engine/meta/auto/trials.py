"""Trying learners on one set of inner folds, so that their answers can be compared and blended."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Mask
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, stratified_sample
from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.boosting import BoostedTrees
from fitbench.engine.learners.encoded import EncodedModel, Training
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.model import Model
from fitbench.engine.meta.auto.blending import Temperature
from fitbench.engine.meta.auto.model import FittedMember
from fitbench.engine.meta.auto.portfolio import Member, Size
from fitbench.engine.meta.auto.rescaling import Rescaling
from fitbench.engine.metrics.measures import measure_without_costs
from fitbench.engine.metrics.predictions import Prediction, Predictions
from fitbench.engine.metrics.scores import Scores


def was_seen(split: Split) -> Mask:
    """The held-out rows whose class is among the training rows. Others tell no member apart."""
    return np.isin(split.held_out.classes, split.training.classes)


@dataclass(frozen=True)
class Trial:
    """A member's models, and their scaled probabilities for the rows that they did not see."""

    fitted: FittedMember
    probabilities: Floats


@dataclass(frozen=True)
class _View:
    """The training rows with their numbers in one form."""

    rescaling: Rescaling | None
    splits: Sequence[Split]
    variance: float


class Trials:
    """Inner folds of the training rows, which must be all the rows of their table, in order.

    Probabilities are held-out rows × the classes that occur.
    """

    def __init__(self, training: Training, splits: Sequence[Split]) -> None:
        self._training, self._splits, self._views = training, splits, dict[str, _View]()
        rows = training.sample
        positions = np.concatenate([split.positions for split in splits])
        self._held_out = rows.take(positions)
        self.trained_on = np.unique(rows.classes)
        self.classes = training.classes[positions]
        counts = np.concatenate([was_seen(split) for split in splits])
        self.weights = training.weights[positions] * counts
        self.measure = measure_without_costs(rows.class_weights)

    def of_member(self, member: Member) -> Trial:
        """Fit a member on each fold, and find its temperature."""
        view = self._view(member.numbers)
        learner = member.learner(Size(len(self._training), len(self._splits), view.variance))
        models = self._models(learner, view.splits, member.most_rows)
        answers = self._answers(models, view.splits)
        temperature = Temperature.fit(answers, self.classes, self.weights, member.floor)
        return Trial(FittedMember(models, view.rescaling, temperature), temperature.apply(answers))

    def of_learner(self, learner: Learner) -> Floats:
        """The probabilities of a learner that is taken just as it is."""
        models = self._models(learner, self._splits, len(self._training))
        return self._answers(models, self._splits)

    def scores(self, probabilities: Floats) -> tuple[float, float]:
        """The log loss, and the score by `measure`."""
        rows, context = self._training.sample, self._training.context
        shares = np.zeros((len(probabilities), len(rows.labels)))
        shares[:, self.trained_on] = probabilities
        scores = Scores(
            Predictions.of(lambda _: Prediction.likeliest(shares), self._held_out, rows)
        )
        # Of two classes, each has the same ROC area.
        return scores.log_loss, float(self.measure.of(scores, self.trained_on[0], context.costs))

    def _view(self, numbers: str) -> _View:
        if numbers not in self._views:
            rows, encoder, rescaling = self._training.sample, self._training.encoder, None
            if numbers != "as given" and not encoder.is_sparse:
                rescaling = Rescaling.of(rows, encoder.scale, to_ranks=numbers == "ranks")
                rows = Sample.of(rescaling.apply(rows))
                encoder = Encoder.of(rows)
            encoded = encoder.complete(rows)
            variance = ((encoded**2).mean(axis=0) - encoded.mean(axis=0) ** 2).sum()
            splits = [split.of(rows.table) for split in self._splits]
            self._views[numbers] = _View(rescaling, splits, max(float(variance), 1e-9))
        return self._views[numbers]

    def _models(
        self, learner: Learner, splits: Sequence[Split], most_rows: int
    ) -> tuple[Model, ...]:
        training, context = self._training, self._training.context
        if isinstance(learner, BoostedTrees):  # its folds stop together, so they are one fit
            boosted = learner.fit_folds(training, splits)
            classes, width = len(training.sample.labels), training.encoder.width
            whole = EncodedModel(boosted, self.trained_on, classes, width)
            return tuple(replace(whole, fitted=boosted.of_fold(at)) for at in range(len(splits)))
        models = []
        for fold, split in enumerate(splits):
            seed = (context.seed + fold) % 2**31
            rows = split.training.take(stratified_sample(split.training.classes, most_rows, seed))
            models.append(learner.fit(rows, context.inner(seed)))
        return tuple(models)

    def _answers(self, models: Sequence[Model], splits: Sequence[Split]) -> Floats:
        pairs = zip(models, splits, strict=True)
        shares = np.vstack([model.predict(split.held_out).shares for model, split in pairs])
        return shares[:, self.trained_on]
