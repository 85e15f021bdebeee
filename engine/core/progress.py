"""How long work reports to its caller, and is stopped by it."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes what is being done and the share finished. It cancels the work by raising."""


def silent(activity: str, share: float) -> None:
    """Progress that nobody watches."""


def part_of(progress: Progress, activity: str, done: int, parts: int) -> Progress:
    """For the next of several equal parts of the work."""
    return lambda _, share: progress(activity, (done + share) / parts)
