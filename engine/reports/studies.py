"""Fitting graphs and learning curves, as tables."""

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.reports.choosing import loss_title
from fitbench.engine.result import Result
from fitbench.engine.studies.error_graph import ErrorGraph


def graph_grid(result: Result, title: str, x_title: str, graph: ErrorGraph) -> Grid:
    columns = graph.mean(graph.training), graph.mean(graph.held_out), graph.spread(graph.held_out)
    rows = [
        [f"{place:.6g}", *(fixed(figure, 2) for figure in figures)]
        for place, *figures in zip(graph.places, *columns, strict=True)
    ]
    loss = loss_title(result)
    return Grid(title, [x_title, f"Training {loss}", f"Held-out {loss}", "Std. dev."], rows)
