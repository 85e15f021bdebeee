"""The learners on offer. To add one, write its file and name its class here."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.bayes.multinomial import MultinomialBayes
from fitbench.engine.learners.bayes.naive import NaiveBayes
from fitbench.engine.learners.bayes.network import BayesNet
from fitbench.engine.learners.boosting import BoostedTrees
from fitbench.engine.learners.forest import RandomForest
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.majority import Majority
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.learners.network import NeuralNetwork
from fitbench.engine.learners.one_class import OneClass
from fitbench.engine.learners.rules.ocat.learner import OneClauseAtATime
from fitbench.engine.learners.rules.one_rule import OneRule
from fitbench.engine.learners.rules.part.learner import Part
from fitbench.engine.learners.rules.ripper.learner import Ripper
from fitbench.engine.learners.svm import Svm
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.learners.tree.stump import DecisionStump
from fitbench.engine.meta.auto.learner import Auto
from fitbench.engine.meta.ensembles.bagging import Bagging
from fitbench.engine.meta.ensembles.boosting import AdaBoost
from fitbench.engine.meta.ensembles.stacking import Stacking
from fitbench.engine.meta.ensembles.voting import Vote

FAMILIES: dict[str, tuple[type[Learner], ...]] = {
    "Trees": (DecisionTree, DecisionStump),
    "Rules": (OneRule, Part, Ripper, OneClauseAtATime),
    "Functions": (Svm, NeuralNetwork, Logistic),
    "Bayes": (NaiveBayes, MultinomialBayes, BayesNet),
    "Neighbours": (NearestNeighbours, OneClass),
    "Ensembles": (RandomForest, Bagging, AdaBoost, Vote, Stacking),
    "Automatic": (Auto, BoostedTrees),
    "Baseline": (Majority,),
}
"""The learners as the window groups them."""

LEARNERS = {
    learner.model_fields["kind"].default: learner
    for family in FAMILIES.values()
    for learner in family
}
"""Each learner by its kind, which is what `--learner` takes."""
