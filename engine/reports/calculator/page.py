"""The calculator's one file: its frame, its script, and the model as plain data."""

import json
from dataclasses import asdict
from html import escape
from string import Template

from fitbench.engine.core.colours import class_hex
from fitbench.engine.filters.intake import Intake
from fitbench.engine.learners.model import Model
from fitbench.engine.reports.calculator.columns import Columns
from fitbench.engine.reports.calculator.lowering import stages_of
from fitbench.engine.reports.model_card import ModelCard
from fitbench.resources import resource


def calculator_page(card: ModelCard, intake: Intake, model: Model) -> str:
    """The page's HTML, or an InputError that says why this model can have none."""
    columns = Columns(intake)
    stages = stages_of(model, columns)
    lowered = {
        "card": asdict(card),
        "colours": [class_hex(label) for label in range(len(card.labels))],
        "fields": [asdict(each) for each in columns.fields],
        "program": columns.program,
        "stages": stages,
    }
    # NaN and Infinity are JavaScript as they stand. With no "<", no text can end the script.
    literal = json.dumps(lowered, default=lambda array: array.tolist(), separators=(",", ":"))
    return Template(_text("calculator.html")).substitute(
        title=escape(card.class_name),
        model=literal.replace("<", "\\u003c"),
        script=_text("calculator.js") + _text("calculator_form.js"),
    )


def _text(name: str) -> str:
    return resource(name).read_text("utf-8")
