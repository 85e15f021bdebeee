"""Time the loading of 150 MB of CSV beside `pandas.read_csv`.

uv run benchmarks/reading.py [MEGABYTES]

Each figure is the best of three, in one process with the libraries loaded. Processor time counts
every thread. A ratio above 1 means that Fitbench is faster.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from peers import print_header, print_row

# isort: split
import numpy as np
import pandas as pd

from fitbench.engine.data.files import read_table

ROWS = 50_000  # these are repeated up to the size wanted


def tables() -> dict[str, pd.DataFrame]:
    """A table of decimals, and one with whole numbers, labels, dates and missing values too."""
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(random.normal(size=(ROWS, 20)).round(4)).add_prefix("x")
    mixed = numbers.iloc[:, :8].mask(random.random((ROWS, 8)) < 0.05)
    for index in range(5):
        mixed[f"count{index}"] = random.integers(0, 1000, ROWS)
        mixed[f"kind{index}"] = random.choice(["north", "south", "east", "far west"], ROWS)
    mixed["seen"] = np.datetime64("2020-01-01") + random.integers(0, 1000, ROWS)
    target = random.choice(["no", "yes"], ROWS)
    return {"decimals": numbers.assign(target=target), "mixed": mixed.assign(target=target)}


def seconds(work: Callable[[], object]) -> np.ndarray:
    """By the clock, and in processor time."""
    clock, processor = time.perf_counter(), time.process_time()
    work()
    return np.array([time.perf_counter() - clock, time.process_time() - processor])


def main(megabytes: float) -> None:
    """Print a row for each table."""
    print_header("CSV", "Fitbench, s", "pandas, s", "Ratio", "Ratio in processor time")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, frame in tables().items():
            header, _, rows = frame.to_csv(index=False).partition("\n")
            path.write_text(header + "\n" + rows * round(megabytes * 1e6 / len(rows)))
            readers = partial(read_table, path), partial(pd.read_csv, path)
            ours, theirs = np.min([[seconds(read) for read in readers] for _ in range(3)], axis=0)
            size = f"{path.stat().st_size / 1e6:.0f} MB, {name}"
            print_row(size, ours[0], theirs[0], *(theirs / ours))


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 150)
