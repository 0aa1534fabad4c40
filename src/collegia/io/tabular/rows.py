"""The header, rows and cells of a table, independent of its file format."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

# The missing-value markers of R, pandas, SQL and Excel.
MISSING_VALUES = frozenset(
    {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "-"}
)
MAX_COLUMN_NAME_LENGTH = 100

_PUNCTUATION = re.compile(r"[\W_]+")

Keys = Sequence[str]
Cells = Sequence[Any]


class UnterminatedCells(list[str]):
    """The cells of a line with an unterminated quote, which may be truncated or shifted."""


class Header:
    """The column keys of a table. `location_prefix` names its sheet in `Row.location`."""

    def __init__(self, keys: Keys, location_prefix: str = "") -> None:
        self.keys = keys
        self.indices = {key: index for index, key in enumerate(keys) if key}
        self.location_prefix = location_prefix


@dataclass(slots=True)
class Row:
    header: Header
    cells: Cells
    number: int

    @property
    def location(self) -> str:
        return f"{self.header.location_prefix}row {self.number}"

    def get_text(self, *keys: str) -> str:
        """Return the text of the first non-empty cell among the columns `keys`."""
        for key in keys:
            index = self.header.indices.get(key, len(self.cells))
            if index < len(self.cells) and (text := format_cell(self.cells[index])):
                return text
        return ""

    def find_error(self) -> str:
        """Return an error message if the cells do not align with the header, else ""."""
        if isinstance(self.cells, UnterminatedCells):
            return (
                f"{self.location} opens a quote that does not close. Close it, or export the file "
                "again if it was cut short."
            )
        for cell in reversed(self.cells[len(self.header.keys) :]):
            if text := format_cell(cell):
                return (
                    f"{self.location} has more cells than the header, the last being "
                    f"{text!r:.60}. Put quotes around cells that hold the separator."
                )
        return ""


@lru_cache(maxsize=4096)
def normalize_column_name(name: str) -> str:
    """Return the key of a column: its name without case, accents, spaces and punctuation.

    >>> normalize_column_name(" Author(s) ID"), normalize_column_name("Année")
    ('authorsid', 'annee')
    """
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKD", name).casefold())


def make_column_keys(names: Iterable[object]) -> list[str]:
    """Return the keys of a header's cells, with a numeric suffix on each repeated key.

    >>> make_column_keys(["Author", "author", None, 2020.0])
    ['author', 'author2', '', '2020']
    """
    keys = [normalize_column_name(format_cell(name)[:MAX_COLUMN_NAME_LENGTH]) for name in names]
    if len(set(keys)) < len(keys):
        counts: Counter[str] = Counter()
        for index, key in enumerate(keys):
            counts[key] += 1
            if key and counts[key] > 1:
                keys[index] += str(counts[key])
    return keys


def list_column_keys(column: str, aliases: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(normalize_column_name, (column, *aliases))))


def format_cell(value: object) -> str:
    """Return the text of a cell of any type, which is empty for a missing value."""
    if isinstance(value, str):
        value = value.strip()
        return "" if len(value) < 5 and value in MISSING_VALUES else value
    if value is None:
        return ""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else format_cell(str(value))
    if isinstance(value, list):
        return "; ".join(map(format_cell, value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def normalize_id(text: str) -> str:
    """Remove the ".0" that an integer ID acquires in a column with missing values."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def convert_objects_to_rows(objects: Sequence[Mapping[str, Any]]) -> tuple[Header, Iterator[Row]]:
    """Convert JSON objects to a table whose columns are the union of their keys."""
    names = list(dict.fromkeys(name for item in objects for name in item))
    header = Header(list(dict.fromkeys(map(normalize_column_name, names))))
    indices = {name: header.keys.index(normalize_column_name(name)) for name in names}

    def build_row(number: int, item: Mapping[str, Any]) -> Row:
        cells = [None] * len(header.keys)
        for name, value in item.items():
            cells[indices[name]] = value
        return Row(header, cells, number)

    return header, (build_row(number, item) for number, item in enumerate(objects, 1))
