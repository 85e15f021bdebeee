"""The container of every stored format: a zip of one JSON index and plain arrays."""

import json
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress
from fitbench.engine.core.saving import atomic
from fitbench.engine.project.encoding import FAULTS, Packer, Unpacker

MAX_BYTES, MAX_JSON_BYTES = 8 * 1024**3, 512 * 1024**2  # unpacked
_PACKED_BYTES = 1 << 24  # packing a larger array takes longer than it is worth
_ZIP_FAULTS = BadZipFile, zlib.error, EOFError, OSError, TokenError, SyntaxError  # numpy parses

Index = dict[str, Any]
LoadArray = Callable[[int], np.ndarray]
Migration = Callable[[Index, LoadArray], None]
"""Changes an index, in place, from one version to the next."""


@dataclass(frozen=True)
class Format:
    """A kind of stored file. It has one version more than it has migrations."""

    tag: str
    noun: str  # for messages
    index_name: str
    migrations: tuple[Migration, ...] = ()  # from version 1 to 2, from 2 to 3, and so on
    if_too_large: str = "Delete some runs."

    @property
    def version(self) -> int:
        """The version that is written."""
        return len(self.migrations) + 1


def write_archive(
    kind: Format,
    parts: Mapping[str, Any],
    path: Path | str,
    progress: Progress,
    private: bool = False,
) -> None:
    """Store the parts by their keys. The old file is replaced only once the new one is whole."""
    packer = Packer()
    index = {"format": kind.tag, "version": kind.version}
    index |= {key: packer.pack(value) for key, value in parts.items()}
    text = json.dumps(index | {"objects": packer.objects}, allow_nan=False).encode()
    total = sum(array.nbytes for array in packer.arrays)
    if total + 256 * len(packer.arrays) + len(text) > MAX_BYTES or len(text) > MAX_JSON_BYTES:
        raise InputError(f"{_over_the_limit(kind)} {kind.if_too_large}")
    with atomic(path) as draft:
        draft.touch(0o600 if private else 0o666)
        with ZipFile(draft, "w") as archive:
            archive.writestr(kind.index_name, text, ZIP_DEFLATED, 1)
            done = 0
            for number, array in enumerate(packer.arrays):
                progress(f"Saving {Path(path).name}", done / max(total, 1))
                entry = ZipInfo(f"arrays/{number}.npy")
                entry.compress_type = ZIP_DEFLATED if array.nbytes < _PACKED_BYTES else ZIP_STORED
                with archive.open(entry, "w", force_zip64=True) as file:
                    np.lib.format.write_array(file, array, allow_pickle=False)
                done += array.nbytes


@contextmanager
def opened(kind: Format, path: Path, progress: Progress) -> Iterator[tuple[Index, Unpacker]]:
    """The index, migrated to today's version, and what unpacks its values.

    Within the block, whatever damage can cause becomes a plain message.
    """
    try:
        with ZipFile(path) as archive:
            index = _read_index(kind, archive)

            def load_array(number: int) -> np.ndarray:
                progress(f"Opening {path.name}", number / len(archive.filelist))
                try:
                    with archive.open(f"arrays/{number}.npy") as file:
                        array = np.lib.format.read_array(file, allow_pickle=False)
                        if file.read(1):  # the checksum is checked only at the end
                            raise ValueError("an array is longer than it says")
                        return array
                except _ZIP_FAULTS as error:
                    raise ValueError("an array is damaged") from error

            for migrate in kind.migrations[index["version"] - 1 :]:
                migrate(index, load_array)
            yield index, Unpacker(index["objects"], load_array)
    except InputError as error:
        raise InputError(f"Cannot open {path.name}. {error}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (*FAULTS, *_ZIP_FAULTS, MemoryError):
        raise InputError(
            f"Cannot open {path.name}. It is damaged, or is not a Fitbench {kind.noun}."
        ) from None


def _read_index(kind: Format, archive: ZipFile) -> Index:
    total = sum(entry.file_size for entry in archive.infolist())
    if total > MAX_BYTES or archive.getinfo(kind.index_name).file_size > MAX_JSON_BYTES:
        raise InputError(_over_the_limit(kind))
    index = json.loads(archive.read(kind.index_name))
    if index["version"] > kind.version:
        raise InputError("It was saved by a newer Fitbench. Upgrade to open it.")
    return index


def _over_the_limit(kind: Format) -> str:
    return f"The {kind.noun} is over the limit of {MAX_BYTES >> 30} GB."
