"""The loops that find the best single attribute, for OneR and the decision stump."""

from fitbench.engine.core.compiling import KernelFamily
from fitbench.engine.learners.tree import kernels as tree

KERNELS = KernelFamily(
    __name__, "fitbench.engine.learners.rules.scanning.exercise:exercise", uses=[tree.KERNELS]
)
kernel = KERNELS.kernel
