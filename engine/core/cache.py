"""Caches whose entries go when the object that they derive from does."""

import threading
import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def per_run(function: F) -> F:
    """Cache a function of a run and hashable arguments. Its answer must not hold the run."""
    answers = weakref.WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]]()

    @wraps(function)
    def remembered(result: Any, *arguments: Any) -> Any:
        known = answers.setdefault(result, {})
        if arguments not in known:
            known[arguments] = function(result, *arguments)
        return known[arguments]

    return cast(F, remembered)


@dataclass
class _Slot:
    version: Hashable = None
    value: Any = None
    lock: threading.Lock = field(default_factory=threading.Lock)


_slots: dict[int, dict[str, _Slot]] = {}
_slots_lock = threading.Lock()


def shared_work(owner: object, name: str, version: Hashable, make: Callable[[], T]) -> T:
    """What `make` derives from `owner`, worked out once for all the threads of this process.

    Only the last version of each name is kept. The answer must not hold `owner`.
    """
    with _slots_lock:
        if id(owner) not in _slots:
            _slots[id(owner)] = {}
            weakref.finalize(owner, _slots.pop, id(owner))
        slot = _slots[id(owner)].setdefault(name, _Slot())
    with slot.lock:
        if slot.value is None or slot.version != version:
            slot.value = make()
            slot.version = version
        return cast(T, slot.value)
