"""How the model from all rows chose its attributes and its complexity."""

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.meta.selection import Selection
from fitbench.engine.meta.tuning import Tuning
from fitbench.engine.result import Result


def loss_title(result: Result) -> str:
    return "total cost (TC)" if result.recipe.costs else "error (%)"


def loss_axis(result: Result) -> str:
    title = loss_title(result)
    return title[0].upper() + title[1:]


def choosing_grids(result: Result) -> list[Grid]:
    grids, loss = [], f"Inner {loss_title(result)}"
    if selection := result.description.detail(Selection):
        rows = [
            [step.name, str(number), fixed(step.cost, 2), "kept" if step.kept else "no gain: stop"]
            for number, step in enumerate(selection.steps, 1)
        ]
        header = ["Attribute added", "Step", loss, "Verdict"]
        grids.append(Grid("Forward selection (full training set)", header, rows))
    if tuning := result.description.detail(Tuning):
        rows = [
            [f"{value:g}", fixed(cost, 2), "chosen" if value == tuning.value else ""]
            for value, cost in zip(tuning.axis.values, tuning.costs, strict=True)
        ]
        grids.append(Grid("Tuning (full training set)", [tuning.axis.title, loss, "Verdict"], rows))
    return grids
