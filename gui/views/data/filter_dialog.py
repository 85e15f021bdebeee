"""The dialog that adds or edits a filter, by a form of its settings."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import Filter
from fitbench.engine.filters.lab_values import LabValues, holds_lab_values
from fitbench.gui.views.data.step_dialog import StepDialog
from fitbench.gui.widgets.basic import STRETCH, label
from fitbench.gui.widgets.forms import SettingsForm

IN_FOLDS = (
    "This filter learns from data. It is previewed here on all the rows, but a run fits it anew "
    "in each training fold."
)
_MOST_OFFERED = 2_000


class FilterDialog(StepDialog):
    """`table` is as the earlier filters leave it, and gives the attributes and labels on offer."""

    def __init__(
        self,
        parent: QWidget,
        table: Table,
        start: Filter,
        apply: Callable[[Filter, StepDialog], None],
    ) -> None:
        super().__init__(parent, start.title)
        self._table, self._apply, self._filter = table, apply, start
        if "name" in start.displays() and not dict(start)["name"]:
            self._filter = start.changed(name=self._likely_name(start))
        self._form = SettingsForm(self._filter, self._offer)
        self._form.edited.connect(self._take)
        text = f"{start.help} {IN_FOLDS}" if start.learns else start.help
        self.fill(label(text, "muted", wrap=True), self._form, self.refusal, STRETCH)

    def accept(self) -> None:
        self.buttons.setFocus()  # a value that is being typed counts
        self._apply(self._filter, self)

    def _likely_name(self, start: Filter) -> str:
        among, target = start.displays()["name"].among, self._table.class_attribute.name
        names = list(self._offer(among))
        if isinstance(start, LabValues):
            names = [each.name for each in self._table.attributes if holds_lab_values(each)] + names
        elif among != "attributes" and target in names:
            return target
        return next(iter(names), "")

    def _take(self, edited: Filter) -> None:
        values = dict(edited)
        if values.get("name") != dict(self._filter).get("name"):  # its labels are others
            blanks = {"labels": (), "value": ""}
            edited = edited.changed(**{key: blanks[key] for key in blanks.keys() & values.keys()})
        self._filter = edited
        self._form.show_settings(edited)

    def _offer(self, among: str) -> Sequence[str]:
        attributes = self._table.attributes
        if among in ("labels", "values"):
            chosen = (each for each in attributes if each.name == dict(self._filter)["name"])
            return next((each.labels[:_MOST_OFFERED] for each in chosen), ())
        if among == "inputs":
            return [attributes[at].name for at in self._table.inputs]
        wanted = {"nominal": (True,), "numeric": (False,)}.get(among, (True, False))
        return [each.name for each in attributes if bool(each.labels) in wanted]
