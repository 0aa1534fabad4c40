"""CSV that opens correctly in a spreadsheet, with no cell running as a formula."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from collegia._utils.storage import PathLike, write_atomically

if TYPE_CHECKING:
    import pandas as pd

FORMULA_START = r"^([\s\pZ]*[=+\-@＝＋－＠]|\t)"
LIST_SEPARATOR = "; "
# What a spreadsheet holds, below its header.
MAX_ROWS = 2**20 - 1
MAX_CELL_LENGTH = 32_000


def write_csv(rows: pd.DataFrame | pa.Table, path: PathLike) -> None:
    """Write a file, and beside it `NAME-2.csv` and so on if the rows are too many for one sheet."""
    table, path = _convert_to_table(rows), Path(path)
    for part, first_row in enumerate(range(0, max(len(table), 1), MAX_ROWS), 1):
        name = path.with_stem(f"{path.stem}-{part}") if part > 1 else path
        with write_atomically(name) as scratch, scratch.open("wb") as file:
            # Without a byte order mark, Excel takes the file for Latin-1.
            file.write("\N{BYTE ORDER MARK}".encode())
            print_csv(table.slice(first_row, MAX_ROWS), file)


def print_csv(rows: pd.DataFrame | pa.Table, stream: BinaryIO, *, header: bool = True) -> None:
    """Write UTF-8 to an open stream. Lists are joined, and a would-be formula gets an apostrophe.

    >>> from io import BytesIO
    >>> print_csv(pa.table({"name": ["=1+1"], "score": [-1], "tags": [[1, 2]]}), text := BytesIO())
    >>> print(text.getvalue().decode().strip())
    name,score,tags
    "'=1+1",-1,"1; 2"
    """
    table = _convert_to_table(rows)
    cells = pa.table([_format_cells(column) for column in table.columns], table.column_names)
    csv.write_csv(cells, stream, csv.WriteOptions(include_header=header, quoting_header="none"))


def _convert_to_table(rows: pd.DataFrame | pa.Table) -> pa.Table:
    return rows if isinstance(rows, pa.Table) else pa.Table.from_pandas(rows, preserve_index=False)


def _format_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_list(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), LIST_SEPARATOR)
    if column.type not in (pa.string(), pa.large_string()):
        return column
    if (pc.max(pc.binary_length(column)).as_py() or 0) > MAX_CELL_LENGTH:
        truncated = pc.utf8_replace_slice(column, MAX_CELL_LENGTH, 2**31, "…")
        column = pc.if_else(pc.greater(pc.utf8_length(column), MAX_CELL_LENGTH), truncated, column)
    # Few columns hold a formula, and looking is several times quicker than replacing.
    if pc.any(pc.match_substring_regex(column, FORMULA_START)).as_py():
        column = pc.replace_substring_regex(column, FORMULA_START, r"'\1")
    return column
