"""Time every feature beside its peers, and print the tables of docs/performance.md.

uv run --group benchmarks benchmarks/speed.py FOLDER [SECTION...]

FOLDER holds data/. Weka's part needs Java, and `uv pip install --no-deps python-weka-wrapper3`.
The generated tables come from the seed in FITBENCH_SEED, or else from a new one.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from peers import CORES, J48, best_seconds, generated, print_header, print_row, weka, weka_jars

# isort: split
import arff
import numpy as np
from imblearn.over_sampling import SMOTE, SMOTENC
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from fitbench.datasets import dataset
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table, write_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.majority import Majority
from fitbench.engine.learners.svm import Svm
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.ensembles.bagging import Bagging
from fitbench.engine.meta.sampling.simple import Smote
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.workers import SERIAL, Workers
from fitbench.engine.workers.processes import Processes

SEED = int(os.environ.get("FITBENCH_SEED") or np.random.default_rng().integers(10**6))
SCRATCH = tempfile.TemporaryDirectory()
TREE_SETS = "letter", "waveform5000", "spambase", "hypothyroid", "mushroom", "splice"
NETWORK_SETS = "iris", "diabetes", "breast.w", "heart.statlog", "glass", "ionosphere", "vote"
NETWORK_SETS += "labor", "vehicle", "hepatitis", "breast.cancer", "sonar"
FUNCTIONS = "weka.classifiers.functions."


@cache
def made(rows: int, attributes: int, classes: int = 2, suffix: str = "arff") -> Path:
    path = Path(SCRATCH.name, f"{rows}x{attributes}x{classes}.{suffix}")
    write_table(generated(rows, attributes, classes, SEED), path)
    return path


def ten_folds(table: Table, kind: str = "tree", workers: Workers = CORES) -> float:
    """As a new table each time, so that sorting the columns is timed too."""
    recipe = Recipe(learner=LEARNERS[kind]())
    recipe.fit(Sample.of(generated(600, 20)))
    return best_seconds(lambda: run(replace(table, values=table.values.view()), recipe, workers))


def peer_ten_folds(model: object, table: Table, jobs: int = 1) -> float:
    rows, classes = table.values[:, :-1], table.values[:, -1]
    return best_seconds(
        lambda: (
            cross_val_predict(model, rows, classes, cv=10, n_jobs=jobs),
            model.fit(rows, classes),
        )
    )


def peak_kilobytes() -> str:
    return Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]


def in_own_process(statement: str, setup: str = "") -> tuple[float, float]:
    """The statement's seconds, and the process's peak memory in GB."""
    code = f"from speed import *\n{setup}\nt = time.perf_counter()\n{statement}\n"
    code += "print(time.perf_counter() - t, peak_kilobytes())"
    environment = os.environ | {
        "FITBENCH_SEED": str(SEED),
        "PYTHONPATH": str(Path(__file__).parent),
    }
    seconds, peak = subprocess.check_output([sys.executable, "-c", code], env=environment).split()
    return float(seconds), int(peak) / 1e6


def trees(folder: Path) -> None:
    print_header(
        "Tree, 10 folds and the final model",
        "Weka (s)",
        "One core (s)",
        "× Weka",
        "All cores (s)",
        "× Weka",
        "× scikit-learn, one core",
    )
    paths, ratios = {name: folder / "data" / f"{name}.arff" for name in TREE_SETS}, []
    for name, path in (paths | {"100,000 × 20": made(100_000, 20)}).items():
        table = read_table(path)
        theirs, one, every = weka(path, J48)[0], ten_folds(table, workers=SERIAL), ten_folds(table)
        is_numeric = not any(each.is_nominal for each in table.attributes[:-1])
        peer = (
            peer_ten_folds(DecisionTreeClassifier(criterion="entropy"), table) / one
            if is_numeric
            else ""
        )
        print_row(name, theirs, one, theirs / one, every, theirs / every, peer)
        ratios.append((theirs / one, theirs / every))
    one, every = (geometric_mean(each[:-1]) for each in zip(*ratios, strict=True))
    print_row("geometric mean of the six", "", "", one, "", every, "")


def learners(folder: Path) -> None:
    print_header("Job", "Ours (s)", "Peer", "Peer (s)", "× peer", "Remark")
    paths = [folder / "data" / f"{name}.arff" for name in NETWORK_SETS]
    theirs, right = np.sum(
        [weka(each, FUNCTIONS + "MultilayerPerceptron", budget=1) for each in paths], 0
    )
    tables = [*map(read_table, paths)]
    with closing(Processes(CORES.count, LEARNERS["ann"]().warm_up)) as workers:
        time.sleep(8)  # as in the window, they load their libraries before the first run
        ours = sum(ten_folds(table, "ann", workers) for table in tables)
    accuracy = np.mean(
        [run(each, Recipe(learner=LEARNERS["ann"]())).scores.accuracy for each in tables]
    )
    remark = f"{accuracy:.1%} right against {right / len(paths):.1f}%"
    print_row("Network, 10 folds, twelve small sets", ours, "Weka", theirs, theirs / ours, remark)

    table = read_table(path := made(5_000, 20))
    ours, kernel = ten_folds(table, "svm"), FUNCTIONS + "supportVector.RBFKernel -G 0.05"
    theirs = weka(path, FUNCTIONS + "SMO", "-N", "1", "-K", kernel)[0]
    print_row("RBF SVM, 10 folds, 5,000 × 20", ours, "Weka", theirs, theirs / ours, "")
    theirs = peer_ten_folds(make_pipeline(StandardScaler(), SVC()), table, CORES.count)
    print_row("the same", ours, "scikit-learn", theirs, theirs / ours, "both on all cores")

    for rows, labelled in (200_000, 0), (50_000, 5):
        table = skewed(rows, labelled)
        peer = SMOTENC(list(range(labelled))) if labelled else SMOTE()
        ours = best_seconds(lambda table=table: smote(table))
        theirs = best_seconds(
            lambda t=table, p=peer: p.fit_resample(t.values[:, :-1], t.values[:, -1])
        )
        peak = in_own_process(f"smote(skewed(200_000, {labelled}))")[1]
        job = f"SMOTE to balance, {rows:,} × 20, {labelled} nominal"
        print_row(
            job, ours, type(peer).__name__, theirs, theirs / ours, f"{peak:.2f} GB at 200,000"
        )


def one_core(folder: Path) -> None:
    """By processor time, so that a busy machine matters little."""
    print_header("Job, on one core", "Ours (s)", "Peer", "Peer (s)", "× peer", "Remark")
    trees = BaggingClassifier(DecisionTreeClassifier(criterion="entropy"), random_state=0)
    linear = Svm(kernel="linear")
    jobs = (
        (Bagging(), trees, 5_000, 20, 2),
        (LEARNERS["forest"](), RandomForestClassifier(random_state=0), 10_000, 20, 2),
        (
            LEARNERS["forest"](trees=10),
            RandomForestClassifier(10, random_state=0),
            3_000,
            20,
            1_000,
        ),
        (LEARNERS["knn"](), KNeighborsClassifier(weights="distance"), 20_000, 20, 2),
        (linear, LinearSVC(), 2_000, 20, 300),
        (linear, LinearSVC(), 3_000, 20, 300),
        (linear, LinearSVC(), 3_000, 200, 300),
    )
    for learner, peer, rows, attributes, classes in jobs:
        both = Sample.of(generated(rows + rows // 10, attributes, classes, SEED))
        training, test = both.take(np.arange(rows)), both.take(np.arange(rows, len(both)))
        fit_and_test(learner, training.take(np.arange(min(rows, 3_000))), test)  # loads kernels
        training = Sample.of(training.as_table())  # so that sorting its columns is timed too
        ours, right = processor_seconds(fit_and_test, learner, training, test)
        theirs, peer_right = processor_seconds(peer_fit_and_test, peer, training, test)
        job = f"{learner.name}, fit and test, {rows:,} × {attributes}, {classes:,} classes"
        remark = f"{right:.1%} right against {peer_right:.1%}"
        print_row(job, ours, "scikit-learn", theirs, theirs / ours, remark)

    table, plain = generated(20_000, 20, 100, SEED), Recipe(test=CrossValidation(folds=2))
    by_cost = plain.changed(costs={"aware": True})
    by_cost.warm_up()
    ours, theirs = (processor_seconds(run, table, recipe)[0] for recipe in (by_cost, plain))
    job = "Deciding by cost, two folds, 20,000 × 20, 100 classes"
    print_row(job, ours, "the tree alone", theirs, theirs / ours, "it fits six trees for one")

    smote(skewed(2_000, 0))
    ours, theirs = (processor_seconds(smote, skewed(rows, 0))[0] for rows in (200_000, 20_000))
    remark = f"{ours / theirs:.0f}× the time"
    print_row("SMOTE, 200,000 × 20", ours, "a tenth of the rows", theirs, theirs / ours, remark)


def processor_seconds(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The time that the work takes, and what it gives."""
    started = time.process_time()
    outcome = work(*arguments)
    return time.process_time() - started, outcome


