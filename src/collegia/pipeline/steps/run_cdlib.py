from typing import Any

from collegia._utils.seeds import derive_seed
from collegia.communities.cdlib_detectors import CdlibDetector
from collegia.communities.stability import build_replicate_table, detect_in_replicates
from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix
from collegia.tables.communities import CDLIB_COMMUNITIES
from collegia.tables.graphs import BYLINES
from collegia.tables.store import ResultStore


def run_cdlib(
    store: ResultStore,
    period: str,
    method: str,
    *,
    arguments: dict[str, Any],
    counting: str,
    seed: int,
    replicates: int,
) -> None:
    """Write the communities that cdlib's `method` finds in `period` and in its replicates."""
    store = store.bind_wildcards(period=period, method=method)
    detector = CdlibDetector(method, arguments)
    bylines = Bylines.from_frame(store.read_frame(BYLINES))
    adjacency = build_coauthorship_matrix(bylines.matrix, counting)
    covers = detector(adjacency, derive_seed(seed, "cdlib"))
    replicate_covers = detect_in_replicates(
        bylines, detector, counting=counting, seed=seed, replicates=replicates
    )
    members = build_replicate_table([covers, *replicate_covers], bylines.authors, start=0)
    store.write_table(CDLIB_COMMUNITIES, members)
