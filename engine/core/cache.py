"""What is derived from a run is worked out once, and goes when the run does."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

F = TypeVar("F", bound=Callable[..., Any])


def per_run(function: F) -> F:
    """Cache a function of a run and hashable arguments. Its answer must not hold the run."""
    answers: WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]] = WeakKeyDictionary()

    @wraps(function)
    def remembered(result: Any, *arguments: Any) -> Any:
        known = answers.setdefault(result, {})
        if arguments not in known:
            known[arguments] = function(result, *arguments)
        return known[arguments]

    return cast(F, remembered)
