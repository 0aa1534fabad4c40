from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from collegia.communities.detection import Detection
from collegia.communities.status import read_uncomputed_methods
from collegia.diachronic.decoys import NullModel
from collegia.diachronic.paper_pool import PaperPool
from collegia.tables import paths
from collegia.tables.diachronic import DECOYS
from collegia.tables.graphs import BYLINES
from collegia.tables.store import ResultStore


def permute_periods(
    store: ResultStore,
    source: str,
    target: str,
    *,
    counting: str,
    detection: Mapping[str, Any],
    matching_rule: str,
    threads: int = 1,
) -> None:
    """Write the decoys of the built-in methods for the periods `source` and `target`."""
    periods, detector = (source, target), Detection(**detection)
    statistics = (store.get_input_path(paths.COMMUNITY_STATISTICS, period=p) for p in periods)
    if any(map(read_uncomputed_methods, statistics)):  # The clique methods then have no events.
        detector = replace(detector, ks=())
    pool = PaperPool.from_bylines(*(store.read_frame(BYLINES, period=p) for p in periods))
    model = NullModel(detector.detect_covers, counting, matching_rule, detector.seed)
    store.write_table(DECOYS, model.generate_decoys(pool, threads), source=source, target=target)
