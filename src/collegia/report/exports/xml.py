"""Vectorized XML serialization. Built element by element, a million edges would take minutes."""

from collections.abc import Iterable, Iterator
from itertools import chain
from string import Formatter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from collegia._utils.storage import PathLike, write_atomically

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
BATCH_SIZE = 100_000
TEXT = pa.large_string()
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
# Control characters, and the two noncharacters that XML forbids.
UNPRINTABLE_PATTERN = "[\x00-\x1f\ufffe\uffff]"

# Part of a document: a literal, or one string per row.
type Fragment = str | pa.Array


def format_rows(template: str, rows: pd.DataFrame) -> pa.Array:
    """Fill `template` with each row's escaped values. A row with a missing value gives null.

    >>> format_rows('<a b="{b}"/>', pd.DataFrame({"b": ["x<y", None]})).to_pylist()
    ['<a b="x&lt;y"/>', None]
    """
    fragments: list[Fragment] = []
    for literal, column, _, _ in Formatter().parse(template):
        fragments += [literal, _escape_column(rows[column])] if column else [literal]
    return join_fragments(*fragments, null_handling="emit_null")


def join_fragments(*fragments: Fragment, null_handling: str = "skip") -> pa.Array:
    """Concatenate the fragments of each row."""
    values = (pa.scalar(item, TEXT) if isinstance(item, str) else item for item in (*fragments, ""))
    return pc.binary_join_element_wise(*values, null_handling=null_handling)


def join_segments(strings: pa.Array, starts: np.ndarray) -> pa.Array:
    """Concatenate the strings of each segment of rows. `starts` has the segments' first indices."""
    segments = pa.LargeListArray.from_arrays(np.append(starts, len(strings)), strings)
    return pc.binary_join(segments, pa.scalar("", TEXT))


def iterate_batches(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    return (rows.iloc[start : start + BATCH_SIZE] for start in range(0, len(rows), BATCH_SIZE))


def get_type_name(column: pd.Series, integer_name: str) -> str:
    """Return an attribute's type. GEXF and GraphML differ only in `integer_name`."""
    return {"b": "boolean", "i": integer_name, "f": "double"}.get(column.dtype.kind, "string")


def write_xml(fragments: Iterable[Fragment], path: PathLike) -> None:
    with write_atomically(path) as temporary_path, temporary_path.open("wb") as file:
        file.writelines(map(_encode_fragment, chain([DECLARATION], fragments)))


def _encode_fragment(fragment: Fragment) -> bytes | pa.Buffer:
    """Return UTF-8. An array's strings are contiguous in its buffer, so they are not copied."""
    if isinstance(fragment, str):
        return fragment.encode()
    _, offsets, data = fragment.buffers()
    start, end = np.frombuffer(offsets, np.int64)[fragment.offset :][[0, len(fragment)]]
    return data[start:end]


def _escape_column(column: pd.Series) -> pa.Array:
    texts = pa.chunked_array(pa.array(column)).combine_chunks().cast(TEXT)
    pattern = f"{UNPRINTABLE_PATTERN}|[{''.join(ESCAPES)}]"
    if column.dtype.kind in "bif" or not pc.any(pc.match_substring_regex(texts, pattern)).as_py():
        return texts
    for character, entity in ESCAPES.items():
        texts = pc.replace_substring(texts, character, entity)
    return pc.replace_substring_regex(texts, UNPRINTABLE_PATTERN, " ")