def fit_and_test(learner: Learner, training: Sample, test: Sample) -> float:
    """The accuracy of one of our learners."""
    model = learner.fit(training, Context.plain(training))
    return np.mean(model.predict(test).decisions == test.classes)


def peer_fit_and_test(peer: Any, training: Sample, test: Sample) -> float:
    """The accuracy of one of scikit-learn's."""
    return peer.fit(training.values, training.classes).score(test.values, test.classes)


def skewed(rows: int, labelled: int) -> Table:
    table = generated(rows, 20, 10, SEED)
    table.values[:, -1] = table.values[:, -1] == 0
    table.values[:, :labelled] = np.digitize(table.values[:, :labelled], [-1, 0, 1])
    nominal = [Attribute(f"n{at}", Kind.NOMINAL, tuple("abcd")) for at in range(labelled)]
    return replace(table, attributes=(*nominal, *table.attributes[labelled:]))


def smote(table: Table) -> None:
    Recipe(learner=Majority(), sampler=Smote(balance=True)).fit(Sample.of(table))


def large(folder: Path) -> None:
    print_header("Job", "Ours (s)", "Peak (GB)", "Peer", "Peer (s)", "× peer")
    path = made(1_000_000, 20)
    ours, peak = min(in_own_process(f"read_table({str(path)!r})") for _ in range(3))
    theirs, size = weka(path, budget=15)[0], f"{path.stat().st_size / 1e6:.0f} MB"
    print_row(f"Load {size} of ARFF, in a new process", ours, peak, "Weka", theirs, theirs / ours)
    print_row(
        "Load the same as CSV",
        *in_own_process(f"read_table({str(made(1_000_000, 20, 2, 'csv'))!r})"),
        "",
        "",
        "",
    )
    path = made(100_000, 20)
    ours, theirs = (
        best_seconds(lambda: read_table(path)),
        best_seconds(lambda: arff.loads(path.read_text())),
    )
    print_row("Load 100,000 × 20", ours, "", "liac-arff", theirs, theirs / ours)
    for rows in 100_000, 1_000_000:
        setup = (
            f"table = generated({rows}, 20, 2, SEED); Recipe().fit(Sample.of(generated(600, 20)))"
        )
        ours, peak = in_own_process("Recipe().fit(Sample.of(table))", setup)
        peer = (
            "DecisionTreeClassifier(criterion='entropy').fit(table.values[:, :-1], table.classes)"
        )
        theirs = in_own_process(peer, setup)[0]
        print_row(f"One tree, {rows:,} × 20", ours, peak, "scikit-learn", theirs, theirs / ours)
    for name, source in (
        ("diabetes", f"read_table({str(dataset('diabetes'))!r})"),
        ("spambase", f"read_table({str(folder / 'data' / 'spambase.arff')!r})"),
        ("100,000 × 20", "generated(100_000, 20, 2, SEED)"),
    ):
        setup = f"table = {source}; Recipe(hba=dict()).fit(Sample.of(generated(600, 20)))"
        print_row(
            f"One Tree-HBA, {name}",
            *in_own_process("Recipe(hba={}).fit(Sample.of(table))", setup),
            "",
            "",
            "",
        )


