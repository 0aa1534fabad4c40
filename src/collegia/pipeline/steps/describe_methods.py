from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from collegia._utils.storage import write_text
from collegia.config.periods import WHOLE_CORPUS
from collegia.report.methods import TemporalStatus, build_methods_paragraph, read_period_status
from collegia.tables import paths
from collegia.tables.store import ResultStore
from collegia.tables.topics import TREND_TESTS


def describe_methods(
    store: ResultStore, *, config: Mapping[str, Any], periods: Sequence[str]
) -> None:
    """Write the methods text for `config`. `periods` includes the whole corpus."""
    totals = store.read_json(paths.INGESTION_REPORT)["totals"]
    fit, affinity = store.read_json(paths.TOPIC_FIT), store.read_json(paths.AFFINITY_SUMMARY)
    statuses = {
        period: read_period_status(
            store.get_input_path(paths.COMMUNITY_STATISTICS, period=period),
            store.get_input_path(paths.REPLICATE_STATUS, period=period),
        )
        for period in periods
    }
    pairs = pairwise(period for period in periods if period != WHOLE_CORPUS)
    reports = (store.read_json(paths.MAIN_PAIR_REPORT, source=s, target=t) for s, t in pairs)
    temporal = TemporalStatus(
        [report["summary"]["permutations"] for report in reports],
        len(store.read_arrow(TREND_TESTS)) > 0,
        store.read_json(paths.PERIODS)["incomplete_year"],
    )
    paragraph = build_methods_paragraph(config, statuses, totals, fit, affinity, temporal)
    write_text(paragraph, store.get_path(paths.METHODS_TEXT))
