"""Finding the simplest model that a person can read, to stand beside the blend."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.encoded import Training
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.rules.ripper.learner import Ripper
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.meta.auto.leaderboard import Readable
from fitbench.engine.meta.auto.trials import Trials

NEAR = 0.01  # a simpler model is preferred if it scores within this fraction of the best one
RULE_CELLS = 200_000  # beyond this, rules take longer than the portfolio


def _candidates(training: Training) -> dict[str, Learner]:
    """By title, from the simplest."""
    candidates: dict[str, Learner] = {
        f"A tree of up to {nodes} nodes": DecisionTree(pruning="cost-complexity", max_nodes=nodes)
        for nodes in (7, 15)
    }
    if len(training) * len(training.sample.attributes) <= RULE_CELLS:
        candidates["A list of rules"] = Ripper()
    candidates["Logistic regression"] = Logistic()
    return {title: each for title, each in candidates.items() if not each.refusal(training.sample)}


def simplest_readable(training: Training, trials: Trials) -> Readable:
    """The simplest candidate that does about as well as any of them on the inner folds."""
    candidates = _candidates(training)
    scores = {
        title: trials.scores(trials.of_learner(each))[1] for title, each in candidates.items()
    }
    enough = (1 - NEAR) * max(scores.values())
    title = next(title for title, score in scores.items() if not score < enough)  # NaN is enough
    learner = candidates[title]
    description = learner.fit(training.sample, training.context.inner()).describe()
    return Readable(title, learner.model_dump_json(), scores[title], description)
