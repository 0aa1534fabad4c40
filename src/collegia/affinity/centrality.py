"""Betweenness and eigenvector centrality in a similarity graph with any number of components."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from collegia._utils.arrays import get_segment_starts
from collegia._utils.blocks import map_row_blocks
from collegia.graphs.coauthorship import label_components

# Budgets count edge visits.
BETWEENNESS_BUDGET, EIGENVECTOR_BUDGET = 3 * 10**8, 10**9
MIN_SOURCES = 128
SOURCES_PER_TASK = 16
# Lengths are fixed-point numbers, so that ties between paths do not depend on summation order.
LENGTH_SCALE = 2**20
MAX_EDGE_LENGTH = 1000
_NODE, _PREDECESSOR, _NEXT_OF_NODE, _NEXT_IN_BUCKET = range(4)

TOLERANCE = 1e-9
MIN_ITERATIONS, MAX_ITERATIONS = 200, 20_000
# The share of its component's mean that every node receives. Without it, values far from a dense
# core would be lost to rounding, and their order with them.
TELEPORT_WEIGHT = 1e-7


def compute_betweenness(
    adjacency: csr_array, seed: int, *, exact: bool = False, threads: int = 1
) -> tuple[np.ndarray, int | None]:
    """Compute betweenness centrality by Brandes's algorithm, with 1 / similarity as edge length.

    With linear scaling, a shortest path from s to t adds d(s, v) / d(s, t) to each inner node v,
    and the reverse path adds the rest. With all sources this is exact. With a sample it is
    unbiased, and does not overestimate the neighbours of the sampled sources.

    Parameters
    ----------
    adjacency
        The symmetric matrix of similarities, which lie in (0, 1].
    seed
        The seed for sampling sources.
    exact
        Use all sources, even beyond `BETWEENNESS_BUDGET`.
    threads
        The number of threads.

    Returns
    -------
    ndarray
        The unnormalized betweenness of each node.
    int or None
        The number of sources per component, or None if the result is exact.

    References
    ----------
    Brandes (2001). A faster algorithm for betweenness centrality. J. Math. Sociol. 25(2).

    Geisberger, Sanders and Schultes (2008). Better approximation of betweenness centrality. ALENEX.
    """
    size = adjacency.shape[0]
    totals = np.zeros(size)
    if not adjacency.nnz:
        return totals, None
    components = label_components(adjacency)
    sizes = np.bincount(components)
    max_sources = size if exact else max(BETWEENNESS_BUDGET // adjacency.nnz, MIN_SOURCES)
    nodes = np.random.default_rng(seed).permutation(size)
    nodes = nodes[np.argsort(components[nodes], kind="stable")]
    ranks = np.arange(size) - get_segment_starts(sizes)[components[nodes]]
    sources = nodes[(ranks < max_sources) & (sizes[components[nodes]] > 2)]
    indptr, indices = adjacency.indptr.astype(np.uint32), adjacency.indices.astype(np.uint32)
    lengths = np.rint(LENGTH_SCALE * (1 / adjacency.data).clip(1, MAX_EDGE_LENGTH)).astype(np.int32)

    def process_block(block: np.ndarray) -> np.ndarray:
        return _accumulate_dependencies(indptr, indices, lengths, block)

    block_size = max(SOURCES_PER_TASK, len(sources) // 64)
    for dependencies in map_row_blocks("Betweenness", process_block, sources, block_size, threads):
        totals += dependencies
    totals *= np.maximum(sizes / max_sources, 1)[components]
    return totals, max_sources if sizes[0] > max_sources else None


@njit(cache=True, nogil=True)
def _accumulate_dependencies(
    indptr: np.ndarray, indices: np.ndarray, lengths: np.ndarray, sources: np.ndarray
) -> np.ndarray:
    """Search from each source with a bucket queue (Dial, 1969), and sum the scaled dependencies.

    No edge is shorter than a bucket's width, so buckets need no ordering. Each row of `entries`
    records one edge relaxation, and is in two linked lists: of its bucket and of its node.
    """
    size, infinity = len(indptr) - 1, 2**62
    totals, path_counts, dependencies = np.zeros(size), np.zeros(size), np.zeros(size)
    distances, order = np.full(size, infinity), np.zeros(size, np.uint32)
    node_heads, entries = np.zeros(size, np.uint32), np.zeros((len(indices) + 2, 4), np.uint32)
    buckets = np.zeros(lengths.max() // LENGTH_SCALE + 2, np.uint32)
    for source in sources:
        distances[source], path_counts[source], entries[1], buckets[0] = 0, 1, 0, 1
        entries[1, _NODE] = source
        last_entry, queue_size, settled_count, bucket = 1, 1, 0, 0
        while queue_size:
            entry = buckets[bucket % len(buckets)]
            if not entry:
                bucket += 1
                continue
            node, queue_size = entries[entry, _NODE], queue_size - 1
            buckets[bucket % len(buckets)] = entries[entry, _NEXT_IN_BUCKET]
            if distances[node] // LENGTH_SCALE != bucket:
                continue
            order[settled_count], settled_count = node, settled_count + 1
            node_distance, path_count = distances[node], path_counts[node]
            for edge in range(indptr[node], indptr[node + 1]):
                target, distance = indices[edge], node_distance + lengths[edge]
                if distance > distances[target]:
                    continue
                last_entry += 1
                if distance // LENGTH_SCALE < distances[target] // LENGTH_SCALE:
                    slot, queue_size = distance // LENGTH_SCALE % len(buckets), queue_size + 1
                    entries[last_entry, _NEXT_IN_BUCKET], buckets[slot] = buckets[slot], last_entry
                if distance < distances[target]:
                    distances[target], path_counts[target], node_heads[target] = distance, 0, 0
                entries[last_entry, _NODE], entries[last_entry, _PREDECESSOR] = target, node
                entries[last_entry, _NEXT_OF_NODE] = node_heads[target]
                node_heads[target] = last_entry
                path_counts[target] += path_count
        for node in order[settled_count - 1 : 0 : -1]:
            totals[node] += dependencies[node] * distances[node]
            coefficient = (1 / distances[node] + dependencies[node]) / path_counts[node]
            entry = node_heads[node]
            while entry:
                predecessor = entries[entry, _PREDECESSOR]
                dependencies[predecessor] += path_counts[predecessor] * coefficient
                entry = entries[entry, _NEXT_OF_NODE]
        for node in order[:settled_count]:
            distances[node], dependencies[node] = infinity, 0
    return totals


def compute_eigenvector_centrality(adjacency: csr_array) -> tuple[np.ndarray, bool]:
    """Compute eigenvector centrality by power iteration, separately for each component.

    The leading eigenvector of the whole graph is zero outside one component. Here a component's
    maximum is its size divided by that of the largest component, and an isolated node has 0.

    Parameters
    ----------
    adjacency
        The symmetric matrix of similarities.

    Returns
    -------
    ndarray
        The centrality of each node.
    bool
        Whether the iteration converged.
    """
    if not adjacency.nnz:
        return np.zeros(adjacency.shape[0]), True
    components = label_components(adjacency)
    sizes = np.bincount(components)
    # Without a shift, the iteration oscillates on a bipartite component such as a star.
    shifts = (np.bincount(components, adjacency.sum(axis=1)) / sizes / 8)[components]
    values, change = np.ones(len(components)), np.inf
    for _ in range(np.clip(EIGENVECTOR_BUDGET // adjacency.nnz, MIN_ITERATIONS, MAX_ITERATIONS)):
        next_values = adjacency @ values + shifts * (values + TELEPORT_WEIGHT)
        means = np.bincount(components, next_values) / sizes
        next_values /= np.where(means > 0, means, 1)[components]
        change, values = np.abs(next_values - values).max() / next_values.max(), next_values
        if change < TOLERANCE:
            break
    maxima = np.full(len(sizes), np.finfo(float).tiny)
    np.maximum.at(maxima, components, values)
    return values / maxima[components] * (sizes / sizes.max())[components], bool(change < TOLERANCE)


def compute_percentiles(values: np.ndarray) -> np.ndarray:
    """Return for each value the percentage of the other values that are lower.

    >>> compute_percentiles(np.array([0, 0, 5, 7, 9])).tolist()
    [0.0, 0.0, 50.0, 75.0, 100.0]
    """
    return 100 * np.searchsorted(np.sort(values), values) / max(len(values) - 1, 1)
