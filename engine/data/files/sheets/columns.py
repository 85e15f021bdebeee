"""What a column of text is: numbers, dates, labels, or something only to be shown."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Floats, Ints, are_whole
from fitbench.engine.data.files.notes import Notes, listed, quoted
from fitbench.engine.data.files.options import DATE_ORDERS, Ambiguous, ReadOptions
from fitbench.engine.data.files.roles import counts_rows, looks_like_id
from fitbench.engine.data.files.sheets import labels
from fitbench.engine.data.files.sheets.layout import Sheet
from fitbench.engine.data.files.sheets.spellings import Spelling, best_spellings
from fitbench.engine.data.table import Attribute, Kind

Column = tuple[Attribute, Floats]

FEW_LABELS = 20
_CODE = r"^0\d+$|^\d{16,}$"  # zero-padded, or too long to be held exactly
_WAY_BACK = "is left out of learning; tick it in Preprocess to use it"


class Interpreter:
    def __init__(
        self, sheet: Sheet, options: ReadOptions, notes: Notes, inherited: dict[str, str]
    ) -> None:
        self._sheet, self._options, self._notes, self._inherited = sheet, options, notes, inherited
        self._never_missing = labels.words_in(options.not_missing)
        self._missing = (labels.MISSING | labels.words_in(options.missing)) - self._never_missing
        self._missing_numbers = [
            float(x) for x in self._missing if re.fullmatch(r"-?\d+(\.\d+)?", x)
        ]
        self._proven: set[str] = set()  # spellings that some column allows no doubt about
        self.spellings: dict[str, str] = {}

    def read(self, index: int, model: Attribute | None, may_wait: bool) -> Column | None:
        """`model` is the training file's attribute. None if it waits for the other columns."""
        name, written = self._sheet.names[index], self._sheet.columns[index].combine_chunks()
        kind = self._options.types.get(name) or (model.kind if model else None)
        is_class = index == len(self._sheet.names) - 1
        texts = pc.utf8_trim_whitespace(written)
        if is_class and not kind and self._among(texts, {"none", "nil"} - self._missing).any():
            kind = Kind.NOMINAL if len(pc.unique(texts)) <= FEW_LABELS else None  # 1, 2 or none
        if kind not in (Kind.NOMINAL, Kind.TEXT):
            absent = self._among(texts, self._missing | labels.NO_NUMBER - self._never_missing)
            rows = np.flatnonzero(~absent)
            given = texts if len(rows) == len(texts) else texts.take(rows)
            found = best_spellings(given, kind)
            if len(found) > 1 and may_wait:
                return None
            if not len(rows) and (kind or self._among(texts, self._missing).all()):
                return Attribute(name, kind or Kind.NUMERIC), np.full(len(texts), np.nan)
            if kind and not found:
                found = [Spelling(kind, "", np.full(len(rows), np.nan))]
            if found and (kind or 2 * found[0].fitting > len(rows)):
                kind = self._kind_of_figures(name, given, rows, found[0], kind, is_class)
                if kind is found[0].kind:
                    values = np.full(len(texts), np.nan)
                    values[rows] = self._chosen(model.name if model else name, given, found).values
                    values[np.isinf(values) | np.isin(values, self._missing_numbers)] = np.nan
                    self._note_percentages(name, given)
                    self._note_missing(name, texts, np.isnan(values))
                    return self._with_role(Attribute(name, kind), values, is_class, model)
        return self._words(name, written, texts, kind, is_class, model)

    @staticmethod
    def _among(texts: pa.Array, words: set[str]) -> np.ndarray:
        found = pc.is_in(pc.ascii_lower(texts), pa.array(words, pa.string()))
        return found.to_numpy(zero_copy_only=False)

    def _kind_of_figures(
        self,
        name: str,
        texts: pa.Array,
        rows: Ints,
        read: Spelling,
        kind: Kind | None,
        is_class: bool,
    ) -> Kind:
        """For a column that is mostly numbers or dates."""
        odd, insists = np.flatnonzero(np.isnan(read.values)), name in self._options.types
        if len(odd) and not insists:
            strays = pc.unique(texts.take(odd)).to_pylist()
            is_scale = len(odd) > len(strays) and are_whole(read.values)
            if not kind and (is_class or (is_scale and len(pc.unique(texts)) <= FEW_LABELS)):
                return Kind.NOMINAL  # as in 2, 4, more
            self._notes.add(
                f"{quoted(name)} is {read.kind} but for {listed(strays, 3)}, so it is not "
                "used until you correct that, or call it missing in the import options",
                self._sheet.lines[rows[odd]].tolist(),
            )
            return Kind.TEXT
        is_whole = not kind and read.kind is Kind.NUMERIC and are_whole(read.values[:100])
        if is_whole and pc.any(pc.match_substring_regex(texts, _CODE)).as_py():
            if not is_class and not looks_like_id(name):
                self._notes.add(f"{quoted(name)} holds codes, not quantities, so it {_WAY_BACK}")
            return Kind.NOMINAL if is_class else Kind.TEXT
        return read.kind

    def _chosen(self, name: str, texts: pa.Array, found: list[Spelling]) -> Spelling:
        by_key, is_date = {each.key: each for each in found}, found[0].kind is Kind.DATE
        told = self._options.date_order if is_date else self._options.decimal
        if len(found) == 1:
            if told and found[0].key not in ("", told):
                self._notes.add(
                    f"{quoted(name)} can only be read by “{found[0].key}”, not “{told}”"
                )
            self._proven.add(found[0].key)
            self.spellings[name] = found[0].key
            return found[0]
        row = int(np.argmax(np.ptp([each.values for each in found], axis=0) > 0))
        example, proven = texts[row].as_py(), by_key.keys() & self._proven
        guess = proven.pop() if len(proven) == 1 else None
        if is_date and example.count(".") == 2:
            guess = guess or "dmy"  # nobody writes the month first with points
        usual = "." if not proven and "." in example and self._sheet.separator != ";" else None
        key = next(
            (k for k in (told, self._inherited.get(name), guess, usual) if k in by_key), None
        )
        meanings = {
            k: Attribute(name, each.kind).text(each.values[row]) for k, each in by_key.items()
        }
        if key is None:
            if is_date:
                meanings = {k: f"{text} ({DATE_ORDERS[k]})" for k, text in meanings.items()}
            question = f"{quoted(example)} in {quoted(name)} can be read in more than one way."
            raise Ambiguous("date_order" if is_date else "decimal", meanings, question)
        if key not in (told, usual) and meanings[key] != example:
            self._notes.add(f"In {quoted(name)}, read {quoted(example)} as {meanings[key]}")
        self.spellings[name] = key
        return by_key[key]

    def _words(
        self,
        name: str,
        written: pa.Array,
        texts: pa.Array,
        kind: Kind | None,
        is_class: bool,
        model: Attribute | None,
    ) -> Column:
        missing = self._missing - {label.lower() for label in (model.labels if model else ())}
        may_be_label = not model and "na" not in labels.words_in(self._options.missing)
        if may_be_label and labels.has_na_as_code(texts):
            self._notes.add(f"In {quoted(name)}, “NA” is a label, like the other two-letter codes")
            missing -= {"na"}
        absent = self._among(texts, missing)
        self._note_missing(name, texts, absent)
        if not kind:
            distinct = len(pc.unique(texts))
            is_free = distinct > max(FEW_LABELS, (~absent).sum() / 2) and not is_class
            kind = Kind.TEXT if is_free else Kind.NOMINAL
            if is_free and not looks_like_id(name):
                self._notes.add(f"{quoted(name)} is mostly different texts, so it {_WAY_BACK}")
        merge = (
            self._options.labels == "merge"
            and not model
            and (kind is Kind.NOMINAL or looks_like_id(name))
        )
        cells = pc.if_else(
            absent, None, written if self._options.labels == "exact" or merge else texts
        )
        found, codes = labels.coded_labels(name, cells, merge, self._notes)
        attribute = Attribute(name, kind, found, in_use=kind is Kind.NOMINAL)
        return self._with_role(attribute, codes, is_class, model)

    def _with_role(
        self, attribute: Attribute, values: Floats, is_class: bool, model: Attribute | None
    ) -> Column:
        """The last column is judged too, for the case that another becomes the class."""
        is_counter = attribute.kind is Kind.NUMERIC and counts_rows(values)
        names_rows = is_class and len(attribute.labels) > max(FEW_LABELS, len(values) / 2)
        if model or not (is_counter or names_rows or looks_like_id(attribute.name)):
            return attribute, values
        if not is_class:
            reason = "counts the rows" if is_counter else "is named like an ID"
            self._notes.add(f"{quoted(attribute.name)} {reason}, so it {_WAY_BACK}")
        return replace(attribute, in_use=False), values

    def _note_percentages(self, name: str, texts: pa.Array) -> None:
        if 0 < (pc.sum(pc.ends_with(texts, "%")).as_py() or 0) < len(texts):
            self._notes.add(
                f"Only some values of {quoted(name)} have a % sign. It was dropped, so 50% is 50"
            )

    def _note_missing(self, name: str, texts: pa.Array, absent: np.ndarray) -> None:
        rows = np.flatnonzero(absent)
        rows = rows[~self._among(texts.take(rows), {"", "?"})]
        if len(rows):
            words = listed(pc.unique(texts.take(rows)).to_pylist(), 3)
            self._notes.add(
                f"In {quoted(name)}, read {words} as missing", self._sheet.lines[rows].tolist()
            )
