"""Folders for files that are being written, and clearing away those of saves that were killed.

While a draft exists, a note in the private folder says where, and its writer holds a lock on that
note. The system drops a lock when its process ends, so a note that can be locked is a dead save's.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

_PREFIX = ".saving-"


def private_folder() -> Path:
    """The folder, for this user's eyes only, that holds backups, the log and notes of drafts."""
    folder = user_state_path("fitbench")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A new hidden folder in `parent`, which is removed afterwards."""
    folder = parent / f"{_PREFIX}{uuid.uuid4().hex}"
    with ExitStack() as cleanup:
        with suppress(OSError):  # a save matters more than its note
            note = private_folder() / f"{folder.name}.note"
            cleanup.enter_context(_claimed(note))
            note.write_bytes(os.fsencode(parent))
        # On Windows a file keeps a private folder's rights when it is moved out.
        folder.mkdir(0o777 if os.name == "nt" else 0o700)
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def remove_stray_drafts() -> None:
    """Remove what killed saves have left behind. A save that is still running keeps its draft."""
    with suppress(OSError):
        for note in user_state_path("fitbench").glob(f"{_PREFIX}*.note"):
            with suppress(OSError), _claimed(note):
                parent = Path(os.fsdecode(note.read_bytes()))
                shutil.rmtree(parent / note.stem, ignore_errors=True)


@contextmanager
def _claimed(note: Path) -> Iterator[None]:
    """Hold a note's lock, and remove the note afterwards. A lock in use raises an OSError."""
    from filelock import FileLock

    lock = note.with_suffix(".lock")
    with FileLock(lock, blocking=False):
        try:
            yield
        finally:
            with suppress(OSError):
                note.unlink(missing_ok=True)
    with suppress(OSError):
        lock.unlink()
