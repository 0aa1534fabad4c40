"""Sparse matrices with one column per topic, and their conversion to and from tables."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, vstack

from collegia._utils.sparse import count_row_entries, get_entry_rows, replace_values
from collegia.topics.documents import flatten_lists

ENTRIES_PER_BATCH = 2**18


def iter_row_batches(row_count: int, column_count: int) -> Iterator[slice]:
    """Yield slices of rows that fit in the CPU cache, or one empty slice if `row_count` is 0."""
    size = max(1, ENTRIES_PER_BATCH // max(1, column_count))
    return (slice(row, min(row_count, row + size)) for row in range(0, max(1, row_count), size))


def to_sparse(matrix: np.ndarray) -> csr_array:
    batches = iter_row_batches(*matrix.shape)
    return vstack([csr_array(matrix[rows].astype(np.float32)) for rows in batches])


def sum_rows_by_group(weights: csr_array, groups: np.ndarray, group_count: int) -> csr_array:
    """Return the sum of the rows of `weights` in each group. Rows in group -1 are ignored.

    >>> weights = csr_array([[1, 0], [2, 3], [4, 4]])
    >>> sum_rows_by_group(weights, np.array([1, 1, -1]), 2).toarray().tolist()
    [[0.0, 0.0], [3.0, 3.0]]
    """
    rows = np.flatnonzero(groups >= 0).astype(np.int32)
    entries = np.ones(len(rows), np.float32), (groups[rows].astype(np.int32), rows)
    return csr_array(entries, shape=(group_count, len(groups))) @ weights


def normalize_weights(weights: csr_array) -> csr_array:
    """Divide each row by its sum."""
    row_sums = np.repeat(weights.sum(axis=1), count_row_entries(weights))
    return replace_values(weights, weights.data / row_sums)


def to_weight_columns(weights: csr_array) -> dict[str, pa.Array]:
    """Return the list columns `topics`, which count from 1, and `weights`."""
    return {
        "topics": pa.ListArray.from_arrays(weights.indptr, weights.indices + 1),
        "weights": pa.ListArray.from_arrays(weights.indptr, weights.data.astype(np.float32)),
    }


def read_weight_matrix(table: pa.Table, topic_count: int | None = None) -> csr_array:
    """Invert `to_weight_columns`. `topic_count` defaults to the highest topic in `table`."""
    topics, row_lengths = flatten_lists(table["topics"])
    weights, _ = flatten_lists(table["weights"])
    offsets = np.append(0, row_lengths.cumsum()).astype(np.int32)
    shape = len(table), topics.max(initial=0) if topic_count is None else topic_count
    return csr_array((weights.copy(), topics - 1, offsets), shape=shape)


def rank_topics(probabilities: csr_array, **keys: pa.ChunkedArray) -> pa.Table:
    """Return one row per entry: its row's `keys`, and its `rank`, `topic` and `probability`."""
    max_row_length = int(count_row_entries(probabilities).max(initial=1))
    tables = []
    for batch in iter_row_batches(probabilities.shape[0], max_row_length):
        matrix = probabilities[batch].sorted_indices()
        rows = get_entry_rows(matrix)
        # The bit patterns of positive floats, as integers, sort in the same order as the floats.
        value_bits = matrix.data.astype(np.float32).view(np.int32)
        order = np.argsort((rows.astype(np.int64) << 32) - value_bits, kind="stable")
        columns = {name: values[batch].take(rows) for name, values in keys.items()}
        columns["rank"] = np.arange(1, len(rows) + 1, dtype=np.int32) - matrix.indptr[rows]
        columns |= {"topic": matrix.indices[order] + 1, "probability": matrix.data[order]}
        tables.append(pa.table(columns))
    return pa.concat_tables(tables)
