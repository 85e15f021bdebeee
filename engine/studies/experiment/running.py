"""Running the cells of an experiment that have not run, one data set in memory at a time."""

from collections.abc import Callable, Sequence

from fitbench.engine.core.errors import InputError, LostWorkersError
from fitbench.engine.core.progress import Progress, part_of, silent
from fitbench.engine.data.origin import source_file
from fitbench.engine.data.table import Table
from fitbench.engine.metrics.measures import MEASURES
from fitbench.engine.result import Result
from fitbench.engine.runner import run
from fitbench.engine.studies.comparison import obstacle, parts_of, scores_by_fold
from fitbench.engine.studies.experiment.design import Cell, DataSet, Experiment
from fitbench.engine.workers import SERIAL, Workers

_NO_MEMORY = "There is not enough memory."


def run_experiment(
    experiment: Experiment,
    workers: Workers = SERIAL,
    progress: Progress = silent,
    recorded: Callable[[], object] = lambda: None,
    open_tables: Sequence[Table] = (),
) -> None:
    """Fill in the experiment's cells, and try the failed ones again.

    `recorded` is called after each. `open_tables` stand in for files that are gone.
    """
    columns = range(len(experiment.recipes))
    total = len(experiment.data_sets) * len(columns)
    for row, data_set in enumerate(experiment.data_sets):
        if all(_has_scores(experiment.cell(row, column)) for column in columns):
            continue
        progress(f"Reading {data_set.name}", row * len(columns) / total)
        try:
            source = table_of(data_set, open_tables)
        except (InputError, MemoryError) as error:
            for column in columns:
                if not _has_scores(experiment.cell(row, column)):
                    experiment.record(row, column, _failed(error))
            recorded()
            continue
        for column, name in enumerate(experiment.recipe_names):
            cell = experiment.cell(row, column)
            if cell and not cell.failure and cell.checksum == source.reading.checksum:
                continue  # a file that has changed since has its whole row run again
            part = part_of(
                progress, f"{name} on {data_set.name}", row * len(columns) + column, total
            )
            try:
                result = run(source, experiment.recipe_for(row, column), workers, part)
                cell = _scored(result, experiment)
            except LostWorkersError:
                raise  # every other cell would fail too
            except (InputError, MemoryError) as error:
                cell = _failed(error)
            experiment.record(row, column, cell)
            recorded()


def table_of(data_set: DataSet, open_tables: Sequence[Table] = ()) -> Table:
    """The data set's table: from its file or, if that is gone, from among those that are open."""
    if not data_set.file.exists():
        for table in open_tables:
            if source_file(table) == data_set.file:
                return table
    return data_set.read()


def _has_scores(cell: Cell | None) -> bool:
    return cell is not None and not cell.failure


def _failed(error: Exception) -> Cell:
    return Cell(failure=_NO_MEMORY if isinstance(error, MemoryError) else str(error))


def _scored(result: Result, experiment: Experiment) -> Cell:
    """All recipes are scored by the same costs: the first that any of them has."""
    priced = next((each for each in experiment.recipes if each.costs), result.recipe)
    costs = priced.cost_matrix(result.table, result.positive)
    reason = obstacle(result)
    scores = scores_by_fold(result, result.predictions, MEASURES, costs)
    by_id = {str(measure.id): row for measure, row in zip(MEASURES, scores, strict=True)}
    parts = 0 if reason else parts_of(result)
    return Cell(by_id, parts, reason, result.source.reading.checksum)
