"""The choices in the recipe that name a part of the data."""

from fitbench.engine.data.classes import class_problem, positive_class
from fitbench.engine.data.subgroups import subgroup_columns
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import Choice, row, tooltip
from fitbench.gui.widgets.forms import field_label


class _RoleChoice(View):
    def __init__(self, state: State, name: str, help: str) -> None:
        super().__init__(state, state.data_changed)
        self.choice = Choice(name)
        self.choice.setToolTip(tooltip(help))
        self.setLayout(row(field_label(name), (self.choice, 1), gap=6))

    def _prepare(self, action: str, **values: str) -> None:
        self.state.prepare(action, self.state.recipe.preparation.changed(**values))


class GroupChoice(_RoleChoice):
    """Chooses which rows stay on one side of every split."""

    def __init__(self, state: State) -> None:
        help = "Rows that share this value, such as a patient's, stay on one side of every split."
        super().__init__(state, "Group by", help)
        self.choice.activated.connect(self._choose)

    def refresh(self) -> None:
        table = self.state.table
        if table is None:
            return
        names = ["No groups", *(each.name for each in table.attributes)]
        chosen = 0 if table.group_index is None else table.group_index + 1
        if table.group_index is None and table.kinship is not None:
            chosen = len(names)
            names.append("Copies of a row")
        self.choice.offer(names, chosen)

    def _choose(self, index: int) -> None:
        if self.state.table is not None and index > len(self.state.table.attributes):
            return  # the copies, which are on offer only while they are kept together
        self._prepare("Group the rows", group=self.choice.currentText() if index else "")


class PositiveChoice(_RoleChoice):
    """Chooses the class that costs and curves refer to."""

    def __init__(self, state: State) -> None:
        super().__init__(
            state, "Positive class", "The class to find; the others count as negative."
        )
        self.choice.textActivated.connect(
            lambda label: self._prepare("Choose the positive class", positive=label)
        )

    def refresh(self) -> None:
        self.choice.clear()
        table = self.state.table
        if table is not None and not class_problem(table):
            self.choice.addItems(table.class_attribute.labels)
            chosen = self.state.recipe.preparation.positive
            self.choice.setCurrentIndex(positive_class(table, chosen))


class SubgroupChoice(_RoleChoice):
    """Chooses the column for each of whose values every run's report has scores."""

    def __init__(self, state: State) -> None:
        help = "Also give the scores for each value of this column, such as sex or hospital."
        super().__init__(state, "Subgroups", help)
        state.recipe_changed.connect(self.invalidate)
        self.choice.activated.connect(self._choose)

    def refresh(self) -> None:
        table, chosen = self.state.table, self.state.recipe.subgroup
        names = [] if table is None else subgroup_columns(table)
        if chosen and chosen not in names:
            names.append(chosen)  # it is refused above Start
        self.choice.offer(["None", *names], names.index(chosen) + 1 if chosen else 0)

    def _choose(self, index: int) -> None:
        self.state.edit_recipe(subgroup=self.choice.currentText() if index else None)
