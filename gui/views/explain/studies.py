"""The pages whose findings are kept with the run: importance and odds ratios."""

from functools import partial

from fitbench.engine.core.numbers import counted
from fitbench.engine.result import Findings, Result
from fitbench.engine.studies.explain.importance import Importance, Importances
from fitbench.engine.studies.explain.odds import OddsRatios, Ratios
from fitbench.gui.state import State
from fitbench.gui.views.explain.page import ChartPage, Question
from fitbench.gui.widgets.basic import Choice


class ImportancePage(ChartPage):
    """It waits to be asked, since it fits every fold again."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Importance", "What the model relies on appears", state.studied)
        self._study = Importance()
        self._measure = Choice("Measure", 12)
        self._measure.activated.connect(self.invalidate)
        self.lay_out(beside_title=(self._measure,))

    def show_run(self, result: Result) -> None:
        self.card.title.setText(f"What {self.state.title_of(result)} relies on")
        found = result.studies.get(self._study.key(result))
        self._measure.setVisible(found is not None)
        if isinstance(found, Importances):
            by_loss, loss = self._measure.currentIndex() == 1, result.terms.loss
            self._measure.offer(["Brier score", loss[0].upper() + loss[1:]], int(by_loss))
            self.show_chart(found.chart(result, by_loss))
        elif refusal := self._study.refusal(result):
            self.say(refusal)
        else:
            offer = (
                "Which attributes matter? Each is shuffled among held-out rows, to see the loss."
            )
            fits = self._study.fits(result)
            if fits:
                offer += f"\nIt trains the learner about {counted(fits, 'time')}."
            self.say(offer, offers_work=True)

    def begin(self) -> None:
        assert self.state.selected
        self.state.study(self.state.selected, self._study, partial(self.say, offers_work=True))


class OddsPage(ChartPage):
    """The ratios take one quick fit, so they are worked out on first sight."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Odds ratios", "Logistic regression's odds ratios appear")
        self._study, self._question = OddsRatios(), Question[Findings](self)
        self.table.cells.text_columns = 2
        self.lay_out()

    def show_run(self, result: Result) -> None:
        self.card.title.setText(f"Odds ratios of {self.state.title_of(result)}")
        key, refusal = self._study.key(result), self._study.refusal(result)
        self.say(refusal or "Working out the odds ratios…")
        if not refusal and key not in result.studies:
            work = partial(self._study.run, result, self.state.workers)
            findings = self._question.answer(result, work)
            if findings:
                self.state.keep(result, key, findings)
        found = result.studies.get(key)
        if isinstance(found, Ratios):
            self.show_chart(found.chart(result))

    def begin(self) -> None:
        self._question.forget()
        self.invalidate()
