"""A learner's form. It holds the forms of the learners within it, to any depth."""

from functools import partial
from typing import Any

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from fitbench.engine.core.settings import Settings
from fitbench.engine.learners.base import Learner
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.ensembles.voting import MOST_MEMBERS
from fitbench.gui.theme import colour
from fitbench.gui.views.recipe.learner_choice import LearnerChoice
from fitbench.gui.widgets.basic import STRETCH, column, link, row
from fitbench.gui.widgets.editors import Commit, Editor
from fitbench.gui.widgets.forms import ChoiceForm, SettingsForm, tab_in_order

_INDENT = 8
_NARROWEST_NAME = 78
_DEEPEST_INDENTED = 4  # further down, the column has no more room to give


class LearnerForm(ChoiceForm):
    """The choice of a learner, above its settings. `depth` counts the learners around it."""

    def __init__(self, name: str, depth: int = 0) -> None:
        super().__init__(name, list(LEARNERS.values()), choice=LearnerChoice(name))
        self._depth = depth
        if 0 < depth <= _DEEPEST_INDENTED:
            self.setContentsMargins(_INDENT, 0, 0, 0)

    def new_form(self, settings: Settings) -> SettingsForm:
        return _LearnerSettings(settings, self._depth)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A rule down the side shows which settings are an inner learner's."""
        if self.contentsMargins().left():
            with QPainter(self) as painter:
                painter.fillRect(0, 0, 2, self.height(), colour("outline"))


class _LearnerSettings(SettingsForm):
    marks_changes = True

    def __init__(self, settings: Settings, depth: int) -> None:
        self._depth = depth
        if depth:  # the names give way to the indent and a scroll bar, and the editors do not
            self.name_width = max(self.name_width - 10 - _INDENT * depth, _NARROWEST_NAME)
        super().__init__(settings)

    def inner_editor(self, key: str, commit: Commit) -> Editor | None:
        value, name = getattr(self.settings, key), self.settings.displays()[key].label
        if isinstance(value, Learner):
            form = LearnerForm(name, self._depth + 1)
            form.edited.connect(commit)
            return Editor(form, form.show_settings)
        if isinstance(value, tuple) and value and isinstance(value[0], Learner):
            members = _MemberList(commit, self._depth + 1)
            return Editor(members, members.show_members)
        return None


class _MemberList(QWidget):
    """A form for each of several learners, with links that add and remove one."""

    def __init__(self, commit: Commit, depth: int) -> None:
        super().__init__()
        self._commit, self._depth = commit, depth
        self._members: tuple[Learner, ...] = ()
        self._lines: list[tuple[LearnerForm, QWidget]] = []  # each with its link to remove it
        self._forms = column(gap=6)
        self._add = link("Add a member", self._add_member)
        self.setLayout(column(self._forms, row(self._add, STRETCH), gap=2))

    def show_members(self, members: tuple[Learner, ...]) -> None:
        """Forms are made as they are needed, and spare ones are hidden."""
        self._members = members
        while len(self._lines) < len(members):
            self._add_line(len(self._lines))
        for place, (form, remove) in enumerate(self._lines):
            form.setVisible(place < len(members))
            remove.setEnabled(len(members) > 1)
            if place < len(members):
                form.show_settings(members[place])
        self._add.setEnabled(len(members) < MOST_MEMBERS)

    def _add_line(self, place: int) -> None:
        form = LearnerForm(f"Member {place + 1}", self._depth)
        form.edited.connect(partial(self._replace, place))
        remove = link("×", partial(self._replace, place), "Remove this member")
        remove.setAccessibleName(f"Remove member {place + 1}")
        form.first_line.addWidget(remove)
        self._forms.addWidget(form)
        tab_in_order(self._add.previousInFocusChain() or self, form)
        self._lines.append((form, remove))

    def _replace(self, place: int, *new: Any) -> None:
        self._commit((*self._members[:place], *new, *self._members[place + 1 :]))

    def _add_member(self) -> None:
        self._commit((*self._members, LEARNERS["tree"]()))
