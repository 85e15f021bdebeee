"""Weka's classifiers as our learners. Whatever a scheme leaves unsaid takes Weka's default."""

from collections.abc import Callable
from typing import Any

from fitbench.engine.core.errors import InputError
from fitbench.engine.learners.base import Learner
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.weka.scheme import Scheme

Values = dict[str, Any]
"""A learner's kind and settings."""

Notes = list[str]
"""Takes a sentence for each way in which the numbers will not be Weka's."""

OUTERMOST = "FilteredClassifier", "AttributeSelectedClassifier", "CostSensitiveClassifier"


def learner_from(scheme: Scheme, notes: Notes) -> Learner:
    """The learner that gives the scheme's numbers or, with a note, the nearest."""
    translate = next((each for name, each in _BY_NAME.items() if scheme.is_named(name)), None)
    if any(map(scheme.is_named, OUTERMOST)):
        raise InputError(
            f"Fitbench cannot put {scheme.name} inside an ensemble. Put the ensemble inside it."
        )
    if translate is None:
        known = ", ".join([*_BY_NAME, *OUTERMOST])
        raise InputError(f"Fitbench has no {scheme.name}. Of Weka's classifiers it has {known}.")
    values = translate(scheme, notes)
    scheme.finish()
    try:
        return LEARNERS[values["kind"]].checked(**values)
    except InputError as error:
        raise InputError(f"In {scheme.name}, {error}") from None


def _nearest(scheme: Scheme, reason: str) -> str:
    return f"{scheme.name} is given the nearest settings, but not Weka's exact numbers: {reason}."


def _without_options(kind: str) -> Callable[[Scheme, Notes], Values]:
    return lambda scheme, notes: {"kind": kind}


def _j48(scheme: Scheme, notes: Notes) -> Values:
    scheme.flag("-L")  # whether memory is freed
    values = {
        "kind": "tree",
        "pruning": "none" if scheme.flag("-U") else "post",
        "confidence": scheme.number("-C", 0.25),
        "min_leaf": scheme.number("-M", 2),
        "subtree_raising": not scheme.flag("-S"),
        "collapse": not scheme.flag("-O"),
        "cut_penalty": not scheme.flag("-J"),
        "binary_splits": scheme.flag("-B"),
        "smoothing": "laplace" if scheme.flag("-A") else "none",
    }
    scheme.ignore("-Q")  # the seed of reduced-error pruning
    if scheme.flag("-R"):
        notes.append(_nearest(scheme, "other rows are held out for reduced-error pruning"))
        values |= {"subtree_raising": True, **_reduced_error(scheme)}
    return values


def _reduced_error(scheme: Scheme) -> Values:
    return {"pruning": "reduced-error", "held_out": 1 / max(scheme.number("-N", 3), 1)}


def _rep_tree(scheme: Scheme, notes: Notes) -> Values:
    notes.append(_nearest(scheme, "it becomes a C4.5 tree that splits by information gain"))
    scheme.ignore("-V", "-I", "-S")  # two for regression, and the seed
    depth, pruning = scheme.number("-L", -1), _reduced_error(scheme)
    return {
        "kind": "tree",
        "criterion": "gain",
        "cut_penalty": False,
        "min_leaf": scheme.number("-M", 2),
        "max_depth": None if depth < 0 else depth,
        **({"pruning": "none"} if scheme.flag("-P") else pruning),
    }


def _random_forest(scheme: Scheme, notes: Notes) -> Values:
    notes.append(_nearest(scheme, "the trees split by Gini's index, and draw other random numbers"))
    scheme.only("-P", 100)
    scheme.only("-M", 1)
    scheme.ignore("-V", "-S")
    scheme.flag("-attribute-importance")  # always given
    return {
        "kind": "forest",
        "trees": scheme.number("-I", 100),
        "tried": max(scheme.number("-K", 0), 0) or None,
        "max_depth": scheme.number("-depth", 0) or None,
    }


def _one_r(scheme: Scheme, notes: Notes) -> Values:
    return {"kind": "one-rule", "min_bucket": scheme.number("-B", 6)}


def _part(scheme: Scheme, notes: Notes) -> Values:
    scheme.ignore("-Q")  # the seed of reduced-error pruning
    return {
        "kind": "part",
        "confidence": scheme.number("-C", 0.25),
        "min_leaf": scheme.number("-M", 2),
    }


def _jrip(scheme: Scheme, notes: Notes) -> Values:
    scheme.only("-S", 1)
    values: Values = {"kind": "ripper", "min_weight": scheme.number("-N", 2)}
    pruning = {"folds": scheme.number("-F", 3), "optimisations": scheme.number("-O", 2)}
    return values | ({"prune": False} if scheme.flag("-P") else pruning)


def _bayes_net(scheme: Scheme, notes: Notes) -> Values:
    scheme.flag("-D")  # how counts are stored
    estimator = scheme.tail("-E", "SimpleEstimator")
    estimator.require("SimpleEstimator")
    values = {"kind": "bayes-net", "smoothing": estimator.number("-A", 0.5)}
    estimator.finish()
    search = scheme.nested("-Q", "K2 -P 1")
    if "global." in search.full_name or not (search.is_named("K2") or search.is_named("TAN")):
        raise scheme.lacking(f"search {search.full_name}", "It has the local K2 and TAN.")
    search.only("-S", "BAYES")
    values["search"] = search.name.lower()
    if search.is_named("K2"):
        values["max_parents"] = search.number("-P", 100_000)  # a K2 that is named has no limit
    search.finish()
    return values


