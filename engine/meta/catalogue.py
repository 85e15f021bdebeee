"""The learners on offer. To add one, write its file and name its class here."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.bayes import NaiveBayes
from fitbench.engine.learners.forest import RandomForest
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.majority import Majority
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.learners.network import NeuralNetwork
from fitbench.engine.learners.svm import Svm
from fitbench.engine.learners.tree.learner import DecisionTree

_OFFERED: tuple[type[Learner], ...] = (
    DecisionTree,
    Svm,
    NeuralNetwork,
    Logistic,
    NaiveBayes,
    NearestNeighbours,
    RandomForest,
    Majority,
)

LEARNERS = {learner.model_fields["kind"].default: learner for learner in _OFFERED}
"""Each learner by its kind, which is what `--learner` takes."""
