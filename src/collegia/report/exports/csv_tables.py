"""The tables that are exported as CSV, with names beside IDs and all periods in one table."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collegia.config.periods import WHOLE_CORPUS
from collegia.report.data import ReportData
from collegia.report.events import FLAT_EVENT_SCHEMA, EventCatalogue
from collegia.tables import affinity, communities, corpus, diachronic, graphs, topics
from collegia.tables.table import TEXT

PAPER_COLUMNS = ["paper_id", "year", "title", "keywords", "doi", "venue"]
MAX_TOPICS_PER_COMMUNITY = 10


def build_csv_tables(data: ReportData) -> Iterator[tuple[str, pa.Table]]:
    """Yield the stem of each CSV file, and its rows."""
    read = data.store.read_arrow
    authors, topic_rows = read(corpus.AUTHORS), read(topics.TOPICS)
    add_names = partial(_insert_lookup, authors, "author_id", "name")
    add_labels = partial(_insert_lookup, topic_rows, "topic", "label")

    def concatenate_periods(read_period: Callable[..., pa.Table], argument: object) -> pa.Table:
        return pa.concat_tables(
            _prepend_constants(read_period(argument, period=period), period=period)
            for period in [*data.periods, WHOLE_CORPUS]
        )

    yield "papers", read(corpus.PAPERS, PAPER_COLUMNS)
    yield "authors", authors
    yield "authorships", add_names(read(corpus.AUTHORSHIPS))
    yield "edges", concatenate_periods(read, graphs.EDGES)
    yield "communities", concatenate_periods(_tabulate_communities, data)
    yield "community_methods", concatenate_periods(_tabulate_method_status, data)
    yield "community_members", add_names(concatenate_periods(read, communities.COMMUNITIES))
    yield "community_topics", add_labels(concatenate_periods(_read_top_topics, data))
    yield "topics", _tabulate_topics(topic_rows, read(topics.TOPIC_TRENDS))
    yield "topic_words", read(topics.TOPIC_WORDS)
    yield "topic_trends", add_labels(_name_share(read(topics.TOPIC_TRENDS), "paper_share"))
    yield "topic_yearly_trends", add_labels(_name_share(read(topics.YEARLY_TRENDS), "paper_share"))
    yield "topic_trend_tests", add_labels(read(topics.TREND_TESTS))
    yield "author_topics", add_names(read(topics.AUTHOR_TOPICS))
    yield "matches", _tabulate_matches(data)
    yield "events", _tabulate_events(data)
    yield "lineages", read(diachronic.LINEAGE_COMMUNITIES)
    yield "roles", add_names(read(diachronic.ROLES))
    yield "researchers", add_names(read(affinity.RESEARCHERS))
    yield "affinity_groups", read(affinity.GROUPS)
    yield "affinity_edges", read(affinity.AFFINITY_EDGES)
    yield "affinity_cross_table", read(affinity.CROSS_TABLE)
    pairs = read(affinity.MISSING_COLLABORATIONS)
    yield "missing_collaborations", add_names(add_names(pairs, "source"), "target")


def _tabulate_communities(data: ReportData, period: str) -> pa.Table:
    rows = data.read_communities_with_stability(period)
    rows = rows[[*communities.COMMUNITY_SUMMARY.columns, "name", "stability", "lineage"]]
    rows["lineage"] = rows["lineage"].astype("Int32").replace(0, None)
    return pa.Table.from_pandas(rows.sort_values(["method", "community"]), preserve_index=False)


def _tabulate_method_status(data: ReportData, period: str) -> pa.Table:
    reasons = data.read_uncomputed_methods(period)
    columns = {
        "method": data.methods,
        "computed": [method not in reasons for method in data.methods],
        "reason": [reasons.get(method, "") for method in data.methods],
    }
    return pa.table(columns)


def _name_share(rows: pa.Table, name: str) -> pa.Table:
    """Repeat the column `share`, whose meaning depends on the table, under a specific `name`."""
    return rows.append_column(name, rows["share"])


def _tabulate_topics(topic_rows: pa.Table, trends: pa.Table) -> pa.Table:
    overall = trends.filter(pc.field("period") == WHOLE_CORPUS)
    paper_shares = overall["share"].take(pc.index_in(topic_rows["topic"], overall["topic"]))
    return _name_share(topic_rows, "token_share").append_column("paper_share", paper_shares)


def _read_top_topics(data: ReportData, period: str) -> pa.Table:
    rows = data.store.read_arrow(topics.COMMUNITY_TOPICS, period=period)
    return rows.filter(pc.field("rank") <= MAX_TOPICS_PER_COMMUNITY)


def _tabulate_matches(data: ReportData) -> pa.Table:
    tables = [
        data.store.read_arrow(diachronic.MATCHES, source=source, target=target)
        for source, target in data.pairs
    ]
    name_columns = {"source": "source_name", "target": "target_name"}
    return _concatenate_pairs(data, tables, diachronic.MATCHES.schema, name_columns)


def _tabulate_events(data: ReportData) -> pa.Table:
    catalogue = EventCatalogue(data)
    tables = [catalogue.read_pair_events(column) for column in range(len(data.pairs))]
    name_columns = {"sources": "source_names", "targets": "target_names"}
    return _concatenate_pairs(data, tables, FLAT_EVENT_SCHEMA, name_columns)


def _concatenate_pairs(
    data: ReportData, tables: list[pa.Table], schema: pa.Schema, name_columns: dict[str, str]
) -> pa.Table:
    """Join the `tables` of all pairs. `name_columns` maps each side's IDs to a new name column."""
    parts = []
    pairs = data.pairs or [(WHOLE_CORPUS, WHOLE_CORPUS)]  # Without pairs, only the header remains.
    for pair, rows in zip(pairs, tables or [schema.empty_table()], strict=True):
        for period, (id_column, name_column) in zip(pair, name_columns.items(), strict=True):
            names = _get_community_names(data, period, rows["method"], rows[id_column])
            rows = rows.add_column(rows.column_names.index(id_column) + 1, name_column, names)
        parts.append(_prepend_constants(rows, source_period=pair[0], target_period=pair[1]))
    return pa.concat_tables(parts)


def _get_community_names(
    data: ReportData, period: str, methods: pa.ChunkedArray, ids: pa.ChunkedArray
) -> pa.Array:
    """Return a name for each of `ids`, or a list of names if `ids` holds lists."""
    if pa.types.is_list(ids.type):
        item_methods = methods.take(pc.list_parent_indices(ids))
        names = _get_community_names(data, period, item_methods, pc.list_flatten(ids))
        offsets = np.append(0, pc.list_value_length(ids).to_numpy().cumsum())
        return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), names)
    keys = pa.table({"method": methods, "community": ids}).to_pandas()
    rows = keys.merge(data.get_communities(period)[["method", "community", "name"]], how="left")
    return pa.array(rows["name"].to_numpy(), TEXT)


def _insert_lookup(
    lookup: pa.Table, key: str, value: str, rows: pa.Table, id_column: str = ""
) -> pa.Table:
    """Look up `id_column` (by default `key`) in `lookup`, and insert its `value` after it."""
    name = f"{id_column}_{value}" if id_column else value
    id_column = id_column or key
    values = lookup[value].take(pc.index_in(rows[id_column], lookup[key]))
    return rows.add_column(rows.column_names.index(id_column) + 1, name, values)


def _prepend_constants(rows: pa.Table, **values: str) -> pa.Table:
    columns = {name: pa.repeat(pa.scalar(text, TEXT), len(rows)) for name, text in values.items()}
    return pa.table(columns | dict(zip(rows.column_names, rows.columns, strict=True)))
