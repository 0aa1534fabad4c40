"""Parsing of delimited text with valid, malformed or no quoting."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache

from collegia.io.tabular.rows import UnterminatedCells

# The tab comes first, so that a table of one column keeps its commas.
SEPARATORS = "\t,;|"
# The maximum number of continuation lines in a row with malformed quoting.
MAX_REPAIRED_LINES = 50

# Full texts and reference lists exceed the csv module's default limit.
csv.field_size_limit(2**31 - 1)


def parse_delimited_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Yield each row's cells. An unescaped quote affects at most its own row.

    >>> lines = ['a\\tb\\n', '"Big" data\\t1\\n', '"Two\\n', 'lines"\\t2']
    >>> list(parse_delimited_rows(lines, "\\t"))
    [['a', 'b'], ['"Big" data', '1'], ['Two\\nlines', '2']]
    """
    stream = _PushbackLines(lines)
    reader = csv.reader(stream, delimiter=separator, strict=True, skipinitialspace=True)
    column_count = 0
    for line in stream:
        # Concatenated files contain interior byte order marks.
        line = line.removeprefix("\ufeff")
        if '"' not in line:
            cells = line.rstrip("\r\n").split(separator)
        else:
            stream.push_back([line])
            stream.consumed.clear()
            try:
                cells = next(reader)
            except csv.Error:
                cells = _repair_row(stream, separator, column_count)
            else:
                if separator == "\t" and _has_runaway_quote(cells, line, column_count):
                    stream.push_back(stream.consumed[1:])
                    cells = line.rstrip("\r\n").split("\t")
        stream.consumed.clear()
        if len(cells) > column_count and (column_count < 3 or all(cells)):
            column_count = len(cells)
        yield cells


class _PushbackLines:
    """A line iterator with pushback. `consumed` has the lines read for the current row."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._pushed_back: list[str] = []
        self.consumed: list[str] = []

    def __iter__(self) -> _PushbackLines:
        return self

    def __next__(self) -> str:
        line = self._pushed_back.pop() if self._pushed_back else next(self._lines)
        self.consumed.append(line)
        return line

    def push_back(self, lines: list[str]) -> None:
        self._pushed_back += reversed(lines)


def _has_runaway_quote(cells: list[str], first_line: str, column_count: int) -> bool:
    """Return whether a literal quote was paired with one in a later cell, merging cells."""
    if not first_line.count("\t") + 1 >= column_count > 2:
        return False
    return len(cells) < column_count or "".join(cells).count("\t") >= column_count - 1


def _repair_row(stream: _PushbackLines, separator: str, column_count: int) -> list[str]:
    """Parse a row that contains an unescaped literal quote."""
    first_line = stream.consumed[0]
    stream.push_back(stream.consumed[1:])
    unquoted = first_line.rstrip("\r\n").split(separator)
    if separator == "\t" and len(unquoted) >= column_count:
        return unquoted
    extra_lines: list[str] = []
    cells = _parse_leniently(first_line, separator)
    while cells is None and len(extra_lines) < MAX_REPAIRED_LINES:
        if (line := next(stream, None)) is None:
            break
        extra_lines.append(line)
        cells = _parse_leniently("".join([first_line, *extra_lines]), separator)
    unquoted_fits = len(unquoted) == column_count
    if cells:
        criteria = (len(cells) == column_count, not unquoted_fits)
        # Joining lines requires both criteria, since the lines may be separate rows.
        if all(criteria) if extra_lines else any(criteria):
            return cells
    stream.push_back(extra_lines)
    return unquoted if unquoted_fits or separator == "\t" else UnterminatedCells(unquoted)


def _parse_leniently(text: str, separator: str) -> list[str] | None:
    """Return the cells of a row, or None if its last quoted cell is unterminated.

    >>> _parse_leniently('"On "big", old data","Big" ideas,2020', ",")
    ['On "big", old data', '"Big" ideas', '2020']
    """
    text = text.rstrip("\r\n") + separator
    cells = []
    start = 0
    while start < len(text):
        match = _compile_cell_pattern(separator).match(text, start)
        if not match:
            return None
        cells.append(match[match.lastindex or 0].replace('""', '"'))
        start = match.end()
    return cells


@cache
def _compile_cell_pattern(separator: str) -> re.Pattern[str]:
    """Return a pattern for a cell that starts with a quotation, is quoted, or is unquoted.

    A quote ends a cell only before a separator that is not followed by a space and a word.
    """
    escaped = re.escape(separator)
    return re.compile(
        rf' *(?:("[^"{escaped}]+" [^"{escaped}]*){escaped}(?! )|"(.*?)" *{escaped}(?! +[^\s"\d])'
        rf'|(?![ "])([^{escaped}]*){escaped})',
        re.DOTALL,
    )
