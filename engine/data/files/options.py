"""What a user can overrule in the reading of a file, and the question that asks them to."""

from typing import Any, Literal

from pydantic import field_validator

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.data.table import Kind

SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
DECIMAL_MARKS = {".": "point", ",": "comma"}
DATE_ORDERS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}
_NAMED = {name: mark for mark, name in (SEPARATORS | DECIMAL_MARKS).items()} | {
    "\\t": "\t",
    "pipe": "|",
    "dot": ".",
    "day-first": "dmy",
    "month-first": "mdy",
}
_FOUND = "Automatic"


class ReadOptions(Settings):
    """Whatever is unset is worked out from the file."""

    sheet: str | None = setting(
        None, "Sheet", "A workbook's sheet, by name or number.", unset=_FOUND, among="sheets"
    )
    encoding: str | None = setting(
        None, "Encoding", "Such as utf-8, cp1250, cp1251 or shift_jis.", unset=_FOUND
    )
    separator: str | None = setting(
        None,
        "Separator",
        "The character between values, or its name: comma, semicolon, tab, bar or space.",
        unset=_FOUND,
    )
    header_row: int | None = setting(
        None, "Header row", "The line with the columns' names; 0 for none.", unset=_FOUND, ge=0
    )
    decimal: Literal[".", ","] | None = setting(
        None,
        "Decimal mark",
        "Whether the point or the comma marks the decimals in 1,234 and 1.234.",
        choices=DECIMAL_MARKS,
        unset=_FOUND,
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = setting(
        None, "Date order", "How to read 03/04/2021.", choices=DATE_ORDERS, unset=_FOUND
    )
    missing: str = setting("", "Also missing", "More values that mean missing, with ; between.")
    not_missing: str = setting("", "Never missing", "Labels such as NA, with ; between.")
    labels: Literal["merge", "exact"] = setting(
        "merge",
        "Yes and yes",
        "Whether labels that differ only in case, spaces or a final full stop are one label.",
        choices={"merge": "are one label", "exact": "are two labels"},
    )
    types: dict[str, Kind] = {}  # noqa: RUF012 (pydantic copies defaults)

    @field_validator("separator", "decimal", "date_order", mode="before")
    @classmethod
    def _by_name(cls, value: Any) -> Any:
        if not isinstance(value, str) or len(value) == 1:
            return value
        return _NAMED.get(value.lower(), value.lower())

    @field_validator("separator")
    @classmethod
    def _one_character(cls, value: str | None) -> str | None:
        if value is not None and (len(value) != 1 or value in '"\r\n'):
            raise ValueError("it should be one character, or comma, semicolon, tab, bar or space")
        return value

    @property
    def overruled(self) -> dict[str, Any]:
        """The options that are set, as plain values."""
        return self.model_dump(mode="json", exclude_defaults=True)


class Ambiguous(InputError):
    """Only the user knows. `choices` maps values of the option `key` to what they would mean."""

    def __init__(self, key: str, choices: dict[str, str], question: str = "") -> None:
        super().__init__(key, choices, question)
        self.key, self.choices, self.question = key, choices, question

    def __str__(self) -> str:
        meanings = " or ".join(f"{meaning} (“{key}”)" for key, meaning in self.choices.items())
        return f"{self.question} It could be {meanings}."
