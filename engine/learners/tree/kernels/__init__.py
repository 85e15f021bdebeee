"""The loops that grow, prune and apply a tree.

They are plain Python, which `compiling` hands to numba. They allocate nothing: the caller passes
every array, and a kernel that finds one too short gives up, to be called again with longer ones.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numpy.typing import NDArray

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

SLACK = 1e-6  # "clearly greater" is by more than this
OUT_OF_ROOM = -1
INDEX = 2**63 - 1  # masking by this spares the check for a negative index

KERNELS: list[Callable[..., Any]] = []


def kernel(function: F) -> F:
    KERNELS.append(function)
    return function
