"""Running one of the slides' experiments."""

from fitbench.engine.data.origin import read_source
from fitbench.engine.data.table import Table
from fitbench.engine.studies.examples import Example
from fitbench.gui.carrying import Data
from fitbench.gui.state import State


def open_example(state: State, example: Example) -> None:
    """Open the example's data, start its runs, and show the page that it is about."""
    *first, last = example.recipes

    def show(_: object) -> None:
        state.show_page(example.page)
        state.noted.emit(example.text)

    def start(source: Table) -> None:
        state.set_data(Data.of(source, last.preparation))
        state.edit_recipe(**dict(last))
        for recipe in first:
            state.start(recipe)
        state.start(last, then=show)

    state.tasks.start(lambda progress: read_source(example.path, progress=progress), start)
