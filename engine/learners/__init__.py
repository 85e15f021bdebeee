"""The learners. To add one, write its file and name its class in `AnyLearner`."""

from typing import get_args

from fitbench.engine.learners.majority import Majority

AnyLearner = Majority

LEARNERS: dict[str, type[AnyLearner]] = {
    learner.model_fields["kind"].default: learner for learner in get_args(AnyLearner) or [Majority]
}
