"""Small experiments for teaching, as stored recipes."""

import json
from pathlib import Path

from fitbench.datasets import SUMMARIES, dataset
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.evaluation_methods import SuppliedFile
from fitbench.engine.recipe import Recipe
from fitbench.resources import resource


class Example(Settings):
    """Some runs on one data set, and a caption that says what to see in them."""

    name: str
    data: str  # a bundled set, or a file among the examples
    test_data: str | None = None  # likewise, to test every run on
    recipes: tuple[Recipe, ...]
    added_points: tuple[tuple[float, float, int], ...] = ()  # for Regions: two values and a class
    page: str  # the view to end on
    text: str

    @property
    def path(self) -> Path:
        """The data's file."""
        return _path_of(self.data)

    @property
    def runs(self) -> list[Recipe]:
        """The recipes as they are started."""
        if self.test_data is None:
            return list(self.recipes)
        test = SuppliedFile(path=_path_of(self.test_data))
        return [recipe.changed(test=test) for recipe in self.recipes]


def examples() -> list[Example]:
    """All of them, in the order of their menu."""
    stored = json.loads((resource("examples") / "examples.json").read_bytes())
    return [Example(**each) for each in stored]


def _path_of(name: str) -> Path:
    return dataset(name) if name in SUMMARIES else resource("examples") / f"{name}.arff"
