"""Say what the last run's model relies on, and why a row gets its answer."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import replace
from typing import Any

from fitbench.engine.cli.inputs import stored_project
from fitbench.engine.cli.options import add_output_options, add_worker_options, workers_from
from fitbench.engine.cli.output import tell, terminal_progress, write
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.classes import positive_class
from fitbench.engine.reports.export import BLOCK_FORMATS
from fitbench.engine.reports.record import plain
from fitbench.engine.result import Findings, Result
from fitbench.engine.studies.base import Study
from fitbench.engine.studies.explain.case import Case
from fitbench.engine.studies.explain.dependence import partial_dependence
from fitbench.engine.studies.explain.importance import Importance, Importances
from fitbench.engine.studies.explain.odds import OddsRatios, Ratios
from fitbench.engine.studies.explain.parts import explain_row
from fitbench.engine.workers import Workers

Section = tuple[Block, dict[str, Any]]
"""One part of the explanation: for reading, and for JSON."""


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `explain`."""
    add = command.add_argument
    add("project", metavar="PROJECT")
    add(
        "--row",
        type=int,
        metavar="N",
        help="also explain this row, from 1 as in Predictions",
    )
    add("--attribute", metavar="NAME", help="also show how this attribute moves the probability")
    add("--label", help="the class whose probability those two explain; default: the positive one")
    add_output_options(command, *BLOCK_FORMATS, "json")
    add_worker_options(command)


def perform(options: Namespace) -> int:
    """Work out what the project does not hold yet, and write it all."""
    result = stored_project(options.project).runs[-1]
    label = result.positive
    if options.label is not None:
        label = positive_class(result.table, options.label)
    sections = []
    with closing(workers_from(options)) as workers:
        if options.row is not None:
            sections.append(_row(result, options.row, label, workers))
        if options.attribute is not None:
            sections.append(_dependence(result, options.attribute, label, workers))
        sections.append(_importance(result, workers))
        if not OddsRatios().refusal(result):
            try:
                sections.append(_odds_ratios(result, workers))
            except InputError as reason:  # the rest still holds
                tell(str(reason))
    if options.format == "json":
        fields = {"positive": result.labels[result.positive]}
        for _, more in sections:
            fields |= more
        write(json.dumps(plain(fields), allow_nan=False) + "\n", options)
    else:
        write(BLOCK_FORMATS[options.format]([block for block, _ in sections]), options)
    return 0


def _row(result: Result, number: int, label: int, workers: Workers) -> Section:
    case = Case(result.tested, number - 1)
    explanation = explain_row(result, case, label, workers, terminal_progress())
    chart, found = explanation.chart(), explanation.found
    fields = {
        "label": result.labels[label],
        "base": found.base,
        "contributions": dict(zip(found.names, found.parts, strict=True)),
        "probability": found.probability,
        "explained_model": explanation.model,
    }
    return replace(chart, caption=f"{explanation.verdict} {chart.caption}"), fields


def _dependence(result: Result, name: str, label: int, workers: Workers) -> Section:
    found = partial_dependence(result, name, workers, terminal_progress())
    values = map(found.attribute.text, found.values)
    means = dict(zip(values, found.probabilities[:, label], strict=True))
    return found.chart(label), {"label": result.labels[label], "dependence": means}


def _importance(result: Result, workers: Workers) -> Section:
    found = _findings(result, Importance(), workers)
    assert isinstance(found, Importances)
    return found.chart(result), {
        "importance": dict(zip(found.names, found.rises[:, 0], strict=True)),
        "importance_spread": dict(zip(found.names, found.spreads[:, 0], strict=True)),
        "importance_method": found.method,
    }


def _odds_ratios(result: Result, workers: Workers) -> Section:
    found = _findings(result, OddsRatios(), workers)
    assert isinstance(found, Ratios)
    return found.chart(result), {
        "odds_ratios": dict(zip(found.terms, found.ratios, strict=True)),
        "odds_ratios_comparison": dict(zip(found.terms, found.comparisons, strict=True)),
        "odds_ratios_method": found.method,
    }


def _findings(result: Result, study: Study, workers: Workers) -> Findings:
    kept = result.studies.get(study.key(result))
    return kept or study.run(result, workers, terminal_progress())
