"""The recipe's form, and Start."""

from functools import partial
from typing import get_args

from fitbench.engine.checks.findings import class_finding
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.evaluation_methods import AnyMethod
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Learner
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.data.checks import mend
from fitbench.gui.views.recipe.costs import CostsView
from fitbench.gui.views.recipe.hba import HbaForm
from fitbench.gui.views.recipe.imbalance import ImbalanceForm
from fitbench.gui.views.recipe.roles import GroupChoice
from fitbench.gui.views.recipe.search import SearchForm
from fitbench.gui.widgets.basic import STRETCH, Notice, button, column, label, panel, scrolling
from fitbench.gui.widgets.forms import ChoiceForm, SettingsForm


class RecipeView(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.recipe_changed)
        self._parts = {
            "learner": ChoiceForm("Learner", list(LEARNERS.values())),
            "test": ChoiceForm("Test by", get_args(AnyMethod)),
        }
        for key, form in self._parts.items():
            form.edited.connect(partial(self._edit, key))
        self._general = SettingsForm(state.recipe)
        self._general.edited.connect(lambda recipe: state.edit_recipe(**dict(recipe)))
        self._problem = Notice(narrow=True)
        self._start = button("Start", self._begin, "Train and test (Ctrl+Enter)", "primary")

        self._caution = Notice("note", narrow=True)

        test = column(self._parts["test"], GroupChoice(state), self._general, gap=5)
        wrappers = (form(state) for form in (SearchForm, ImbalanceForm, CostsView, HbaForm))
        forms = column(self._parts["learner"], *wrappers, test, STRETCH, gap=12, margin=10)
        self._fits = label("", "muted")
        footer = column(self._caution, self._problem, self._fits, self._start, gap=6, margin=10)
        self.setLayout(column(panel(column((scrolling(forms), 1), footer, gap=0), "card")))
        self.setFixedWidth(296)

    def refresh(self) -> None:
        recipe, table = self.state.recipe, self.state.table
        for key, form in self._parts.items():
            form.show_settings(getattr(recipe, key))
        self._general.show_settings(recipe)
        problem = class_problem(table) if table is not None else ""
        finding = (
            class_finding(table, recipe.preparation) if table is not None and problem else None
        )
        offers = [(finding.remedy, partial(mend, self.state, finding))] if finding else []
        self._problem.say(problem, *offers)
        each = recipe.fits(table) if table is not None and not problem else 1
        self._fits.setVisible(each > 1)
        if table is not None and each > 1:
            self._fits.setText(
                f"This trains the learner about {each * recipe.test.models(table):,} times."
            )
        self._start.setEnabled(not problem)
        caution = None if table is None or problem else recipe.learner.caution(Sample.of(table))
        self._caution.hide()
        if caution:
            switch = partial(self._edit, "learner", caution.alternative)
            self._caution.say(caution.message, (f"Use {caution.alternative.name}", switch))

    def _edit(self, key: str, value: object) -> None:
        recipe = self.state.recipe
        if isinstance(value, Learner):
            recipe = recipe.with_learner(value)
        self.state.edit_recipe(**dict(recipe.changed(**{key: value})))

    def _begin(self) -> None:
        self._problem.hide()
        self.state.start(failed=self._problem.say)
