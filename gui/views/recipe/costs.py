"""The costs in the recipe: three boxes with presets, or a full table."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt

from fitbench.engine.data.classes import class_problem
from fitbench.engine.metrics.costs import PRESETS, Costs
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.recipe.cost_table import CostTableDialog
from fitbench.gui.views.recipe.roles import PositiveChoice
from fitbench.gui.widgets.basic import STRETCH, Choice, column, label, link, panel, row
from fitbench.gui.widgets.editors import editor_for
from fitbench.gui.widgets.forms import field_label, heading

_BOXES = ("fp", "fn", "uc")
_PRESET_TITLES = ("A miss costs most", "All cost the same", "No answer costs most")
_OFF, _OWN, _TABLE = 0, len(PRESETS) + 1, len(PRESETS) + 2


class CostsView(View):
    """The costs of mistakes in the recipe, and whether they change the decisions."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.recipe_changed)
        self._choice = Choice("Costs")
        self._choice.addItems(["Off", *_PRESET_TITLES, "Your own", "Full table"])
        self._choice.setToolTip("What a false alarm, a missed case and no answer each cost")
        for entry, (name, (fp, fn, uc)) in enumerate(PRESETS.items(), 1):
            help = f"{Costs(fp=fp, fn=fn, uc=uc).summary.capitalize()} ({name} in the HBA papers)"
            self._choice.setItemData(entry, help, Qt.ItemDataRole.ToolTipRole)
        self._choice.activated.connect(self._choose)
        positive = PositiveChoice(state)
        self._editors = {
            key: editor_for(Costs, key, partial(self._edit, key)) for key in Costs.displays()
        }
        boxes = [
            column(label(Costs.displays()[key].label, "muted"), self._editors[key].widget, gap=1)
            for key in _BOXES
        ]
        self._boxes = panel(row(*boxes, gap=6))
        table = link("Cost table…", self._edit_table, "Give every pair of classes its own cost")
        deciding = row(self._editors["aware"].widget, STRETCH, table)
        self._way = panel(row(field_label("By means of"), (self._editors["way"].widget, 1), gap=6))
        self._details = panel(column(positive, self._boxes, deciding, self._way, gap=5))
        self.setLayout(column(heading("Costs", self._choice), self._details, gap=6))

    def refresh(self) -> None:
        costs = self.state.recipe.costs
        self._details.setVisible(costs is not None)
        self._choice.setCurrentIndex(_entry_for(costs))
        if costs:
            self._boxes.setVisible(costs.table is None)
            self._way.setVisible(costs.aware)
            for key, editor in self._editors.items():
                with QSignalBlocker(editor.widget):
                    editor.show(getattr(costs, key))

    def _change(self, **values: Any) -> None:
        self.state.edit_recipe(costs=(self.state.recipe.costs or Costs()).changed(**values))

    def _edit(self, key: str, value: Any) -> None:
        costs = self.state.recipe.costs
        if key in ("fp", "fn") and _OFF < _entry_for(costs) < _OWN:
            self._change(**{key: value}, uc=None)  # a preset's “no answer” goes with the preset
        else:
            self._change(**{key: value})

    def _choose(self, entry: int) -> None:
        if entry == _OFF:
            self.state.edit_recipe(costs=None)
        elif entry == _TABLE:
            self._edit_table()
        elif entry == _OWN:
            self._change(table=None, uc=None)
        else:
            self._change(
                table=None, **dict(zip(_BOXES, [*PRESETS.values()][entry - 1], strict=True))
            )

    def _edit_table(self) -> None:
        self.refresh()  # in case the dialog is cancelled
        if (table := self.state.table) is not None and not class_problem(table):
            recipe = self.state.recipe
            allows_no_answer = bool(recipe.costs and recipe.costs.allows_no_answer)
            labels, matrix = table.class_attribute.labels, recipe.cost_matrix(table)
            dialog = CostTableDialog(self, labels, matrix, allows_no_answer)
            dialog.accepted.connect(lambda: self._change(table=dialog.table()))
            dialog.open()


def _entry_for(costs: Costs | None) -> int:
    if costs is None or costs.table:
        return _TABLE if costs else _OFF
    presets, three = list(PRESETS.values()), (costs.fp, costs.fn, costs.uc)
    return presets.index(three) + 1 if three in presets else _OWN
