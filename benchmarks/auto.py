"""Auto and boosted trees against CatBoost, AutoGluon, FLAML and LightGBM's defaults.

    uv run benchmarks/auto.py peers DATA CACHE    about twenty minutes of one core, once
    uv run benchmarks/auto.py small DATA CACHE
    uv run benchmarks/auto.py large DATA

DATA is a folder with the ARFF files. CACHE keeps the folds, and each peer's answers to them.
All times are processor seconds on one thread, for one fit and its predictions.
"""

import json
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from peers import generated, print_header, print_row

# isort: split
import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, inner_splits
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.boosted.growing import load_lightgbm
from fitbench.engine.learners.boosted.kernels import KERNELS
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.metrics.scores import log_loss

# No setting of ours was chosen on any of these.
SETS = (
    "balance.scale", "breast.w", "colic", "credit.g", "diabetes", "eucalyptus",
    "heart.statlog", "ionosphere", "liver-disorders", "vehicle", "vote", "yeast4",
)  # fmt: skip
FOLDS = 3
OURS = "auto", "boosted-trees", "forest"
PEERS = "catboost", "autogluon", "flaml"

Answer = tuple[Floats, float]
"""The held-out rows' probabilities, and the seconds that they took."""


def folds(data: Path) -> Iterator[tuple[str, str, Split]]:
    """Each set's name, with the file name and the rows of each of its folds."""
    for name in SETS:
        rows = Sample.of(read_table(data / f"{name}.arff")).labelled()
        for number, split in enumerate(inner_splits(rows, FOLDS, seed=1), 1):
            yield name, f"{number}-{name}.json", split


def run_peers(data: Path, cache: Path) -> None:
    """They get the training rows, then the held-out rows without their classes."""
    cache.mkdir(parents=True, exist_ok=True)
    for _, file_name, split in folds(data):
        training = split.training
        fold = {
            "values": training.values.tolist() + split.held_out.values.tolist(),
            "nominal": [place for place, each in enumerate(training.attributes) if each.is_nominal],
            "classes": training.classes.tolist(),
        }
        (cache / file_name).write_text(json.dumps(fold))
    script = Path(__file__).with_name("auto_peers.py")
    subprocess.run(["uv", "run", "--script", script, cache], check=True)


def cached_answer(path: Path, split: Split) -> Answer:
    """A peer's."""
    answer = json.loads(path.read_text())
    probabilities = np.zeros((len(split.held_out), len(split.held_out.labels)))
    probabilities[:, answer["classes"]] = answer["probabilities"]
    return probabilities, answer["seconds"]


def our_answer(kind: str, split: Split) -> Answer:
    """With the learner's defaults. Loading its libraries is not timed, as it is not for a peer."""
    learner = LEARNERS[kind]()
    learner.warm_up()
    KERNELS.load()
    started = time.process_time()
    model = learner.fit(split.training, Context.plain(split.training))
    return model.predict(split.held_out).shares, time.process_time() - started


def lightgbm_answer(split: Split) -> Answer:
    """With its defaults, on numeric attributes."""
    model, started = load_lightgbm().LGBMClassifier(n_jobs=1, verbose=-1), time.process_time()
    model.fit(split.training.values, split.training.classes)
    return model.predict_proba(split.held_out.values), time.process_time() - started


def scored(answer: Answer, split: Split) -> tuple[float, float, float]:
    """The log loss, the accuracy in percent, and the seconds."""
    (probabilities, seconds), rows = answer, split.held_out
    loss = log_loss(probabilities[np.arange(len(rows)), rows.classes], rows.weights)
    return loss, 100 * float(np.mean(probabilities.argmax(axis=1) == rows.classes)), seconds


def small(data: Path, cache: Path) -> None:
    """On the folds that every peer has finished."""
    by_set = defaultdict(list)
    for name, file_name, split in folds(data):
        paths = [cache / peer / file_name for peer in PEERS]
        if all(path.exists() for path in paths):
            answers = [our_answer(kind, split) for kind in OURS]
            answers += [cached_answer(path, split) for path in paths]
            by_set[name].append([scored(answer, split) for answer in answers])
    means = np.array([np.mean(each, axis=0) for each in by_set.values()])
    losses, accuracies, seconds = means.transpose(2, 0, 1)  # each is sets × systems

    print_header("Log loss (seconds)", "Folds", *OURS, *PEERS)
    for name, own_losses, own_seconds in zip(by_set, losses, seconds, strict=True):
        pairs = zip(own_losses, own_seconds, strict=True)
        print_row(name, len(by_set[name]), *(f"{loss:.3f} ({took:.2f})" for loss, took in pairs))
    print_header("System", "Log loss, geometric mean", "Accuracy (%)", "Seconds")
    summary = np.exp(np.log(losses).mean(axis=0)), accuracies.mean(axis=0), seconds.mean(axis=0)
    for system, loss, accuracy, took in zip(OURS + PEERS, *summary, strict=True):
        print_row(system, f"{loss:.4f}", f"{accuracy:.2f}", f"{took:.2f}")


def large(data: Path) -> None:
    """One fit. Letter holds out a fifth of its rows; the generated table has 25,000 more."""
    print_header("Set", "System", "Log loss", "Accuracy (%)", "Seconds", "Peak MB so far")
    for table in read_table(data / "letter.arff"), generated(125_000, 20):
        split = inner_splits(Sample.of(table), 5, seed=1)[0]
        for system in "lightgbm", "auto":
            answer = lightgbm_answer(split) if system == "lightgbm" else our_answer(system, split)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print_row(table.name, system, *scored(answer, split), peak)


if __name__ == "__main__":
    commands = {"peers": run_peers, "small": small, "large": large}
    commands[sys.argv[1]](*map(Path, sys.argv[2:]))
