"""The open data and its class, in the corner above the tabs."""

from PySide6.QtCore import QSize

from fitbench.engine.core.numbers import counted
from fitbench.gui import best_model
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import STRETCH, Choice, ElidedLabel, button, label, row


class DataBar(View):
    """The table's name and size, a box to choose its class, and the button that runs Auto."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.data_changed)
        self._name, self._size = ElidedLabel(role="title"), label(role="muted")
        self.target = Choice("Class", 16)
        self.target.setToolTip("The attribute to predict")
        self.target.activated.connect(self._choose_class)
        find = button(best_model.TITLE, lambda: best_model.find_best_model(state), best_model.HELP)
        self.setLayout(row(STRETCH, self._name, self._size, self.target, find, gap=6))
        self.setContentsMargins(0, 0, 0, 6)

    def sizeHint(self) -> QSize:
        return QSize(720, 34)

    def refresh(self) -> None:
        table = self.state.table
        if table is not None:
            self._name.setText(table.name)
            self._size.setText(f"·  {counted(len(table), 'row')}  ·  class:")
            self.target.offer([each.name for each in table.attributes], table.class_index)

    def _choose_class(self) -> None:
        preparation = self.state.recipe.preparation
        name = self.target.currentText()
        self.state.prepare("Choose the class", preparation.changed(class_name=name, positive=None))
