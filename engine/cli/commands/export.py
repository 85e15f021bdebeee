"""Write the last run's model, as a .fitmodel or as an .html calculator."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fitbench.engine.cli.inputs import stored_project
from fitbench.engine.cli.output import tell, terminal_progress


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `export`."""
    command.add_argument("project", metavar="PROJECT")
    help = "a name that ends in .fitmodel, or in .html for a calculator"
    command.add_argument("--output", metavar="PATH", required=True, help=help)


def perform(options: Namespace) -> int:
    """Write the model, after saying what training data it holds."""
    from fitbench.engine.project.model_file import ExportedModel, is_calculator, save_model

    is_page = is_calculator(Path(options.output))
    result = stored_project(options.project).runs[-1]
    exported = ExportedModel.of(result, progress=terminal_progress())
    tell(*exported.notes)
    if not is_page and exported.caution:
        tell(exported.caution)
    save_model(exported, options.output, terminal_progress())
    return 0
