"""Quality metrics of covers (coverage, modularity, conductance) and their agreement (NMI)."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numba import njit
from scipy.sparse import csr_array
from scipy.special import entr

from collegia._utils.jit import cached_njit
from collegia._utils.sparse import (
    count_column_entries,
    count_row_entries,
    get_entry_rows,
    replace_values,
)
from collegia.communities.cover import Covers
from collegia.communities.overlaps import (
    Pattern,
    build_inverted_index,
    compute_internal_weights,
    count_intersections,
    get_pattern,
)
from collegia.tables.communities import filter_by_method


def compare_methods(covers: Covers, adjacency: csr_array, summary: pd.DataFrame) -> dict[str, Any]:
    """Return each method's metrics and each pair's NMI. Shares are of the non-isolated authors."""
    author_count = max(int(np.count_nonzero(count_row_entries(adjacency))), 1)
    methods = []
    for method, cover in covers.items():
        communities, memberships = filter_by_method(summary, method), count_column_entries(cover)
        max_size = int(count_row_entries(cover).max(initial=0))
        methods.append(
            {
                "method": method,
                "communities": cover.shape[0],
                "lasting": int(communities["lasting"].sum()),
                "giants": int(communities["giant"].sum()),
                "coverage": int(np.count_nonzero(memberships)) / author_count,
                "largest": max_size,
                "largest_share": max_size / author_count,
                "overlapping_authors": int(np.count_nonzero(memberships > 1)),
                "modularity": compute_modularity(cover, adjacency) if cover.nnz else None,
                "conductance": compute_mean_conductance(cover, adjacency) if cover.nnz else None,
            }
        )
    agreement = [
        {"first": first, "second": second, "nmi": compute_nmi(covers[first], covers[second])}
        for first, second in combinations(covers, 2)
    ]
    return {"methods": methods, "agreement": agreement}


def compute_modularity(cover: csr_array, adjacency: csr_array) -> float:
    """Return Newman's weighted modularity, in which a node in n communities counts 1/n in each.

    References
    ----------
    Shen, Cheng, Cai and Hu (2009). Detect overlapping and hierarchical community structure in
    networks. Physica A 388, 1706-1712.
    """
    shares = 1 / np.maximum(count_column_entries(cover), 1)
    scaled = adjacency.data * shares[get_entry_rows(adjacency)] * shares[adjacency.indices]
    internal = compute_internal_weights(cover, replace_values(adjacency, scaled)).sum()
    volumes, total = cover @ (adjacency.sum(axis=1) * shares), adjacency.sum()
    return float(internal / total - ((volumes / total) ** 2).sum())


def compute_mean_conductance(cover: csr_array, adjacency: csr_array) -> float:
    """Return the mean of cut weight / min(volume, volume of the complement) over communities."""
    strengths = adjacency.sum(axis=1)
    volumes = cover @ strengths
    cuts = np.maximum(volumes - compute_internal_weights(cover, adjacency).sum(axis=1), 0)
    min_volumes = np.minimum(volumes, strengths.sum() - volumes)
    has_complement = count_row_entries(cover) != np.count_nonzero(strengths)
    return float(np.divide(cuts, min_volumes, np.zeros(len(cuts)), where=has_complement).mean())


def compute_nmi(first: csr_array, second: csr_array) -> float | None:
    """Compute the normalised mutual information of two covers that may overlap.

    Each community is a binary variable over the nodes of either cover. H(X|Y) sums, over the
    communities of X, the minimum conditional entropy given a community of Y that is more similar
    to it than to its complement. The mutual information is I = (H(X) - H(X|Y) + H(Y) - H(Y|X)) / 2.

    Parameters
    ----------
    first, second
        The covers X and Y, over the same nodes.

    Returns
    -------
    float or None
        I / max(H(X), H(Y)): 1 for equal covers and about 0 for independent ones. None if either
        cover is empty.

    References
    ----------
    McDaid, Greene and Hurley (2011). Normalized mutual information to evaluate overlapping
    community finding algorithms. arXiv:1110.2515.
    """
    if not first.nnz or not second.nnz:
        return None
    node_count = np.count_nonzero(count_column_entries(first) + count_column_entries(second))
    h = entr(np.arange(node_count + 1) / node_count)  # h[n] = -p log p, for p = n / node_count
    entropies, information = [], 0.0
    for cover, given in (first, second), (second, first):
        sizes = count_row_entries(cover)
        entropies.append((h[sizes] + h[node_count - sizes]).sum())
        classes = np.unique(count_row_entries(given), return_inverse=True, return_counts=True)
        conditional = _sum_min_entropies(
            get_pattern(cover), build_inverted_index(given), *classes, h
        )
        information += (entropies[-1] - conditional) / 2
    return float(np.clip(information / max(entropies), 0, 1)) if max(entropies) else 1.0


@cached_njit(nogil=True)
def _sum_min_entropies(
    sets: Pattern,
    inverted_index: Pattern,
    class_sizes: np.ndarray,
    classes: np.ndarray,
    class_counts: np.ndarray,
    h: np.ndarray,
) -> float:
    """Return H(X|Y). Communities of Y that are disjoint from a set are evaluated per size class."""
    counts, hits = np.zeros(len(classes), np.int32), np.zeros(len(classes), np.int32)
    class_hits = np.zeros(len(class_sizes), np.int32)
    total = 0.0
    for row in range(len(sets[0]) - 1):
        size = sets[0][row + 1] - sets[0][row]
        best = h[size] + h[len(h) - 1 - size]
        for i in range(count_intersections(sets, row, inverted_index, counts, hits)):
            other, size_class = hits[i], classes[hits[i]]
            best = min(best, _compute_entropy(size, class_sizes[size_class], counts[other], h))
            class_hits[size_class] += 1
            counts[other] = 0
        for i in range(len(class_sizes)):
            if class_hits[i] < class_counts[i]:
                best = min(best, _compute_entropy(size, class_sizes[i], 0, h))
            class_hits[i] = 0
        total += best
    return total


@njit(inline="always")
def _compute_entropy(size: int, other_size: int, shared_count: int, h: np.ndarray) -> float:
    """Return H(community | other), or infinity if the other is closer to the complement."""
    node_count = len(h) - 1
    concordant = h[shared_count] + h[node_count - size - other_size + shared_count]
    discordant = h[size - shared_count] + h[other_size - shared_count]
    if concordant <= discordant:
        return np.inf
    return concordant + discordant - h[other_size] - h[node_count - other_size]
