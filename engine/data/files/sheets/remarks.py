"""Rows among the data that are not data: totals and other summaries, and remarks."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from fitbench.engine.core.arrays import Ints
from fitbench.engine.data.files.sheets.evidence import is_blank, is_figure, is_numeric
from fitbench.engine.data.files.sheets.sheet import as_text

_LAST_ROWS = 200  # that are searched, and that show what the columns are like
_MOST_INNER_ROWS = 2000  # with more unfinished rows than this, they are the file's way
_SURE_WORDS = (
    r"(sub-?)?totals?|totale|totaal|sum|summe|gesamt|somme|averages?|avg|means?|median|mittelwert"
    r"|moyenne|promedio|st(an)?d(ard)?\.? ?(dev(iation)?|err(or)?)|stdev|std|variance"
    r"|minimum|maximum"
)
_SHORT_WORDS = r"s\.?d|s\.?e\.?m?|min|max|n|count|range|iqr|mode|cv|q[13]|%|overall|all"
_SUMMARY = re.compile(rf"(?i)(?:.*\s)?(?P<sure>{_SURE_WORDS})(?:\W.*)?|(?:{_SHORT_WORDS})[.:]?")
_REMARK_START = re.compile(r"(?i)#\s|```|\*+\s?\w|(notes?|sources?|nb|key|legend)\s?:|[-=_]{3}")


def summaries_and_remarks(
    table: pa.Table, lines: Ints, rows: Ints, unfinished: Ints
) -> dict[int, str]:
    """Such rows, each with its summary's name or "" for a remark. Never a row that could be data.

    `rows` are those to search, and `unfinished` those of them whose last cell is empty.
    """
    if table.num_columns < 2:
        return {}
    last = rows[-_LAST_ROWS:]
    records = _records(table, last)
    end = len(records)  # of the rows that are surely data
    while end > 1 and _could_be_footer(records[end - 1], records[: end - 1]):
        end -= 1
    body = _Body(records[:end])
    names = [_summary_name(record) for record in records]
    found: dict[int, str] = {}
    for at in range(end, len(records)):
        is_apart = lines[last[at]] > lines[last[at - 1]] + 1
        starts_block = bool(names[at]) and at + 1 < len(records) and bool(names[at + 1])
        if names[at]:
            is_sure = is_apart or starts_block or body.rules_out_summary(records[at])
        else:
            is_sure = is_apart or body.rules_out_remark(records[at])
        if is_sure or found:
            found[int(last[at])] = names[at]
    inner = np.setdiff1d(unfinished, list(found))
    if table.num_columns > 2 and len(inner) <= min(_MOST_INNER_ROWS, len(rows) / 2):
        for row, record in zip(inner.tolist(), _records(table, inner), strict=True):
            name = _summary_name(record)
            if name and body.rules_out_summary(record):
                found[row] = name
            elif sum(map(bool, record)) == 1 and body.rules_out_remark(record):
                found[row] = ""
    return dict(sorted(found.items()))


def _records(table: pa.Table, rows: Ints) -> list[list[str]]:
    """The rows' first and last cells, which is enough to judge them by."""
    places = [at for at in range(table.num_columns) if not 50 <= at < table.num_columns - 10]
    if not len(rows):
        return []
    part = table.select(places).slice(rows[0], rows[-1] - rows[0] + 1).take(rows - rows[0])
    columns = (as_text(column) for column in part.columns)
    return [[cell.strip() for cell in cells] for cells in zip(*columns, strict=True)]


def _words(record: Sequence[str]) -> list[tuple[int, str]]:
    return [(at, x) for at, x in enumerate(record) if not is_blank(x) and not is_figure(x)]


def _summary_name(record: Sequence[str]) -> str:
    """The word, such as Mean, that stands before a row of nothing but figures; or ""."""
    words = [(at, word) for at, word in _words(record) if any(map(str.isalpha, word))]
    if len(words) != 1 or any(record[: words[0][0]]):
        return ""
    return words[0][1] if _SUMMARY.fullmatch(words[0][1]) else ""


def _could_be_footer(record: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    words, filled = _words(record), sum(map(bool, record))
    if not words:
        return False
    place, word = words[0]
    if _summary_name(record):
        return not any(other[place] == word and other[-1] for other in above)
    is_narrow = filled == 1 or (2 * filled <= len(record) and not record[-1])
    is_remark = is_narrow or bool(_REMARK_START.match(word))
    return is_remark and not any(record[:place]) and all(x[place] != word for x in above)


class _Body:
    """The last rows of data, against which a doubtful row is judged."""

    def __init__(self, records: Sequence[Sequence[str]]) -> None:
        self._columns = list(zip(*records, strict=True))
        finished = [record for record in records if record[-1]]
        self._is_mostly_finished = 2 * len(finished) > len(records)
        self._finished = [Counter(cells) for cells in zip(*(finished or records), strict=True)]

    def rules_out_summary(self, record: Sequence[str]) -> bool:
        """Whether a row with a summary's name cannot be data."""
        place, word = _words(record)[0]
        named = _SUMMARY.fullmatch(word)
        if word in self._finished[place]:
            return False
        if is_numeric(self._columns[place]):
            return True
        if not named or not named["sure"]:  # Max or SD may be someone's name or state
            return False
        if is_blank(record[-1]):
            return self._is_mostly_finished or named["sure"] == word
        return named["sure"] == word and record[-1] not in self._finished[-1]

    def rules_out_remark(self, record: Sequence[str]) -> bool:
        """Whether a row of little but text cannot be data."""
        words = _words(record)
        if not words or words[0][1] in self._finished[words[0][0]]:
            return False
        place, text = words[0]
        if _REMARK_START.match(text) or (text.startswith("#") and not record[-1]):
            return not any(cell[:1] == text[0] for cell in self._finished[place])
        usual_words = max(len(cell.split()) for cell in self._finished[place])
        is_sentence = len(text.split()) > usual_words + 2
        return is_sentence or (" " in text and is_numeric(self._columns[place]))
