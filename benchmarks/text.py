"""Text from file to result, as whole commands: ours beside Weka's, on ReutersCorn.

uv run benchmarks/text.py FOLDER    (FOLDER holds data/)
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

from peers import J48, best_seconds, print_header, print_row, weka_jars

FILTERED = "weka.classifiers.meta.FilteredClassifier"
WORDS = "weka.filters.unsupervised.attribute.StringToWordVector"


def main(folder: Path) -> None:
    """Print the seconds for training on one file and testing on the other."""
    train, test = (folder / "data" / f"ReutersCorn-{part}.arff" for part in ("train", "test"))
    java = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", weka_jars()]
    print_header("Learner", "Ours (s)", "Weka (s)", "Ratio")
    for learner in ("weka.classifiers.bayes.NaiveBayesMultinomial", J48):
        scheme = [FILTERED, "-F", WORDS, "-W", learner]
        commands = (
            [Path(sys.executable).with_name("fitbench"), "run", train, "--test", test],
            [*java, *scheme, "-t", train, "-T", test],
        )
        commands[0].extend(["--weka", " ".join(scheme)])
        ours, theirs = (
            best_seconds(partial(subprocess.run, each, capture_output=True, check=True), 3)
            for each in commands
        )
        print_row(learner.rpartition(".")[2], ours, theirs, theirs / ours)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
