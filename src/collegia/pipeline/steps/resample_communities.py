import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from collegia.communities.cover import extract_covers
from collegia.communities.detection import Detection
from collegia.communities.stability import (
    build_replicate_table,
    compute_stability,
    detect_in_replicates,
    list_replicate_numbers,
    score_replicates,
)
from collegia.communities.status import count_stopped_replicates, read_uncomputed_methods
from collegia.graphs.coauthorship import Bylines
from collegia.tables import paths
from collegia.tables.communities import (
    CDLIB_COMMUNITIES,
    COMMUNITIES,
    REPLICATES,
    SCORED_REPLICATES,
    STABILITY,
)
from collegia.tables.graphs import BYLINES
from collegia.tables.store import ResultStore


def resample_communities(
    store: ResultStore,
    period: str,
    *,
    counting: str,
    detection: Mapping[str, Any],
    cdlib_methods: Sequence[str],
    methods: Sequence[str],
    replicates: int,
    published: bool,
    threads: int = 1,
) -> None:
    """Write the communities of `replicates` resamples of `period`, and the stability."""
    store = store.bind_wildcards(period=period)
    bylines = Bylines.from_frame(store.read_frame(BYLINES))
    detector = Detection(**detection)
    uncomputed_methods = read_uncomputed_methods(store.get_input_path(paths.COMMUNITY_STATISTICS))
    if uncomputed_methods:
        detector = replace(detector, ks=())
    replicate_covers = detect_in_replicates(
        bylines,
        detector.detect_in_replicate,
        counting=counting,
        seed=detector.seed,
        replicates=replicates,
        cores=threads,
    )
    for method in cdlib_methods:
        rows = store.read_frame(CDLIB_COMMUNITIES, method=method)
        for number, covers in enumerate(replicate_covers, 1):
            covers |= extract_covers(rows, bylines.authors, [method], replicate=number)

    period_covers = extract_covers(store.read_frame(COMMUNITIES), bylines.authors)
    stability = compute_stability(period_covers, replicate_covers, bylines, detector.seed)
    numbers = list_replicate_numbers(replicate_covers, methods)
    if stopped_count := count_stopped_replicates(numbers, uncomputed_methods):
        logging.getLogger("collegia.communities").warning(
            "The clique search stopped in %d of %d replicates of period %s. They are excluded from "
            "the stability and support of clique communities. Raise `cliques.effort`.",
            stopped_count,
            replicates,
            period,
        )

    if published:
        scored = score_replicates(replicate_covers, bylines, counting=counting, seed=detector.seed)
        store.write_table(SCORED_REPLICATES, scored)
    else:
        store.write_table(REPLICATES, build_replicate_table(replicate_covers, bylines.authors))
    store.write_json(paths.REPLICATE_STATUS, {"computed": numbers})
    store.write_table(STABILITY, stability)
