"""Dates, as ARFF's Java patterns declare them and as people write them."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache

from fitbench.engine.core.errors import InputError

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"
_EPOCH = datetime(1970, 1, 1)
_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8}
_ZONE_HOURS |= {"PDT": -7, "BST": 1, "CET": 1, "CEST": 2, "JST": 9, "Z": 0, "UTC": 0, "GMT": 0}
_ZONE = rf"(?P<zone>(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?|{'|'.join(_ZONE_HOURS)})"
_WORD = r"[^\W\d_]{3,}"
_JAVA_NUMBERS = {"y": "year", "Y": "year", "M": "month", "L": "month", "d": "day", "D": "yearday"}
_JAVA_NUMBERS |= {"H": "hour", "k": "hour24", "h": "hour12", "K": "hour12", "m": "minute"}
_JAVA_NUMBERS |= {"s": "second", "S": "milli"}
_JAVA_OTHERS = {"a": "(?P<half>[ap]m)", "E": _WORD, "G": "AD", "z": _ZONE, "Z": _ZONE, "X": _ZONE}

_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?"
    rf"\s*(?:(?P<half>[ap])\.?m\.?)? ?{_ZONE}?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d)"
_MONTH, _NAMED_MONTH = r"(?P<month>\d\d?)", rf"(?P<month>{_WORD})\.?"
_GAP, _SAME_GAP = r"(?P<gap>[-/.]|\. )", "(?P=gap)"
_PLAIN = (  # these can be read in one way only
    rf"(?P<year>\d{{4}}){_GAP}(?P<month>\d\d?|{_WORD}){_SAME_GAP}{_DAY}",
    rf"{_DAY}\.?[-/ ]?{_NAMED_MONTH},?[-/ ]?{_YEAR}",
    rf"{_NAMED_MONTH}[- ]{_DAY},?[- ]{_YEAR}",
)
_ORDERED = {
    "dmy": _DAY + _GAP + _MONTH + _SAME_GAP + _YEAR,
    "mdy": _MONTH + _GAP + _DAY + _SAME_GAP + _YEAR,
    "ymd": r"(?P<year>\d\d)(?P<gap>[-/])(?P<month>\d\d)(?P=gap)(?P<day>\d\d)",
}


@cache
def _written(order: str) -> list[re.Pattern[str]]:
    forms = (_ORDERED[order], *_PLAIN)
    return [re.compile(_WEEKDAY + form + _TIME, re.IGNORECASE) for form in forms]


def written_date(text: str, order: str) -> float | None:
    """Milliseconds since 1970, or None if the text is no date in this order."""
    for pattern in _written(order):
        found = pattern.fullmatch(text)
        if found:
            return moment(found.groupdict())
    return None


def java_pattern(pattern: str) -> re.Pattern[str]:
    """A pattern of Java's SimpleDateFormat as a regular expression, whose groups `moment` takes."""
    pieces = list(re.finditer(r"'((?:[^']|'')*)'|([A-Za-z])\2*|.", pattern))
    parts = []
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        letter, size = piece[2], len(piece[0])
        if not letter:
            literal = piece[0] if piece[1] is None else piece[1].replace("''", "'") or "'"
            parts.append(re.escape(literal))
        elif letter in "ML" and size > 2:
            parts.append(f"(?P<month>{_WORD})")
        elif letter == "S" and size > 3:
            parts.append(r"(?P<part>\d+)")
        elif letter in _JAVA_NUMBERS:
            abutting = following and following[2] in _JAVA_NUMBERS  # as in yyyyMMdd
            parts.append(rf" *(?P<{_JAVA_NUMBERS[letter]}>\d{{{size if abutting else '1,9'}}})")
        else:
            parts.append(_JAVA_OTHERS.get(letter, "(?"))  # an unknown letter must not compile
    try:
        return re.compile("".join(parts), re.IGNORECASE)
    except re.error:
        raise InputError(
            f"the date pattern “{pattern}” is not understood. Use one like “{ISO_PATTERN}”."
        ) from None


def moment(fields: Mapping[str, str | None]) -> float | None:
    """Milliseconds since 1970 in UTC, or None if there is no such day or time."""

    def number(key: str, default: int = 0) -> int:
        return int(fields.get(key) or default)

    month = (fields.get("month") or "1").lower()
    if number("hour12") > 12 or number("hour24") > 24:
        return None
    hour = number("hour") + number("hour24") % 24 + number("hour12") % 12
    half = fields.get("half")
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half[0] in "pP")
    try:
        month_and_day = _MONTHS.get(month) or int(month), number("day", 1)
        day = datetime(_full_year(fields.get("year") or "1970", month_and_day), *month_and_day)
        time = day.replace(hour=hour, minute=number("minute"), second=number("second"))
        time += timedelta(number("yearday", 1) - 1, minutes=-_offset(fields.get("zone") or "Z"))
    except (ValueError, OverflowError):
        return None
    fraction = fields.get("part") or (fields.get("milli") or "").zfill(3)
    milliseconds = round(float(f"0.{fraction}") * 1000)
    return float((time - _EPOCH) // timedelta(milliseconds=1) + milliseconds)


def _full_year(written: str, month_and_day: tuple[int, int]) -> int:
    """Two digits stand for a day from 80 years ago to 20 years ahead, as in Java and so Weka."""
    if len(written) != 2:
        return int(written)
    today = datetime.now()
    first = today.year - 80 + (month_and_day < (today.month, today.day))
    return first + (int(written) - first) % 100


def _offset(zone: str) -> int:
    found = re.search(r"([+-])(\d\d?):?(\d\d)?$", zone)
    if found:
        return int(found[1] + "1") * (60 * int(found[2]) + int(found[3] or 0))
    return 60 * _ZONE_HOURS[zone.upper()]
