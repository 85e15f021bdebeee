"""Study a project's last run: its fitting graph, learning curve, shuffled labels or pruning."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import closing

from fitbench.engine.cli.inputs import stored_project
from fitbench.engine.cli.options import (
    add_output_options,
    add_worker_options,
    typed_settings,
    workers_from,
)
from fitbench.engine.cli.output import terminal_progress, write
from fitbench.engine.reports.export import BLOCK_FORMATS, blocks_record
from fitbench.engine.studies.catalogue import STUDIES


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `study`."""
    command.add_argument("project", metavar="PROJECT")
    command.add_argument("name", metavar="NAME", choices=STUDIES, help=", ".join(STUDIES))
    command.add_argument(
        "--set", action="append", metavar="KEY=VALUE", help="such as vary=min_leaf or shuffles=20"
    )
    command.add_argument(
        "--keep", action="store_true", help="store the findings with the run, for later reports"
    )
    add_output_options(command, *BLOCK_FORMATS, "json")
    add_worker_options(command)


def perform(options: Namespace) -> int:
    """Run the study, and write its findings."""
    from fitbench.engine.project import save_project

    study = STUDIES[options.name].checked(**typed_settings(options))
    project = stored_project(options.project)
    result = project.runs[-1]
    with closing(workers_from(options)) as workers:
        findings = study.run(result, workers, terminal_progress())
    blocks = findings.blocks(result)
    if options.format == "json":
        write(json.dumps({"study": study.name, **blocks_record(blocks)}) + "\n", options)
    else:
        write(BLOCK_FORMATS[options.format](blocks), options)
    if options.keep:
        result.studies[study.key(result)] = findings
        save_project(project, options.project, terminal_progress())
    return 0
