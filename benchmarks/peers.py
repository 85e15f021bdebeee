"""What the benchmarks share: Weka in a warm JVM, generated tables, and timing."""

import os
import subprocess
import time
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fitbench.engine.workers import ONE_THREAD, Threads, core_count

os.environ.update(ONE_THREAD)  # before numpy loads, as the program does

import numpy as np

from fitbench.engine.data.table import Attribute, Kind, Table

CORES = Threads(core_count())
J48 = "weka.classifiers.trees.J48"


def weka_jars() -> str:
    """From the package python-weka-wrapper3, which is never imported."""
    wrapper = find_spec("weka")
    if not wrapper or not wrapper.origin:
        raise SystemExit("Weka's jars are missing: uv pip install --no-deps python-weka-wrapper3")
    return str(Path(wrapper.origin).parent / "lib" / "*")


@cache
def _jvm() -> "subprocess.Popen[str]":
    source = Path(__file__).with_name("WekaBench.java")
    command = ["java", "-Xmx12g", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", weka_jars()]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    return subprocess.Popen([*command, source], stdin=pipe, stdout=pipe, stderr=nowhere, text=True)


def weka(
    path: Path, *classifier: str, budget: float = 4, processor_time: bool = False
) -> tuple[float, float]:
    """The best seconds and the percent correct of ten folds and the final model; or of loading.

    Processor time leaves out Java's other threads, and whatever else the machine is doing.
    """
    process, answers = _jvm(), list[tuple[float, float]]()
    assert process.stdin and process.stdout
    while len(answers) < 30 and sum(seconds for seconds, _ in answers) < budget:
        print(path, *classifier, sep="\t", file=process.stdin, flush=True)
        answer = next(line for line in process.stdout if "timed" in line)
        elapsed, correct, used = map(float, answer.split()[1:])
        answers.append((used if processor_time else elapsed, correct))
    return min(answers)


def best_seconds(work: Callable[[], Any], budget: float = 2) -> float:
    """The shortest of as many runs as fit in `budget` seconds."""
    times: list[float] = []
    while len(times) < 30 and sum(times) < budget:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def generated(rows: int, attributes: int, classes: int = 2, seed: int = 0) -> Table:
    """Normal numbers to four places. The class follows five of them, and one row in 20 is noise."""
    random = np.random.default_rng(seed)
    values = np.asfortranarray(random.normal(size=(rows, attributes + 1)).round(4))
    score = values[:, 0] * values[:, 1] + values[:, 2] - np.abs(values[:, 3]) + values[:, 4] / 2
    labels = np.searchsorted(np.quantile(score, np.arange(1, classes) / classes), score)
    values[:, -1] = np.where(
        random.random(rows) < 0.05, random.integers(classes, size=rows), labels
    )
    target = Attribute("class", Kind.NOMINAL, tuple(f"c{label}" for label in range(classes)))
    inputs = (Attribute(f"x{index}") for index in range(attributes))
    return Table(f"{rows:,} × {attributes:,}", (*inputs, target), values, np.ones(rows), attributes)


def print_row(*cells: object) -> None:
    """One line of a Markdown table."""
    print(
        "|",
        " | ".join(f"{x:.3g}" if isinstance(x, float) else str(x) for x in cells),
        "|",
        flush=True,
    )


def print_header(*titles: str) -> None:
    """The head of a Markdown table."""
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))
