"""The JSON format: the works of a known service, or else the rows of a user's table."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from collegia.io.chunking import Chunk, split_source, split_stream
from collegia.io.format import (
    MALFORMED_ENTRY,
    Entries,
    ExcludedRecord,
    Format,
    ReadOptions,
    UnrecognizedFormatError,
)
from collegia.io.formats.json import crossref, dblp, istex, openalex
from collegia.io.formats.json.dialect import Dialect, JsonObject
from collegia.io.formats.json.parsing import (
    WRAPPER_KEYS,
    MalformedValue,
    decode_json_text,
    iter_json_values,
)
from collegia.io.formats.table import TABLE, is_table_header, read_object_rows
from collegia.io.limits import UnreadableFileError
from collegia.io.records import Record, SkippedEntry
from collegia.io.source import Source

# In order of precedence: the first that matches an object reads it.
DIALECTS = (istex.ISTEX, openalex.OPENALEX, dblp.DBLP, crossref.CROSSREF)
# The number of leading values from which a file's content is detected.
SAMPLE_SIZE = 100

_UNKNOWN_VALUE = SkippedEntry("a JSON value that describes no paper")
_SIGNATURE = re.compile(r'[\s\[\x1e]*\{\s*["}]|\s*\[\s*\]\s*$')
# A JSON string cannot contain a line break, so this never matches inside one.
_LINE_END = re.compile(rb"\}\s{0,8}\n(?=\{)")
_SERVICE_KEY = re.compile(rb'"arkIstex"|"authorships"|"date-parts"')


def _is_json(source: Source, options: ReadOptions) -> bool:
    return source.head.startswith(b'{"') or bool(_SIGNATURE.match(source.preview))


def _read_json(source: Source, options: ReadOptions) -> Entries:
    stream = _ValueStream(decode_json_text(source.read_bytes()), options)
    values = iter(stream)
    sample = list(islice(values, SAMPLE_SIZE))
    objects = [value for value in sample if isinstance(value, dict)]
    if any(map(_detect_dialect, objects)):
        yield from map(_extract_entry, chain(sample, values))
    elif is_table_header({key: None for value in objects for key in value}, options):
        yield from _read_table(chain(sample, values), source, options)
    elif sample and not stream.error:
        raise UnrecognizedFormatError
    if stream.error:
        raise stream.error


class _ValueStream:
    """The values of a text, unwrapped from pages and arrays. `error` is set instead of raised."""

    def __init__(self, text: str, options: ReadOptions) -> None:
        self._text = text
        self._options = options
        self.error: UnreadableFileError | None = None

    def __iter__(self) -> Iterator[Any]:
        try:
            for value in iter_json_values(self._text):
                yield from self._flatten_value(value)
        except UnreadableFileError as error:
            self.error = error
        except RecursionError:
            self.error = UnreadableFileError("The JSON values are nested too deeply.")

    def _flatten_value(self, value: Any) -> Iterator[Any]:
        if isinstance(value, list):
            for item in value:
                yield from self._flatten_value(item)
        elif isinstance(value, dict) and (children := self._get_wrapped_values(value)):
            yield from self._flatten_value(children)
        else:
            yield value

    def _get_wrapped_values(self, value: JsonObject) -> list[Any]:
        """Return the containers under `WRAPPER_KEYS`, unless `value` itself describes a paper."""
        children = [value[key] for key in WRAPPER_KEYS if isinstance(value.get(key), list | dict)]
        if not children or _detect_dialect(value) or is_table_header(value, self._options):
            return []
        return children


def _detect_dialect(value: Any) -> Dialect | None:
    if isinstance(value, dict):
        for dialect in DIALECTS:
            if dialect.matches_object(value):
                return dialect
    return None


def _extract_entry(value: Any) -> Record | SkippedEntry:
    if not (dialect := _detect_dialect(value)):
        return _skip_value(value)
    record = dialect.extract_record(value)
    reason = dialect.get_exclusion_reason(value)
    return ExcludedRecord(reason, record) if reason else record


def _skip_value(value: Any) -> SkippedEntry:
    return MALFORMED_ENTRY if isinstance(value, MalformedValue) else _UNKNOWN_VALUE


def _read_table(values: Iterable[Any], source: Source, options: ReadOptions) -> Entries:
    rows: list[JsonObject] = []
    skipped_values = []
    for value in values:
        if isinstance(value, dict):
            rows += _transpose_columns(value)
        else:
            skipped_values.append(_skip_value(value))
    for entry in read_object_rows(rows, source, options):
        if isinstance(entry, Record):
            entry.format = TABLE.name
        yield entry
    yield from skipped_values


def _transpose_columns(value: JsonObject) -> list[JsonObject]:
    """Return the rows of a column-oriented table, as pandas and R write it, or else `[value]`."""
    if not all(isinstance(cell, dict | list) for cell in value.values()):
        return [value]
    columns = [cell.values() if isinstance(cell, dict) else cell for cell in value.values()]
    if len(set(map(len, columns))) != 1:
        return [value]
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _split_json_lines(source: Source) -> Iterator[Chunk] | None:
    """Split only a service's JSON Lines: a table's conventions are inferred from all its rows."""
    if not (source.head.startswith(b"{") and _SERVICE_KEY.search(source.head)):
        return None
    return split_source(source, lambda file, size: split_stream(file, _LINE_END, size))


JSON = Format("json", _is_json, _read_json, _split_json_lines)
