"""The layout of one network: each group is a disc that contains its members."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from collegia._utils.arrays import enumerate_segments
from collegia._utils.sparse import build_count_matrix, get_entry_rows
from collegia.report.layout.circle_packing import pack_discs
from collegia.report.layout.fruchterman_reingold import compute_force_layout
from collegia.report.layout.spiral import (
    MAX_FORCE_DIRECTED_MEMBERS,
    SPIRAL_SCALE,
    compute_spiral_points,
)


class NestedLayout(NamedTuple):
    positions: np.ndarray
    spiral_indices: np.ndarray
    centres: np.ndarray
    radii: np.ndarray


def compute_nested_layout(
    adjacency: csr_array,
    nodes: np.ndarray,
    groups: np.ndarray,
    core_count: int,
    target_positions: np.ndarray | None = None,
) -> NestedLayout:
    """Pack one disc per group, and arrange each group's members on a spiral within its disc.

    Parameters
    ----------
    adjacency
        The symmetric, weighted adjacency matrix.
    nodes, groups
        The memberships: `nodes[i]` is in `groups[i]`. They are sorted by group, counted from 0,
        with each group's leading members first.
    core_count
        The number of groups, from the first, in the centre. The others form rings around them.
    target_positions
        The preferred relative position of each group. By default, adjacent groups are close.

    Returns
    -------
    NestedLayout
        Each membership's position and spiral index, and each group's centre and radius.
    """
    sizes = np.bincount(groups)
    radii = SPIRAL_SCALE * np.sqrt(sizes) + 0.8
    if target_positions is None:
        target_positions = _compute_group_targets(adjacency, nodes, groups, core_count)
    centres = pack_discs(target_positions, radii, core_count)
    spiral_indices = _assign_spiral_indices(adjacency, nodes, sizes, core_count)
    offsets = SPIRAL_SCALE * compute_spiral_points(spiral_indices) * (sizes[groups] > 1)[:, None]
    return NestedLayout(centres[groups] + offsets, spiral_indices, centres, radii)


def _compute_group_targets(
    adjacency: csr_array, nodes: np.ndarray, groups: np.ndarray, core_count: int
) -> np.ndarray:
    """Position core groups by forces, and the others in the direction of their core neighbours."""
    group_count = groups[-1] + 1
    membership = build_count_matrix(nodes, groups, (adjacency.shape[0], group_count))
    weights_to_core = membership.T.tocsr() @ adjacency @ membership[:, :core_count]
    core_weights = weights_to_core[:core_count].toarray()
    np.fill_diagonal(core_weights, 0)
    # Squaring makes a group's few heavy edges outweigh its many light ones.
    core_positions = compute_force_layout(core_weights**2, iteration_count=300)
    jitter = 1e-6 * compute_spiral_points(np.arange(group_count - core_count))
    return np.vstack([core_positions, weights_to_core[core_count:] @ core_positions + jitter])


def _assign_spiral_indices(
    adjacency: csr_array, nodes: np.ndarray, sizes: np.ndarray, core_count: int
) -> np.ndarray:
    """Match each core group's force-directed layout to the points of its spiral."""
    _, indices = enumerate_segments(sizes)
    for start, end in pairwise(np.r_[0, np.cumsum(sizes[:core_count])]):
        if end - start > 3:
            members = slice(start, min(end, start + MAX_FORCE_DIRECTED_MEMBERS))
            weights = _extract_subgraph(adjacency, nodes[members])
            positions = compute_force_layout(weights, iteration_count=40)
            # Maximizing dot products minimizes squared distances, at any scale of either side.
            products = positions @ compute_spiral_points(indices[members]).T
            _, indices[members] = linear_sum_assignment(products, maximize=True)
    return indices


def _extract_subgraph(adjacency: csr_array, nodes: np.ndarray) -> np.ndarray:
    """Return `adjacency[nodes][:, nodes]` as a dense matrix, at a cost independent of its width."""
    rows, order = adjacency[nodes], np.argsort(nodes)
    columns = order[np.searchsorted(nodes, rows.indices, sorter=order) % len(nodes)]
    is_internal = nodes[columns] == rows.indices
    weights = np.zeros((len(nodes), len(nodes)))
    weights[get_entry_rows(rows)[is_internal], columns[is_internal]] = rows.data[is_internal]
    return weights
