"""The tables of a run with HBA."""

from collections.abc import Sequence

from fitbench.engine.core.grid import Grid
from fitbench.engine.meta.hba.spheres import Spheres
from fitbench.engine.result import Result
from fitbench.engine.studies.hba_table import HEADER, rival_lines


def hba_grids(result: Result) -> list[Grid]:
    if not result.recipe.hba:
        return []
    return [Grid("HBA beside its base learner", ["Model", *HEADER], rival_lines(result))]


def spheres_grid(spheres: Spheres, labels: Sequence[str]) -> Grid:
    columns = (
        each.tolist() for each in (spheres.labels, spheres.sizes, spheres.radii, spheres.degrees)
    )
    rows = [
        [str(number), labels[label], str(size), f"{radius:.2f}", f"{degree:.2f}"]
        for number, (label, size, radius, degree) in enumerate(zip(*columns, strict=True), 1)
    ]
    return Grid("Spheres", ["#", "Class", "Rows", "Radius", "HD"], rows)
