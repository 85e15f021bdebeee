"""The slides' experiments, as stored recipes."""

import json
from pathlib import Path

from fitbench.datasets import SUMMARIES, dataset
from fitbench.engine.core.settings import Settings
from fitbench.engine.recipe import Recipe
from fitbench.resources import resource


class Example(Settings):
    name: str
    data: str
    recipes: tuple[Recipe, ...]
    page: str  # the view to end on
    text: str

    @property
    def path(self) -> Path:
        return (
            dataset(self.data)
            if self.data in SUMMARIES
            else resource("examples") / f"{self.data}.arff"
        )


def examples() -> list[Example]:
    stored = json.loads((resource("examples") / "examples.json").read_bytes())
    return [Example(**each) for each in stored]
