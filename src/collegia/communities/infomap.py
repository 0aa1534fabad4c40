"""Infomap: the partition that minimises the map equation."""

import infomap
import numpy as np
import pandas as pd
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components

from collegia._utils.sparse import (
    build_incidence_matrix,
    count_row_entries,
    filter_entries,
    get_entry_rows,
    replace_values,
)
from collegia.communities.cover import build_cover

# Tuning stops when an iteration reduces the codelength by less than this fraction.
MIN_RELATIVE_IMPROVEMENT = 1e-3


def run_infomap(adjacency: csr_array, seed: int, trials: int, threads: int = 1) -> csr_array:
    """Partition a graph so that the codelength of a random walk on it is minimal.

    The partition has two levels, since the top level of a deeper hierarchy merges research groups.
    Twins are contracted to one node with a self-loop, which changes the map equation by a constant
    and shrinks the search space.

    Parameters
    ----------
    adjacency
        A symmetric matrix of positive weights with an empty diagonal.
    seed
        A positive integer.
    trials
        The number of independent searches, of which the best is returned.
    threads
        The number of parallel trials. It does not affect the result.

    Returns
    -------
    csr_array
        A cover that partitions the non-isolated nodes into connected communities.

    References
    ----------
    Rosvall and Bergstrom (2008). Maps of random walks on complex networks reveal community
    structure. PNAS 105, 1118-1123.
    """
    nodes = np.flatnonzero(count_row_entries(adjacency))
    twin_labels = label_twins(adjacency, nodes)
    shape = twin_labels.max(initial=-1) + 1, adjacency.shape[0]
    contraction = build_incidence_matrix(twin_labels, nodes, shape)
    quotient = contraction @ adjacency @ contraction.T
    modules = _find_modules(quotient, seed, trials, threads)
    # Infomap can return disconnected modules, which are split into their components.
    is_internal = modules[get_entry_rows(quotient)] == modules[quotient.indices]
    _, components = connected_components(filter_entries(quotient, is_internal), connection="strong")
    return build_cover(components[twin_labels], nodes, adjacency.shape[0])


def label_twins(adjacency: csr_array, nodes: np.ndarray) -> np.ndarray:
    """Label the non-isolated `nodes` so that twins have equal labels.

    Two nodes are twins if the edge between them is the heaviest of both, and their other edges are
    identical. An example is two authors who only publish together.

    >>> graph = csr_array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]], dtype=float)
    >>> label_twins(graph, np.arange(4)).tolist()
    [0, 0, 1, 2]
    """
    max_weights = np.maximum.reduceat(adjacency.data, adjacency.indptr[nodes])
    node_hashes = pd.util.hash_array(np.arange(1, adjacency.shape[0] + 1))
    row_hashes = (replace_values(adjacency, pd.util.hash_array(adjacency.data)) @ node_hashes)[
        nodes
    ]
    return pd.factorize(row_hashes + pd.util.hash_array(max_weights) * node_hashes[nodes])[0]


def _find_modules(adjacency: csr_array, seed: int, trials: int, threads: int) -> np.ndarray:
    """Return each node's module, or 0 if its only edge is a self-loop."""
    modules = np.zeros(adjacency.shape[0], np.int32)
    has_neighbour = count_row_entries(adjacency) > (adjacency.diagonal() > 0)
    if not has_neighbour.any():
        return modules
    adjacency.sort_indices()
    edges = triu(filter_entries(adjacency, has_neighbour[adjacency.indices]))
    network = infomap.Network()
    network.add_links(np.column_stack([edges.row, edges.col, edges.data]))
    options = infomap.Options(
        two_level=True,
        seed=seed,
        num_trials=trials,
        tune_iteration_relative_threshold=MIN_RELATIVE_IMPROVEMENT,
        num_random_moves=0,  # Random moves merge non-adjacent nodes.
        parallel_trials=min(threads, trials) > 1,
        num_threads=threads,
    )
    module_by_node = network.run(options=options).modules()
    modules[list(module_by_node)] = list(module_by_node.values())
    return modules
