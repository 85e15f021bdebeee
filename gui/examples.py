"""Running one of the examples."""

from weakref import WeakKeyDictionary

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.origin import read_source
from fitbench.engine.data.table import Table
from fitbench.engine.result import Result
from fitbench.engine.studies.examples import Example
from fitbench.gui.carrying import Data
from fitbench.gui.state import State

STARTING_POINTS: WeakKeyDictionary[Result, Floats] = WeakKeyDictionary()
"""For an example's run, the points that Regions adds on first showing it."""


def open_example(state: State, example: Example) -> None:
    """Open the example's data, start its runs, and show the page that it is about.

    The form keeps the user's own recipe, so that nothing of the example lingers in later runs.
    """
    *first, last = example.runs

    def show(result: Result) -> None:
        if example.added_points:
            STARTING_POINTS[result] = np.array(example.added_points)
            state.studied.emit()
        state.show_page(example.page)
        state.noted.emit(example.text)

    def start(source: Table) -> None:
        state.set_data(Data.of(source, last.preparation))
        for recipe in first:
            state.start(recipe)
        state.start(last, then=show)

    state.tasks.start(lambda progress: read_source(example.path, progress=progress), start)
