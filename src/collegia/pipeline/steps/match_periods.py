from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from collegia._utils.storage import write_json
from collegia.diachronic.comparison import Matching, compare_snapshots
from collegia.diachronic.pair_report import (
    Labels,
    build_event_table,
    build_match_table,
    build_pair_report,
    describe_communities,
)
from collegia.diachronic.paper_pool import PaperPool
from collegia.diachronic.significance import assess_events
from collegia.diachronic.snapshots import read_snapshots
from collegia.tables import paths
from collegia.tables.communities import COMMUNITY_NAMES, COMMUNITY_SUMMARY
from collegia.tables.corpus import AUTHORS
from collegia.tables.diachronic import CDLIB_DECOYS, DECOYS, EVENTS, MATCHES
from collegia.tables.graphs import BYLINES
from collegia.tables.store import ResultStore
from collegia.tables.topics import COMMUNITY_TOPICS, TOPICS


def match_periods(
    store: ResultStore,
    source: str,
    target: str,
    *,
    methods: Sequence[str],
    matching: Mapping[str, Any],
    cdlib_methods: Sequence[str],
    fdr: float,
) -> None:
    """Write the matches, events and reports of the periods `source` and `target`."""
    store = store.bind_wildcards(source=source, target=target)
    authors = store.read_arrow(AUTHORS, ["author_id", "name"])
    labels = Labels.from_tables(authors, store.read_arrow(TOPICS))
    source_snapshots, target_snapshots = read_snapshots(store, [source, target], methods)
    source_tables, target_tables = (
        (
            store.read_arrow(COMMUNITY_SUMMARY, period=period),
            store.read_arrow(COMMUNITY_NAMES, ["method", "community", "name"], period=period),
            store.read_arrow(COMMUNITY_TOPICS, period=period),
        )
        for period in (source, target)
    )
    pool = PaperPool.from_bylines(*(store.read_frame(BYLINES, period=p) for p in (source, target)))
    cdlib_decoys = (store.read_arrow(CDLIB_DECOYS, method=method) for method in cdlib_methods)
    decoys = pa.concat_tables([store.read_arrow(DECOYS), *cdlib_decoys])

    matches, events = [], []
    for method in methods:  # `pop` and `del` free each method's data before the next.
        earlier, later = source_snapshots.pop(method), target_snapshots.pop(method)
        comparison = compare_snapshots(earlier, later, Matching(**matching))
        report = build_pair_report(
            comparison,
            assess_events(comparison, pool, decoys, fdr),
            describe_communities(earlier, *source_tables, labels),
            describe_communities(later, *target_tables, labels),
            labels,
        )
        write_json(report, store.get_path(paths.get_pair_report_path(method)), indent=None)
        matches.append(build_match_table(report))
        events.append(build_event_table(report))
        del comparison, report
    store.write_table(MATCHES, pa.concat_tables(matches))
    store.write_table(EVENTS, pa.concat_tables(events))
