"""k-clique percolation, and the enumeration of maximal cliques on which it runs."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from collegia._utils.sparse import (
    count_column_entries,
    count_row_entries,
    filter_entries,
    get_entry_rows,
)
from collegia.communities.cover import build_cover

# The step limit of a smaller graph is that of a graph with this many edges.
MIN_EDGE_COUNT = 500_000
ONE = np.uint64(1)


class TooManyCliquesError(RuntimeError):
    """The enumeration of maximal cliques exceeded its step limit."""


def compute_step_limit(adjacency: csr_array, steps_per_edge: int) -> int:
    return steps_per_edge * max(adjacency.nnz // 2, MIN_EDGE_COUNT)


def percolate_cliques(cliques: csr_array, k: int, min_cliques: int = 1) -> csr_array:
    """Return the k-clique communities of a graph, given its maximal cliques.

    A community is the union of the k-cliques that are reachable from one another through k-cliques
    that share k - 1 nodes. Equivalently, it is a connected component of the maximal cliques of size
    k or more, two of which are adjacent if they share k - 1 nodes.

    Parameters
    ----------
    cliques
        The result of `find_maximal_cliques`, which can be reused for every `k`.
    k
        The clique size, at least 2.
    min_cliques
        Communities that consist of fewer maximal cliques are dropped.

    Returns
    -------
    csr_array
        A cover.

    References
    ----------
    Palla, Derényi, Farkas and Vicsek (2005). Uncovering the overlapping community structure of
    complex networks in nature and society. Nature 435, 814-818.

    Examples
    --------
    >>> triangles = csr_array([[1, 1, 1, 0, 0, 0], [0, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 1]])
    >>> percolate_cliques(triangles, 3).toarray().tolist()
    [[1, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 1]]
    """
    cliques = cliques[np.flatnonzero(count_row_entries(cliques) >= k)]
    rarest_first = np.argsort(count_column_entries(cliques), kind="stable")
    ordered = cliques.T.tocsr()[rarest_first].T.tocsr()
    # Prefix filtering: cliques that share k - 1 nodes share one that is not among the k - 2 most
    # frequent of either. Not indexing those avoids comparing all the cliques around a hub.
    entry_cliques = get_entry_rows(ordered)
    in_prefix = np.arange(ordered.nnz) < ordered.indptr[1:][entry_cliques] - (k - 2)
    index = filter_entries(ordered, in_prefix).T.tocsr()
    labels = _label_components(ordered.indptr, ordered.indices, index.indptr, index.indices, k)
    mask = (np.bincount(labels)[labels] >= min_cliques)[entry_cliques]
    return build_cover(labels[entry_cliques[mask]], cliques.indices[mask], cliques.shape[1])


@njit(cache=True, nogil=True)
def _label_components(
    starts: np.ndarray,
    members: np.ndarray,
    posting_starts: np.ndarray,
    postings: np.ndarray,
    k: int,
) -> np.ndarray:
    """Label each clique with 1 + the first clique of its community. Overwrites `postings`."""
    clique_count = len(starts) - 1
    labels, stack = np.zeros(clique_count, np.int32), np.empty(clique_count, np.int32)
    # A clique or node with the current `stamp` was compared with, or is in, the current clique.
    clique_stamps = np.zeros(clique_count, np.int32)
    node_stamps = np.zeros(len(posting_starts), np.int32)
    posting_ends = posting_starts[1:].copy()
    for first in range(clique_count):
        if labels[first]:
            continue
        labels[first], stack[0], stack_size = first + 1, first, 1
        while stack_size:
            stack_size -= 1
            clique = stack[stack_size]
            start, end, stamp = starts[clique], starts[clique + 1], clique + 1
            for entry in range(start, end):
                node_stamps[members[entry]] = stamp
            for entry in range(start, end - (k - 2)):
                node = members[entry]
                new_end = posting_starts[node]
                for posting in range(posting_starts[node], posting_ends[node]):
                    other = postings[posting]
                    if not labels[other] and clique_stamps[other] != stamp:
                        clique_stamps[other] = stamp
                        shared_count = 0
                        for other_entry in range(starts[other], starts[other + 1]):
                            shared_count += node_stamps[members[other_entry]] == stamp
                        if shared_count >= k - 1:
                            labels[other], stack[stack_size] = first + 1, other
                            stack_size += 1
                    # Labelled cliques are removed from the posting list.
                    if not labels[other]:
                        postings[new_end] = other
                        new_end += 1
                posting_ends[node] = new_end
    return labels


def find_maximal_cliques(adjacency: csr_array, max_steps: int) -> csr_array:
    """Enumerate the maximal cliques by the Bron-Kerbosch algorithm with Tomita's pivot.

    Nodes are ranked by degree, and each clique is found from its lowest-ranked member, among that
    member's higher-ranked neighbours. Even a hub has few of those, so the bit sets are short.

    Parameters
    ----------
    adjacency
        A symmetric matrix with an empty diagonal. Its values are ignored.
    max_steps
        A step is one branch of the search or one member of the output, so this bounds both time
        and memory.

    Returns
    -------
    csr_array
        A cliques x nodes binary matrix of the cliques with at least two nodes.

    Raises
    ------
    TooManyCliquesError
        If the search needs more than `max_steps` steps.

    References
    ----------
    Eppstein, Löffler and Strash (2010). Listing all maximal cliques in sparse graphs in
    near-optimal time. ISAAC 2010.

    Examples
    --------
    >>> graph = csr_array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    >>> sorted(find_maximal_cliques(graph, 100).toarray().tolist())
    [[0, 0, 1, 1], [1, 1, 1, 0]]
    """
    ranks = np.argsort(np.argsort(count_row_entries(adjacency), kind="stable"))
    is_upward = ranks[get_entry_rows(adjacency)] < ranks[adjacency.indices]
    higher, lower = filter_entries(adjacency, is_upward), filter_entries(adjacency, ~is_upward)
    members, remaining_steps = _enumerate_cliques(
        higher.indptr, higher.indices, lower.indptr, lower.indices, max_steps
    )
    if remaining_steps < 0:
        raise TooManyCliquesError(
            f"The search for maximal cliques exceeded max_steps={max_steps:,}. A dense graph can "
            "have exponentially many. Remove its weakest edges, or raise max_steps."
        )
    is_last = members < 0
    starts = np.concatenate([[0], np.flatnonzero(is_last) + 1]).astype(np.int32)
    arrays = np.ones(len(members), np.int32), np.where(is_last, ~members, members), starts
    return csr_array(arrays, shape=(len(starts) - 1, adjacency.shape[0]))


@njit(cache=True, nogil=True)
def _enumerate_cliques(
    higher_starts: np.ndarray,
    higher: np.ndarray,
    lower_starts: np.ndarray,
    lower: np.ndarray,
    steps: int,
) -> tuple[np.ndarray, int]:
    """Return the concatenated cliques, each one's last member as ~node, and the remaining steps."""
    local_indices = np.empty(len(higher_starts) - 1, np.int32)
    local_indices[:] = -1
    output = [np.int32(0)]  # numba infers the list's type from this element.
    output.pop()
    for root in range(len(local_indices)):
        candidates = higher[higher_starts[root] : higher_starts[root + 1]]
        if len(candidates) and steps >= 0:
            excluded = lower[lower_starts[root] : lower_starts[root + 1]]
            bitsets = _build_bitsets(candidates, excluded, higher_starts, higher, local_indices)
            if len(bitsets):
                steps = _expand_root(root, candidates, bitsets, output, steps)
    members = np.empty(len(output), np.int32)
    for i in range(len(output)):
        members[i] = output[i]
    return members, steps


