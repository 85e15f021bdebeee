"""The list of filters, and the dialog that adds or edits one."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget

from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import Filter
from fitbench.engine.filters.catalogue import FILTERS
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import STRETCH, Card, Notice, column, label, link, tooltip
from fitbench.gui.widgets.dialogs import Dialog
from fitbench.gui.widgets.forms import SettingsForm

_IN_FOLDS = (
    "This filter learns from data. It is previewed here on all the rows, but a run fits it anew "
    "in each training fold."
)
_AFTER_LEARNING = (
    "It follows a filter that learns from data, so it runs in each training fold. Tested rows are "
    "never dropped."
)
_MOST_OFFERED = 2_000


class FiltersCard(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.data_changed)
        self.list = QListWidget()
        self.list.setAccessibleName("Filters")
        self.list.itemActivated.connect(self._edit)
        self._empty = label("No filters. The file itself is never changed.", "muted", wrap=True)
        add = link("Add a filter ▾", lambda: None)
        add.setMenu(self._menu())
        add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._tools = link("Edit…", self._edit), link("Remove", self._remove)
        self._undo = link("Undo", state.history.undo, "Take back the last change (Ctrl+Z)")
        body = column(self._empty, (self.list, 1))
        self.setLayout(column(Card("Filters", body, add, *self._tools, self._undo)))
        state.history.canUndoChanged.connect(self._undo.setVisible)
        self._undo.setVisible(state.history.canUndo())

    def refresh(self) -> None:
        filters = self.state.recipe.preparation.filters
        self.list.clear()
        for place, each in enumerate(filters):
            where, help = "", each.help
            if place >= len(self.state.recipe.preparation.once):
                where = "  (training rows only)" if each.drops_rows else "  (in each fold)"
                help = _IN_FOLDS if each.learns else _AFTER_LEARNING
            item = QListWidgetItem(each.summary + where, self.list)
            item.setToolTip(tooltip(f"{each.summary}\n{help}"))
        self.list.setCurrentRow(len(filters) - 1)
        self._empty.setVisible(not filters)
        for tool in self._tools:
            tool.setVisible(bool(filters))

    def _menu(self) -> QMenu:
        menu, last = QMenu(self, toolTipsVisible=True), (False, False)
        for kind in FILTERS:
            if last != (last := (kind.learns, kind.drops_rows)):
                menu.addSeparator()
            action = menu.addAction(kind.title + ("…" if kind.displays() else ""))
            action.setToolTip(kind.help)
            action.triggered.connect(partial(self._add, kind))
        return menu

    def _add(self, kind: type[Filter]) -> None:
        place = len(self.state.recipe.preparation.filters)
        if kind.displays():
            self._ask(place, kind())
        else:
            self._put(place, kind())

    def _edit(self) -> None:
        place = self.list.currentRow()
        self._ask(place, self.state.recipe.preparation.filters[place])

    def _ask(self, place: int, start: Filter) -> None:
        """The dialog offers the attributes and labels that the earlier filters leave."""
        source, preparation = self.state.source, self.state.recipe.preparation
        assert source is not None
        before = preparation.changed(filters=preparation.filters[:place])

        def table_before(_: object) -> Table:
            table = before.apply(source)
            return table if class_problem(table) else before.preview(table)

        def ask(table: Table) -> None:
            FilterDialog(self, table, start, partial(self._put, place)).open()

        self.state.tasks.start(table_before, ask, owner=self)

    def _put(self, place: int, new: Filter, dialog: "FilterDialog | None" = None) -> None:
        preparation = self.state.recipe.preparation
        filters = (*preparation.filters[:place], new, *preparation.filters[place + 1 :])
        handlers = (dialog.refusal.say, dialog.close) if dialog else ()
        self.state.prepare(new.title, preparation.changed(filters=filters), *handlers)

    def _remove(self) -> None:
        preparation, place = self.state.recipe.preparation, self.list.currentRow()
        filters = preparation.filters[:place] + preparation.filters[place + 1 :]
        self.state.prepare("Remove a filter", preparation.changed(filters=filters))


class FilterDialog(Dialog):
    """It stays open until the filter has been applied without a fault."""

    def __init__(
        self,
        parent: QWidget,
        table: Table,
        start: Filter,
        apply: Callable[[Filter, "FilterDialog"], None],
    ) -> None:
        super().__init__(parent, start.title, "Apply")
        self._table, self._apply, self._filter = table, apply, start
        if (display := start.displays().get("name")) and not dict(start)["name"]:
            names = self._offer(display.among)
            usual = table.class_attribute.name if table.class_attribute.name in names else None
            self._filter = start.changed(
                name=(display.among != "attributes" and usual) or next(iter(names), "")
            )
        self._form, self.refusal = SettingsForm(self._filter, self._offer), Notice()
        self._form.edited.connect(self._take)
        text = f"{start.help} {_IN_FOLDS}" if start.learns else start.help
        self.fill(label(text, "muted", wrap=True), self._form, self.refusal, STRETCH)
        self.setMinimumWidth(440)

    def accept(self) -> None:
        self.buttons.setFocus()  # a value that is being typed counts
        self._apply(self._filter, self)

    def _take(self, edited: Filter) -> None:
        if dict(edited).get("name") != dict(self._filter).get("name"):  # its labels are others
            edited = edited.changed(
                **{
                    key: blank
                    for key, blank in (("labels", ()), ("value", ""))
                    if key in dict(edited)
                }
            )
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
