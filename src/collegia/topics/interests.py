"""The topics of authors, edges and communities.

References
----------
Wang et al. Uncovering research topics of academic communities of scientific collaboration network.
Sections 3.3, 3.4 and 4.7.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from collegia._utils.arrays import enumerate_segments, find_indices, search_sorted_keys
from collegia._utils.sparse import build_incidence_matrix, count_row_entries, get_entry_rows
from collegia.tables.topics import COMMUNITY_TOPICS
from collegia.topics.model import estimate_theta
from collegia.topics.weights import (
    iter_row_batches,
    rank_topics,
    read_weight_matrix,
    sum_rows_by_group,
)

MAX_INTERESTS = 10
# Averaged counts are rarely exactly 0, so an interest needs this many tokens or this share.
MIN_TOKENS, MIN_TOKEN_SHARE = 0.5, 0.2

Endpoints = tuple[np.ndarray, np.ndarray]


def sum_author_counts(evidence: pa.Table, topic_count: int) -> tuple[pa.ChunkedArray, csr_array]:
    """Return the sorted author IDs in rows of `AUTHOR_EVIDENCE`, and their counts by topic."""
    author_ids = pa.chunked_array([pc.unique(evidence["author_id"]).drop_null().sort()])
    counts = read_weight_matrix(evidence, topic_count)
    rows = find_indices(evidence["author_id"], author_ids)
    return author_ids, sum_rows_by_group(counts, rows, len(author_ids))


def find_interests(author_counts: csr_array, alpha: float, *, published: bool = False) -> csr_array:
    """Find each author's interests: their `MAX_INTERESTS` most probable topics.

    Parameters
    ----------
    author_counts
        Token counts, as authors x topics.
    alpha
        The Dirichlet prior of theta.
    published
        Whether to follow the paper. Otherwise, an interest's posterior must exceed its prior.

    Returns
    -------
    scipy.sparse.csr_array
        theta, restricted to the interests.

    Examples
    --------
    >>> find_interests(csr_array([[6.0, 2, 0, 0]]), alpha=0.5).toarray().round(2).tolist()
    [[0.65, 0.0, 0.0, 0.0]]
    """
    batches = []
    for rows in iter_row_batches(*author_counts.shape):
        counts = author_counts[rows].toarray().astype(float)
        is_eligible = counts.any(axis=1, keepdims=True) if published else _has_evidence(counts)
        theta = estimate_theta(counts, alpha) * is_eligible
        excess_rows = np.flatnonzero(np.count_nonzero(theta, axis=1) > MAX_INTERESTS)
        excess_topics = np.argsort(-theta[excess_rows], kind="stable")[:, MAX_INTERESTS:]
        theta[excess_rows[:, None], excess_topics] = 0
        batches.append(csr_array(theta))
    return vstack(batches)


def _has_evidence(counts: np.ndarray) -> np.ndarray:
    """The posterior exceeds the prior where a topic has more than 1/K of the author's tokens."""
    totals, topic_count = counts.sum(axis=1, keepdims=True), counts.shape[1]
    exceeds_prior = counts * topic_count > totals if topic_count > 1 else counts > 0
    return exceeds_prior & (counts >= np.minimum(MIN_TOKENS, MIN_TOKEN_SHARE * totals))


def rank_collaboration_topics(
    author_ids: pa.ChunkedArray, interests: csr_array, edges: pa.Table, members: pa.Table
) -> tuple[pa.Table, pa.Table]:
    """Rank the topics of each edge and of each community.

    An edge has the interests common to its endpoints, each with the smaller of their probabilities.
    A community ranks a topic by the number of its internal edges that have it (`frequency`), then
    by the minimum of their probabilities.

    Parameters
    ----------
    author_ids, interests
        The authors, and the result of `find_interests` with one row for each.
    edges
        A table with `source` and `target`.
    members
        A table with `method`, `community` and `author_id`.

    Returns
    -------
    edge_topics, community_topics : pyarrow.Table
        The rows of `EDGE_TOPICS` and of `COMMUNITY_TOPICS`.
    """
    sources, targets = (find_indices(edges[name], author_ids) for name in ("source", "target"))
    has_text = (sources >= 0) & (targets >= 0)
    edges, endpoints = edges.filter(has_text), (sources[has_text], targets[has_text])
    edge_topics = interests[endpoints[0]].minimum(interests[endpoints[1]])

    members = members.filter(pc.is_in(members["author_id"], author_ids))
    tables = [COMMUNITY_TOPICS.schema.empty_table()]
    for method in pc.unique(members["method"]).to_pylist():
        cover = members.filter(pc.field("method") == method)
        rows, columns = find_indices(cover["author_id"], author_ids), cover["community"].to_numpy()
        memberships = build_incidence_matrix(rows, columns, (len(author_ids), columns.max() + 1))
        table = _rank_community_topics(edge_topics, endpoints, memberships)
        tables.append(table.append_column("method", pa.repeat(method, len(table))))
    return (
        rank_topics(edge_topics, source=edges["source"], target=edges["target"]),
        pa.concat_tables(tables, promote_options="permissive"),
    )


def _rank_community_topics(
    edge_topics: csr_array, endpoints: Endpoints, memberships: csr_array
) -> pa.Table:
    edges, communities = _find_internal_edges(endpoints, memberships)
    topics = edge_topics[edges]
    columns = [communities[get_entry_rows(topics)], topics.indices + 1, topics.data]
    table = pa.table(columns, names=["community", "topic", "p"])
    table = table.group_by(["community", "topic"]).aggregate([("p", "count"), ("p", "min")])
    table = table.rename_columns({"p_count": "frequency", "p_min": "probability"})
    ranking = [("frequency", "descending"), ("probability", "descending"), ("topic", "ascending")]
    table = table.sort_by([("community", "ascending"), *ranking])
    _, ranks = enumerate_segments(np.bincount(table["community"].to_numpy()))
    return table.append_column("rank", [ranks + 1])


def _find_internal_edges(endpoints: Endpoints, memberships: csr_array) -> tuple[np.ndarray, ...]:
    """Return the (edge, community) pairs in which both endpoints are members.

    `memberships` is authors x communities. The endpoint in fewer communities gives the candidates.
    """
    sizes = count_row_entries(memberships)
    first, second = np.where(sizes[endpoints[0]] <= sizes[endpoints[1]], endpoints, endpoints[::-1])
    candidates = memberships[first]
    edges, width = get_entry_rows(candidates), np.int64(memberships.shape[1])
    keys = get_entry_rows(memberships) * width + memberships.indices
    is_internal = search_sorted_keys(keys, second[edges] * width + candidates.indices) >= 0
    return edges[is_internal], candidates.indices[is_internal]
