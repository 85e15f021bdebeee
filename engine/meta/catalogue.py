"""The learners on offer. To add one, write its file and name its class here."""

from fitbench.engine.learners import nearest
from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.bayes import catalogue as bayes
from fitbench.engine.learners.forest import RandomForest
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.majority import Majority
from fitbench.engine.learners.network import NeuralNetwork
from fitbench.engine.learners.rules import catalogue as rules
from fitbench.engine.learners.svm import Svm
from fitbench.engine.learners.tree import catalogue as trees
from fitbench.engine.meta.auto import catalogue as automatic
from fitbench.engine.meta.ensembles import catalogue as ensembles

FAMILIES: dict[str, tuple[type[Learner], ...]] = {
    "Trees": trees.OFFERED,
    "Rules": rules.OFFERED,
    "Functions": (Svm, NeuralNetwork, Logistic),
    "Bayes": bayes.OFFERED,
    "Neighbours": nearest.OFFERED,
    "Ensembles": (RandomForest, *ensembles.OFFERED),
    "Automatic": automatic.OFFERED,
    "Baseline": (Majority,),
}
"""The learners as the window groups them."""

LEARNERS = {
    learner.model_fields["kind"].default: learner
    for family in FAMILIES.values()
    for learner in family
}
"""Each learner by its kind, which is what `--learner` takes."""
