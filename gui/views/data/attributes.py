"""The list of attributes, with the ticks that put them in use."""

from fitbench.engine.checks.profile import Profile
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.data.table import Table
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Card, column, label
from fitbench.gui.widgets.sorted_grid import SortedGrid

_HEADER = ["In use", "Type", "Missing", "Distinct", "Gain", "Ratio"]
_HINT = "Untick to leave out. Click Gain or Ratio to rank."


class AttributeList(Card):
    """Each attribute's type, counts and rank, with a box that puts it in use."""

    def __init__(self, state: State) -> None:
        self._state, self.table = state, SortedGrid("Attributes")
        self._hint = label(_HINT, "muted", wrap=True)
        super().__init__("Attributes", column((self.table, 1), self._hint), *self.table.tools())
        self.table.elastic, self.table.cells.text_columns = True, 2
        self.table.toggled.connect(self._toggle)
        self._names: list[str] = []
        self._inputs = set[int]()
        self._group: int | None = None

    def show_table(self, table: Table, profile: Profile | None = None) -> None:
        """List the attributes. Their figures follow when the profile is ready."""
        shown = profile.table if profile else table
        rows = []
        names = [each.name for each in shown.attributes]
        roles = {shown.class_index: "class", shown.group_index: "group"}
        ticked = {table.attributes[index].name for index in table.inputs}
        dropped = {index for index, name in enumerate(names) if name in ticked} - set(shown.inputs)
        inputs = self._inputs = set(shown.inputs) | dropped
        self._group = shown.group_index
        for index, attribute in enumerate(shown.attributes):
            kind = roles.get(index, "ranked out" if index in dropped else attribute.kind.value)
            counts = ranks = ["", ""]
            if profile:
                counts = [
                    f"{profile.figures[index].missing:,}",
                    f"{profile.figures[index].distinct:,}",
                ]
                ranks = [*map(fixed, profile.ranks.get(index, ()))] or ranks
            rows.append([attribute.name, kind, *counts, *ranks])
        if names != self._names:
            self._names, self.table.current = names, 0
        # What a filter makes anew in each fold, such as a word, cannot be ticked by name.
        tickable = {each.name for each in table.attributes} - {table.class_attribute.name}
        self.table.tick = lambda index: index in inputs if names[index] in tickable else None
        self.table.show_rows(Grid("Attributes", _HEADER, rows))
        self.title.setText(f"Attributes: {len(inputs):,} of {len(names) - 1:,} in use")
        self._hint.setText(_HINT)
        if profile and profile.ranks and profile.ranked_rows < len(table):
            self._hint.setText(f"{_HINT} Ranks are from {profile.ranked_rows:,} rows.")

    def _toggle(self, index: int) -> None:
        preparation, name = self._state.recipe.preparation, self._names[index]
        wanted = index not in self._inputs
        group = "" if index == self._group else preparation.group
        changed = preparation.changed(in_use=preparation.in_use | {name: wanted}, group=group)
        self._state.prepare("Use an attribute" if wanted else "Leave an attribute out", changed)
