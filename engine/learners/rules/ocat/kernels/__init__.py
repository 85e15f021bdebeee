"""The loop that builds one clause."""

from fitbench.engine.core.compiling import KernelFamily

KERNELS = KernelFamily(__name__, "fitbench.engine.learners.rules.ocat.exercise:exercise")
kernel = KERNELS.kernel
