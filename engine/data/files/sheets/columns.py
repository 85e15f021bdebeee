"""What a column of cells is: numbers, dates, times, labels, or something only to be shown."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Floats, Ints, Mask, are_whole
from fitbench.engine.data.files.notes import Notes, listed, quoted
from fitbench.engine.data.files.roles import counts_rows, is_few_valued_code, looks_like_id
from fitbench.engine.data.files.sheets.cells import (
    DistinctCells,
    PlainNumbers,
    is_among,
    plain_numbers,
)
from fitbench.engine.data.files.sheets.conventions import Conventions
from fitbench.engine.data.files.sheets.labels import coded_labels, has_na_as_code, words_in
from fitbench.engine.data.files.sheets.scales import in_one_century, with_percentages
from fitbench.engine.data.files.sheets.sheet import Sheet
from fitbench.engine.data.files.sheets.spellings import Spelling, best_spellings
from fitbench.engine.data.files.sheets.times import CLOCK, STOPWATCH, time_spelling
from fitbench.engine.data.table import Attribute, Kind

Column = tuple[Attribute, Floats]

FEW_LABELS = 20
_CODE = r"^0\d+$|^\d{16,}$"  # zero-padded, or too long to be held exactly
_WAY_BACK = "is left out of learning unless you tick it in Preprocess"
_USUAL_MISSING = "", "?", "NA", "N/A", "n/a", "#N/A", "NULL", "null"


class ColumnReader:
    """Types one column of a sheet.

    `place` is that of the same column in the training table. Plain numbers go into `values`.
    """

    def __init__(
        self, sheet: Sheet, index: int, conventions: Conventions, place: int | None, values: Floats
    ) -> None:
        self.notes = Notes()
        self._name, self._column = sheet.names[index], sheet.columns[index]
        self._lines, self._conventions = sheet.lines, conventions
        self._decimal = sheet.decimal if self._column.type == pa.float64() else ""
        self._values = values
        self._is_class = False
        self._model: Attribute | None = None  # the training table's attribute
        self._trained = np.empty(0)  # and its values
        self._kind = sheet.kinds.get(self._name)
        if conventions.like is not None and place is not None:
            self._model = conventions.like.attributes[place]
            self._trained = conventions.like.values[:, place]
            self._kind = self._model.kind
        self._kind = conventions.options.types.get(self._name, self._kind)
        self._key = self._model.name if self._model else self._name  # among the spellings

    def parse(self) -> PlainNumbers | DistinctCells:
        """The slow part of reading, which is safe in any thread."""
        if self._kind in (None, Kind.NUMERIC):
            missing = self._conventions.missing_among_numbers
            numbers = plain_numbers(
                self._column, [x for x in _USUAL_MISSING if x.lower() in missing]
            )
            if numbers is not None and numbers.values.null_count < len(self._values):
                numbers.copy_to(self._values)
                return numbers
        return DistinctCells.of(self._column)

    def read(self, cells: PlainNumbers | DistinctCells, is_class: bool = False) -> Column:
        """The attribute and its values. A class is more readily taken to hold labels."""
        self.notes, self._is_class = Notes(), is_class
        if isinstance(cells, PlainNumbers):
            decimal = cells.decimal or self._decimal
            self._conventions.prove(self._key, Kind.NUMERIC, decimal, self.notes)
            return self._quantity(Kind.NUMERIC, self._values, pa.array([], pa.string()))
        kind = self._kind
        has_none = cells.among({"none", "nil"} - self._conventions.missing).any()
        if is_class and not kind and has_none and len(cells.texts) <= FEW_LABELS:
            kind = Kind.NOMINAL  # as in 1, 2 or none
        if kind in (Kind.NOMINAL, Kind.TEXT):
            return self._words(cells, kind)
        return self._figures(cells, kind)

    def _figures(self, cells: DistinctCells, kind: Kind | None) -> Column:
        """Numbers, dates or times if most cells are such, and otherwise words."""
        given = np.flatnonzero(~cells.among(self._conventions.missing_among_numbers))
        if not len(given) and (kind or cells.among(self._conventions.missing).all()):
            return Attribute(self._name, kind or Kind.NUMERIC), np.full(len(cells.codes), np.nan)
        texts, counts = cells.texts.take(given), cells.counts[given]
        found = self._spellings(texts, counts, kind)
        if not kind and (not found or 2 * found[0].rows_read(counts) <= counts.sum()):
            return self._words(cells, None)
        kind = self._kind_of_figures(cells, given, found[0], kind)
        if kind is not found[0].kind:
            return self._words(cells, kind)
        if found[0].key in (CLOCK, STOPWATCH):
            numbers = self._minutes(texts, found[0])
        else:
            numbers = self._conventions.choose(self._key, texts, found, self.notes).values
        if kind is Kind.DATE:
            numbers = in_one_century(self._name, texts, numbers, self._trained, self.notes)
        distinct = np.full(len(cells.texts), np.nan)
        distinct[given] = numbers
        return self._quantity(kind, distinct[cells.codes], cells.texts, cells.codes)

    def _spellings(self, texts: pa.Array, counts: Ints, kind: Kind | None) -> list[Spelling]:
        if kind is not Kind.DATE and not self._is_class:
            inherited = [key for key in (CLOCK, STOPWATCH) if self._inherits(key)]
            times = time_spelling(texts, *inherited)
            if times and (inherited or times.rows_read(counts) >= 0.75 * counts.sum()):
                return [times]
        found = best_spellings(texts, counts, kind)
        if kind and not found:
            return [Spelling(kind, "", np.full(len(texts), np.nan))]
        return found

    def _inherits(self, key: str) -> bool:
        return self._conventions.inherits(self._key, key)

    def _minutes(self, texts: pa.Array, times: Spelling) -> Floats:
        self._conventions.record(self._key, times.key)
        first = int(np.argmax(~np.isnan(times.values)))
        self.notes.add(
            f"{quoted(self._name)} holds times, read as minutes: "
            f"{quoted(texts[first].as_py())} is {times.values[first]:g}"
        )
        return times.values

    def _kind_of_figures(
        self, cells: DistinctCells, given: Ints, read: Spelling, kind: Kind | None
    ) -> Kind:
        """For a column that is mostly numbers or dates."""
        name, strays = self._name, given[np.isnan(read.values)]
        if len(strays) and name not in self._conventions.options.types:
            strays_repeat = cells.counts[strays].sum() > len(strays)
            is_scale = strays_repeat and are_whole(read.values) and len(given) <= FEW_LABELS
            if not kind and (is_scale or (self._is_class and are_whole(read.values))):
                return Kind.NOMINAL  # as in 2, 4, more
            self.notes.add(
                f"{quoted(name)} is {read.kind} but for "
                f"{listed(cells.texts.take(strays).to_pylist(), 3)}, so it is not "
                "used until you correct that, call it missing, or read it as lab values",
                self._lines[np.isin(cells.codes, strays)].tolist(),
            )
            return Kind.TEXT
        is_whole = not kind and read.kind is Kind.NUMERIC and are_whole(read.values[:100])
        if not is_whole or not pc.any(pc.match_substring_regex(cells.texts, _CODE)).as_py():
            return read.kind
        if self._is_class:
            return Kind.NOMINAL
        if not looks_like_id(name):
            self.notes.add(f"{quoted(name)} holds codes, not quantities, so it {_WAY_BACK}")
        return Kind.TEXT

    def _quantity(
        self, kind: Kind, values: Floats, texts: pa.Array, codes: Ints | None = None
    ) -> Column:
        """Finish a column of numbers or dates. `codes` are the rows' places in `texts`."""
        is_void = np.isinf(values)
        for number in self._conventions.missing_numbers:
            is_void |= values == number
        if is_void.any():
            values = np.where(is_void, np.nan, values)
        has_sign = pc.match_substring(texts, "%").to_numpy(zero_copy_only=False)
        if has_sign.any() or self._inherits("%"):
            signed = np.zeros(len(values), bool) if codes is None else has_sign[codes]
            values, are_fractions = with_percentages(
                self._name, values, signed, self._trained, self._inherits("%"), self.notes
            )
            if are_fractions:
                self._conventions.record(self._key, "%")
        self._note_missing(np.isnan(values))
        return self._with_role(Attribute(self._name, kind), values)

    def _words(self, cells: DistinctCells, kind: Kind | None) -> Column:
        name, model, options = self._name, self._model, self._conventions.options
        known = model.labels if model else ()
        missing = self._conventions.missing - {label.lower() for label in known}
        if not model and "na" not in words_in(options.missing) and has_na_as_code(cells.texts):
            self.notes.add(f"In {quoted(name)}, “NA” is a label, like the other two-letter codes")
            missing -= {"na"}
        absent = cells.among(missing)
        if absent.any():
            self._note_missing(absent[cells.codes])
        if not kind:
            distinct = len(pc.unique(cells.texts))
            is_free = distinct > max(FEW_LABELS, cells.counts[~absent].sum() / 2)
            kind = Kind.TEXT if is_free and not self._is_class else Kind.NOMINAL
            if kind is Kind.TEXT and not looks_like_id(name):
                way_back = f"{_WAY_BACK}, or use its words"
                self.notes.add(f"{quoted(name)} is mostly different texts, so it {way_back}")
        is_exact = options.labels == "exact"
        merge = not is_exact and not model and (kind is Kind.NOMINAL or looks_like_id(name))
        written = (cells.written if is_exact or merge else cells.texts).filter(~absent)
        labels, codes = coded_labels(
            name, written.to_pylist(), cells.counts[~absent], merge, self.notes
        )
        distinct_codes = np.full(len(absent), np.nan)
        distinct_codes[~absent] = codes
        attribute = Attribute(name, kind, labels, in_use=kind is Kind.NOMINAL)
        return self._with_role(attribute, distinct_codes[cells.codes])

    def _with_role(self, attribute: Attribute, values: Floats) -> Column:
        """The class is judged too, for the case that the user chooses another."""
        is_counter = attribute.kind is Kind.NUMERIC and counts_rows(values)
        names_rows = self._is_class and len(attribute.labels) > max(FEW_LABELS, len(values) / 2)
        if self._model or not (is_counter or names_rows or looks_like_id(attribute.name)):
            return attribute, values
        if not is_counter and is_few_valued_code(attribute.name, values):
            return self._category(attribute, values)
        if not self._is_class:
            reason = "counts the rows" if is_counter else "is named like an ID"
            self.notes.add(f"{quoted(attribute.name)} {reason}, so it {_WAY_BACK}")
        return replace(attribute, in_use=False), values

    def _category(self, attribute: Attribute, values: Floats) -> Column:
        """A code with a handful of values as labels, unless it was given another type."""
        if self._kind:
            return attribute, values
        if attribute.labels:
            return replace(attribute, kind=Kind.NOMINAL, in_use=True), values
        is_known = ~np.isnan(values)
        distinct = np.unique(values[is_known])
        codes = np.where(is_known, np.searchsorted(distinct, values), np.nan)
        return Attribute(attribute.name, Kind.NOMINAL, tuple(map(attribute.text, distinct))), codes

    def _note_missing(self, is_missing: Mask) -> None:
        if np.count_nonzero(is_missing) <= self._column.null_count:
            return
        rows = np.flatnonzero(is_missing)
        cells = DistinctCells.of(self._column.filter(is_missing))
        is_word = ~is_among(cells.texts, ["", "?"])
        if is_word.any():
            words = listed(pc.unique(cells.texts.filter(is_word)).to_pylist(), 3)
            lines = self._lines[rows[is_word[cells.codes]]].tolist()
            self.notes.add(f"In {quoted(self._name)}, read {words} as missing", lines)
