"""What an experiment consists of, and the fold scores that it has gathered so far."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from fitbench.datasets import SUMMARIES, dataset
from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.stored import stored
from fitbench.engine.data.files import SUFFIXES, ReadOptions
from fitbench.engine.data.origin import read_source, source_file
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.recipe import Recipe


@stored("experiment-data")
@dataclass(frozen=True)
class DataSet:
    """Where a data set is, and how it is read. Its rows are not kept."""

    name: str
    path: str  # or the name of a bundled set, which is at another path on another machine
    options: str = "{}"  # for reading, as JSON
    preparation: str = ""  # its own roles and filters, as JSON; else each recipe's apply

    @classmethod
    def at(cls, path: Path, options: str = "{}") -> "DataSet":
        """The file at this path."""
        name = path.name.removesuffix(".gz").rpartition(".")[0] or path.name
        is_bundled = name in SUMMARIES and path.resolve() == dataset(name).resolve()
        return cls(name, name if is_bundled else str(path.absolute()), options)

    @classmethod
    def like(cls, source: Table, preparation: Preparation) -> "DataSet":
        """An open table, with its roles and the filters that name its attributes."""
        plain = cls.at(source_file(source), source.reading.options)
        own = tuple(each for each in preparation.filters if not _suits_any_data(each))
        return cls(
            source.name,
            plain.path,
            plain.options,
            preparation.changed(filters=own).model_dump_json(),
        )

    @property
    def file(self) -> Path:
        """Where it is on this machine."""
        return dataset(self.path) if self.path in SUMMARIES else Path(self.path)

    def read(self, progress: Progress = silent) -> Table:
        """The table as it is now."""
        return read_source(self.file, ReadOptions(**json.loads(self.options)), progress)


def data_files_in(folder: Path) -> list[Path]:
    """The files in a folder whose names end as data files' do, in order."""
    try:
        files = sorted(path for path in folder.iterdir() if path.is_file())
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
    return [
        path for path in files if path.name.lower().endswith(SUFFIXES) and path.name[0] not in ".~"
    ]


def for_any_data(recipe: Recipe) -> Recipe:
    """A run's recipe, without whatever names the attributes or classes of its own data."""
    filters = tuple(filter(_suits_any_data, recipe.preparation.filters))
    costs = None if recipe.costs and recipe.costs.table else recipe.costs
    return recipe.changed(preparation=Preparation(filters=filters), costs=costs, subgroup=None)


def _suits_any_data(step: object) -> bool:
    return getattr(step, "learns", False) and not getattr(step, "names", ())


@stored("experiment-cell")
@dataclass(frozen=True, eq=False)
class Cell:
    """One recipe on one data set: its score in each fold, or else why it has none."""

    scores: dict[str, Floats] = field(default_factory=dict)  # by the measure's id
    parts: float = 0  # how many of its test sets the rows would fill
    obstacle: str = ""  # why its scores allow no t-test
    checksum: str = ""  # of the file when it was read
    failure: str = ""


@stored("experiment")
@dataclass(frozen=True, eq=False)
class Experiment:
    """Data sets × recipes. The recipes share one way of testing and one seed, so folds pair up."""

    data_sets: tuple[DataSet, ...]
    recipes: tuple[Recipe, ...]
    cells: dict[str, Cell] = field(default_factory=dict)  # filled in as it runs

    def validate(self) -> None:
        """Raise ValueError unless it has data sets and recipes."""
        if not (self.data_sets and self.recipes):
            raise ValueError("the experiment is empty")

    def cell(self, row: int, column: int) -> Cell | None:
        """The outcome of a data set and a recipe, by their places; None if it has not run."""
        return self.cells.get(f"{row} {column}")

    def record(self, row: int, column: int, cell: Cell) -> None:
        """Keep an outcome."""
        self.cells[f"{row} {column}"] = cell

    @property
    def waiting(self) -> int:
        """How many cells have not run."""
        return len(self.data_sets) * len(self.recipes) - len(self.cells)

    @property
    def recipe_names(self) -> list[str]:
        """Each recipe's name, numbered if an earlier one has it too."""
        return _distinct([recipe.name for recipe in self.recipes])

    @property
    def data_names(self) -> list[str]:
        """Each data set's name, likewise."""
        return _distinct([each.name for each in self.data_sets])

    def recipe_for(self, row: int, column: int) -> Recipe:
        """What an ordinary run of one cell is given."""
        recipe, own = self.recipes[column], self.data_sets[row].preparation
        if not own:
            return recipe
        preparation = Preparation.checked(**json.loads(own))
        filters = (*preparation.filters, *recipe.preparation.filters)
        return recipe.changed(preparation=preparation.changed(filters=filters))


def _distinct(names: list[str]) -> list[str]:
    counts = (names[: place + 1].count(name) for place, name in enumerate(names))
    return [
        name if count == 1 else f"{name} ({count})"
        for name, count in zip(names, counts, strict=True)
    ]
