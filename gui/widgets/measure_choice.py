"""The choice of a measure in a view."""

from collections.abc import Callable

from fitbench.engine.metrics.measures import MEASURES, Measure
from fitbench.gui.widgets.basic import Choice


class MeasureChoice(Choice):
    """Follows the measure that leads. The user's own choice lasts while the same one leads."""

    def __init__(self, name: str, changed: Callable[[], object]) -> None:
        super().__init__(name, 13)
        self._leading: Measure | None = None
        self.addItems([measure.title for measure in MEASURES])
        self.activated.connect(lambda: changed())

    def follow(self, leading: Measure) -> Measure:
        """Turn to the leading measure if it is a new one, and give the measure to show."""
        if leading is not self._leading:
            self._leading = leading
            self.setCurrentIndex(MEASURES.index(leading))
        return MEASURES[self.currentIndex()]
