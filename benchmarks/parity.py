"""Compare folds, trees and scores with Weka's stored results.

uv run benchmarks/parity.py FOLDER    (FOLDER holds data/ and weka-results/)
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_folds
from fitbench.engine.data.table import Table
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.record import record
from fitbench.engine.runner import run

SETTINGS = {
    "default": DecisionTree(),
    "unpruned": DecisionTree(pruning="none"),
    "no_raising_c10_m5": DecisionTree(subtree_raising=False, confidence=0.1, min_leaf=5),
}
WITH_MISSING_VALUES = {"roc_area": 0.003, "prc_area": 0.01, "weights": 0.0101}  # near ties
_WEIGHTS = re.compile(r"\(([\d.E]+)(?:/([\d.E]+))?\)$", re.MULTILINE)


def differences(table: Table, weka: dict[str, Any]) -> Iterator[str]:
    folds = "".join(map(str, stratified_folds(Sample.of(table), 10, 1)))
    if folds != weka["fold_of_row"]:
        yield "folds"
    allowed = WITH_MISSING_VALUES if np.isnan(table.values).any() else {}
    for name, learner in SETTINGS.items():
        ours = record(run(table, Recipe(learner=learner)))
        theirs = weka[name]["cv"] | {key: weka[name][key] for key in ("leaves", "size")}
        (shape, ours["weights"]), (their_shape, theirs["weights"]) = (
            _shape_and_weights(text) for text in (ours["model"], weka[name]["tree"])
        )
        if shape != their_shape:
            yield f"{name}: tree"
            continue
        for key, value in theirs.items():
            both = np.array(ours[key], float), np.array(value, float)
            if not np.allclose(*both, rtol=0, atol=allowed.get(key, 1e-8), equal_nan=True):
                yield f"{name}: {key}"


def _shape_and_weights(text: str) -> tuple[str, list[float]]:
    weights = [float(each or 0) for pair in _WEIGHTS.findall(text) for each in pair]
    return re.sub(r" -0(?=:|$)", " 0", _WEIGHTS.sub("", text.strip()), flags=re.MULTILINE), weights


def main(folder: Path) -> int:
    stored, failures = sorted((folder / "weka-results").glob("*.json")), 0
    for path in stored:
        table = read_table(next((folder / "data").glob(f"{path.stem}.arff*")))
        found = list(differences(table, json.loads(path.read_bytes())))
        failures += bool(found)
        print(f"{path.stem:24}{'; '.join(found) or 'same'}")
    print(f"{len(stored) - failures} of {len(stored)} match in all three settings")
    return int(failures > 0 or not stored)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
