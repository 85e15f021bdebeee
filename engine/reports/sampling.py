from fitbench.engine.reports.grid import Grid
from fitbench.engine.result import Result


def sampling_grids(result: Result) -> list[Grid]:
    return []
