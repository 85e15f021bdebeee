"""Settings are declared once; forms, command-line keys, reports and files derive from that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fitbench.engine.core.errors import InputError


@dataclass(frozen=True)
class Display:
    """How a setting is shown. `when` maps other settings to the values under which it applies."""

    label: str
    help: str
    choices: Mapping[Any, str] = field(default_factory=dict)
    when: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    unset: str = ""  # what None means, for an optional setting
    advanced: bool = False  # folded away in the form until asked for
    among: str = ""  # what it names in the table, such as attributes or labels


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    choices: Mapping[Any, str] | None = None,
    when: Mapping[str, tuple[Any, ...]] | None = None,
    unset: str = "",
    advanced: bool = False,
    among: str = "",
    **limits: Any,
) -> Any:
    """Declare a field of `Settings`. The limits are pydantic's: ge, gt, le and lt."""
    declared = Field(default, **limits)
    declared.metadata.append(
        Display(label, help, choices or {}, when or {}, unset, advanced, among)
    )
    return declared


class Settings(BaseModel):
    """Plain, frozen, validated data. A class that is one of several choices has a `kind` field."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    title: ClassVar[str] = ""

    @classmethod
    @cache
    def displays(cls) -> dict[str, Display]:
        """The settings that users see, by key."""
        return {
            key: entry
            for key, declared in cls.model_fields.items()
            for entry in declared.metadata
            if isinstance(entry, Display)
        }

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """Build from what a user typed, with a plain message if that fails."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise InputError("\n".join(map(cls._explain, error.errors()))) from None

    @classmethod
    def _explain(cls, problem: Mapping[str, Any]) -> str:
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            known = ", ".join(cls.displays()) or "none"
            return f"There is no setting “{key}”. The settings are: {known}."
        reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        if not key or (problem["type"] == "value_error" and isinstance(problem["input"], dict)):
            return reason
        return f"{key} cannot be {problem['input']!r}: {reason}."

    def changed(self, **values: Any) -> Self:
        """A checked copy with these values."""
        return self.checked(**{**dict(self), **values})

    def applies(self, key: str) -> bool:
        """Whether this setting has any effect, given the others."""
        conditions = self.displays()[key].when
        return all(getattr(self, other) in values for other, values in conditions.items())

    def changed_keys(self) -> list[str]:
        """The settings that apply and are not at their defaults."""
        fields = type(self).model_fields
        differing = (key for key in self.displays() if getattr(self, key) != fields[key].default)
        return list(filter(self.applies, differing))

    def phrase(self, key: str) -> str:
        """One setting as part of a name: “15 rows per leaf”, “confidence 0.1”, “binary splits”."""
        display, value = self.displays()[key], getattr(self, key)
        label = display.label[0].lower() + display.label[1:]
        if isinstance(value, bool):
            return label if value else f"{label} off"
        is_plural = isinstance(value, int | float) and value != 1
        is_count = is_plural and label.split()[0].endswith("s")
        words = _in_words(value, display)
        return f"{words} {label}" if is_count else f"{label} {words}"

    def lines(self) -> Iterator[tuple[str, str]]:
        """The label and value of each setting that applies, as a report gives them."""
        for key, display in self.displays().items():
            if self.applies(key):
                yield display.label, _in_words(getattr(self, key), display)


def _in_words(value: Any, display: Display) -> str:
    match value:
        case None:
            return display.unset
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:g}"
        case tuple():
            return ", ".join(_in_words(item, display) for item in value)
        case Settings():
            return value.title
    return display.choices.get(value, str(value))
