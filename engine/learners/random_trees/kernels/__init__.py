"""The loops that grow one tree of a random forest."""

from fitbench.engine.core.compiling import KernelFamily

KERNELS = KernelFamily(__name__, "fitbench.engine.learners.random_trees.growing:exercise")
