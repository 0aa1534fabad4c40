"""Reading of small user-supplied tables, such as a thesaurus or a roster."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from collegia._utils.storage import PathLike
from collegia._utils.strings import clean_text
from collegia.errors import UserError
from collegia.io.formats.json.parsing import iter_json_values
from collegia.io.limits import UnreadableFileError
from collegia.io.source import Source
from collegia.io.tabular.rows import (
    Keys,
    Row,
    convert_objects_to_rows,
    list_column_keys,
    normalize_column_name,
    normalize_id,
)
from collegia.io.tabular.sheets import iter_list_rows, iter_rows, list_header_candidates

# The alternative header names of each column.
ColumnAliases = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class UserRow:
    """`row[column]` is the cleaned text of a cell, which is empty if the column is absent."""

    cells: Mapping[str, str]
    # The file and the row number, for error messages.
    location: str
    # All columns, uncleaned: line breaks may separate the items of a list.
    raw: Row

    def __getitem__(self, column: str) -> str:
        return self.cells[column]


def read_user_table(
    path: PathLike, columns: ColumnAliases, required: Sequence[str] = (), *, bare_list: str = ""
) -> list[UserRow]:
    """Read a table from delimited text, a workbook, Parquet, JSON or JSON Lines.

    Parameters
    ----------
    path
        The file to read.
    columns
        The aliases of each column. Matching ignores case, accents, spaces and punctuation.
    required
        The columns that the header must have.
    bare_list
        If set, a file without a header is read as the values of this column, one per row.

    Returns
    -------
    list of UserRow
        The non-empty rows, in file order.
    """
    if not Path(path).is_file():
        raise UserError(f"{path} is not a file. Check the path.")
    keys = {name: list_column_keys(name, aliases) for name, aliases in columns.items()}
    try:
        rows = list(_iter_table_rows(Source.from_path(path), keys, required, bare_list))
    except (UnreadableFileError, OSError) as error:
        line = getattr(error, "line", None)
        raise UserError(f"{path}, line {line}: {error}" if line else f"{path}: {error}") from error
    return [
        UserRow(
            {name: normalize_id(clean_text(row.get_text(*keys[name]))) for name in columns},
            f"{path}, {row.location}",
            row,
        )
        for row in rows
    ]


def _iter_table_rows(
    source: Source, keys: ColumnAliases, required: Sequence[str], bare_list: str
) -> Iterator[Row]:
    def match_columns(header: Keys) -> set[str]:
        return {name for name in keys if any(key in header for key in keys[name])}

    def score_header(header: Keys) -> int:
        """Return the number of matched columns, or 0 if a required one is missing."""
        matches = match_columns(header)
        return len(matches) if matches.issuperset(required) else 0

    if re.match(r"\s*(\[\s*)?\{", source.preview):
        header, rows = convert_objects_to_rows(_read_json_objects(source))
        headers = [header.keys]
    else:
        headers = list_header_candidates(source, detect_encoding=True)
        # A title above the header may itself equal a column name.
        max_score = max(map(score_header, headers), default=0)
        rows = iter_rows(source, lambda header: score_header(header) == max_score)
    if any(map(score_header, headers)):
        for row in rows:
            if message := row.find_error():
                raise UnreadableFileError(message)
            yield row
    elif bare_list:
        yield from iter_list_rows(source, normalize_column_name(bare_list))
    else:
        best = max(map(match_columns, headers), key=len, default=set())
        missing = " or ".join(repr(name) for name in required or keys if name not in best)
        raise UnreadableFileError(
            f"The table has no column {missing}. Expected: {', '.join(keys)}."
        )


def _read_json_objects(source: Source) -> list[dict[str, object]]:
    objects = list(iter_json_values(source.read_text()))
    if not all(isinstance(value, dict) for value in objects):
        raise UnreadableFileError("Expected only JSON objects. Write one object per line.")
    return objects
