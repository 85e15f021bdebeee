"""A damaged cache of kernels is rebuilt, and one that cannot be kept is done without."""

import sys
from importlib import import_module

import pytest

from fitbench.engine.core import compiling

SOURCE = """
from fitbench.engine.core.compiling import KernelFamily

KERNELS = KernelFamily(__name__, f"{__name__}:exercise")

@KERNELS.kernel
def double(x):
    return 2 * x

def exercise():
    KERNELS.call(double, 0, 1)
"""


@pytest.fixture
def double_compiled(tmp_path, monkeypatch):
    """Calls a kernel as a new process would."""
    (tmp_path / "doubling").mkdir()
    (tmp_path / "doubling" / "__init__.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(compiling, "user_cache_path", lambda name: tmp_path / "cache")

    def call(x):
        sys.modules.pop("doubling", None)
        module = import_module("doubling")
        return module.KERNELS.call(module.double, 10**6, x)

    return call


@pytest.mark.parametrize("damage", [lambda data: data[:20], lambda data: data[:-999] + bytes(999)])
def test_a_damaged_cache_is_rebuilt(double_compiled, tmp_path, damage):
    assert double_compiled(1) == 2
    (code,) = tmp_path.rglob("*.nbc")
    code.write_bytes(damaged := damage(code.read_bytes()))
    assert double_compiled(21) == 42
    assert code.read_bytes() != damaged


def test_no_room_for_a_cache(double_compiled, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert double_compiled(21) == 42


def test_a_disk_that_fills_while_the_cache_is_written(double_compiled, monkeypatch):
    from numba.core.caching import IndexDataCacheFile

    def full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "save", full)
    assert double_compiled(21) == 42
