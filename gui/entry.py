"""The `fitbench` command. It loads Qt only if it opens the window."""

import gc
import os
import signal
import sys

from fitbench.engine.cli.names import COMMANDS
from fitbench.engine.workers import ONE_THREAD


def main() -> None:
    """Carry out the command that was typed or, if there is none, open the window."""
    os.environ.update(ONE_THREAD)  # before numpy loads
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends even a fit that Python cannot stop
    arguments = sys.argv[1:]
    if len(arguments) > 1 or any(each in COMMANDS or each.startswith("-") for each in arguments):
        from fitbench.engine.cli.main import main as command_line

        sys.exit(command_line(arguments))

    gc.disable()  # loading is quicker so, and the window collects garbage itself
    from fitbench.gui.application import launch

    sys.exit(launch(*arguments))


if __name__ == "__main__":
    main()
