"""RIPPER and PART beside a warm Weka: ten folds and the final model, on one core.

uv run benchmarks/rules.py FOLDER    (FOLDER holds data/; it takes about two minutes)
"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from peers import best_seconds, generated, print_header, print_row, weka

from fitbench.engine.data.files import read_table, write_table
from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.rules.part.learner import Part
from fitbench.engine.learners.rules.ripper.learner import Ripper
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

SETS = "hypothyroid", "spambase", "waveform5000"
TARGET = 10


def compare(learner: Learner, paths: list[Path]) -> float:
    """Print a line for each set, and give the geometric mean of Weka's time over ours."""
    theirs_named, ratios = f"weka.classifiers.rules.{learner.weka_name}", []
    weka(paths[0], theirs_named, budget=2)  # so that Java has compiled it
    print_header(learner.title, "Ours (s)", "Weka (s)", "Ratio", "Right (%)", "Weka's (%)")
    for path in paths:
        job = partial(run, read_table(path), Recipe(learner=learner))
        right = 100 * job().scores.accuracy
        ours = best_seconds(job, budget=1)
        theirs, their_right = weka(path, theirs_named, budget=1)
        ratios.append(theirs / ours)
        print_row(path.stem, ours, theirs, ratios[-1], f"{right:.3f}", f"{their_right:.3f}")
    mean = geometric_mean(ratios)
    print_row("Geometric mean", "", "", mean, "", "")
    return mean


def main(folder: Path) -> int:
    """Gives 1 if either learner misses the target."""
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch) / "generated-5000x20.arff"
        write_table(generated(5_000, 20), made)
        paths = [*(folder / "data" / f"{name}.arff" for name in SETS), made]
        means = [compare(learner, paths) for learner in (Ripper(), Part())]
    return int(min(means) < TARGET)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
