"""HBA beside its base learner, and the table of Pham and Triantaphyllou's slides."""

from collections.abc import Sequence
from dataclasses import replace

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent, trimmed
from fitbench.engine.meta.hba.model import COST_AWARE, PLAIN, REASON
from fitbench.engine.meta.hba.spheres import Spheres
from fitbench.engine.meta.hba.system import Reason
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.result import Result

HEADER = ["FP", "FP rate", "FN", "FN rate", "UC", "UC rate", "TC", "By spheres"]


def rivals(result: Result) -> dict[str, Scores]:
    """The plain base, the cost-aware base and HBA, on the same tested rows."""
    tested = result.predictions
    plain, aware = (replace(tested, decisions=tested.extras[key]) for key in (PLAIN, COST_AWARE))
    name = result.recipe.changed(hba=None, costs=None).name
    return {
        name: Scores(plain),
        f"{name}, by cost": Scores(aware),
        result.recipe.name: result.scores,
    }


def share_by_spheres(result: Result) -> float:
    tested = result.predictions
    return float(tested.weights @ (tested.extras[REASON] >= Reason.BALL)) / result.scores.total


def _lines(result: Result) -> list[list[str]]:
    def figures(scores: Scores) -> list[str]:
        counts = scores.mistakes(result.positive)
        cells = [cell for n in counts for cell in (trimmed(n, 2), percent(n / scores.total))]
        share = percent(share_by_spheres(result)) if scores is result.scores else ""
        return [*cells, fixed(scores.total_cost(result.costs), 1), share]

    return [[name, *figures(scores)] for name, scores in rivals(result).items()]


def hba_grids(result: Result) -> list[Grid]:
    if not result.recipe.hba:
        return []
    return [Grid("HBA beside its base learner", ["Model", *HEADER], _lines(result))]


def slides_grid(results: Sequence[tuple[str, Result]]) -> Grid:
    """Each HBA run comes with the name of its cost case."""
    rows = [[case, *line] for case, result in results for line in _lines(result)]
    return Grid("The slides' table", ["Costs", "Model", *HEADER], rows)


def spheres_grid(spheres: Spheres, labels: Sequence[str]) -> Grid:
    columns = (
        each.tolist() for each in (spheres.labels, spheres.sizes, spheres.radii, spheres.degrees)
    )
    rows = [
        [str(number), labels[label], str(size), f"{radius:.2f}", f"{degree:.2f}"]
        for number, (label, size, radius, degree) in enumerate(zip(*columns, strict=True), 1)
    ]
    return Grid("Spheres", ["#", "Class", "Rows", "Radius", "HD"], rows)
