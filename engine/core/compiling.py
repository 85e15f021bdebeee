"""Kernels: hot loops in plain Python, which numba compiles. Small tables run them as they are.

Compiling takes many seconds, once for each installation, so it happens in another process while
small tables are interpreted. Even loading numba takes longer than interpreting the smallest.
"""

import hashlib
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])
Kernel = Callable[..., Any]

SMALL_CELLS = 10_000  # larger tables are worth waiting for the compiler
TINY_CELLS = 1_000  # smaller ones are interpreted even if the compiled kernels are on the disk,
PATIENCE = 0.4  # until that has taken as many seconds as loading those would

# Kernels allocate nothing, so they need no reference counts.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
_LOCK = threading.RLock()  # numba's cache folder is a setting of the whole process


class KernelFamily:
    """The kernels in one package, which are compiled and cached together.

    `package` holds this object as `KERNELS`. `exercise` names, as "module:function", a function
    that calls each kernel on a small table. `uses` are the families whose kernels these call.
    """

    def __init__(self, package: str, exercise: str, uses: Sequence["KernelFamily"] = ()) -> None:
        self._package, self._exercise, self._uses = package, exercise, uses
        self._is_inlined: dict[Kernel, bool] = {}
        self._compiled: dict[Kernel, Kernel] = {}
        self._is_loaded = False
        self._interpreted_seconds = 0.0

    def kernel(self, function: F) -> F:
        """Mark a function as a kernel. It is inlined into the kernels that call it."""
        self._is_inlined[function] = True
        return function

    def large_kernel(self, function: F) -> F:
        """Mark a kernel that is too large, and called from too many places, to inline."""
        self._is_inlined[function] = False
        return function

    def call(self, function: Kernel, cells: int, *arguments: Any) -> Any:
        """Run a kernel for a table of this many cells, in whichever way is quicker."""
        if not self._is_loaded and not self._is_worth_loading(cells):
            started = time.thread_time()
            outcome = function(*arguments)
            self._interpreted_seconds += time.thread_time() - started
            return outcome
        self.load()
        return self._compiled[function](*arguments)

    def warm_up(self) -> None:
        """Load the compiled kernels if they are on the disk, or else have them compiled."""
        if not self._is_loaded and self._is_on_disk():
            self.load()

    def load(self) -> None:
        """Read the kernels from the disk, compile them, or wait for the process that does."""
        if self._is_loaded:
            return
        with _LOCK:
            if self._compiled:  # another thread has loaded them, or this one is doing so
                return
            try:
                self._load_through_cache()
            except OSError:  # there is nowhere to keep them, or the disk is full
                self._compile(keep=False)
            self._is_loaded = True

    def compile_once(self) -> None:
        """Fill the cache, unless another process is doing that."""
        from filelock import FileLock

        with suppress(OSError), FileLock(self._folder / "claim", blocking=False):
            self._load_through_cache()

    def _is_worth_loading(self, cells: int) -> bool:
        if self._compiled or cells > SMALL_CELLS:
            return True
        is_quick = cells <= TINY_CELLS and self._interpreted_seconds < PATIENCE
        return self._is_on_disk() and not is_quick

    def _is_on_disk(self) -> bool:
        with suppress(OSError):
            if (self._folder / "checksum").stat().st_size:
                return True
        _compile_elsewhere(self._package)
        return False

    def _load_through_cache(self) -> None:
        from filelock import FileLock

        code, checksum = self._folder / "code", self._folder / "checksum"
        with FileLock(self._folder / "lock"):
            # Damaged machine code could crash the process, so it is checked before it is read.
            found = _digest(code.rglob("*.nb?"))
            is_whole = checksum.exists() and checksum.read_bytes() == found
            if not is_whole:
                checksum.unlink(missing_ok=True)
                shutil.rmtree(code, ignore_errors=True)
            code.mkdir(exist_ok=True)
            self._compile(keep=True)
            with suppress(OSError):
                checksum.write_bytes(_digest(code.rglob("*.nb?")))

    def _compile(self, keep: bool) -> None:
        import numba

        exercise = resolve_name(self._exercise)  # its module imports all the kernels
        for family in (*self._uses, self):
            for function, is_inlined in family._is_inlined.items():
                _let_kernels_call(function, is_inlined)
        vars(numba.config)["CACHE_DIR"] = str(self._folder / "code")
        jit = numba.njit(nogil=True, cache=keep, **_OPTIONS)
        self._compiled = {function: jit(function) for function in self._is_inlined}
        try:
            exercise()
        except BaseException:
            self._compiled = {}
            raise

    @cached_property
    def _folder(self) -> Path:
        """Named after the source: numba would not notice a change in a file that a kernel calls."""
        sources = [Path(__file__)]
        for family in (*self._uses, self):
            sources += _origin(family._package).parent.glob("*.py")
        installation = f"{sys.version} {__file__} {_origin('numba').stat().st_mtime}"
        name = hashlib.sha256(installation.encode() + _digest(sources)).hexdigest()
        return user_cache_path("fitbench") / name[:16]


def _origin(module: str) -> Path:
    spec = find_spec(module)
    assert spec and spec.origin
    return Path(spec.origin)


def _digest(paths: Any) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(paths):
        digest.update(path.read_bytes())
    return digest.digest()


@cache
def _let_kernels_call(function: Kernel, is_inlined: bool) -> None:
    from numba.extending import register_jitable

    register_jitable(forceinline=is_inlined, **_OPTIONS)(function)


@cache
def _compile_elsewhere(package: str) -> None:
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-P", "-c", f"import {package} as it; it.KERNELS.compile_once()"]
    subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
