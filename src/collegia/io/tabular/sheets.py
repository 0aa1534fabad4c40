"""Header detection and row iteration for delimited text, workbooks and Parquet files."""

import csv
import io
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from collegia.io.limits import UnreadableFileError
from collegia.io.source import Source
from collegia.io.tabular.delimited import SEPARATORS, parse_delimited_rows
from collegia.io.tabular.rows import Cells, Header, Keys, Row, format_cell, make_column_keys
from collegia.io.tabular.workbooks import Sheet, load_sheets

# The header must be within this many rows of the start of a sheet.
MAX_HEADER_ROW = 30
_MAX_PREAMBLE_CELLS = 200

PARQUET_SIGNATURE = b"PAR1"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

HeaderPredicate = Callable[[Keys], bool]
EnumeratedRows = Iterable[tuple[int, Cells]]


@lru_cache(maxsize=1)
def list_header_candidates(source: Source, detect_encoding: bool) -> list[Keys]:
    """Return the keys of each row that may be the header.

    Without `detect_encoding`, only the ASCII characters of a text file are reliable.
    """
    if source.head.startswith(PARQUET_SIGNATURE):
        with _open_parquet(source) as file:
            return [make_column_keys(file.schema_arrow.names)]
    if source.head.startswith(WORKBOOK_SIGNATURES):
        sheets = _load_cached_sheets(source).values()
        rows = (row for sheet in sheets for row in islice(sheet.values(), MAX_HEADER_ROW))
        return list(map(make_column_keys, rows))
    lines = source.open_text() if detect_encoding else io.StringIO(source.preview, newline="")
    with lines:
        return [keys for _, keys in _iter_text_headers(list(islice(lines, MAX_HEADER_ROW)))]


def iter_rows(
    source: Source, is_header: HeaderPredicate, selected_keys: Collection[str] = ()
) -> Iterator[Row]:
    """Yield the non-empty rows below the header, from every sheet that has one.

    If `selected_keys` is not empty, the other columns may be omitted.
    """
    if source.head.startswith(PARQUET_SIGNATURE):
        yield from _iter_parquet_rows(source, selected_keys)
    elif source.head.startswith(WORKBOOK_SIGNATURES):
        sheets = _load_cached_sheets(source)
        for name, sheet in sheets.items():
            prefix = f"sheet {name!r}, " if len(sheets) > 1 else ""
            yield from _iter_data_rows(sheet.items(), is_header, prefix)
    else:
        with source.open_text() as lines:
            yield from _iter_data_rows(enumerate(_parse_text_rows(lines, is_header), 1), is_header)


def iter_list_rows(source: Source, key: str) -> Iterator[Row]:
    """Yield the rows of a file that has no header and one value per row."""
    rows: EnumeratedRows
    if source.head.startswith(WORKBOOK_SIGNATURES):
        rows = chain.from_iterable(sheet.items() for sheet in _load_cached_sheets(source).values())
    else:
        with source.open_text() as lines:
            rows = list(enumerate(parse_delimited_rows(lines, "\t"), 1))
    header = Header([key])
    for number, cells in rows:
        values = list(filter(None, map(format_cell, cells)))
        if len(values) > 1:
            raise UnreadableFileError(
                f"row {number}: expected 1 cell, found {len(values)}. Add a header {key!r}."
            )
        if values:
            yield Row(header, values, number)


def _iter_text_headers(first_lines: list[str]) -> Iterator[tuple[str, Keys]]:
    """Yield a (separator, keys) pair for each row under each plausible separator."""
    for separator in SEPARATORS:
        cell_count = 0
        if separator == "\t" or any(separator in line for line in first_lines):
            for cells in csv.reader(first_lines, delimiter=separator, skipinitialspace=True):
                if cell_count < _MAX_PREAMBLE_CELLS and (len(cells) > 1 or separator == "\t"):
                    cell_count += len(cells) - cells.count("")
                    yield separator, make_column_keys(cells)


def _parse_text_rows(lines: Iterator[str], is_header: HeaderPredicate) -> Iterable[Cells]:
    first_lines = list(islice(lines, MAX_HEADER_ROW))
    candidates = _iter_text_headers(first_lines)
    headers = [(separator, keys) for separator, keys in candidates if is_header(keys)]
    if not headers:
        return []
    separator, _ = max(headers, key=lambda header: len(header[1]))
    return parse_delimited_rows(chain(first_lines, lines), separator)


def _iter_data_rows(
    rows: EnumeratedRows, is_header: HeaderPredicate, location_prefix: str = ""
) -> Iterator[Row]:
    header = None
    # Concatenated files repeat the header, possibly with different columns.
    names: set[str] = set()
    first_key_index = 0
    for number, cells in rows:
        if not any(map(format_cell, cells)):
            continue
        cell = cells[first_key_index] if first_key_index < len(cells) else None
        is_column_name = isinstance(cell, str) and cell.strip() in names
        if (is_column_name or not header) and is_header(keys := make_column_keys(cells)):
            header = Header(keys, location_prefix)
            names.update(filter(None, map(format_cell, cells)))
            first_key_index = min(header.indices.values())
        elif header:
            yield Row(header, cells, number)
        elif number >= MAX_HEADER_ROW:
            return


@lru_cache(maxsize=1)
def _load_cached_sheets(source: Source) -> dict[str, Sheet]:
    return load_sheets(source.read_bytes())


@contextmanager
def _open_parquet(source: Source) -> Iterator[Any]:
    """Yield the `ParquetFile`. Any error in decoding it is raised as `UnreadableFileError`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with source.open() as file:
        try:
            yield pq.ParquetFile(file, page_checksum_verification=True)
        except MemoryError:
            raise
        except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
            raise UnreadableFileError(
                f"The Parquet file is truncated or corrupt ({str(error).strip()!r:.200}). "
                "Export or copy it again."
            ) from error


def _iter_parquet_rows(source: Source, selected_keys: Collection[str]) -> Iterator[Row]:
    with _open_parquet(source) as file:
        names = file.schema_arrow.names
        keys = dict(zip(make_column_keys(names), names, strict=True))
        header = Header([key for key in keys if key in selected_keys or not selected_keys])
        selected_names = [keys[key] for key in header.keys]
        number = 0
        for batch in file.iter_batches(2048, columns=selected_names, use_threads=False):
            columns = [_convert_to_list(batch[name]) for name in selected_names]
            for cells in zip(*columns, strict=True):
                number += 1
                yield Row(header, cells, number)
        # Arrow ends a column silently at some kinds of corrupt page header.
        if selected_names and number != file.metadata.num_rows:
            raise ValueError(f"expected {file.metadata.num_rows} rows, found {number}")


def _convert_to_list(column: Any) -> list[Any]:
    # Converting strings through numpy is six times faster.
    is_text = str(column.type) in ("string", "large_string")
    return list(column.to_numpy(zero_copy_only=False)) if is_text else column.to_pylist()
