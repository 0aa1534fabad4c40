"""An error-tolerant BibTeX parser.

Database exports contain syntax that BibTeX rejects: duplicate or missing keys, spaces in keys and
field names, and unbalanced braces. This parser retains such entries. bibtexparser 2 discards those
with unbalanced braces or no key, and does not evaluate `#` concatenation.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENTRY_START = r"@[ \t]*([A-Za-z]+)\s*[{(]"
_ENTRY_ON_NEW_LINE = re.compile(rf"\n[ \t]*{_ENTRY_START}")
_ADJACENT_ENTRY = re.compile(rf"[\s,]*{_ENTRY_START}")
_FIELD_NAME = r'(\w[^={},"%@\n]{0,60}?)\s*=\s*'
_FIELD = re.compile(rf"(?:[\s,]|%.*)*+{_FIELD_NAME}")
_KEY = re.compile(rf"([^\n]*?)\s*(?:,(?=\s*(?:{_FIELD_NAME}|[%\n]))|(?=\n|[}})]\s*$))")
_ENTRY_END = re.compile(r"(?:[\s,]|%.*)*+[})]")
_AFTER_ENTRY = re.compile(r"[ \t,;]*(?:[\n%@]|$)")
_BARE_VALUE = re.compile(r'[^\s,#{}"()][^,#{}"()\n]*')
_QUOTED_VALUE = re.compile(r'"((?:[^"\\{}]++|\\.|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)"', re.DOTALL)
_CONCATENATION = re.compile(r"\s*#\s*")
# The end of a value with unbalanced braces, inferred from the line structure.
_VALUE_END_BY_LINE = re.compile(
    r'[}"][ \t]*,[ \t]*\n(?=\s*[A-Za-z][\w \xa0-]{0,30}=)|[}"][\s,]*\}\s*$'
)


class BibtexEntry(NamedTuple):
    key: str
    # Keyed by lower-case name. A repeated field has its first value.
    fields: dict[str, str]
    # The entry's offset in the text.
    start: int
    is_complete: bool


def parse_bibtex(text: str) -> Iterator[BibtexEntry]:
    r"""Yield the entries of `text`, which must have an LF before each line, including the first.

    >>> text = '\n@string{j = "J"}\n@misc{a b, X = j # {r {s}}, y=1}'
    >>> [entry[:2] for entry in parse_bibtex(text)]
    [('a b', {'x': 'Jr {s}', 'y': '1'})]
    """
    macros: dict[str, str] = {}
    position = limit = 0
    while match := _ADJACENT_ENTRY.match(text, position) or _ENTRY_ON_NEW_LINE.search(
        text, position
    ):
        entry_type, position = match[1].lower(), match.end()
        if limit < position:
            next_entry = _ENTRY_ON_NEW_LINE.search(text, position)
            limit = next_entry.start() if next_entry else len(text)
        if entry_type in ("comment", "preamble"):
            position = _skip_braces(text, position, len(text)) or limit
            continue
        has_key = entry_type != "string" and not _FIELD.match(text, position, limit)
        key = _KEY.match(text, position, limit) if has_key else None
        fields, end = _parse_fields(text, key.end() if key else position, limit, macros)
        if entry_type == "string":
            macros.update(fields)
        else:
            yield BibtexEntry(key[1].strip() if key else "", fields, match.start(1), bool(end))
        position = end or limit


def _parse_fields(
    text: str, start: int, limit: int, macros: dict[str, str]
) -> tuple[dict[str, str], int]:
    """Return the fields and the entry's end offset, which is 0 if it is unterminated."""
    fields: dict[str, str] = {}
    field = _FIELD.match(text, start, limit)
    while field:
        name, value_start = field[1].lower(), field.end()
        value, start = _parse_value(text, value_start, limit, macros)
        field = _FIELD.match(text, start, limit) if start else None
        if not field and not (start and _is_entry_end(text, start, limit)):
            value_end = _VALUE_END_BY_LINE.search(text, value_start, limit)
            if value_end:
                value, start = text[value_start + 1 : value_end.start()], value_end.start() + 1
                field = _FIELD.match(text, start, limit)
            elif not start:
                return fields, 0
        fields.setdefault(name, value)
    close = _ENTRY_END.match(text, start, limit)
    return fields, close.end() if close else 0


def _is_entry_end(text: str, end: int, limit: int) -> bool:
    """Return whether the entry closes at `end`, with no further field after it."""
    close = _ENTRY_END.match(text, end, limit)
    if not close or _FIELD.match(text, close.end(), limit):
        return False
    return bool(_AFTER_ENTRY.match(text, close.end()))


def _parse_value(text: str, start: int, limit: int, macros: dict[str, str]) -> tuple[str, int]:
    """Return the value and its end offset, which is 0 if it is unterminated."""
    value = ""
    while True:
        if text.startswith("{", start):
            if not (end := _skip_braces(text, start + 1, limit)):
                return "", 0
            value += text[start + 1 : end - 1]
        elif quoted := _QUOTED_VALUE.match(text, start, limit):
            value, end = value + quoted[1], quoted.end()
        elif bare := _BARE_VALUE.match(text, start, limit):
            word = bare[0].strip()
            value, end = value + macros.get(word.lower(), word), bare.end()
        else:
            return value, 0 if text.startswith('"', start) else start
        # The length limit bounds the growth of macros that concatenate each other.
        if len(value) > len(text) or not (operator := _CONCATENATION.match(text, end, limit)):
            return value[: len(text)], end
        start = operator.end()


def _skip_braces(text: str, start: int, limit: int) -> int:
    """Return the offset after the brace that matches the one before `start`, or 0."""
    depth = 1
    while depth:
        close = text.find("}", start, limit)
        if close < 0:
            return 0
        depth += text.count("{", start, close) - 1
        start = close + 1
    return start