def command_line(folder: Path) -> None:
    shapes = {
        "iris": dataset("iris"),
        "100,000 × 20": made(100_000, 20),
        "1,000,000 × 20": made(1_000_000, 20),
    }
    shapes |= {
        "2,000 × 2,000": made(2_000, 2_000),
        "20,000 × 20, 100 classes": made(20_000, 20, 100),
    }
    print_header("`fitbench run`, whole process (s)", *shapes)
    for options in (
        "",
        "--learner naive-bayes",
        "--learner logistic",
        "--resample od",
        "--folds 2 --cost-aware",
    ):
        command = [sys.executable, "-m", "fitbench.gui.entry", "run", *options.split()]
        times = (
            best_seconds(
                lambda p=path, c=command: subprocess.run([*c, p], capture_output=True, check=True),
                1,
            )
            for path in shapes.values()
        )
        print_row(f"`{options}`" if options else "the default tree", *times)


def window(folder: Path) -> None:
    shapes = {
        "iris": dataset("iris"),
        "credit-g": dataset("credit-g"),
        "100,000 × 20": made(100_000, 20),
    }
    shapes |= {"1,000,000 × 20": made(1_000_000, 20), "2,000 × 2,000": made(2_000, 2_000)}
    shapes["100 classes"] = made(20_000, 20, 100)
    script = [sys.executable, Path(__file__).with_name("window.py")]
    found = [json.loads(subprocess.check_output([*script, path])) for path in shapes.values()]
    print_header("Click to painted result, and longest stall (ms)", *shapes)
    for step in found[0]:
        print_row(step, *(each.get(step, "") for each in found))


def launching(folder: Path) -> None:
    print_header("Launch to a window", "Ours (s)", "Weka's Explorer (s)", "× Weka")
    ours = launch([sys.executable, "-m", "fitbench.gui.entry"], "^Fitbench$")
    theirs = launch(["java", "-cp", weka_jars(), "weka.gui.explorer.Explorer"], "Weka Explorer")
    print_row("best of five", ours, theirs, theirs / ours)


def launch(command: list[str], title: str) -> float:
    """Until X shows a window of this title. It needs xdotool."""

    def once() -> float:
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            search = ["xdotool", "search", "--onlyvisible", "--name", title]
            started = time.perf_counter()
            while subprocess.run(search, capture_output=True).returncode:
                if process.poll() is not None:
                    raise SystemExit(f"{command[0]} ended before it showed a window.")
                time.sleep(0.02)
            seconds = time.perf_counter() - started
            process.terminate()
        return seconds

    return min(once() for _ in range(5))


if __name__ == "__main__":
    parts = trees, learners, one_core, large, command_line, window, launching
    sections = {each.__name__: each for each in parts}
    print(f"Seed {SEED}, {CORES.count} cores")
    for name in sys.argv[2:] or sections:
        sections[name](Path(sys.argv[1]))
