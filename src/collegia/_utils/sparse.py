"""Sparse matrices, most often families of sets: one row per set, one column per element."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from collegia._utils.arrays import expand_ranges, find_first_occurrences, get_segment_ids

NO_INDEX = -1
# Entries looked up at a time, which bounds the memory.
PRODUCT_CHUNK_SIZE = 2_000_000


def factorize_labels(labels: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Number the distinct labels in sorted order, so that row order never matters."""
    encoded = pa.chunked_array(pa.array(labels, pa.large_string())).combine_chunks()
    encoded = encoded.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.arange(len(order))
    return numbers[encoded.indices.to_numpy()], pd.Index(
        encoded.dictionary.take(order), dtype="str"
    )


def build_count_matrix(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], kind: type = float
) -> csr_array:
    """Return the matrix that counts how often each (row, column) is given."""
    coordinates = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.ones(len(rows), kind), coordinates), shape=shape)


def build_incidence_matrix(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    """Return the matrix with a 1 at each (row, column), however often the pair is given."""
    matrix = build_count_matrix(rows, columns, shape, np.int32)
    matrix.data[:] = 1
    return matrix


def count_row_entries(matrix: csr_array) -> np.ndarray:
    return np.diff(matrix.indptr)


def count_column_entries(matrix: csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def get_entry_rows(matrix: csr_array) -> np.ndarray:
    """Return the row of each stored entry, as `matrix.indices` gives its column."""
    return get_segment_ids(count_row_entries(matrix))


def replace_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    """Return a matrix with the same entries and other values."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def filter_entries(matrix: csr_array, kept: np.ndarray) -> csr_array:
    """Return a matrix of the same shape with the marked entries alone."""
    before = np.zeros(len(kept) + 1, matrix.indptr.dtype)
    np.cumsum(kept, out=before[1:])
    arrays = matrix.data[kept], matrix.indices[kept], before[matrix.indptr]
    return csr_array(arrays, shape=matrix.shape)


def find_top_columns(matrix: csr_array, count: int) -> np.ndarray:
    """Return the columns of each row's largest positive entries, best first, padded with -1.

    Ties go to the lower column.

    >>> find_top_columns(csr_array([[1.0, 3.0, 1.0], [0.0, 0.0, 2.0]]), 2).tolist()
    [[1, 0], [2, -1]]
    """
    # As bits, positive floats sort as their values do; so one integer sorts by value and column.
    keys = matrix.data.astype(np.float32).view(np.int32).astype(np.int64) << 32
    keys |= ~matrix.indices.astype(np.uint32)
    sizes, best = count_row_entries(matrix), np.zeros((matrix.shape[0], count), np.int64)
    # Rows of about one size are padded to a rectangle, which sorts far faster than the whole.
    widths = 1 << np.ceil(np.log2(np.maximum(sizes, count))).astype(int)
    for width in np.unique(widths[sizes > 0]):
        rows = np.flatnonzero((widths == width) & (sizes > 0))
        block = keys.take(matrix.indptr[rows, None] + np.arange(width), mode="clip")
        block[np.arange(width) >= sizes[rows, None]] = 0
        block.sort()
        best[rows] = block[:, : -count - 1 : -1]
    return np.where(best >> 32 > 0, (~best).astype(np.int32), NO_INDEX)


def divide_rows(matrix: csr_array, divisors: np.ndarray) -> csr_array:
    factors = np.repeat(compute_reciprocals(divisors), count_row_entries(matrix))
    factors *= matrix.data
    return replace_values(matrix, factors)


def compute_reciprocals(values: np.ndarray) -> np.ndarray:
    """Return 1 / x, and 0 for 0, so that an empty row stays empty."""
    zeros = np.zeros_like(values, np.result_type(values, np.float32))
    return np.divide(1, values, out=zeros, where=values > 0)


def make_binary(matrix: csr_array) -> csr_array:
    return replace_values(matrix, np.ones(matrix.nnz))


def compute_row_products(matrix: csr_array, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return the dot product of rows a[i] and b[i], at the cost of the shorter of the two."""
    matrix.sum_duplicates()
    lengths = np.diff(matrix.indptr)
    short, long = np.where(lengths[a] <= lengths[b], (a, b), (b, a))
    cuts = np.flatnonzero(np.diff(lengths[short].cumsum() // PRODUCT_CHUNK_SIZE)) + 1
    products = np.zeros(len(a))
    for part in np.split(np.arange(len(a)), cuts):
        pair, entry = expand_ranges(matrix.indptr[short[part]], lengths[short[part]])
        if len(entry):
            terms = matrix.data[entry] * matrix[long[part][pair], matrix.indices[entry]]
            products[part] = np.bincount(pair, terms, len(part))
    return products


def find_component_roots(size: int, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return for each node the lowest node that the links a[i]-b[i] connect it to."""
    from scipy.sparse.csgraph import connected_components  # Slow to import, and few steps need it.

    labels = connected_components(build_count_matrix(a, b, (size, size)), directed=False)[1]
    return find_first_occurrences(labels)
