"""How much can be opened. Each limit is checked before the memory is spent."""

from fitbench.engine.core.errors import InputError
from fitbench.engine.data import cells

MAX_BYTES = 2 * 1024**3
MAX_CELLS = cells.MAX_CELLS
MAX_ATTRIBUTES = 20_000


def check_bytes(size: int) -> None:
    """Refuse a file of this size, once unpacked, if it is too large."""
    if size > MAX_BYTES:
        raise InputError(
            f"It is over the limit of {MAX_BYTES / 1024**3:g} GB. Open a sample of its rows."
        )


def check_shape(rows: int, attributes: int, held: int | None = None) -> None:
    """Refuse a table that is too wide or has too many cells. A sparse one counts those `held`."""
    if attributes > MAX_ATTRIBUTES:
        raise InputError(
            f"It has more than the limit of {MAX_ATTRIBUTES:,} attributes. Remove some first."
        )
    if (rows * attributes if held is None else held) > MAX_CELLS:
        raise InputError(
            f"Its {rows:,} rows of {attributes:,} attributes are more than the limit of "
            f"{MAX_CELLS:,} cells. Open a sample of its rows."
        )
