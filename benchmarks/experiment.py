"""An experiment beside Weka's Experimenter: 12 data sets × 4 learners × 10 × 10 folds.

uv run benchmarks/experiment.py FOLDER    (FOLDER holds data/; it takes about two minutes)

Our time is the whole command's, on all cores. Weka's leaves out starting Java, and has one core.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from peers import print_header, print_row, weka_jars

SETS = (
    *("anneal", "breast.w", "colic", "credit.g", "diabetes", "glass", "hypothyroid"),
    *("ionosphere", "segment", "soybean", "vehicle", "vote"),
)
LEARNERS = {
    "tree": "weka.classifiers.trees.J48",
    "ripper": "weka.classifiers.rules.JRip",
    "naive-bayes": "weka.classifiers.bayes.NaiveBayes",
    "one-rule": "weka.classifiers.rules.OneR",
}
TARGET = 5


def ours(paths: list[Path]) -> tuple[np.ndarray, float, float]:
    """The mean percent correct of data sets × learners, the seconds, and the peak megabytes."""
    learners = [word for kind in LEARNERS for word in ("--learner", kind)]
    command = [Path(sys.executable).with_name("fitbench"), "experiment", *paths, *learners]
    started = time.perf_counter()
    process = subprocess.Popen([*command, "--format", "json"], stdout=subprocess.PIPE)
    assert process.stdout
    means = np.array(json.load(process.stdout)["mean"])
    usage = os.wait4(process.pid, 0)[2]
    return means, time.perf_counter() - started, usage.ru_maxrss / 1024


def wekas(paths: list[Path]) -> tuple[np.ndarray, float]:
    """The same means from the Experimenter, and its seconds."""
    java = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", weka_jars()]
    source = Path(__file__).with_name("WekaExperiment.java")
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch) / "results.csv"
        command = [*java, source, results, ",".join(LEARNERS.values()), *paths]
        printed = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
        folds = pd.read_csv(results, quotechar="'", escapechar="\\")
    means = folds.groupby(["Key_Dataset", "Key_Scheme"], sort=False)["Percent_correct"].mean()
    return means.unstack(sort=False).to_numpy(), float(printed.split()[-1])


def main(folder: Path) -> int:
    """Gives 1 if a mean is a point or more from Weka's, or the time misses its target."""
    paths = [folder / "data" / f"{name}.arff" for name in SETS]
    ours(paths[:1])  # so that the kernels are compiled
    means, seconds, megabytes = ours(paths)
    their_means, their_seconds = wekas(paths)
    print_header("Ours / Weka's (%)", *LEARNERS)
    for name, row, their_row in zip(SETS, means, their_means, strict=True):
        print_row(name, *(f"{a:.2f} / {b:.2f}" for a, b in zip(row, their_row, strict=True)))
    gap, ratio = np.nanmax(np.abs(means - their_means)), their_seconds / seconds
    largest = max(paths, key=lambda path: path.stat().st_size)
    print_header("Largest gap", "Ours (s)", "Weka (s)", "Ratio", "Peak (MB)", "Largest set alone")
    print_row(gap, seconds, their_seconds, ratio, megabytes, ours([largest])[2])
    return int(gap >= 1 or ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