def _ibk(scheme: Scheme, notes: Notes) -> Values:
    scheme.only("-W", 0)
    search = scheme.quoted("-A", "LinearNNSearch")
    search.require("LinearNNSearch")
    distance = search.quoted("-A", "EuclideanDistance")
    distance.require("EuclideanDistance")
    distance.only("-R", "first-last")
    distance.finish()
    search.finish()
    notes.append(
        "In Weka's IBk each tested row widens the attributes' ranges for the rows after it. Here "
        "no tested row affects another, so an answer or two may differ."
    )
    weighting = "distance" if scheme.flag("-I") else "equal"
    if weighting == "distance":
        notes.append(_nearest(scheme, "votes by distance are worked out a little differently"))
    return {"kind": "knn", "k": scheme.number("-K", 1), "weighting": weighting, "distance": "weka"}


def _smo(scheme: Scheme, notes: Notes) -> Values:
    reason = "numbers are standardised rather than scaled from 0 to 1, and the solver is another"
    notes.append(_nearest(scheme, reason))
    scheme.ignore("-L", "-P", "-V", "-W", "-calibrator")  # tolerances, and fitting probabilities
    scheme.flag("-M")
    if scheme.number("-N", 0) not in (0, 1):
        raise scheme.lacking("-N 2", "Numbers are always scaled.")
    kernel = scheme.quoted("-K", "PolyKernel")
    kernel.ignore("-C")  # the size of a cache
    values: Values = {"kind": "svm", "c": scheme.number("-C", 1)}
    if kernel.is_named("RBFKernel"):
        values |= {"kernel": "rbf", "gamma": kernel.number("-G", 0.01)}
    elif kernel.is_named("PolyKernel"):
        degree = kernel.number("-E", 1)
        kernel.flag("-L")  # ours always has the terms of lower order
        values |= (
            {"kernel": "linear"} if degree == 1 else {"kernel": "polynomial", "degree": degree}
        )
    else:
        raise scheme.lacking(kernel.name, "It has PolyKernel and RBFKernel.")
    kernel.finish()
    return values


def _logistic(scheme: Scheme, notes: Notes) -> Values:
    notes.append(_nearest(scheme, "the solver is another, and may stop at other weights"))
    scheme.only("-M", -1)
    ridge = max(scheme.number("-R", 1e-8), 1e-12)
    return {"kind": "logistic", "c": 1 / (2 * ridge)}


def _perceptron(scheme: Scheme, notes: Notes) -> Values:
    reason = "the network has other units and another way of training, and “-H a” is automatic"
    notes.append(_nearest(scheme, reason))
    for option, default in {"-L": 0.3, "-M": 0.2, "-V": 0, "-E": 20}.items():
        scheme.only(option, default)
    scheme.ignore("-S")
    layers = scheme.text("-H", "a")
    first, *later = (layer.strip() for layer in layers.split(","))
    if not all(layer.isdecimal() for layer in later) or not (first == "a" or first.isdecimal()):
        raise scheme.lacking(f"-H {layers}", "Give the layers' sizes as numbers.")
    return {
        "kind": "ann",
        "hidden_units": None if first == "a" else first,
        "later_layers": ", ".join(later) or None,
        "passes": scheme.number("-N", 500),
    }


def _repeated(scheme: Scheme, notes: Notes, default_base: str) -> Values:
    scheme.only("-P", 100)
    base = learner_from(scheme.nested("-W", default_base), notes)
    return {"base": base, "size": scheme.number("-I", 10), "seed": scheme.number("-S", 1)}


def _bagging(scheme: Scheme, notes: Notes) -> Values:
    return {"kind": "bagging", **_repeated(scheme, notes, "REPTree")}


def _adaboost(scheme: Scheme, notes: Notes) -> Values:
    values = _repeated(scheme, notes, "DecisionStump")
    takes_no_weights = values["base"].weka_name in ("Vote", "Stacking")  # in Weka
    return {"kind": "adaboost", "resample": scheme.flag("-Q") or takes_no_weights, **values}


def _members(scheme: Scheme, notes: Notes) -> list[Learner]:
    return [learner_from(member, notes) for member in scheme.each_quoted("-B", "ZeroR")]


def _vote(scheme: Scheme, notes: Notes) -> Values:
    scheme.only("-R", "AVG")
    scheme.ignore("-S")  # it breaks the ties of another rule
    scheme.flag("-do-not-print")
    return {"kind": "vote", "members": _members(scheme, notes)}


def _stacking(scheme: Scheme, notes: Notes) -> Values:
    scheme.only("-S", 1)
    return {
        "kind": "stacking",
        "members": _members(scheme, notes),
        "combiner": learner_from(scheme.quoted("-M", "ZeroR"), notes),
        "folds": scheme.number("-X", 10),
    }


_BY_NAME: dict[str, Callable[[Scheme, Notes], Values]] = {
    "J48": _j48,
    "REPTree": _rep_tree,
    "DecisionStump": _without_options("stump"),
    "RandomForest": _random_forest,
    "ZeroR": _without_options("majority"),
    "OneR": _one_r,
    "PART": _part,
    "JRip": _jrip,
    "NaiveBayes": _without_options("naive-bayes"),
    "NaiveBayesMultinomial": _without_options("multinomial-bayes"),
    "BayesNet": _bayes_net,
    "IBk": _ibk,
    "SMO": _smo,
    "Logistic": _logistic,
    "MultilayerPerceptron": _perceptron,
    "Bagging": _bagging,
    "AdaBoostM1": _adaboost,
    "Vote": _vote,
    "Stacking": _stacking,
}
