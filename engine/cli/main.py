"""From the words typed to a command, and from its failure to a plain message."""

from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from fitbench.engine.cli.names import COMMANDS
from fitbench.engine.cli.options import unset_options
from fitbench.engine.cli.output import check_destinations, complain, standard_output
from fitbench.engine.core.drafts import remove_stray_drafts
from fitbench.engine.core.errors import InputError


def main(arguments: Sequence[str]) -> int:
    """Carry out a command, such as `["run", "iris"]`, and give its exit status."""
    remove_stray_drafts()
    try:
        with standard_output():  # for --help
            options = parser().parse_args(arguments)
        check_destinations(options)
        return options.perform(options)
    except (InputError, MemoryError) as error:
        complain(error)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        pass
    return 1


def parser() -> ArgumentParser:
    """The parser of every command and its options."""
    top = ArgumentParser(
        "fitbench", description="With no command, or only a FILE, fitbench opens the window."
    )
    top.add_argument("--version", action="version", version=f"fitbench {version('fitbench')}")
    commands = top.add_subparsers(dest="command", required=True)
    unset = unset_options()
    for name in COMMANDS:
        module = import_module(f"fitbench.engine.cli.commands.{name.replace('-', '_')}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(perform=module.perform, **unset)
        module.add_options(command)
    return top
