"""The inner folds on which boosted trees and Auto are both fitted and scored."""

import numpy as np

from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, inner_splits

SMALL_ROWS = 5_000  # up to here, every row is held out once
LARGE_TABLE_PARTS = 10
ROWS_PER_FOLD = 400  # on a larger table, the held-out rows that stand in for each fold,
UNCOMMON_ROWS_PER_FOLD = 20  # and how many of those must be outside the commonest class


def sized_splits(rows: Sample, folds: int, seed: int) -> list[Split]:
    """This many folds of a small table; of a large one, as few tenths as give a steady score."""
    if len(rows) <= SMALL_ROWS:
        return inner_splits(rows, folds, seed)
    splits = inner_splits(rows, LARGE_TABLE_PARTS, seed)
    commonest = np.bincount(rows.classes).argmax()
    held = np.cumsum([len(split.held_out) for split in splits])
    uncommon = np.cumsum([np.sum(split.held_out.classes != commonest) for split in splits])
    too_few = (held < folds * ROWS_PER_FOLD) | (uncommon < folds * UNCOMMON_ROWS_PER_FOLD)
    return splits[: min(int(too_few.sum()) + 1, folds)]
