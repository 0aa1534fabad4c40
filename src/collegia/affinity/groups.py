"""Affinity groups: the clusters of an affinity graph, and the summary of its nodes and groups."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import igraph
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components

from collegia._utils.arrays import find_first_occurrences
from collegia._utils.seeds import derive_seed
from collegia._utils.sparse import (
    build_incidence_matrix,
    count_column_entries,
    count_row_entries,
    filter_entries,
    replace_values,
)
from collegia.affinity import centrality
from collegia.affinity.graph import Nodes, build_adjacency_matrix
from collegia.affinity.keywords import extract_keywords
from collegia.errors import UserError

# Walktrap's memory is quadratic in the number of nodes.
MAX_AUTO_WALKTRAP_NODES, MAX_WALKTRAP_NODES = 5_000, 30_000
MIN_DUPLICATE_SIMILARITY = 0.9999


@dataclass(frozen=True)
class GraphSummary:
    nodes: pa.Table
    groups: pa.Table
    group_edges: pd.DataFrame
    statistics: dict[str, Any]


def summarize_graph(
    nodes: Nodes,
    edges: pa.Table,
    phrases: tuple[csr_array, pa.Array],
    settings: Mapping[str, str],
    seed: int,
    threads: int = 1,
) -> GraphSummary:
    """Return the groups, centralities and keywords. `settings` has `grouping` and `betweenness`."""
    adjacency = build_adjacency_matrix(nodes, edges)
    groups, grouping = find_groups(adjacency, settings["grouping"], derive_seed(seed, "groups"))
    is_exact = settings["betweenness"] == "exact"
    betweenness, source_count = centrality.compute_betweenness(
        adjacency, derive_seed(seed, "betweenness"), exact=is_exact, threads=threads
    )
    eigenvector, has_converged = centrality.compute_eigenvector_centrality(adjacency)
    incidence, size = nodes.incidence, len(groups)
    node_columns = {"group": groups, "keywords": extract_keywords(incidence, *phrases)}
    for name, values in ("betweenness", betweenness), ("eigenvector", eigenvector):
        # Single precision gives values that differ only by rounding error the same percentile.
        node_columns[name] = values.astype(np.float32).astype(float)
        node_columns[f"{name}_percentile"] = centrality.compute_percentiles(node_columns[name])

    sizes = np.bincount(groups)[1:]
    memberships = build_incidence_matrix(groups, np.arange(size), (len(sizes) + 1, size))[1:]
    # A paper's weight in a group is the share of its authors who are members.
    shares = replace_values(incidence, 1 / count_column_entries(incidence)[incidence.indices])
    keywords = extract_keywords(memberships @ shares, *phrases)
    group_table = pa.table(
        {"group": np.arange(len(sizes)) + 1, "size": sizes, "keywords": keywords}
    )
    sampling = {"method": "sampled", "sources": source_count}
    statistics = {
        "nodes": size,
        "links": adjacency.nnz // 2,
        "unlinked": int(np.count_nonzero(groups == 0)),
        "groups": len(sizes),
        "grouping": grouping,
        "betweenness": sampling if source_count else {"method": "exact"},
        "eigenvector": {"converged": has_converged},
    }
    group_edges = build_quotient_graph(adjacency, groups)
    return GraphSummary(pa.table(node_columns), group_table, group_edges, statistics)


def find_groups(adjacency: csr_array, method: str, seed: int) -> tuple[np.ndarray, str]:
    """Cluster a similarity graph by Walktrap or Leiden.

    Nodes with identical profiles, such as the authors of a single paper, share a group.

    Parameters
    ----------
    adjacency
        The symmetric matrix of similarities.
    method
        `walktrap`, `leiden`, or `auto` for Walktrap up to `MAX_AUTO_WALKTRAP_NODES` nodes.
    seed
        The seed for Leiden.

    Returns
    -------
    ndarray
        Each node's group, numbered from 1 by descending size, or 0 for an isolated node.
    str
        The method that was used.

    References
    ----------
    Pons and Latapy (2005). Computing communities in large networks using random walks. ISCIS.
    """
    nodes = np.flatnonzero(count_row_entries(adjacency))
    if method == "auto":
        method = "walktrap" if len(nodes) <= MAX_AUTO_WALKTRAP_NODES else "leiden"
    if method == "walktrap" and len(nodes) > MAX_WALKTRAP_NODES:
        raise UserError(
            f"affinity.grouping: Walktrap would need too much memory for {len(nodes):,} nodes. "
            f"Its limit is {MAX_WALKTRAP_NODES:,}; set affinity.grouping to auto."
        )
    groups = np.zeros(adjacency.shape[0], np.int32)
    if len(nodes):
        subgraph = adjacency[nodes][:, nodes]
        duplicates = filter_entries(subgraph, subgraph.data >= MIN_DUPLICATE_SIMILARITY)
        representatives = find_first_occurrences(connected_components(duplicates)[1])
        labels = _cluster_nodes(subgraph, method, seed)[representatives]
        _, first_nodes, labels, sizes = np.unique_all(labels)
        groups[nodes] = np.argsort(np.lexsort((first_nodes, -sizes)))[labels] + 1
    return groups, method


def build_quotient_graph(adjacency: csr_array, groups: np.ndarray) -> pd.DataFrame:
    """Return the number and the mean similarity of the edges between each pair of groups."""
    entries = adjacency.tocoo()
    sources, targets = groups[entries.row], groups[entries.col]
    edges = pd.DataFrame({"source": sources, "target": targets, "similarity": entries.data})
    grouped = edges[sources < targets].groupby(["source", "target"], as_index=False)["similarity"]
    return grouped.agg(similarity="mean", links="size")


def _cluster_nodes(adjacency: csr_array, method: str, seed: int) -> np.ndarray:
    edges = triu(adjacency, format="coo")
    graph = igraph.Graph(adjacency.shape[0], np.column_stack(edges.coords))
    if method == "walktrap":
        return np.array(graph.community_walktrap(edges.data).as_clustering().membership)
    igraph.set_random_number_generator(random.Random(seed))
    return np.array(graph.community_leiden("modularity", edges.data, n_iterations=2).membership)
