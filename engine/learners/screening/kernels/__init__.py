"""The loop that picks each row's nearest from a tile of rough distances."""

from fitbench.engine.core.compiling import KernelFamily

KERNELS = KernelFamily(__name__, "fitbench.engine.learners.screening.search:exercise")
