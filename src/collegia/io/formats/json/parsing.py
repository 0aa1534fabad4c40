"""Decode a JSON array, JSON Lines or concatenated objects incrementally, recovering from errors."""

import json
import re
from collections.abc import Iterator
from typing import Any

from collegia.io.limits import UnreadableFileError

# The keys under which API responses and users' files nest their papers.
WRAPPER_KEYS = (
    "hits", "hit", "results", "result", "message", "items", "data", "records", "papers", "works",
    "publications", "articles", "documents",
)  # fmt: skip
# After this many syntax errors, the rest of the text is assumed not to be JSON.
MAX_ERRORS = 1000

_DECODER = json.JSONDecoder(strict=False)
# \x1e separates the records of a JSON text sequence. Concatenated files contain byte order marks.
_SEPARATORS = re.compile(r"[\s,\[\]\x1e\ufeff]*")
_WRAPPED_ARRAY = re.compile(rf'"(?:{"|".join(WRAPPER_KEYS)})"\s*:\s*(?=\[)')
# Text extracted from PDF files contains lone surrogates, which cannot be encoded as UTF-8.
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Group 1 is a valid escape: a backslash or a surrogate pair. Any other match is a lone surrogate.
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_MAX_INDENT = 40


class MalformedValue:
    """A placeholder for a value that could not be decoded."""


def decode_json_text(content: bytes) -> str:
    """Return `content` as text, without the escapes of lone surrogates."""
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnreadableFileError(
            "The file is not UTF-8, as JSON must be. Save it as UTF-8.", line
        ) from error
    return _ESCAPE.sub(r"\1", text) if _SURROGATE.search(text) else text


def iter_json_values(text: str) -> Iterator[Any]:
    """Yield the top-level values of `text`, flattening arrays, then raise the first syntax error.

    >>> list(iter_json_values('[{"a": 1}, [{"a": 2}]] {"a": [3]}'))
    [{'a': 1}, {'a': 2}, {'a': [3]}]
    """
    errors: list[UnreadableFileError] = []
    position = array_depth = 0
    while len(errors) < MAX_ERRORS:
        separators = _SEPARATORS.match(text, position)
        assert separators
        array_depth += separators[0].count("[") - separators[0].count("]")
        position = separators.end()
        if position == len(text):
            break
        try:
            value, position = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            next_start = _find_next_object(text, position)
            # The decoder detects a truncated line only on a later line.
            line = error.lineno - text.count("\n", next_start, error.pos)
            errors.append(_make_syntax_error(error.msg.removesuffix(" at"), line))
            if wrapper := _WRAPPED_ARRAY.search(text, position, min(error.pos, next_start)):
                position = wrapper.end()
                continue
            value, position = MalformedValue(), next_start
        yield value
    if errors:
        raise errors[0]
    if array_depth:
        raise _make_syntax_error("a list is not closed", text.count("\n") + 1)


def _make_syntax_error(cause: str, line: int) -> UnreadableFileError:
    return UnreadableFileError(
        f"Invalid JSON ({cause}). Correct the file, or export it again.", line
    )


def _find_next_object(text: str, position: int) -> int:
    """Return the offset of the next object with the indentation of the value at `position`."""
    indent = text[max(0, position - _MAX_INDENT) : position].rpartition("\n")[2]
    offset = text.find("\n" + indent.replace("[", "") + "{", position)
    return offset if offset >= 0 else len(text)
