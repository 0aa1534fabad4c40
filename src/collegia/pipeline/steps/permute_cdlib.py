from functools import partial
from typing import Any

from collegia._utils.seeds import derive_seed
from collegia.communities.cdlib_detectors import CdlibDetector
from collegia.diachronic.decoys import NullModel
from collegia.diachronic.paper_pool import PaperPool
from collegia.tables.diachronic import CDLIB_DECOYS
from collegia.tables.graphs import BYLINES
from collegia.tables.store import ResultStore


def permute_cdlib(
    store: ResultStore,
    source: str,
    target: str,
    method: str,
    *,
    arguments: dict[str, Any],
    counting: str,
    seed: int,
    matching_rule: str,
) -> None:
    """Write the decoys of cdlib's `method` for the periods `source` and `target`."""
    store = store.bind_wildcards(source=source, target=target, method=method)
    detector = partial(CdlibDetector(method, arguments), seed=derive_seed(seed, "cdlib"))
    pool = PaperPool.from_bylines(*(store.read_frame(BYLINES, period=p) for p in (source, target)))
    decoys = NullModel(detector, counting, matching_rule, seed).generate_decoys(pool)
    store.write_table(CDLIB_DECOYS, decoys)
