"""The words of an ARFF line. Commas and spaces both part them."""

import re

QUOTED = r"""'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*\""""
_WORD = re.compile(QUOTED + r"|%.*|[{}]|[^\0- ,{}%]+")
_ESCAPE = re.compile(r"\\(u001E|[0-3][0-7]{2}|[0-7]{1,2}|.)")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True)) | {"u001E": "\x1e"}
_ESCAPED = {code: f"\\{code:03o}" for code in range(32)} | str.maketrans(
    {"\n": "\\n", "\r": "\\r", "\t": "\\t"} | {mark: "\\" + mark for mark in "\\'\"%"}
)
_BARE = re.compile(r"[\w.+\-<>=/()\[\]:]+", re.ASCII)


def words_of(line: str) -> list[str]:
    """They keep their quotes, which tell the text `'?'` from a missing value."""
    words = _WORD.findall(line)
    if words and words[-1][0] == "%":
        words.pop()
    return words


def unquoted(word: str) -> str:
    """The text that a word stands for. Raises a ValueError if its quote is not closed."""
    if word[0] not in "'\"":
        return word
    if not re.fullmatch(QUOTED, word):
        raise ValueError(f"the quote before {word[1:60]} is never closed. Close it.")
    return _ESCAPE.sub(_unescaped, word[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _CONTROLS.get(code, code)


def as_word(text: str) -> str:
    """The text as one word, quoted and escaped if need be."""
    return text if _BARE.fullmatch(text) else f"'{text.translate(_ESCAPED)}'"
