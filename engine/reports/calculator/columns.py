"""A recipe's filters as one expression for each column, over the fields of a form."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.table import Attribute, Kind
from fitbench.engine.filters.base import FittedFilter, LeftOut, plain_value
from fitbench.engine.filters.changes import (
    Binning,
    ChangedColumns,
    ColumnChange,
    Filling,
    Rescaling,
)
from fitbench.engine.filters.columns import Converted, KeptColumns, Renaming
from fitbench.engine.filters.formulas.column import FormulaColumn
from fitbench.engine.filters.formulas.operations import OPERATIONS
from fitbench.engine.filters.formulas.terms import Term
from fitbench.engine.filters.intake import Intake
from fitbench.engine.filters.lab_values import LabNumbers
from fitbench.engine.filters.roles import Roles
from fitbench.engine.filters.words import WordFeatures


def refusal(reason: str) -> InputError:
    """The error for a model that the page cannot work out."""
    return InputError(f"There is no calculator for this model: {reason}. Export a .fitmodel.")


@dataclass(eq=False)
class Field:
    """A box of the form. It gives a text, or nothing."""

    name: str
    kind: str  # "number", "date", "lab" or "text"
    choices: tuple[str, ...] = ()  # if there are any, one is picked and not typed
    unit: str = ""


@dataclass(eq=False)
class Expression:
    """An operation of the page's script. It gives a number, a label, or NaN for a missing value."""

    operation: str
    arguments: list["Expression"] = field(default_factory=list)
    constants: list[Any] = field(default_factory=list)
    typed_in: Field | None = None  # if the value is just what a field holds

    def then(self, operation: str, *constants: Any) -> "Expression":
        """An operation on this value."""
        return Expression(operation, [self], list(constants))


class Columns:
    """Follows a table of no rows through the filters, with each column's expression."""

    def __init__(self, intake: Intake) -> None:
        from fitbench.engine.data.files.sheets.labels import words_in  # late, as it loads Arrow

        self.table = intake.empty_table()
        self._spellings = set(self.table.reading.spellings)
        missing = words_in(json.loads(self.table.reading.options).get("missing", ""))
        self._missing = [float(word) for word in missing if re.fullmatch(r"-?\d+(\.\d+)?", word)]
        self._fields = [self._field(each) for each in self.table.attributes]
        self._expressions = {each.name: self._reading(each) for each in self._fields}
        self._codes: dict[Expression, Expression] = {}
        self._places: dict[Expression, int] = {}
        self._asked: set[Field] = set()
        self.program: list[list[Any]] = []  # operations, each with its arguments' places
        for step in intake.steps:
            self.follow(step)

    @property
    def fields(self) -> list[Field]:
        """Those that the program reads, in the training file's order."""
        return [each for each in self._fields if each in self._asked]

    def place_of(self, column: int) -> int:
        """Where the program works out a column of `table`. A label is then its number."""
        attribute = self.table.attributes[column]
        value = self._expressions[attribute.name]
        if attribute.is_nominal:
            value = self._codes.setdefault(value, value.then("code", attribute.labels))
        return self._place(value)

    def follow(self, step: FittedFilter) -> None:
        """Pass through one more filter."""
        before, after = self.table.attributes, step.apply(self.table)
        expressions = self._expressions
        match step:
            case Roles() | LeftOut() | KeptColumns():
                pass
            case ChangedColumns():
                for column, change in zip(step.columns, step.changes, strict=True):
                    new = after.attributes[column]
                    expressions[new.name] = _changed(expressions[new.name], change, new)
            case Converted():
                old = before[step.column]
                expressions[old.name] = _converted(expressions[old.name], old, step.attribute)
            case LabNumbers():
                old = before[step.column]
                if old.kind in (Kind.TEXT, Kind.NOMINAL):
                    _present(expressions[old.name], "lab")
                    expressions[old.name] = expressions[old.name].then("lab", step.limits, old.name)
            case FormulaColumn():
                expressions[step.attribute.name] = self._formula(step)
            case WordFeatures():
                raise refusal("the page cannot turn text into word features")
            case _:
                raise refusal("the page lacks one of its filters")
        self.table = after

    def _field(self, attribute: Attribute) -> Field:
        from fitbench.engine.data.files.sheets.times import CLOCK, STOPWATCH

        name = attribute.name
        if attribute.kind is Kind.DATE:
            return Field(name, "date")
        if attribute.kind is not Kind.NUMERIC:
            return Field(name, "text", attribute.labels if attribute.is_nominal else ())
        units = {"%": "%", CLOCK: "minutes after midnight", STOPWATCH: "minutes"}
        unit = next((unit for key, unit in units.items() if (name, key) in self._spellings), "")
        return Field(name, "number", unit=unit)

    def _reading(self, box: Field) -> Expression:
        value = Expression("field", constants=[box.name], typed_in=box)
        if box.kind == "number":
            value = value.then("number", box.name, self._missing, box.unit == "%")
        elif box.kind == "date":
            value = value.then("date", box.name)
        value.typed_in = box
        return value

    def _formula(self, step: FormulaColumn) -> Expression:
        value = self._term(step.formula)
        if step.formula.gives == "condition":
            return value.then("lookup", [0, 1], step.attribute.labels)
        if step.formula.gives == "label":
            return value.then("among", step.attribute.labels)
        return value

    def _term(self, term: Term) -> Expression:
        if term.operation == "unknown":
            return Expression("constant", constants=[float("nan")])
        if term.operation == "constant":
            constant = term.text if term.gives == "label" else term.number
            return Expression("constant", constants=[constant])
        if term.operation == "column":
            return self._column(term)
        first, *rest = map(self._term, term.arguments)
        if not OPERATIONS[term.operation].repeats:
            return Expression("formula", [first, *rest], [term.operation])
        for each in rest:
            first = Expression("formula", [first, each], [term.operation])
        return first

    def _column(self, term: Term) -> Expression:
        attribute = self.table.attributes[self.table.index_of(term.text)]
        value = self._expressions[attribute.name]
        if term.gives == "label" or attribute.kind in (Kind.NUMERIC, Kind.DATE):
            return value
        return _parsed(value, attribute, Kind.DATE if term.gives == "date" else Kind.NUMERIC)

    def _place(self, value: Expression) -> int:
        if value not in self._places:
            if value.operation == "refused":
                raise refusal(*value.constants)
            arguments = [self._place(each) for each in value.arguments]
            if value.typed_in:
                self._asked.add(value.typed_in)
            self._places[value] = len(self.program)
            self.program.append([value.operation, arguments, value.constants])
        return self._places[value]


