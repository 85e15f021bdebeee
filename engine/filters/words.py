"""Text as word features: a bag of words, learned from the training rows and kept sparse."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, label_codes
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.cache import shared_work
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import percent
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import Matrix, SparseCells, side_by_side
from fitbench.engine.data.files.roles import looks_like_id
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.base import ColumnFilter, FittedFilter, with_use

Value = Literal["presence", "counts", "tf-idf"]

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # written without spaces, so each counts as a word
_PATTERNS = {
    "standard": re.compile(
        f"[{_IDEOGRAPHS}]|(?:[^\\W{_IDEOGRAPHS}]|[\u0300-\u036f\u0900-\u0dff]){{2,}}"
    ),
    "weka": re.compile("[^ \t\n\r.,;:'\"()?!]+"),
}
_TELLING = 10  # words shown for each class
_MOST_TOLD_CLASSES = 20


@stored("tokeniser")
@dataclass(frozen=True)
class Tokeniser:
    """How a text is split into terms: words, and runs of up to `longest` words."""

    way: str
    lower_case: bool
    longest: int

    def terms(self, text: str) -> list[str]:
        """Each term, as often as it occurs."""
        words = _PATTERNS[self.way].findall(text.lower() if self.lower_case else text)
        runs = (
            zip(*(words[at:] for at in range(size)), strict=False)
            for size in range(2, self.longest + 1)
        )
        return words + [" ".join(run) for of_one_size in runs for run in of_one_size]

    def counts(self, table: Table, column: int) -> tuple[dict[str, int], Matrix]:
        """Each term's number, and how often each row has each term."""
        attribute = table.attributes[column]
        # Splitting depends on no row but its own, so the folds share it.
        numbers, by_text = shared_work(
            attribute, "terms", self, partial(self._count, attribute.labels)
        )
        return numbers, by_text[label_codes(table.values[:, column])]

    def _count(self, texts: tuple[str, ...]) -> tuple[dict[str, int], Matrix]:
        from scipy.sparse import csr_array

        numbers = defaultdict[str, int](count().__next__)
        found = [
            np.fromiter(map(numbers.__getitem__, self.terms(text)), np.int32) for text in texts
        ]
        found.append(np.empty(0, np.int32))  # for a missing text
        starts, terms = np.cumsum([0, *map(len, found)]), np.concatenate(found)
        counts = csr_array((np.ones(len(terms)), terms, starts), (len(found), len(numbers) + 1))
        counts.sum_duplicates()
        return dict(numbers), counts  # its last column is for a term that no text has


