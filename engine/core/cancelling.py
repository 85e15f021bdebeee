"""How a job in the middle of many fits learns that it is no longer wanted."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


def check_cancelled() -> None:
    """Raise if the job that this thread is running has been cancelled."""
    _check.get()()


def run_cancellable(
    check: Callable[[], None], function: Callable[..., Any], *arguments: Any
) -> Any:
    """Call the function. Within it, `check_cancelled` calls `check`, which cancels by raising."""
    token = _check.set(check)
    try:
        return function(*arguments)
    finally:
        _check.reset(token)
