"""Time boosted and bagged trees beside Weka, and measure a large ensemble's memory.

uv run benchmarks/ensembles.py FOLDER [speed] [memory]

FOLDER holds data/. Weka's part needs Java, and `uv pip install --no-deps python-weka-wrapper3`.
Weka is warmed up on a small table, and then runs each job once.
"""

import resource
import sys
import tempfile
import time
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean

from peers import CORES, J48, best_seconds, generated, print_header, print_row, weka

from fitbench.engine.data.evaluation_methods import OnTraining
from fitbench.engine.data.files import read_table, write_table
from fitbench.engine.meta.ensembles.bagging import Bagging
from fitbench.engine.meta.ensembles.boosting import AdaBoost
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

SETS = "spambase", "waveform5000", "hypothyroid"
ENSEMBLES = {
    "weka.classifiers.meta.Bagging": Bagging(),
    "weka.classifiers.meta.AdaBoostM1": AdaBoost.checked(base="tree"),
}
ONCE = 1e-9  # a budget of seconds that any run uses up


def speed(folder: Path) -> None:
    """Ten folds and the final model, of ten trees each. Weka uses one core, and we use all."""
    print_header("Learner", "Data", "Weka (s)", "Ours (s)", "Ratio", "On one core", "Same answers")
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch, "generated.arff")
        write_table(generated(5000, 20), made)
        paths = [*(folder / "data" / f"{name}.arff" for name in SETS), made]
        for scheme, learner in ENSEMBLES.items():
            learner.warm_up()
            weka(folder / "data" / "diabetes.arff", scheme, "-W", J48, budget=3)
            ratios = []
            for path in paths:
                theirs, correct = weka(path, scheme, "-W", J48, budget=ONCE, processor_time=True)
                # Each run has a new table, so that it pays for sorting the columns.
                recipe, tables = Recipe(learner=learner), [read_table(path) for _ in range(2)]
                started = time.process_time()
                accuracy = 100 * run(tables.pop(), recipe).scores.accuracy
                alone = time.process_time() - started
                ours = best_seconds(partial(run, tables.pop(), recipe, CORES), ONCE)
                ratios.append((theirs / ours, theirs / alone))
                agrees = "yes" if abs(accuracy - correct) < 1e-6 else f"{accuracy - correct:+.2f}"
                print_row(learner.title, path.stem, theirs, ours, *ratios[-1], agrees)
            means = map(geometric_mean, zip(*ratios, strict=True))
            print_row(learner.title, "geometric mean", "", "", *means, "")


def _hundred_trees() -> tuple[float, float]:
    started = time.process_time()
    run(generated(50_000, 20), Recipe(learner=Bagging(size=100), test=OnTraining()))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, time.process_time() - started


def memory(folder: Path) -> None:
    """The peak of a new process that fits a hundred bagged trees."""
    print_header("Job", "Peak (MB)", "Processor time (s)")
    with get_context("spawn").Pool(1) as pool:
        print_row("100 bagged trees, 50,000 × 20", *pool.apply(_hundred_trees))


if __name__ == "__main__":
    sections = {"speed": speed, "memory": memory}
    for name in sys.argv[2:] or sections:
        sections[name](Path(sys.argv[1]))
