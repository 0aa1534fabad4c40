import logging
from collections.abc import Mapping, Sequence
from typing import Any

from collegia.communities.cover import extract_covers
from collegia.communities.detection import Detection
from collegia.communities.metrics import compare_methods
from collegia.communities.summary import build_member_table, summarize_communities
from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix
from collegia.tables import paths
from collegia.tables.communities import (
    CDLIB_COMMUNITIES,
    COMMUNITIES,
    COMMUNITY_PAPERS,
    COMMUNITY_SUMMARY,
)
from collegia.tables.graphs import BYLINES
from collegia.tables.store import ResultStore


def find_communities(
    store: ResultStore,
    period: str,
    *,
    counting: str,
    detection: Mapping[str, Any],
    cdlib_methods: Sequence[str],
    published: bool,
    threads: int = 1,
) -> None:
    """Write the communities of `period` under every method, with their salient authors."""
    store = store.bind_wildcards(period=period)
    bylines = Bylines.from_frame(store.read_frame(BYLINES))
    adjacency = build_coauthorship_matrix(bylines.matrix, counting)
    result = Detection(**detection).detect_communities(adjacency, threads)
    if result.stop_reason:
        logging.getLogger("collegia.communities").warning(
            "Clique communities were not computed for period %s: %s", period, result.stop_reason
        )
    covers = result.covers
    for method in cdlib_methods:
        rows = store.read_frame(CDLIB_COMMUNITIES, method=method)
        covers |= extract_covers(rows, bylines.authors, [method], replicate=0)

    members = build_member_table(covers, adjacency, bylines.authors, published=published)
    summary, papers = summarize_communities(covers, bylines)
    statistics = {
        "period": period,
        "cliques": {"stopped": result.stop_reason, "sizes": result.clique_sizes},
        "not_computed": result.uncomputed_methods,
        **compare_methods(covers, adjacency, summary),
    }

    store.write_table(COMMUNITIES, members)
    store.write_table(COMMUNITY_SUMMARY, summary)
    store.write_table(COMMUNITY_PAPERS, papers)
    store.write_json(paths.COMMUNITY_STATISTICS, statistics)
