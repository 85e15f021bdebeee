"""The command that repeats a run."""

import json
import shlex
from typing import Any

from fitbench.engine.cli.options import flag
from fitbench.engine.core.settings import Settings
from fitbench.engine.result import Result


def command_for(result: Result) -> str:
    """A command for a POSIX shell that gives this run's numbers again."""
    reading = result.source.reading
    words, options = ["fitbench", "run", reading.path], json.loads(reading.options)
    words += [f"--type={name}={kind}" for name, kind in options.pop("types", {}).items()]
    words += [f"{flag(key)}={value}" for key, value in options.items()]
    recipe = _changes(result.recipe)
    if recipe:
        words += ["--recipe", json.dumps(recipe, ensure_ascii=False, default=str)]
    return shlex.join(words)


def _changes(value: Any) -> Any:
    """Without the settings that are at their defaults."""
    if isinstance(value, tuple):
        return [*map(_changes, value)]
    if not isinstance(value, Settings):
        return value
    defaults = type(value).model_fields
    return {
        key: _changes(item) for key, item in value if key == "kind" or item != defaults[key].default
    }
