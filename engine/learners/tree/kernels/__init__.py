"""The loops that grow, prune and apply a tree.

They are plain Python, which numba compiles. They allocate nothing: the caller passes
every array, and a kernel that finds one too short gives up, to be called again with longer ones.
"""

from typing import Any

from numpy.typing import NDArray

from fitbench.engine.core.compiling import KernelFamily

Array = NDArray[Any]

SLACK = 1e-6  # "clearly greater" is by more than this
OUT_OF_ROOM = -1
INDEX = 2**63 - 1  # masking by this spares the check for a negative index

KERNELS = KernelFamily(__name__, "fitbench.engine.learners.tree.exercise:exercise")
kernel = KERNELS.kernel
