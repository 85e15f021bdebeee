"""Voting: different learners on the same rows, with their probabilities averaged."""

from typing import Literal

from fitbench.engine.core.settings import setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learner, Learners, Tags
from fitbench.engine.learners.bayes.naive import NaiveBayes
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.meta.ensembles.averaging import AveragedModel
from fitbench.engine.meta.ensembles.members import numbers_to

MOST_MEMBERS = 20


class Committee(Learner):
    """What voting and stacking share: several learners, each fitted on all the training rows."""

    own_tags = Tags(sparse=True)

    members: Learners = setting(
        (DecisionTree(), NaiveBayes(), NearestNeighbours()),
        "Members",
        "Learners that make different mistakes gain most from being combined.",
        min_length=1,
        max_length=MOST_MEMBERS,
    )

    @property
    def name(self) -> str:
        return f"{self.title} of {len(self.members)}"

    @property
    def member_names(self) -> tuple[str, ...]:
        """Each member's name, in order."""
        return tuple(member.name for member in self.members)

    def fitted_members(self, sample: Sample, context: Context) -> tuple[Model, ...]:
        """Each member's model of these rows."""
        return tuple(member.fit(sample, context.inner()) for member in self.members)


class Vote(Committee):
    """Answers the mean of its members' probabilities."""

    title = "Vote"
    weka_name = "Vote"
    kind: Literal["vote"] = "vote"

    def fit(self, sample: Sample, context: Context) -> Model:
        caption = "Each member learned from all the training rows."
        columns = {"Member": numbers_to(len(self.members)), "Learner": self.member_names}
        return AveragedModel(self.fitted_members(sample, context), caption, columns)
