"""The loops that deal rows, and grow, prune and apply one of RIPPER's rules."""

from fitbench.engine.core.compiling import KernelFamily

KERNELS = KernelFamily(__name__, "fitbench.engine.learners.rules.ripper.exercise:exercise")
kernel = KERNELS.kernel
