"""What the window's workers load in their spare time. They import this file, so it has no Qt."""

import fitbench.engine.runner  # noqa: F401 (loaded as a worker starts, not during its first run)
from fitbench.engine.meta.catalogue import LEARNERS


def load_all_learners() -> None:
    """Load each learner's libraries and kernels, so that its first run starts at once."""
    for learner in LEARNERS.values():
        learner().warm_up()
