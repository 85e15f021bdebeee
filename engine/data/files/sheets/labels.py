"""Which cells are missing, and which are one label."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Floats, label_codes
from fitbench.engine.core.saving import inert
from fitbench.engine.data.files.notes import Notes, folded, listed, quoted

MISSING = {"", "?", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "\\n"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NO_NUMBER = {
    "-",
    "--",
    "–",
    "—",
    ".",
    "none",
    "nil",
    "missing",
    "unknown",
    "nat",
    "n.d.",
}  # or labels
NO_NUMBER |= {"inf", "-inf", "+inf", "infinity", "-infinity"}


def words_in(option: str) -> set[str]:
    return {word.strip().lower() for word in option.split(";")} - {""}


def unmarked(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return text[1:] if text.startswith("'") and inert(text[1:]) == text else text


def has_na_as_code(cells: pa.Array) -> bool:
    """NA is North America or Namibia among other two-letter codes. NO alone shows nothing."""
    if not pc.any(pc.equal(cells, "NA")).as_py():
        return False
    others = {text for text in pc.unique(cells).to_pylist() if text.lower() not in MISSING}
    return bool(others - {"NO"}) and all(re.fullmatch("[A-Z]{2}", text) for text in others)


def coded_labels(
    name: str, cells: pa.Array, merge: bool, notes: Notes
) -> tuple[tuple[str, ...], Floats]:
    """The labels in order of appearance, and each cell's. A null cell is missing."""
    coded = cells.dictionary_encode()
    written, codes = coded.dictionary.to_pylist(), coded.indices.to_numpy(zero_copy_only=False)
    if len(set(plain := [*map(unmarked, written)])) == len(written):
        written = plain
    if not merge:
        return tuple(written), codes.astype(float)
    texts = [" ".join(text.split()) for text in written]
    all_one = len(set(map(folded, texts))) == 1
    keys = [text if all_one or len(text) == 1 else folded(text) for text in texts]
    places = label_codes(codes)
    spellings: dict[str, Counter[str]] = {}
    for key, text, count in zip(keys, texts, np.bincount(places + 1)[1:], strict=True):
        spellings.setdefault(key, Counter())[text] += count
    labels = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    if len(labels) < len(written):
        others = [text for text, key in zip(written, keys, strict=True) if text != labels[key]]
        notes.add(
            f"In {quoted(name)}, {listed(others)} joined labels that differ only in case or "
            "spaces. The import options can keep them apart"
        )
    numbers = {key: code for code, key in enumerate(labels)}
    return tuple(labels.values()), np.array([*map(numbers.get, keys), None], float)[places]
