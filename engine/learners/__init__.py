"""The learners. To add one, write its file and name its class in `AnyLearner`."""

from typing import get_args

from fitbench.engine.learners.bayes import NaiveBayes
from fitbench.engine.learners.forest import RandomForest
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.majority import Majority
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.learners.network import NeuralNetwork
from fitbench.engine.learners.svm import Svm
from fitbench.engine.learners.tree.learner import DecisionTree

AnyLearner = (
    DecisionTree
    | Svm
    | NeuralNetwork
    | Logistic
    | NaiveBayes
    | NearestNeighbours
    | RandomForest
    | Majority
)

LEARNERS: dict[str, type[AnyLearner]] = {
    learner.model_fields["kind"].default: learner for learner in get_args(AnyLearner)
}