@njit(nogil=True)
def _build_bitsets(
    candidates: np.ndarray,
    excluded: np.ndarray,
    higher_starts: np.ndarray,
    higher: np.ndarray,
    local_indices: np.ndarray,
) -> np.ndarray:
    """Return the bit set of adjacent candidates for each candidate, then for each excluded node.

    Return no rows if an excluded node is adjacent to every candidate: no clique is then maximal.
    """
    count = len(candidates)
    bitsets = np.zeros((count + len(excluded), (count + 63) // 64), np.uint64)
    for i in range(count):
        local_indices[candidates[i]] = i
    for row in range(len(bitsets) - 1, -1, -1):
        node = candidates[row] if row < count else excluded[row - count]
        degree = 0
        for entry in range(higher_starts[node], higher_starts[node + 1]):
            i = local_indices[higher[entry]]
            if i >= 0:
                degree += 1
                bitsets[row, i >> 6] |= _get_bit(i)
                if row < count:
                    bitsets[i, row >> 6] |= _get_bit(row)
        if degree == count:
            bitsets = bitsets[:0]
            break
    for i in range(count):
        local_indices[candidates[i]] = -1
    return bitsets


@njit(nogil=True)
def _expand_root(
    root: int, candidates: np.ndarray, bitsets: np.ndarray, output: list, steps: int
) -> int:
    """Append the maximal cliques of `root` to `output`, depth first. Return the remaining steps."""
    count, word_count = len(candidates), bitsets.shape[1]
    allowed = np.zeros((count + 1, word_count), np.uint64)  # Bron and Kerbosch's P, by depth
    branches = np.zeros((count + 1, word_count), np.uint64)
    clique = np.empty(count, np.int64)
    # common[: common_counts[depth]] are the rows adjacent to the whole clique (P and X).
    common, common_counts = np.empty(len(bitsets), np.int64), np.empty(count + 1, np.int64)
    for row in range(len(bitsets)):
        common[row] = row
    for i in range(count):
        allowed[0, i >> 6] |= _get_bit(i)
    common_counts[0] = len(bitsets)
    _choose_branches(bitsets, common, common_counts[0], allowed, branches, 0)
    depth = 0
    while depth >= 0 and steps >= 0:
        i = _extract_lowest_bit(branches, depth)
        if i < 0:
            depth -= 1
            continue
        steps -= 1
        clique[depth] = i
        allowed[depth, i >> 6] &= ~_get_bit(i)
        adjacent_count = _partition_adjacent(bitsets, common, common_counts[depth], i)
        if adjacent_count:
            depth += 1
            common_counts[depth] = adjacent_count
            for word in range(word_count):
                allowed[depth, word] = allowed[depth - 1, word] & bitsets[i, word]
            _choose_branches(bitsets, common, adjacent_count, allowed, branches, depth)
        else:
            steps -= depth + 2
            for level in range(depth + 1):
                output.append(np.int32(candidates[clique[level]]))
            output.append(np.int32(~root))
    return steps


@njit(nogil=True)
def _choose_branches(
    bitsets: np.ndarray,
    common: np.ndarray,
    common_count: int,
    allowed: np.ndarray,
    branches: np.ndarray,
    depth: int,
) -> None:
    """Set `branches[depth]` to the allowed non-neighbours of the pivot, the row of max degree."""
    pivot, max_degree = 0, -1
    for i in range(common_count):
        degree = 0
        for word in range(bitsets.shape[1]):
            degree += _count_bits(bitsets[common[i], word] & allowed[depth, word])
        if degree > max_degree:
            pivot, max_degree = common[i], degree
    for word in range(bitsets.shape[1]):
        branches[depth, word] = allowed[depth, word] & ~bitsets[pivot, word]


@njit(inline="always")
def _partition_adjacent(bitsets: np.ndarray, rows: np.ndarray, row_count: int, node: int) -> int:
    """Move the `rows` that are adjacent to `node` to the front, and return their number."""
    adjacent_count = 0
    for i in range(row_count):
        if bitsets[rows[i], node >> 6] & _get_bit(node):
            rows[i], rows[adjacent_count] = rows[adjacent_count], rows[i]
            adjacent_count += 1
    return adjacent_count


@njit(inline="always")
def _extract_lowest_bit(bitsets: np.ndarray, row: int) -> int:
    """Clear the lowest set bit of `bitsets[row]`, and return its index, or -1 if none is set."""
    for word in range(bitsets.shape[1]):
        bits = bitsets[row, word]
        if bits:
            bitsets[row, word] = bits & (bits - ONE)
            return 64 * word + _count_bits(~bits & (bits - ONE))
    return -1


@njit(inline="always")
def _get_bit(i: int) -> np.uint64:
    return ONE << np.uint64(i & 63)


@njit(nogil=True)
def _count_bits(bits: np.uint64) -> int:
    """LLVM compiles this loop to a population count instruction."""
    count = 0
    while bits:
        bits &= bits - ONE
        count += 1
    return count
