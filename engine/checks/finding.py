"""What every check gives."""

from dataclasses import dataclass

from fitbench.engine.filters.preparation import Preparation


@dataclass(frozen=True)
class Finding:
    """A fault in a table, the name of its fix, and the preparation with that fix."""

    text: str
    remedy: str
    mended: Preparation | None  # None for a skewed class, whose remedy is in the recipe


def leaving_out(preparation: Preparation, names: list[str]) -> Preparation:
    """The preparation with these attributes unticked."""
    return preparation.changed(in_use=preparation.in_use | dict.fromkeys(names, False))
