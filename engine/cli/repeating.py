"""The command that repeats a run."""

import json
import os
import re
import shlex
import subprocess
from typing import Any

from fitbench.engine.cli.options import flag
from fitbench.engine.core.settings import Settings
from fitbench.engine.result import Result

_SPECIAL_TO_CMD = re.compile(r"[<>&|^%]")


def command_for(result: Result, for_windows: bool = os.name == "nt") -> str:
    """A command that gives this run's numbers again, quoted for cmd.exe or for a POSIX shell."""
    reading = result.source.reading
    words, options = ["fitbench", "run", reading.path], json.loads(reading.options)
    words += [f"--type={name}={kind}" for name, kind in options.pop("types", {}).items()]
    words += [f"{flag(key)}={value}" for key, value in options.items()]
    recipe = _changes(result.recipe)
    if recipe:
        text = json.dumps(recipe, ensure_ascii=False, default=str)
        if for_windows:  # cmd.exe acts on these even between JSON's escaped quotes
            text = _SPECIAL_TO_CMD.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
        words += ["--recipe", text]
    return subprocess.list2cmdline(words) if for_windows else shlex.join(words)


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
