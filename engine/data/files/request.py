"""What every step in the reading of one file is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from fitbench.engine.data.files.notes import Notes
from fitbench.engine.data.files.options import ReadOptions
from fitbench.engine.data.files.stated_roles import StatedRoles
from fitbench.engine.data.table import Table


@dataclass(frozen=True)
class ReadRequest:
    """How to read a file, and where the steps put the notes and roles that they find."""

    path: Path
    options: ReadOptions
    like: Table | None  # the training table, for a test or prediction file
    advance: Callable[[float], None]  # takes the fraction done, and raises if the user cancels
    notes: Notes = field(default_factory=Notes)
    roles: StatedRoles = field(default_factory=StatedRoles)
