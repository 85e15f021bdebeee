"""Running one of the slides' experiments."""

from fitbench.engine.data.files import read_table
from fitbench.engine.data.table import Table
from fitbench.engine.studies.examples import Example
from fitbench.gui.state import State


def open_example(state: State, example: Example) -> None:
    *first, last = example.recipes

    def show(_: object) -> None:
        state.show_page(example.page)
        state.noted.emit(example.text)

    def start(source: Table) -> None:
        state.set_data(source, last.preparation, last.preparation.apply(source))
        state.edit_recipe(**dict(last))
        for recipe in first:
            state.start(recipe)
        state.start(last, then=show)

    state.tasks.start(lambda progress: read_table(example.path, progress=progress), start)
