"""The loop that builds a partial tree, from the tree's own kernels."""

from fitbench.engine.core.compiling import KernelFamily
from fitbench.engine.learners.tree import kernels as tree

KERNELS = KernelFamily(
    __name__, "fitbench.engine.learners.rules.part.exercise:exercise", uses=[tree.KERNELS]
)
kernel = KERNELS.kernel
