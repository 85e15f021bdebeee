"""Which cells are missing, and which are one label."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.saving import inert
from fitbench.engine.data.files.notes import Notes, folded, listed, quoted

MISSING = {"", "?", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "\\n"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#spill!", "#calc!"}
# Missing among numbers, but labels among words.
NO_NUMBER = {"-", "--", "–", "—", ".", "none", "nil", "missing", "unknown", "nat", "n.d."}
NO_NUMBER |= {"inf", "-inf", "+inf", "infinity", "-infinity"}
_ALLELES = re.compile(r"(?:([a-z])[/|]?\1 ?)+")


def words_in(option: str) -> set[str]:
    """The lower-case words of an option that has semicolons between them."""
    return {word.strip().lower() for word in option.split(";")} - {""}


def unmarked(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return text[1:] if text.startswith("'") and inert(text[1:]) == text else text


def has_na_as_code(cells: pa.Array) -> bool:
    """NA is North America or Namibia among other two-letter codes. NO alone shows nothing."""
    if not pc.any(pc.equal(cells, "NA")).as_py():
        return False
    others = {text for text in cells.to_pylist() if text.lower() not in MISSING}
    return bool(others - {"NO"}) and all(re.fullmatch("[A-Z]{2}", text) for text in others)


def coded_labels(
    name: str, written: list[str], counts: Ints, merge: bool, notes: Notes
) -> tuple[tuple[str, ...], Ints]:
    """The labels in order of appearance, and the label of each text, which `counts` rows have.

    With `merge`, texts that differ only in case, spaces or a final full stop are one label.
    """
    plain = [unmarked(text) for text in written]
    if len(set(plain)) == len(set(written)):
        written = plain
    texts = [" ".join(text.split()) for text in written] if merge else written
    keys = _merging_keys(texts) if merge else texts
    numbers = {key: code for code, key in enumerate(dict.fromkeys(keys))}
    codes = np.array([numbers[key] for key in keys], np.intp)
    if not merge or len(numbers) == len(written):
        return tuple(texts if merge else numbers), codes
    spellings: dict[str, Counter[str]] = {key: Counter() for key in numbers}
    for key, text, count in zip(keys, texts, counts, strict=True):
        spellings[key][text] += count
    labels = {key: _usual_spelling(counted) for key, counted in spellings.items()}
    others = [text for text, key in zip(written, keys, strict=True) if text != labels[key]]
    notes.add(
        f"In {quoted(name)}, {listed(others)} joined labels that differ only in case, spaces or a "
        "final full stop. The import options can keep them apart"
    )
    return tuple(labels.values()), codes


def _merging_keys(texts: list[str]) -> list[str]:
    """The same for texts that are one label. Case is kept where it tells them apart."""
    bare = [text.removesuffix(".") or text for text in texts]
    keys = [folded(text) for text in bare]
    if len(set(keys)) == 1 and len(keys[0]) <= 2:
        return bare
    return [
        text if len(key) == 1 or _ALLELES.fullmatch(key) else key
        for text, key in zip(bare, keys, strict=True)
    ]


def _usual_spelling(counts: Counter[str]) -> str:
    """The commonest, of those without a full stop if there are any."""
    return max(counts, key=lambda text: (not text.endswith("."), counts[text]))
