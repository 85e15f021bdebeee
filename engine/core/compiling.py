"""Whether a kernel runs compiled or as plain Python. Both give the same results.

Compiling takes many seconds, once for each installation, so it happens in another process while
small tables are interpreted. Even loading numba takes longer than interpreting the smallest.
"""

import hashlib
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from fitbench.engine.learners.tree import kernels

SMALL_CELLS = 10_000  # larger tables are worth waiting for the compiler
TINY_CELLS = 1_000  # smaller ones are interpreted even if the compiled kernels are on the disk,
PATIENCE = 0.4  # until that has taken as many seconds as loading those would

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "_nrt": False,
}  # no allocation, so no reference counts
_lock = threading.RLock()
_compiled: dict[Callable[..., int], Callable[..., int]] = {}
_interpreted_seconds = 0.0


def call(function: Callable[..., int], cells: int, *arguments: Any) -> int:
    """Run a kernel for a table of this size."""
    global _interpreted_seconds
    is_quick = cells <= TINY_CELLS and _interpreted_seconds < PATIENCE
    if not _compiled and (cells > SMALL_CELLS or (_is_on_disk() and not is_quick)):
        load()
    if _compiled:
        return _compiled[function](*arguments)
    started = time.thread_time()
    outcome = function(*arguments)
    _interpreted_seconds += time.thread_time() - started
    return outcome


def warm_up() -> None:
    if _compiled or _is_on_disk():
        load()


def load() -> None:
    """From the disk, or else compile now, or wait for the process that is compiling."""
    with _lock:
        if not _compiled:
            from filelock import FileLock

            with suppress(OSError), FileLock(_folder() / "lock"):
                _compile()
                (_folder() / "ready").touch()
            if not _compiled:  # there is nowhere to keep them
                _compile(keep=False)


def _compile(keep: bool = True) -> None:
    import numba
    from numba.extending import register_jitable

    from fitbench.engine.learners.tree.learner import rehearse

    vars(numba.config)["CACHE_DIR"] = str(_folder())
    for function in kernels.KERNELS:
        register_jitable(forceinline=function.__name__ != "route", **_OPTIONS)(function)
    jit = numba.njit(nogil=True, cache=keep, **_OPTIONS)
    _compiled.update({function: jit(function) for function in kernels.KERNELS})
    rehearse()


def _is_on_disk() -> bool:
    if not (ready := (_folder() / "ready").exists()):
        _compile_elsewhere()
    return ready


@cache
def _compile_elsewhere() -> None:
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-P", "-c", f"import {__name__} as it; it.compile_once()"]
    subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)


def compile_once() -> None:
    from filelock import FileLock

    with FileLock(_folder() / "claim", blocking=False):
        load()


@cache
def _folder() -> Path:
    """Named after the kernels' source: numba would not notice a change in a file that one calls."""
    numba, here = find_spec("numba"), Path(kernels.__file__).parent.parent
    assert numba and numba.origin
    digest = hashlib.sha256(f"{sys.version}{here}{Path(numba.origin).stat().st_mtime}".encode())
    for path in [Path(__file__), *sorted(here.glob("kernels/*.py"))]:
        digest.update(path.read_bytes())
    return user_cache_path("fitbench") / digest.hexdigest()[:16]