def _present(value: Expression, kind: str) -> None:
    """Let a field of free text show what it is read as."""
    if value.typed_in and value.typed_in.kind == "text":
        value.typed_in.kind = kind


def _changed(value: Expression, change: ColumnChange, new: Attribute) -> Expression:
    match change:
        case Filling() if new.is_nominal:
            is_label = 0 <= change.value < len(new.labels)
            return value.then("fill", new.labels[int(change.value)]) if is_label else value
        case Filling():
            return value.then("fill", change.value)
        case Rescaling():
            return value.then("rescale", change.origin, change.half_unit)
        case Binning():
            return value.then("bin", change.cuts, new.labels)
        case Renaming():
            return value.then("rename", change.labels, change.to)
    raise refusal("the page lacks one of its filters")


def _converted(value: Expression, old: Attribute, new: Attribute) -> Expression:
    was_words = old.kind in (Kind.NOMINAL, Kind.TEXT)
    if new.kind is Kind.TEXT and old.kind is Kind.DATE:
        return Expression("refused", constants=["the page cannot turn dates into text"])
    if new.kind is Kind.TEXT:
        return value if was_words else value.then("text")
    if not new.is_nominal:
        return _parsed(value, old, new.kind) if was_words else value
    if value.typed_in and not value.typed_in.unit:
        value.typed_in.choices = new.labels
    if was_words:
        return value.then("among", new.labels)
    return value.then("lookup", _meanings(new.labels, old.kind), new.labels)


def _parsed(value: Expression, words: Attribute, kind: Kind) -> Expression:
    if words.is_nominal:
        return value.then("lookup", words.labels, _meanings(words.labels, kind))
    operation = "date" if kind is Kind.DATE else "number"
    _present(value, operation)
    return value.then(operation, words.name)


def _meanings(labels: tuple[str, ...], kind: Kind) -> list[float | None]:
    return [plain_value(label, kind) for label in labels]
