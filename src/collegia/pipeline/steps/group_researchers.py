from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from collegia.affinity.graph import Nodes
from collegia.affinity.groups import GraphSummary, summarize_graph
from collegia.affinity.keywords import build_phrase_matrix
from collegia.affinity.storage import get_graph_path, get_graph_table, read_catalogue
from collegia.affinity.units import infer_units, read_units
from collegia.tables import affinity as tables
from collegia.tables import paths
from collegia.tables.affinity import AFFINITY_EDGES, RESEARCHERS
from collegia.tables.corpus import AUTHORSHIPS
from collegia.tables.store import ResultStore
from collegia.tables.text import PHRASES


def group_researchers(
    store: ResultStore, period: str, *, settings: Mapping[str, Any], seed: int, threads: int = 1
) -> None:
    """Write the groups, centrality, keywords and units of the researchers of `period`."""
    store = store.bind_wildcards(period=period)
    catalogue = read_catalogue(store, with_terms=True)
    if settings["units"]:
        units = read_units(settings["units"], catalogue)
    else:
        units = infer_units(store.read_arrow(AUTHORSHIPS), catalogue, period)
    nodes, edges = Nodes.from_authors(catalogue, period), store.read_arrow(AFFINITY_EDGES)
    phrases = build_phrase_matrix(store.read_arrow(PHRASES), catalogue.papers)
    summary = summarize_graph(nodes, edges, phrases, settings, seed, threads)
    write_graph_summary(store, summary, documents=False)
    unit_column = pa.array(units.reindex(nodes.ids.to_pandas()).fillna(""), pa.string())
    rows = summary.nodes.append_column("author_id", nodes.ids).append_column("unit", unit_column)
    store.write_table(RESEARCHERS, rows)


def write_graph_summary(store: ResultStore, summary: GraphSummary, *, documents: bool) -> None:
    """Write the groups, the quotient graph and the statistics, but not the node table."""
    store.write_table(get_graph_table(tables.GROUPS, documents), summary.groups)
    store.write_table(get_graph_table(tables.GROUP_EDGES, documents), summary.group_edges)
    search = store.read_json(get_graph_path(paths.AFFINITY_SEARCH, documents))["search"]
    statistics = {**summary.statistics, "search": search}
    store.write_json(get_graph_path(paths.AFFINITY_SUMMARY, documents), statistics)
