"""Segmented arrays, in which variable-length segments are concatenated, and index lookups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

IntArray = NDArray[np.int64]
FloatArray = NDArray[np.float64]
BoolArray = NDArray[np.bool_]


def get_segment_ids(sizes: np.ndarray) -> np.ndarray:
    """Return the segment of each element, given the segment `sizes`.

    >>> get_segment_ids(np.array([2, 0, 1])).tolist()
    [0, 0, 2]
    """
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def get_segment_starts(sizes: np.ndarray) -> np.ndarray:
    return np.cumsum(sizes) - sizes


def concatenate_ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the concatenation of `range(start, start + size)` for each start and size.

    >>> concatenate_ranges(np.array([7, 0]), np.array([2, 3])).tolist()
    [7, 8, 0, 1, 2]
    """
    return np.repeat(starts - get_segment_starts(sizes), sizes) + np.arange(sizes.sum())


def expand_ranges(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the segment IDs and the values of `concatenate_ranges`."""
    return get_segment_ids(sizes).astype(np.int64), concatenate_ranges(starts, sizes)


def find_indices(texts: Any, among: Any) -> np.ndarray:
    """Return the index of each of `texts` in `among`, or -1. Both are pandas or Arrow columns.

    >>> find_indices(pa.array(["b", "z"]), pa.array(["a", "b"])).tolist()
    [1, -1]
    """
    return pc.index_in(_convert_to_arrow(texts), _convert_to_arrow(among)).fill_null(-1).to_numpy()


def _convert_to_arrow(texts: Any) -> pa.Array | pa.ChunkedArray:
    is_arrow = isinstance(texts, pa.Array | pa.ChunkedArray)
    return texts if is_arrow else pa.array(texts, pa.large_string())


def enumerate_segments(lengths: IntArray | BoolArray) -> tuple[IntArray, IntArray]:
    """Return each element's segment and its offset in that segment, given the `lengths`.

    >>> [part.tolist() for part in enumerate_segments(np.array([2, 0, 1]))]
    [[0, 0, 2], [0, 1, 0]]
    """
    return expand_ranges(np.zeros(len(lengths), np.int64), lengths.astype(np.int64))


def sort_indices_stably(values: IntArray) -> IntArray:
    """Sorting keys that end in the position is several times quicker than a stable argsort."""
    bits = len(values).bit_length()
    return np.sort(values << bits | np.arange(len(values))) & ((1 << bits) - 1)


def search_sorted_keys(keys: IntArray, queries: IntArray) -> IntArray:
    """Return the index of each of `queries` in the sorted `keys`, or -1. No key is negative."""
    indices = np.searchsorted(keys, queries)
    return np.where(np.append(keys, -1)[indices] == queries, indices, -1)


def mark_first_occurrences(values: IntArray) -> BoolArray:
    """Mark the first occurrence of each value."""
    indices = np.arange(len(values))
    first = np.full(values.max(initial=0) + 1, len(values))
    np.minimum.at(first, values, indices)
    return first[values] == indices


def find_first_occurrences(keys: np.ndarray) -> np.ndarray:
    """Return for each key the index of its first occurrence."""
    codes = pc.dictionary_encode(pa.array(keys)).indices.to_numpy()
    return np.flatnonzero(mark_run_starts(np.maximum.accumulate(codes)))[codes]


def mark_run_starts(keys: np.ndarray) -> np.ndarray:
    """Return whether each key differs from the one before it."""
    return np.concatenate([np.ones(min(len(keys), 1), bool), keys[1:] != keys[:-1]])


class KeyIndex:
    """Finds the indices of given keys in an array.

    >>> KeyIndex(np.array([2, 0, 2, 1]))[[2, 1]].tolist()
    [0, 2, 3]
    """

    def __init__(self, keys: np.ndarray) -> None:
        self._order = np.argsort(keys, kind="stable")
        self._sorted = keys[self._order]

    def __getitem__(self, keys: Sequence[int] | np.ndarray) -> np.ndarray:
        queries = np.asarray(keys, np.int64)
        starts = np.searchsorted(self._sorted, queries)
        lengths = np.searchsorted(self._sorted, queries, side="right") - starts
        return self._order[concatenate_ranges(starts, lengths)]