@stored("vocabulary")
@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The terms that were kept for one text column."""

    column: int
    terms: tuple[str, ...]
    prefix: str  # of the new attributes' names
    rarities: Floats  # each term's inverse document frequency
    length: float  # of a row of TF-IDF: that of a usual row of presences, which penalties suit
    telling: Grid | None

    def attributes(self, source: str, taken: set[str]) -> list[Attribute]:
        """One for each term, under a name that no other attribute has."""
        names = (self.prefix + term for term in self.terms)
        return [Attribute(f"“{name}”" if name in taken else name, word_of=source) for name in names]


@stored("word-features")
@dataclass(frozen=True, eq=False)
class WordFeatures(FittedFilter):
    """Adds a sparse column for each term. The text stays, for display."""

    tokeniser: Tokeniser
    value: Value
    vocabularies: tuple[Vocabulary, ...]

    def apply(self, table: Table) -> Table:
        attributes, values = list(table.attributes), table.values
        for vocabulary in self.vocabularies:
            numbers, counts = self.tokeniser.counts(table, vocabulary.column)
            places = [numbers.get(term, len(numbers)) for term in vocabulary.terms]
            features = self._valued(counts[:, np.array(places, np.intp)], vocabulary)
            values = side_by_side(values, SparseCells.of(features))
            source, taken = (
                table.attributes[vocabulary.column].name,
                {each.name for each in attributes},
            )
            attributes += vocabulary.attributes(source, taken)
        table = replace(table, attributes=tuple(attributes), values=values)
        return with_use(table, {each.column: False for each in self.vocabularies})

    def blocks(self) -> list[Block]:
        return [each.telling for each in self.vocabularies if each.telling]

    def _valued(self, counts: Matrix, vocabulary: Vocabulary) -> Matrix:
        if self.value == "presence":
            counts.data[:] = 1
        elif self.value == "tf-idf":
            counts.data = (1 + np.log(counts.data)) * vocabulary.rarities[counts.indices]
            lengths = np.sqrt((counts * counts).sum(axis=1))
            counts.data /= np.repeat(lengths / vocabulary.length, np.diff(counts.indptr))
        return counts


class Words(ColumnFilter):
    """The bag-of-words model. With `way` “weka” it gives StringToWordVector's columns."""

    title = "Text to words"
    help = "Give each common word of a text column a column of its own."
    learns = True

    kind: Literal["words"] = "words"
    names: tuple[str, ...] = setting(
        (),
        "Only these (none ticked is all)",
        "With none ticked, every column of free text.",
        among="attributes",
    )
    value: Value = setting(
        "presence",
        "A cell holds",
        "Whether the word occurs; how often; or TF-IDF, which plays down common words.",
        choices={"presence": "Presence", "counts": "Counts", "tf-idf": "TF-IDF"},
    )
    case: Literal["lower", "kept"] | None = setting(
        None,
        "Letter case",
        "Automatic is lower case, or kept in Weka's way.",
        choices={"lower": "Lower case", "kept": "Kept"},
        unset="automatic",
    )
    longest: int = setting(
        1, "Longest run", "At 2, pairs of neighbouring words count too (n-grams).", ge=1, le=4
    )
    size: int | None = setting(
        None,
        "Words per class",
        "Each class's commonest are kept. Automatic is 3,000, or 1,000 in Weka's way.",
        unset="automatic",
        ge=1,
        le=1_000_000,
    )
    way: Literal["standard", "weka"] = setting(
        "standard",
        "Way",
        "Standard takes words of two or more letters or digits. "
        "Weka's way splits at spaces and some punctuation, and keeps everything.",
        choices={"standard": "Standard", "weka": "As in Weka"},
        advanced=True,
    )

    @property
    def summary(self) -> str:
        runs = f", runs of up to {self.longest}" if self.longest > 1 else ""
        case = "lower case" if self._tokeniser.lower_case else "case kept"
        value = self.displays()["value"].choices[self.value]
        way = ", as in Weka" if self.way == "weka" else ""
        details = f"{value}, {case}, {self._size:,} for each class{runs}{way}"
        return f"Words of {', '.join(self.names) or 'the text'}: {details}"

    @property
    def _size(self) -> int:
        return self.size or (1_000 if self.way == "weka" else 3_000)

    @property
    def _tokeniser(self) -> Tokeniser:
        lower_case = self.case == "lower" if self.case else self.way != "weka"
        return Tokeniser(self.way, lower_case, self.longest)

    def involves(self, table: Table) -> set[str]:
        return set()

    def columns(self, table: Table) -> list[int]:
        """The columns that it reads."""
        if not self.names:
            return free_text(table)
        columns = [table.index_of(name) for name in self.names]
        for index in columns:
            attribute = table.attributes[index]
            if attribute.kind not in (Kind.TEXT, Kind.NOMINAL) or index == table.class_index:
                raise InputError(f"“{attribute.name}” is no text to take words from.")
        return columns

    def fit(self, table: Table) -> FittedFilter:
        columns = self.columns(table)
        if not columns:
            raise InputError(f"{table.name} has no column of free text. Tick the one to split.")
        vocabularies = tuple(self._vocabulary(table, at, len(columns) > 1) for at in columns)
        return WordFeatures(self._tokeniser, self.value, vocabularies)

    def _vocabulary(self, table: Table, column: int, is_one_of_many: bool) -> Vocabulary:
        numbers, counts = self._tokeniser.counts(table, column)
        terms, name = np.array([*numbers, ""], object), table.attributes[column].name
        usage = _Usage(table, counts)
        kept = dict[int, None]()
        for label in range(len(table.class_attribute.labels)):
            if self.way == "weka":
                frequencies = usage.of_class(counts, label)
            else:
                frequencies = usage.of_class(usage.presence, label)
                if np.count_nonzero(frequencies) > self._size:  # or all would tie with the last
                    frequencies *= usage.rows_with > 1
            commonest = _commonest(frequencies, self._size)
            kept.update(dict.fromkeys(sorted(commonest.tolist(), key=terms.__getitem__)))
        chosen = np.array(list(kept), np.intp)
        rarities = 1 + np.log((1 + len(table)) / (1 + usage.rows_with[chosen]))
        telling = usage.telling(f"Most telling words of {name}", terms, chosen)
        prefix = f"{name}: " if is_one_of_many else ""
        length = float(np.sqrt(usage.rows_with[chosen].sum() / len(table)))
        return Vocabulary(column, tuple(terms[chosen]), prefix, rarities, length, telling)


def free_text(table: Table) -> list[int]:
    """The text columns that hold prose, as opposed to codes or names of rows."""
    found = []
    for index, attribute in enumerate(table.attributes):
        if attribute.kind is not Kind.TEXT or index in (table.class_index, table.group_index):
            continue
        some = attribute.labels[:: 1 + len(attribute.labels) // 200]
        lengths = [len(_PATTERNS["standard"].findall(text[:200])) for text in some]
        if lengths and np.mean(lengths) >= 2.5 and not looks_like_id(attribute.name):
            found.append(index)
    return found


def _commonest(frequencies: Floats, most: int) -> Ints:
    """So many of the terms that occur, and all that tie with the last."""
    least = np.sort(frequencies)[-most] if most < len(frequencies) else 0
    return np.flatnonzero((frequencies >= least) & (frequencies > 0))


class _Usage:
    """How the rows of each class use each term."""

    def __init__(self, table: Table, counts: Matrix) -> None:
        self._table, self.presence = table, counts.sign()

    @cached_property
    def rows_with(self) -> Floats:
        return self.presence.sum(axis=0)

    def of_class(self, matrix: Matrix, label: int) -> Floats:
        return matrix[np.flatnonzero(self._table.classes == label)].sum(axis=0)

    def telling(self, title: str, terms: np.ndarray, chosen: Ints) -> Grid | None:
        """For each class, the terms most tied to it by the chi-square statistic."""
        table, rows = self._table, []
        weights, presence = table.weights * (table.classes >= 0), self.presence[:, chosen]
        total, with_term = weights.sum(), weights @ presence
        for label, name in enumerate(table.class_attribute.labels[:_MOST_TOLD_CLASSES]):
            own = weights * (table.classes == label)
            if not 0 < own.sum() < total:
                continue
            inside = own @ presence / own.sum()
            outside = (with_term - own @ presence) / (total - own.sum())
            ties = (inside - outside) / np.sqrt((with_term * (total - with_term)).clip(min=1e-12))
            for place in np.argsort(-ties, stable=True)[:_TELLING]:
                if ties[place] > 0:
                    rates = percent(inside[place]), percent(outside[place])
                    rows.append([name, terms[chosen[place]], *rates])
        return (
            Grid(title, ["Class", "Word", "In its rows", "In other rows"], rows) if rows else None
        )
