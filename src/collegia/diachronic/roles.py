"""Authors' roles among the communities: participation, within-community strength and bridges."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collegia._utils.arrays import FloatArray, IntArray, find_indices
from collegia.communities.cover import ScoredCover
from collegia.diachronic.matching import TOLERANCE
from collegia.diachronic.snapshots import Snapshot
from collegia.tables.diachronic import ROLES

# Only an author's largest communities are listed as bridges, or a hub would list millions.
MAX_BRIDGES = 20


class EdgeList(NamedTuple):
    """Each edge once, as a pair of author indices."""

    sources: IntArray
    targets: IntArray
    weights: FloatArray

    @classmethod
    def from_table(cls, edges: pa.Table, author_ids: pa.Array) -> Self:
        sources, targets = (find_indices(edges[end], author_ids) for end in ("source", "target"))
        return cls(sources, targets, edges["weight"].to_numpy())


class _InternalEdges(NamedTuple):
    """One element for each edge and each community that contains both its endpoints."""

    edges: IntArray
    memberships: tuple[IntArray, IntArray]


def list_kernel_members(matches: Sequence[pa.Table], period: int) -> pa.Table:
    """List the members of the kernels of `period`. `matches[i]` links periods i and i + 1."""
    tables = [ROLES.schema.empty_table().select(["method", "community", "author_id"])]
    for index, side in ((period - 1, "target"), (period, "source")):
        if 0 <= index < len(matches):
            kernels = matches[index]["kernel"].combine_chunks()
            rows = matches[index].select(["method", side]).take(pc.list_parent_indices(kernels))
            tables.append(pa.table([*rows.columns, kernels.flatten()], schema=tables[0].schema))
    return pa.concat_tables(tables)


def build_role_table(
    snapshot: Snapshot, graph: EdgeList, kernels: pa.Table, *, kernels_complete: bool = True
) -> pa.Table:
    """Compute the role of each membership in `snapshot`.

    With w_c the weight of an author's edges into community c, participation is 1 - Σ (w_c / Σ w)².
    Within-community strength is the z-score of the weight between a member and the other members.
    An edge is divided equally among the communities that contain both its endpoints. If there is
    none, it counts for the co-author's largest community, if any.

    Parameters
    ----------
    graph
        The period's co-authorship graph.
    kernels
        The `community` and `author_id` of each kernel member.
    kernels_complete
        If false, the column `kernel` is null for the other members.

    Returns
    -------
    pyarrow.Table
        The rows of `ROLES` for the snapshot's period and method.

    References
    ----------
    Guimerà and Amaral (2005). Functional cartography of complex metabolic networks. Nature 433,
    895-900.
    """
    cover = snapshot.cover
    internal = _find_internal_edges(cover, graph)
    kernel_ids = kernels["community"].to_numpy().astype(np.int64)
    kernel_authors = find_indices(kernels["author_id"], snapshot.author_ids)
    in_kernel = np.zeros(len(cover.authors), bool)
    in_kernel[cover.find_memberships(kernel_ids, kernel_authors)] = True
    return pa.table(
        {
            "period": pa.repeat(snapshot.period, len(in_kernel)),
            "method": pa.repeat(snapshot.method, len(in_kernel)),
            "community": cover.community_ids,
            "author_id": snapshot.author_ids.take(cover.authors),
            "salient": cover.salient,
            "kernel": pa.array(in_kernel, mask=None if kernels_complete else ~in_kernel),
            "participation": _compute_participation(cover, graph, internal)[cover.authors],
            "within_strength": _compute_within_strength(cover, graph, internal),
            "memberships": cover.membership_counts[cover.authors],
            "bridges": _list_bridges(cover),
        }
    )


def _find_internal_edges(cover: ScoredCover, graph: EdgeList) -> _InternalEdges:
    # Enumerating the memberships of the endpoint that has fewer keeps hubs cheap.
    counts, endpoints = cover.membership_counts, (graph.sources, graph.targets)
    first, second = np.where(
        counts[graph.sources] > counts[graph.targets], endpoints[::-1], endpoints
    )
    edges, first_entries = cover.list_memberships(first, counts[first])
    second_entries = cover.find_memberships(cover.community_ids[first_entries], second[edges])
    mask = second_entries >= 0
    return _InternalEdges(edges[mask], (first_entries[mask], second_entries[mask]))


def _compute_participation(
    cover: ScoredCover, graph: EdgeList, internal: _InternalEdges
) -> FloatArray:
    community_counts = np.bincount(internal.edges, minlength=len(graph.weights))
    shares = graph.weights[internal.edges] / community_counts[internal.edges]
    parts = [(cover.authors[i], cover.community_ids[i], shares) for i in internal.memberships]
    for tails, heads in ((graph.sources, graph.targets), (graph.targets, graph.sources)):
        is_external = (community_counts == 0) & (cover.membership_counts[heads] > 0)
        edges, entries = cover.list_memberships(heads, is_external)
        parts.append((tails[edges], cover.community_ids[entries], graph.weights[edges]))
    authors, communities, weights = map(np.concatenate, zip(*parts, strict=True))
    keys, inverse = np.unique(authors * len(cover.sizes) + communities, return_inverse=True)
    weights, authors = np.bincount(inverse, weights), keys // len(cover.sizes)
    totals, squares = (np.bincount(authors, w, len(cover.is_active)) for w in (weights, weights**2))
    return 1 - np.divide(squares, totals**2, out=np.ones(len(totals)), where=totals > 0)


def _compute_within_strength(
    cover: ScoredCover, graph: EdgeList, internal: _InternalEdges
) -> FloatArray:
    weights = np.tile(graph.weights[internal.edges], 2)
    strengths = np.bincount(np.concatenate(internal.memberships), weights, len(cover.authors))
    ids, sizes = cover.community_ids, cover.sizes[cover.community_ids]
    residuals = strengths - cover.sum_by_community(strengths)[ids] / sizes
    deviations = np.sqrt(cover.sum_by_community(residuals**2)[ids] / sizes)
    return np.divide(residuals, deviations, out=np.zeros(len(ids)), where=deviations > TOLERANCE)


def _list_bridges(cover: ScoredCover) -> pa.Array:
    counts = np.minimum(cover.membership_counts[cover.authors], MAX_BRIDGES)
    entries, others = cover.list_memberships(cover.authors, counts)
    mask = others != entries
    ends = np.cumsum(np.bincount(entries[mask], minlength=len(counts)))
    return pa.ListArray.from_arrays(np.append(0, ends), cover.community_ids[others[mask]])
