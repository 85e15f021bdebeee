"""The recipe's form, and Start."""

from functools import partial

from PySide6.QtCore import QEvent, QObject

from fitbench.engine.checks.findings import class_finding
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.evaluation_methods import LaterDates
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.subgroups import check_subgroup_column
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Learner
from fitbench.engine.recipe import Recipe
from fitbench.gui.state import State
from fitbench.gui.theme import fix_width
from fitbench.gui.views.base import View
from fitbench.gui.views.data.checks import mend
from fitbench.gui.views.recipe.costs import CostsView
from fitbench.gui.views.recipe.hba import HbaForm
from fitbench.gui.views.recipe.imbalance import ImbalanceForm
from fitbench.gui.views.recipe.learner_form import LearnerForm
from fitbench.gui.views.recipe.roles import GroupChoice, SubgroupChoice
from fitbench.gui.views.recipe.search import SearchForm
from fitbench.gui.views.recipe.testing import TestingForm
from fitbench.gui.views.recipe.threshold import ThresholdForm
from fitbench.gui.widgets.basic import (
    STRETCH,
    Notice,
    button,
    column,
    label,
    link,
    panel,
    row,
    scrolling,
)
from fitbench.gui.widgets.forms import SettingsForm


class RecipeView(View):
    """The column of settings in Classify. What would stop a run is said above Start."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.recipe_changed)
        self._parts = {
            "learner": LearnerForm("Learner"),
            "test": TestingForm(state),
        }
        for key, form in self._parts.items():
            form.edited.connect(partial(self._edit, key))
        self._general = SettingsForm(state.recipe)
        self._general.edited.connect(lambda recipe: state.edit_recipe(**dict(recipe)))
        self._problem, self._refusal = Notice(narrow=True), Notice(narrow=True)
        self._caution = Notice("note", narrow=True)
        self._start = button("Start", self._begin, "Train and test (Ctrl+Enter)", "primary")

        test = column(
            self._parts["test"], GroupChoice(state), SubgroupChoice(state), self._general, gap=5
        )
        kinds = SearchForm, ImbalanceForm, CostsView, ThresholdForm, HbaForm
        wrappers = (form(state) for form in kinds)
        paste = link("Paste from Weka…", self._paste, "Take the settings of a scheme from Weka")
        learner = column(self._parts["learner"], row(paste, STRETCH), gap=0)
        forms = column(learner, *wrappers, test, STRETCH, gap=12, margin=10)
        self._fits = label("", "muted", wrap=True)
        notices = self._caution, self._refusal, self._problem
        footer = column(*notices, self._fits, self._start, gap=6, margin=10)
        self.setLayout(column(panel(column((scrolling(forms), 1), footer, gap=0), "card")))
        fix_width(self, 296)
        self._can_start = True
        self._start.installEventFilter(self)
        state.tasks.changed.connect(self._show_start)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A double click on Start is one click, however quick the run."""
        return event.type() == QEvent.Type.MouseButtonDblClick

    def refresh(self) -> None:
        recipe, table = self.state.recipe, self.state.table
        for key, form in self._parts.items():
            form.show_settings(getattr(recipe, key))
        self._general.show_settings(recipe)
        for widget in self._problem, self._caution, self._fits:
            widget.hide()
        self.state.tasks.forget(self)
        if table is None:
            self._show_refusal("")
        elif class_problem(table):
            self._show_class_problem(table)
        else:
            self._show_outlook(table)
            self._allow_start(self._refusal.isHidden())  # the last answer holds until the next
            work = partial(_refusal_of, recipe, table)
            self.state.tasks.compute(self, work, self._show_refusal, self._show_refusal)

    def _show_class_problem(self, table: Table) -> None:
        finding = class_finding(table, self.state.recipe.preparation)
        offers = [(finding.remedy, partial(mend, self.state, finding))] if finding else []
        self._problem.say(class_problem(table), *offers)
        self._refusal.hide()
        self._allow_start(False)

    def _show_outlook(self, table: Table) -> None:
        """How much work the run is, and any reason to think again."""
        recipe = self.state.recipe
        try:
            each = recipe.fits(table)
        except InputError:
            return  # its parts clash, which the refusal says
        if each > 1:
            total = each * recipe.test.models(table)
            self._fits.setText(f"This trains the learner about {total:,} times.")
            self._fits.show()
        caution = recipe.learner.caution(Sample.of(table))
        if caution:
            switch = partial(self._edit, "learner", caution.alternative)
            self._caution.say(caution.message, (f"Use {caution.alternative.name}", switch))

    def _show_refusal(self, refusal: str | InputError) -> None:
        self._refusal.say(refusal)
        self._allow_start(not str(refusal))

    def _allow_start(self, can_start: bool) -> None:
        self._can_start = can_start
        self._show_start()

    def _show_start(self) -> None:
        is_running = self.state.is_running_recipe
        if is_running and self._start.hasFocus():
            self.setFocus()  # or the focus would jump to another control
        self._start.setEnabled(self._can_start and not is_running)
        self._start.setText("Running…" if is_running else "Start")

    def _edit(self, key: str, value: object) -> None:
        recipe = self.state.recipe
        if isinstance(value, Learner):
            recipe = recipe.with_learner(value)
        self.state.edit_recipe(**dict(recipe.changed(**{key: value})))

    def _paste(self) -> None:
        from fitbench.gui.views.recipe.weka_scheme import SchemeDialog

        SchemeDialog(self, self.state).open()

    def _begin(self) -> None:
        self._problem.hide()
        self.state.start(failed=self._problem.say)


def _refusal_of(recipe: Recipe, table: Table) -> str:
    if isinstance(recipe.test, LaterDates):
        recipe.test.split(table)  # it raises what is wrong with the column or the date
    if recipe.subgroup:
        check_subgroup_column(table, recipe.subgroup)
    return recipe.assembled().refusal(Sample.of(table))
