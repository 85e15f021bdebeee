"""The loops that fit a linear margin to each small pair of classes."""

from fitbench.engine.core.compiling import KernelFamily

KERNELS = KernelFamily(__name__, "fitbench.engine.learners.planes.fitting:exercise")
