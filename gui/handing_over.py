"""Exporting the selected run's model."""

from PySide6.QtWidgets import QWidget

from fitbench.gui.state import State


def export_model(parent: QWidget, state: State) -> None:
    """Ask where, and write the model."""
    state.noted.emit("Models cannot be exported yet.")
