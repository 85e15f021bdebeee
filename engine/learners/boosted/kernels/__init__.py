"""The loop that sends rows down boosted trees."""

from fitbench.engine.core.compiling import KernelFamily

KERNELS = KernelFamily(__name__, "fitbench.engine.learners.boosted.sums:exercise")
