"""The tables of a run with HBA."""

from collections.abc import Sequence

from fitbench.engine.core.grid import Grid
from fitbench.engine.meta.hba.space import SphereSpace
from fitbench.engine.meta.hba.spheres import Spheres
from fitbench.engine.meta.hba.trace import HbaTrace
from fitbench.engine.result import Result
from fitbench.engine.studies.hba_table import rival_header, rival_lines


def hba_grids(result: Result) -> list[Grid]:
    """HBA beside its base learner and, if it learned any, its axis weights."""
    trace = result.description.find(HbaTrace)
    if not result.recipe.hba or not trace:
        return []
    grids = [Grid("HBA beside its base learner", rival_header(result), rival_lines(result))]
    if trace.covering.axis_weights is not None:
        grids.append(axis_weights_grid(trace.covering.space(result.table)))
    return grids


def axis_weights_grid(space: SphereSpace) -> Grid:
    """How far each attribute is stretched, beside the one that is stretched most."""
    encoder, stretch = space.encoder, space.stretch
    weights = dict(zip(encoder.sources.tolist(), stretch / stretch.max(initial=0), strict=True))
    heaviest_first = sorted(weights, key=lambda position: -weights[position])
    rows = [[encoder.attributes[at].name, f"{weights[at]:.2f}"] for at in heaviest_first]
    return Grid("HBA's axis weights", ["Attribute", "Weight"], rows)


def spheres_grid(spheres: Spheres, labels: Sequence[str]) -> Grid:
    """A line for each sphere, numbered from 1."""
    rows = [
        [
            str(at + 1),
            labels[spheres.labels[at]],
            str(spheres.sizes[at]),
            f"{spheres.radii[at]:.2f}",
            f"{spheres.degrees[at]:.2f}",
        ]
        for at in range(len(spheres))
    ]
    return Grid("Spheres", ["#", "Class", "Rows", "Radius", "HD"], rows)
