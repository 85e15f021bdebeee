"""How one attribute moves the probability."""

from functools import partial

from fitbench.engine.result import Result
from fitbench.engine.studies.explain.dependence import (
    Dependence,
    partial_dependence,
    varied_columns,
)
from fitbench.engine.studies.explain.importance import Importance, Importances
from fitbench.gui.state import State
from fitbench.gui.views.explain.page import ChartPage, Question
from fitbench.gui.widgets.basic import STRETCH, Choice, label, row


class AttributePage(ChartPage):
    """The attributes are offered by importance, once that is known."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Partial dependence", "How each attribute moves the answer appears")
        self._question = Question[Dependence](self)
        self._attribute, self._class = Choice("Attribute to vary", 22), Choice("Probability of", 12)
        self._attribute.activated.connect(self.invalidate)
        self._class.activated.connect(self.invalidate)
        self._labels: tuple[str, ...] = ()
        choices = label("Attribute"), self._attribute, label("Probability of"), self._class
        self.lay_out(row(*choices, STRETCH))

    def show_run(self, result: Result) -> None:
        title = self.state.title_of(result)
        self.card.title.setText(f"How one attribute moves the probability in {title}")
        names, chosen = _names(result), self._attribute.currentText()
        self._attribute.offer(names, names.index(chosen) if chosen in names else 0)
        if self._labels != result.labels:
            self._labels = result.labels
            self._class.offer(result.labels, result.positive)
        if not names:
            self.say("This run learns from no number, date or label.")
            return
        name = self._attribute.currentText()
        self.say(f"Varying {name}…")
        work = partial(partial_dependence, result, name, self.state.workers)
        found = self._question.answer((result, name), work)
        if found:
            self.show_chart(found.chart(self._class.currentIndex()))

    def begin(self) -> None:
        self._question.forget()
        self.invalidate()


def _names(result: Result) -> list[str]:
    names = [result.table.attributes[column].name for column in varied_columns(result)]
    found = result.studies.get(Importance.name)
    ranked = found.names if isinstance(found, Importances) else ()
    ranks = {name: rank for rank, name in enumerate(ranked)}
    return sorted(names, key=lambda name: ranks.get(name, len(ranks)))
