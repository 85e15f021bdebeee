"""The loops that find the best single attribute, for OneR and the decision stump."""

from fitbench.engine.core.compiling import KernelFamily

KERNELS = KernelFamily(__name__, "fitbench.engine.learners.rules.scanning.exercise:exercise")
kernel = KERNELS.kernel
