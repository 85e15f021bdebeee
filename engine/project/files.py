"""Saving and opening a project."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.table import Table
from fitbench.engine.project.archive import Format, opened, write_archive
from fitbench.engine.project.encoding import Unpacker, Unreadable
from fitbench.engine.project.version_1 import migrate_version_1
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.text import text_report
from fitbench.engine.result import Result
from fitbench.engine.studies import catalogue  # noqa: F401 (it registers the studies' types)
from fitbench.engine.studies.experiment.design import Experiment

PROJECT = Format("fitbench", "project", "project.json", migrations=(migrate_version_1,))


@dataclass(frozen=True)
class Project:
    """The data on show, the recipe being edited, and the finished runs."""

    source: Table  # as read
    table: Table  # as prepared
    recipe: Recipe
    runs: tuple[Result, ...]
    experiments: tuple[Experiment, ...] = ()
    unreadable: tuple[object, ...] = ()  # runs and experiments that were skipped; saving keeps them
    notes: tuple[str, ...] = ()  # from opening


def save_project(
    project: Project, path: Path | str, progress: Progress = silent, private: bool = False
) -> None:
    """Write the project. A `private` file can be read by its owner alone."""
    runs = (*project.unreadable, *project.runs, *project.experiments)
    parts = {"source": project.source, "table": project.table, "recipe": project.recipe}
    write_archive(PROJECT, parts | {"runs": runs}, path, progress, private)


def open_project(path: Path | str, progress: Progress = silent) -> Project:
    """Read a project of any version. A run that cannot be read is set aside, with a note."""
    with opened(PROJECT, Path(path), progress) as (index, unpacker):
        source, table, recipe = (
            unpacker.unpack(index[key]) for key in ("source", "table", "recipe")
        )
        if not (isinstance(source, Table) and isinstance(table, Table)) or len(table) > len(source):
            raise ValueError("the project has no data")
        runs, experiments, unreadable, notes = [], [], [], []
        for number, entry in enumerate(index["runs"], 1):
            run = unpacker.unpack(entry)
            if isinstance(run, Experiment):
                experiments.append(run)
                continue
            if _can_be_reported(run):
                runs.append(run)
                continue
            unreadable.append(run)
            notes.append(
                f"Run {number} of {len(index['runs'])} cannot be read, and is skipped. "
                "Saving keeps it in the file."
            )
        if isinstance(recipe, Unreadable):
            recipe = _preparation_alone(index["recipe"], unpacker)
            notes.append("The settings that were being edited cannot be read, so they are reset.")
        if not isinstance(recipe, Recipe):
            raise ValueError("the project has no recipe")
        return Project(
            source, table, recipe, tuple(runs), tuple(experiments), tuple(unreadable), tuple(notes)
        )


def _can_be_reported(run: object) -> bool:
    """A run whose parts do not fit together is found now, and not later in some view."""
    try:
        return isinstance(run, Result) and bool(text_report(run, 100))
    except MemoryError:
        raise
    except Exception:
        return False


def _preparation_alone(stored: dict[str, Any], unpacker: Unpacker) -> object:
    return unpacker.unpack({"recipe": {"preparation": stored["recipe"]["preparation"]}})
