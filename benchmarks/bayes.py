"""Ten folds and the final model of the Bayesian learners and IBk, beside a warm Weka.

uv run benchmarks/bayes.py FOLDER    (FOLDER holds data/)
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from peers import CORES, best_seconds, generated, print_header, print_row, weka
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB

from fitbench.engine.data.files import read_table, write_table
from fitbench.engine.data.table import Table
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

BAYES = "weka.classifiers.bayes"
TAN = "-D", "-Q", f"{BAYES}.net.search.local.TAN"
IBK = {"kind": "knn", "k": 1, "weighting": "equal", "distance": "weka"}
SCHEMES = [
    ({"kind": "naive-bayes"}, [f"{BAYES}.NaiveBayes"]),
    ({"kind": "bayes-net"}, [f"{BAYES}.BayesNet", "-D"]),
    ({"kind": "bayes-net", "search": "tan"}, [f"{BAYES}.BayesNet", *TAN]),
    (IBK, ["weka.classifiers.lazy.IBk"]),
]


def beside_weka(path: Path) -> None:
    """Print a row for each scheme."""
    table = read_table(path)
    for learner, scheme in SCHEMES:
        recipe = Recipe.checked(learner=learner)
        ours = best_seconds(partial(run, table, recipe, CORES), budget=1)
        theirs, _ = weka(path, *scheme, budget=2)
        print_row(f"{recipe.name}, {path.stem}", ours, "Weka", theirs, theirs / ours)


def beside_scikit_learn(table: Table) -> None:
    """Print a row for naive Bayes."""
    rows = table.values[:, :-1]

    def peer() -> None:
        cross_val_predict(GaussianNB(), rows, table.classes, cv=10, method="predict_proba")
        GaussianNB().fit(rows, table.classes)

    ours = best_seconds(partial(run, table, Recipe.checked(learner="naive-bayes"), CORES))
    theirs = best_seconds(peer)
    print_row(f"Naive Bayes, {table.name}", ours, "scikit-learn", theirs, theirs / ours)


if __name__ == "__main__":
    print_header("Job", "Seconds", "Peer", "Peer's seconds", "Ratio")
    beside_scikit_learn(generated(100_000, 20))
    beside_weka(Path(sys.argv[1]) / "data" / "waveform5000.arff")
    with tempfile.TemporaryDirectory() as folder:
        write_table(generated(10_000, 20), Path(folder) / "generated.arff")
        beside_weka(Path(folder) / "generated.arff")
