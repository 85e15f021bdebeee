"""The Bayesian learners on offer."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.bayes.multinomial import MultinomialBayes
from fitbench.engine.learners.bayes.naive import NaiveBayes
from fitbench.engine.learners.bayes.network import BayesNet

OFFERED: tuple[type[Learner], ...] = (NaiveBayes, MultinomialBayes, BayesNet)
