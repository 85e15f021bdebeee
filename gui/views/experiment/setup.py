"""The dialog in which an experiment's data sets and recipes are ticked."""

from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QListWidget, QListWidgetItem, QWidget

from fitbench.datasets import SUMMARIES, dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.recipe import Recipe
from fitbench.engine.studies.experiment.design import (
    DataSet,
    Experiment,
    data_files_in,
    for_any_data,
)
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Card, Notice, label, link, row, tooltip
from fitbench.gui.widgets.dialogs import Dialog
from fitbench.gui.widgets.forms import SettingsForm

T = TypeVar("T")


class TickList(QListWidget, Generic[T]):
    """Named values, each with a check box."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._values: list[T] = []

    def offer(self, value: T, text: str, help: str = "", is_ticked: bool = False) -> None:
        """Add a line, unless the value has one."""
        if value not in self._values:
            self._values.append(value)
            item = QListWidgetItem(text)
            item.setToolTip(tooltip(help) if help else "")
            item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
            self.addItem(item)

    def ticked(self) -> list[T]:
        """In the list's order."""
        states = (self.item(place).checkState() for place in range(self.count()))
        pairs = zip(self._values, states, strict=True)
        return [value for value, state in pairs if state == Qt.CheckState.Checked]

    def tick_all(self) -> None:
        """Tick every line or, if all are ticked, none."""
        is_full = len(self.ticked()) == self.count()
        for place in range(self.count()):
            self.item(place).setCheckState(
                Qt.CheckState.Unchecked if is_full else Qt.CheckState.Checked
            )


class ExperimentDialog(Dialog):
    """The first ticked recipe is the baseline, until another is chosen."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, "New experiment", "Start")
        self._seed = state.recipe.seed
        self._data, self._recipes = TickList[DataSet]("Data sets"), TickList[Recipe]("Recipes")
        self._offer_data(state)
        self._offer_recipes(state)
        self._test, self._size = SettingsForm(CrossValidation(repeats=10)), label("", "muted")
        self._test.setFixedWidth(240)
        self._refusal = Notice()
        folder = link("Add a folder…", self._choose_folder, "Tick every data file in a folder")
        everything = link("All", self._data.tick_all, "Tick all the data sets, or none")
        lists = row(
            (Card("Data sets", self._data, everything, folder), 1),
            (Card("Recipes", self._recipes), 1),
        )
        self.fill((lists, 1), row(self._test, (self._size, 1), gap=20), self._refusal)
        for signal in (self._data.itemChanged, self._recipes.itemChanged, self._test.edited):
            signal.connect(self._count)
        self._count()
        self.resize(760, 560)

    def experiment(self) -> Experiment:
        """What is ticked."""
        test = self._test.settings
        recipes = (each.changed(test=test, seed=self._seed) for each in self._recipes.ticked())
        return Experiment(tuple(self._data.ticked()), tuple(recipes))

    def add_folder(self, folder: Path) -> None:
        """List and tick its data files."""
        try:
            paths = data_files_in(folder)
        except InputError as error:
            self._refusal.say(error)
            return
        self._refusal.say("" if paths else f"{folder.name} holds no data files.")
        for path in paths:
            self._data.offer(DataSet.at(path), path.name, str(path), is_ticked=True)
        self._data.scrollToBottom()
        self._count()

    def _offer_data(self, state: State) -> None:
        opened = [(state.data.source, state.recipe.preparation)]
        opened += [(run.source, run.recipe.preparation) for run in reversed(state.runs)]
        paths: set[str] = set()
        for source, preparation in opened:
            data_set = DataSet.like(source, preparation)
            if data_set.path not in paths:
                help = "With its class, groups and filters as they are set here."
                self._data.offer(data_set, source.name, help, is_ticked=not paths)
                paths.add(data_set.path)
        for name, summary in SUMMARIES.items():
            if name not in paths:
                self._data.offer(DataSet.at(dataset(name)), name, summary)

    def _offer_recipes(self, state: State) -> None:
        help = "An earlier run's settings, without those that name its own attributes or classes."
        for run in state.runs:
            recipe = for_any_data(run.recipe).changed(test=CrossValidation(), seed=1)
            self._recipes.offer(recipe, state.title_of(run), help, is_ticked=run is state.selected)
        for learner in LEARNERS.values():
            self._recipes.offer(
                Recipe(learner=learner()), learner.title, "With its default settings."
            )

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Add a folder"):
            self.add_folder(Path(folder))

    def _count(self) -> None:
        sets, recipes, test = (
            len(self._data.ticked()),
            len(self._recipes.ticked()),
            self._test.settings,
        )
        assert isinstance(test, CrossValidation)
        folds = sets * recipes * test.folds * test.repeats
        cells = f"{counted(sets, 'data set')} × {counted(recipes, 'recipe')}"
        self._size.setText(f"{cells}: {counted(folds, 'fold')} in all")
        self.allow("" if folds else "Tick at least one data set and one recipe")
