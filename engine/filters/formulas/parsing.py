"""From a formula's text to a tree of terms whose types agree."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.table import Attribute, Kind
from fitbench.engine.filters.base import plain_value
from fitbench.engine.filters.formulas.operations import OPERATIONS
from fitbench.engine.filters.formulas.terms import Term, ValueType
from fitbench.engine.filters.formulas.tokens import Tokens

MOST_CHARACTERS, MOST_DEPTH = 2_000, 100
TRUTH_LABELS = "no", "yes"

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_COMPARISONS = {
    ast.Eq: "=",
    ast.NotEq: "<>",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_ORDERINGS = "<", "<=", ">", ">="
_MALFORMED = "The formula is unfinished, or lacks a sign or a bracket."
_TOO_DEEP = f"A formula can be {MOST_DEPTH} operations deep. Use sum(…), or two columns."


def parse(formula: str, attributes: Sequence[Attribute]) -> Term:
    """The tree of a formula over these attributes, or an InputError that says what is wrong."""
    if len(formula) > MOST_CHARACTERS:
        raise InputError(f"A formula can have {MOST_CHARACTERS:,} characters. Use two columns.")
    tokens = Tokens(formula, attributes)
    if not tokens.expression:
        raise InputError("Type a formula, such as weight / height^2.")
    try:
        tree = ast.parse(tokens.expression, mode="eval")
    except SyntaxError:
        raise InputError(_MALFORMED) from None
    except (RecursionError, MemoryError):
        raise InputError(_TOO_DEEP) from None
    return _Builder(tokens, attributes).term(tree.body, 0)


class _Builder:
    def __init__(self, tokens: Tokens, attributes: Sequence[Attribute]) -> None:
        self._leaves = tokens.leaves
        self._labels = {each.name: each.labels for each in attributes}

    def term(self, node: ast.expr, depth: int) -> Term:
        """Any syntax that is not named here is refused."""
        if depth > MOST_DEPTH:
            raise InputError(_TOO_DEEP)

        def terms(*nodes: ast.expr) -> list[Term]:
            return [self.term(each, depth + 1) for each in nodes]

        match node:
            case ast.Name(key) if key in self._leaves:
                return self._leaves[key]
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return self._arithmetic(_ARITHMETIC[type(sign)], *terms(left, right))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._as("number", *terms(operand))
            case ast.UnaryOp(sign, operand):
                return self._call(
                    "not" if isinstance(sign, ast.Not) else "negative", terms(operand)
                )
            case ast.BoolOp(sign, values):
                return self._call("and" if isinstance(sign, ast.And) else "or", terms(*values))
            case ast.Compare(left, signs, others):
                return self._chain(signs, terms(left, *others))
            case ast.Call(ast.Name(key), arguments, []) if key not in self._leaves:
                return self._call(key.removesuffix("_"), terms(*arguments))
            case ast.Tuple([_, _, *_]):
                raise InputError("A comma stands outside a function. Write decimals like 1.5.")
        raise InputError(_MALFORMED)

    def _arithmetic(self, sign: str, left: Term, right: Term) -> Term:
        if sign == "-" and (
            right.gives == "date" or (left.gives, right.gives) == ("date", "label")
        ):
            return self._call("days", [right, left])
        if sign in "+-" and left.gives == "date":
            days = right if sign == "+" else self._call("negative", [right])
            return self._call("days later", [left, days])
        return self._call(sign, [left, right])

    def _chain(self, signs: Sequence[ast.cmpop], values: Sequence[Term]) -> Term:
        """`18 <= x < 25` holds if both its comparisons do."""
        # A middle term is worked out twice, so nesting chains would double the work each time.
        if any(map(_has_comparison, values[1:-1])):
            raise InputError("Join these comparisons with “and”.")
        pairs = zip(signs, pairwise(values), strict=True)
        tests = [self._call(_COMPARISONS[type(sign)], pair) for sign, pair in pairs]
        return tests[0] if len(tests) == 1 else self._call("and", tests)

    def _call(self, name: str, given: Sequence[Term]) -> Term:
        operation, arguments = OPERATIONS[name], list(given)
        takes = operation.takes
        if operation.repeats and arguments:
            takes = takes[:1] * len(arguments)
        if operation.default is not None and len(arguments) == len(takes) - 1:
            arguments.append(Term("constant", "number", number=operation.default))
        if len(arguments) != len(takes):
            raise InputError(f"Write it as {operation.usage}.")
        open_ended = [
            each for each, wanted in zip(arguments, takes, strict=True) if wanted == "any"
        ]
        shared = _shared_type(open_ended, is_ordered=name in _ORDERINGS)
        if name in ("=", "<>") and shared == "label":
            left, right = arguments
            arguments = [self._spelt_like(left, right), self._spelt_like(right, left)]
        typed = tuple(
            self._as(shared if wanted == "any" else wanted, each)
            for each, wanted in zip(arguments, takes, strict=True)
        )
        return Term(name, shared if operation.gives == "any" else operation.gives, typed)

    def _spelt_like(self, term: Term, other: Term) -> Term:
        """A label as the column that it is compared with has it. A slip must not pass as “no”."""
        if (term.operation, other.operation, term.gives) != ("constant", "column", "label"):
            return term
        labels = self._labels[other.text]
        (place,) = positions([term.text], labels)
        if place is None:
            raise InputError(
                f"{quoted(other.text)} has no label {quoted(term.text)}. It has {listed(labels)}."
            )
        return replace(term, text=labels[place])

    def _as(self, wanted: ValueType, term: Term) -> Term:
        """The term as this type, if it can be read so."""
        if term.gives in (wanted, "any") or (term.gives, wanted) == ("condition", "number"):
            return term
        if term.gives == "label" and term.operation == "constant":
            return _constant_as(wanted, term.text)
        if term.gives == "label" and term.operation == "column":
            return self._labels_as(wanted, term)
        subject = quoted(term.text) if term.operation == "column" else "A part of the formula"
        example = ", such as age > 65," if wanted == "condition" else ""
        raise InputError(f"{subject} is a {term.gives}, but a {wanted}{example} is needed there.")

    def _labels_as(self, wanted: ValueType, column: Term) -> Term:
        labels = self._labels[column.text]
        words = (label for label in labels if plain_value(label, Kind.NUMERIC) is None)
        word = next(words, None)
        if wanted == "number" and word is None:
            return replace(column, gives="number")
        if wanted == "condition" and labels == TRUTH_LABELS:
            return Term("=", "condition", (column, Term("constant", "label", text="yes")))
        advice = "Compare it with a label in quotes"
        if wanted == "number":
            advice += ", or first add “Read lab values”"
        raise InputError(
            f"{quoted(column.text)} holds labels such as {listed([word] if word else labels, 1)}, "
            f"but a {wanted} is needed there. {advice}."
        )


def _has_comparison(term: Term) -> bool:
    return term.gives == "condition" or any(map(_has_comparison, term.arguments))


def _shared_type(terms: Sequence[Term], is_ordered: bool) -> ValueType:
    """The type in which values that must be alike are taken. Labels have no order."""
    given = {each.gives for each in terms}
    candidates: tuple[ValueType, ...] = "date", "number", "condition", "label"
    for each in candidates:
        if each in given:
            return "number" if is_ordered and each == "label" else each
    return "any"


def _constant_as(wanted: ValueType, text: str) -> Term:
    """A date or a number in quotes, or "yes" or "no"."""
    value = plain_value(text, Kind.DATE if wanted == "date" else Kind.NUMERIC)
    if wanted == "condition":
        value = TRUTH_LABELS.index(text.lower()) if text.lower() in TRUTH_LABELS else None
    if value is None:
        example = ' Write a date like "2021-04-03".' if wanted == "date" else ""
        raise InputError(f"{quoted(text)} is a label, but a {wanted} is needed there.{example}")
    return Term("constant", wanted, number=float(value))
