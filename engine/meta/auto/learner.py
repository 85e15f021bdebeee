"""Auto: a fixed portfolio of learners, scored on inner folds and blended."""

from typing import Literal

import numpy as np
from pydantic import field_validator

from fitbench.engine.core.settings import setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split
from fitbench.engine.learners.base import Context, Tags
from fitbench.engine.learners.boosted.folds import sized_splits
from fitbench.engine.learners.boosting import BoostedTrees
from fitbench.engine.learners.encoded import EncodedLearner, EncodedModel, Training
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.model import Model
from fitbench.engine.meta.auto.blending import Temperature, greedy_weights
from fitbench.engine.meta.auto.leaderboard import Entry, Leaderboard
from fitbench.engine.meta.auto.model import AutoModel, Blend, FallbackModel
from fitbench.engine.meta.auto.portfolio import BY_KEY, MEMBERS, Member
from fitbench.engine.meta.auto.readable import simplest_readable
from fitbench.engine.meta.auto.trials import Trials, was_seen

INNER_FOLDS = {"quick": 5, "thorough": 10}


class Auto(EncodedLearner):
    """Fits each member on inner folds, and blends those that together give the least log loss."""

    title = "Auto"
    own_tags = Tags(sparse=True)
    libraries = (
        *("scipy.optimize", "scipy.special", "scipy.spatial", "sklearn.linear_model"),
        *("sklearn.neighbors", "sklearn.neural_network", "sklearn.svm", "sklearn.tree"),
    )
    kind: Literal["auto"] = "auto"
    effort: Literal["quick", "thorough"] = setting(
        "quick",
        "Effort",
        "Thorough tries four more learners, on twice the inner folds. It takes about four times "
        "as long, and gains little.",
        choices={"quick": "Quick", "thorough": "Thorough"},
    )
    only: str | None = setting(
        None,
        "Members",
        "One member alone, fitted just as it is for the blend.",
        choices={member.key: member.title for member in MEMBERS},
        unset="all, blended",
        advanced=True,
    )
    picks: int = setting(
        25,
        "Picks",
        "Each pick adds the member that helps the blend most. One pick keeps the best alone.",
        when={"only": (None,)},
        advanced=True,
        ge=1,
        le=1000,
    )

    @field_validator("only")
    @classmethod
    def _check_member(cls, key: str | None) -> str | None:
        if key is not None and key not in BY_KEY:
            raise ValueError(f"it should be one of {', '.join(BY_KEY)}")
        return key

    @property
    def name(self) -> str:
        if self.only:
            return f"Auto's {BY_KEY[self.only].title}"
        return "Auto" if self.effort == "quick" else "Auto, thorough"

    def refusal(self, sample: Sample) -> str:
        if self.only and sample.table.is_sparse and BY_KEY[self.only].numbers == "ranks":
            return (
                f"“{BY_KEY[self.only].title}” cannot take a sparse table, since ranks would fill "
                "in its zeros. Choose another member, or all of them."
            )
        return super().refusal(sample)

    def warm_up(self) -> None:
        super().warm_up()
        BoostedTrees().warm_up()

    def fit(self, sample: Sample, context: Context) -> Model:
        rows = Sample.of(sample.labelled().as_table())
        if not len(rows) or not any(was_seen(split).any() for split in self._splits(rows, context)):
            return FallbackModel(Logistic().fit(rows, context))
        model = super().fit(rows, context)
        if isinstance(model, EncodedModel) and isinstance(model.fitted, Blend):
            return AutoModel(model, model.fitted.leaderboard)
        return model

    def _splits(self, rows: Sample, context: Context) -> list[Split]:
        return sized_splits(rows, INNER_FOLDS[self.effort], context.seed)

    def _members(self, training: Training) -> list[Member]:
        if self.only:
            return [BY_KEY[self.only]]
        wanted = (each for each in MEMBERS if each.is_quick or self.effort == "thorough")
        return [each for each in wanted if each.suits(training.encoder, len(training.labels))]

    def _fit(self, training: Training) -> Blend:
        trials = Trials(training, self._splits(training.sample, training.context))
        members = self._members(training)
        tried = [trials.of_member(member) for member in members]
        answers = np.array([trial.probabilities for trial in tried])
        of_truth = answers[:, np.arange(len(trials.classes)), trials.classes]
        weights = greedy_weights(of_truth, trials.weights, self.picks)
        blend = np.tensordot(weights, answers, axes=1)
        temperature = Temperature.fit(blend, trials.classes, trials.weights)

        entries = [
            Entry(member.key, member.title, *trials.scores(answer), float(weight))
            for member, answer, weight in zip(members, answers, weights, strict=True)
        ]
        wants_readable = training.context.is_shown and not self.only
        leaderboard = Leaderboard(
            Entry("", "The blend", *trials.scores(temperature.apply(blend)), 1.0),
            tuple(sorted(entries, key=lambda entry: entry.log_loss)),
            trials.measure.id,
            simplest_readable(training, trials) if wants_readable else None,
        )
        picked = np.flatnonzero(weights)
        fitted = tuple(tried[at].fitted for at in picked)
        return Blend(fitted, weights[picked], temperature, trials.trained_on, leaderboard)
