"""Checks for cells that were mistyped: impossible numbers, and one label spelled in two ways."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from fitbench.engine.checks.finding import Finding
from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.files.notes import folded, listed, quoted
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.columns import Relabel
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.filters.rows import RemoveRows

_FEWEST_ROWS, _FEWEST_VALUES = 20, 10
_STRAYS = 0.02  # of the rows at most, or three
_GAP = 3  # times the whole range of the other values
_SKEW = 2.5  # a side longer than the other by this much is a tail, in which far values are usual
_MOST_FINDINGS = 5
_GENOTYPE = re.compile(r"([a-z])\1", re.IGNORECASE)  # AA, Aa and aa are three things


def outlier_findings(table: Table, preparation: Preparation) -> Iterator[Finding]:
    """Numbers far beyond all the others of a column that has no long tail."""
    found = 0
    for index in table.inputs:
        attribute, column = table.attributes[index], table.values[:, index]
        if attribute.kind is not Kind.NUMERIC:
            continue
        ordered = np.sort(column[~np.isnan(column)])
        high, low = _strays_at_top(ordered), _strays_at_top(-ordered[::-1])
        if not high and not low:
            continue
        usual = ordered[low : len(ordered) - high]
        least, most = attribute.text(usual[0]), attribute.text(usual[-1])
        removals = []
        if low:
            removals.append(RemoveRows(name=attribute.name, test="<", value=least))
        if high:
            removals.append(RemoveRows(name=attribute.name, test=">", value=most))
        farthest = attribute.text(ordered[-1] if high else ordered[0])
        text = (
            f"{quoted(attribute.name)} has {counted(low + high, 'value')} far from the rest, "
            f"perhaps mistyped: {farthest}, where the others lie between {least} and {most}."
        )
        remedy = "Remove the row" if low + high == 1 else "Remove the rows"
        yield Finding(text, remedy, preparation.adding_early(*removals))
        found += 1
        if found == _MOST_FINDINGS:
            return


def _strays_at_top(ordered: Floats) -> int:
    """How many of the largest values lie across a gap far wider than the range of the rest."""
    if len(ordered) < _FEWEST_ROWS:
        return 0
    most = max(3, int(_STRAYS * len(ordered)))
    # Eighths cannot overflow. The bottom spares any strays on that side.
    bottom, median = ordered[most] / 8, ordered[len(ordered) // 2] / 8
    top = ordered[-most - 1 :] / 8
    is_gap = np.diff(top) > _GAP * (top[:-1] - bottom)
    is_gap &= top[:-1] - median <= _SKEW * (median - bottom)
    if not is_gap.any() or len(np.unique(ordered[most:-most])) < _FEWEST_VALUES:
        return 0
    return most - int(is_gap.argmax())


def spelling_findings(table: Table, preparation: Preparation) -> Iterator[Finding]:
    """Labels that differ only in case or spaces, such as M, m, F and f."""
    for index in (*table.inputs, table.class_index):
        attribute, column = table.attributes[index], table.values[:, index]
        if not attribute.is_nominal:
            continue
        spellings = defaultdict[str, list[int]](list)
        for code, label in enumerate(attribute.labels):
            # Capitals within a word are meant, as in the vowels “hid” and “hId”.
            is_plain = all(x in (x.lower(), x.upper(), x.title()) for x in label.split())
            if is_plain and not _GENOTYPE.fullmatch(label):
                spellings[folded(label)].append(code)
        alike = [codes for key, codes in spellings.items() if key and len(codes) > 1]
        if not alike:
            continue
        counts = np.bincount(column[~np.isnan(column)].astype(int), None, len(attribute.labels))
        merges = [
            Relabel(
                name=attribute.name,
                labels=tuple(attribute.labels[code] for code in codes),
                to=attribute.labels[codes[counts[codes].argmax()]],
            )
            for codes in alike
        ]
        labels = listed([label for merge in merges for label in merge.labels], 6)
        text = f"{quoted(attribute.name)} has labels that differ only in case or spaces: {labels}."
        yield Finding(text, "Merge them", preparation.adding_early(*merges))
