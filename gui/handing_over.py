"""Exporting the selected run's model."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from fitbench.engine.core.progress import Progress
from fitbench.engine.predict import MODEL_SUFFIX
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import label
from fitbench.gui.widgets.dialogs import Dialog, ask_to_save

if TYPE_CHECKING:
    from fitbench.engine.project.model_file import ExportedModel

_KINDS = {
    MODEL_SUFFIX: "Fitbench model",
    ".html": "Offline calculator, for a tree, rules or logistic regression",
}


def export_model(parent: QWidget, state: State) -> None:
    """Ask where, and write the model. If it holds training data, ask whether to as well."""
    from fitbench.engine.project.model_file import ExportedModel, is_calculator

    result = state.selected
    if result is None:
        return
    path = ask_to_save(parent, "Export model", f"{result.table.name} {result.recipe.name}", _KINDS)
    if path is None:
        return
    workers = state.workers

    def work(progress: Progress) -> tuple[ExportedModel, str]:
        is_page = is_calculator(path)
        exported = ExportedModel.of(result, workers, progress)
        return exported, "" if is_page else exported.caution

    def confirm(made: tuple[ExportedModel, str]) -> None:
        exported, caution = made
        if not caution:
            _write(state, exported, path)
            return
        dialog = Dialog(parent, "Export model", "Export with the data")
        question = f"Export it only if those who get {path.name} may see that data."
        dialog.fill(label(caution, wrap=True), label(question, wrap=True))
        dialog.setMinimumWidth(460)
        dialog.accepted.connect(partial(_write, state, exported, path))
        dialog.open()

    state.tasks.queue(work, confirm)


def _write(state: State, exported: "ExportedModel", path: Path) -> None:
    from fitbench.engine.project.model_file import save_model

    def report(_: None) -> None:
        signal = state.noted if exported.notes else state.told
        signal.emit(" ".join([f"Saved {path.name}.", *exported.notes]))

    state.tasks.start(partial(save_model, exported, path), report)
