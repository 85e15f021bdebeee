"""Ten-fold accuracy with default settings, beside Weka's stored figures.

uv run benchmarks/accuracy.py FOLDER    (FOLDER holds data/ and weka-results/)
"""

import csv
import sys
from pathlib import Path
from statistics import mean

from peers import CORES, print_header, print_row

from fitbench.engine.data.files import read_table
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

PEERS = {
    "svm": "SMO",
    "ann": "MultilayerPerceptron",
    "logistic": "Logistic",
    "naive-bayes": "NaiveBayes",
    "knn": "IBk",
}


def main(folder: Path) -> None:
    """Print each learner's mean accuracy beside its counterpart's."""
    stored = list(
        csv.DictReader((folder / "weka-results" / "other-learners.csv").read_text().splitlines())
    )
    names = dict.fromkeys(row["dataset"] for row in stored)
    tables = [read_table(folder / "data" / f"{name}.arff") for name in names]
    print_header("Learner", f"Mean of {len(names)} sets (%)", "Weka's", "Weka's mean (%)")
    for kind, peer in PEERS.items():
        recipe = Recipe(learner=LEARNERS[kind]())
        ours = mean(100 * run(table, recipe, CORES).scores.accuracy for table in tables)
        theirs = mean(float(row["percent_correct"]) for row in stored if row["learner"] == peer)
        print_row(recipe.learner.title, ours, peer, theirs)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
