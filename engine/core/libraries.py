"""Loading heavy libraries late, and safely among threads."""

import threading
import warnings
from importlib import import_module

_LOADING = threading.Lock()  # threads that import one package by different doors can deadlock
_loaded = set[str]()


def load_libraries(*names: str) -> None:
    """Import these modules, so that a plain `import` of them afterwards is safe and instant."""
    if not _loaded.issuperset(names):
        with _LOADING:
            for name in names:
                import_module(name)
            _loaded.update(names)
    # Solvers are stopped early on purpose. `catch_warnings` is not safe among threads.
    warnings.filterwarnings("ignore", module=r"sklearn\.", append=True)
