"""Project files: a zip of JSON and plain arrays. docs/projects.md gives the format."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.saving import atomic
from fitbench.engine.data.table import Table
from fitbench.engine.project.encoding import Decoder, Encoder
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.text import text_report
from fitbench.engine.result import Result

VERSION = 1
MAX_BYTES, MAX_JSON_BYTES = 8 * 1024**3, 512 * 1024**2  # unpacked
_PACKED_BYTES = 1 << 24  # packing a larger array takes longer than it is worth
_INDEX = "project.json"
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, AttributeError)


@dataclass(frozen=True)
class Project:
    source: Table
    table: Table
    recipe: Recipe
    runs: tuple[Result, ...]


def save_project(
    project: Project, path: Path | str, progress: Progress = silent, private: bool = False
) -> None:
    encoder = Encoder()
    index = {"format": "fitbench", "version": VERSION}
    index |= {key: encoder.encode(value) for key, value in vars(project).items()}
    text = json.dumps(index | {"objects": encoder.objects}, allow_nan=False).encode()
    total = sum(array.nbytes for array in encoder.arrays)
    _check_size(total + 256 * len(encoder.arrays) + len(text), len(text), "Delete some runs.")
    with atomic(path) as draft:
        draft.touch(0o600 if private else 0o666)
        with ZipFile(draft, "w") as archive:
            archive.writestr(_INDEX, text, ZIP_DEFLATED, 1)
            done = 0
            for number, array in enumerate(encoder.arrays):
                progress(f"Saving {draft.name}", done / total)
                entry = ZipInfo(f"arrays/{number}.npy")
                entry.compress_type = ZIP_DEFLATED if array.nbytes < _PACKED_BYTES else ZIP_STORED
                with archive.open(entry, "w", force_zip64=True) as file:
                    np.lib.format.write_array(file, array, allow_pickle=False)
                done += array.nbytes


def open_project(path: Path | str, progress: Progress = silent) -> Project:
    path = Path(path)
    try:
        with ZipFile(path) as archive:
            return _read(archive, lambda share: progress(f"Opening {path.name}", share))
    except InputError as error:
        raise InputError(f"Cannot open {path.name}. {error}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (*_DAMAGE, OSError, RuntimeError, ArithmeticError, MemoryError):
        raise InputError(
            f"Cannot open {path.name}. It is damaged, or is not a Fitbench project."
        ) from None


def _read(archive: ZipFile, advance: Callable[[float], None]) -> Project:
    entries = archive.infolist()
    _check_size(sum(each.file_size for each in entries), archive.getinfo(_INDEX).file_size)
    index = json.loads(archive.read(_INDEX))
    if index["version"] > VERSION:
        raise InputError("It was saved by a newer Fitbench. Upgrade to open it.")

    def array(number: int) -> np.ndarray:
        advance(number / len(entries))
        with archive.open(f"arrays/{number}.npy") as file:
            return np.lib.format.read_array(file, allow_pickle=False)

    decoder = Decoder(index["objects"], array)
    project = Project(**{key: decoder.decode(index[key]) for key in Project.__annotations__})
    if not isinstance(project.recipe, Recipe) or len(project.table) > len(project.source):
        raise ValueError
    for result in project.runs:
        text_report(result, 100)  # a run that cannot be reported is found now, not in some view
    return project


def _check_size(total: int, index: int, advice: str = "") -> None:
    if total > MAX_BYTES or index > MAX_JSON_BYTES:
        raise InputError(f"The project is over the limit of {MAX_BYTES >> 30} GB. {advice}".strip())
