"""Held-out total cost of HBA and its base learners, on five sets in three cases of costs.

uv run benchmarks/hba.py FOLDER    (FOLDER holds data/)
"""

import sys
from itertools import product
from pathlib import Path

from peers import print_header, print_row

# isort: split
import numpy as np

from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.files import read_table
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.hba.settings import Hba
from fitbench.engine.meta.hba.thresholds import Thresholds
from fitbench.engine.metrics.costs import PRESETS, Costs
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.hba_table import rivals, share_by_spheres
from fitbench.engine.workers import core_count
from fitbench.engine.workers.processes import Processes

SETS = "diabetes", "breast.w", "heart.statlog", "liver-disorders", "fourclass"
BASES = "tree", "svm", "ann"
UNEXPANDED = Hba(preset="published", linear=False).by_hand(Thresholds())
TITLES = "Plain base", "Cost-aware base", "Unexpanded spheres", "Published", "Balanced"


def cell(table: Table, kind: str, costs: tuple[float, float, float]) -> list[float]:
    """The five total costs, and the share that the balanced preset's spheres decided."""
    labels = Preparation().apply(table).class_attribute.labels
    recipe = Recipe(
        preparation=Preparation(positive=labels[1]),
        learner=LEARNERS[kind](),
        costs=Costs(fp=costs[0], fn=costs[1], uc=costs[2]),
        test=CrossValidation(folds=5, repeats=3),
    )
    runs = [
        run(table, recipe.changed(hba=hba)) for hba in (UNEXPANDED, Hba(preset="published"), Hba())
    ]
    plain, aware, _ = (each.total_cost(runs[-1].costs) for each in rivals(runs[-1]).values())
    return [plain, aware, *(each.total_cost for each in runs), share_by_spheres(runs[-1])]


def main(folder: Path) -> None:
    tables = [read_table(folder / "data" / f"{name}.arff") for name in SETS]
    jobs = [
        (cell, table, kind, costs)
        for costs, table, kind in product(PRESETS.values(), tables, BASES)
    ]
    workers = Processes(core_count(), Recipe().warm_up)
    found = np.reshape(
        workers.run(jobs, lambda done: None), (len(PRESETS), len(SETS), len(BASES), -1)
    )
    workers.close()
    print_header("Costs", "Set", *TITLES, "By spheres", "Worst excess")
    for costs, case in zip(PRESETS.values(), found, strict=True):
        for name, cells in (*zip(SETS, case, strict=True), ("**mean**", np.vstack(case))):
            *totals, share = cells.mean(axis=0)
            excess = (cells[:, 4] - cells[:, 1]).max()
            figures = *(f"{each:.1f}" for each in totals), f"{share:.0%}", f"{excess:.1f}"
            print_row(", ".join(f"{each:g}" for each in costs), name, *figures)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
