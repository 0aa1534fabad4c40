"""Intersections between two families of sets, each stored as a sets x elements sparse matrix.

An element that is in 5,000 sets of each family adds 25 million entries to their sparse product.
These kernels process one set at a time instead, and store only the result.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from collegia._utils.sparse import count_row_entries, replace_values

Pattern = tuple[np.ndarray, np.ndarray]  # `indptr` and `indices` of a sparse matrix


def get_pattern(matrix: csr_array) -> Pattern:
    return matrix.indptr, matrix.indices


def build_inverted_index(sets: csr_array) -> Pattern:
    """Return the sets that contain each element."""
    return get_pattern(sets.T.tocsr())


def compute_internal_weights(cover: csr_array, adjacency: csr_array) -> csr_array:
    """Return the total edge weight between each member and the rest of their community."""
    weights = _sum_internal_weights(get_pattern(cover), get_pattern(adjacency), adjacency.data)
    return replace_values(cover, weights)


def find_majority_overlaps(sets: csr_array, others: csr_array) -> csr_array:
    """Return the intersection sizes that are at least 2, and over half of the smaller set."""
    triples = _list_majority_overlaps(
        get_pattern(sets), build_inverted_index(others), count_row_entries(others)
    )
    rows, columns, counts = triples.reshape(-1, 3).T
    return csr_array((counts, (rows, columns)), shape=(sets.shape[0], others.shape[0]))


def compute_max_jaccard(sets: csr_array, others: csr_array) -> np.ndarray:
    """Return the maximum Jaccard similarity of each row of `sets` to any row of `others`."""
    return _find_max_jaccard(
        get_pattern(sets), build_inverted_index(others), count_row_entries(others)
    )


@njit(nogil=True)
def count_intersections(
    sets: Pattern, row: int, inverted_index: Pattern, counts: np.ndarray, hits: np.ndarray
) -> int:
    """Add the intersection sizes of set `row` to `counts`, and list the nonzero ones in `hits`.

    Return the number of hits. The caller resets their `counts` to 0.
    """
    (set_starts, elements), (posting_starts, postings) = sets, inverted_index
    hit_count = 0
    for entry in range(set_starts[row], set_starts[row + 1]):
        for posting in range(posting_starts[elements[entry]], posting_starts[elements[entry] + 1]):
            other = postings[posting]
            if not counts[other]:
                hits[hit_count] = other
                hit_count += 1
            counts[other] += 1
    return hit_count


@njit(cache=True, nogil=True)
def _sum_internal_weights(cover: Pattern, adjacency: Pattern, weights: np.ndarray) -> np.ndarray:
    (member_starts, members), (edge_starts, neighbours) = cover, adjacency
    totals = np.zeros(len(members), np.float64)
    last_entry = np.zeros(len(edge_starts), np.int32)  # 1 + each node's latest membership index
    for community in range(len(member_starts) - 1):
        start, end = member_starts[community], member_starts[community + 1]
        for entry in range(start, end):
            last_entry[members[entry]] = entry + 1
        for entry in range(start, end):
            node = members[entry]
            degree = edge_starts[node + 1] - edge_starts[node]
            # For a hub in a small community, binary search is faster than scanning its edges.
            if degree > 16 * (end - start):
                for other in range(start, end):
                    edge = _search_sorted(neighbours, edge_starts[node], degree, members[other])
                    totals[entry] += weights[edge] * (neighbours[edge] == members[other])
            else:
                for edge in range(edge_starts[node], edge_starts[node + 1]):
                    totals[entry] += weights[edge] * (last_entry[neighbours[edge]] > start)
    return totals


@njit(inline="always")
def _search_sorted(values: np.ndarray, start: int, count: int, value: int) -> int:
    """Return the index of `value` in `values[start : start + count]`, or any index if absent."""
    while count > 1:
        half = count // 2
        start += half * (values[start + half] <= value)
        count -= half
    return start


@njit(cache=True, nogil=True)
def _list_majority_overlaps(
    sets: Pattern, inverted_index: Pattern, other_sizes: np.ndarray
) -> np.ndarray:
    counts, hits = np.zeros(len(other_sizes), np.int32), np.zeros(len(other_sizes), np.int32)
    triples = []
    for row in range(len(sets[0]) - 1):
        size = sets[0][row + 1] - sets[0][row]
        for i in range(count_intersections(sets, row, inverted_index, counts, hits)):
            other = hits[i]
            if counts[other] >= 2 and 2 * counts[other] > min(size, other_sizes[other]):
                triples.append(np.int32(row))
                triples.append(other)
                triples.append(counts[other])
            counts[other] = 0
    return np.array(triples)


@njit(cache=True, nogil=True)
def _find_max_jaccard(
    sets: Pattern, inverted_index: Pattern, other_sizes: np.ndarray
) -> np.ndarray:
    counts, hits = np.zeros(len(other_sizes), np.int32), np.zeros(len(other_sizes), np.int32)
    best = np.zeros(len(sets[0]) - 1, np.float64)
    for row in range(len(best)):
        size = sets[0][row + 1] - sets[0][row]
        for i in range(count_intersections(sets, row, inverted_index, counts, hits)):
            other = hits[i]
            best[row] = max(best[row], counts[other] / (size + other_sizes[other] - counts[other]))
            counts[other] = 0
    return best
