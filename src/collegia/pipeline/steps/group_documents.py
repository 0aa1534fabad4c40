from collections.abc import Mapping
from typing import Any

from collegia.affinity.graph import Nodes
from collegia.affinity.groups import summarize_graph
from collegia.affinity.keywords import build_phrase_matrix
from collegia.affinity.storage import get_graph_table, read_catalogue
from collegia.pipeline.steps.group_researchers import write_graph_summary
from collegia.tables.affinity import AFFINITY_EDGES, DOCUMENTS
from collegia.tables.store import ResultStore
from collegia.tables.text import PHRASES


def group_documents(
    store: ResultStore, *, settings: Mapping[str, Any], seed: int, threads: int = 1
) -> None:
    """Write the groups, centrality and keywords of the documents' affinity graph."""
    catalogue = read_catalogue(store, with_terms=True)
    nodes = Nodes.from_papers(catalogue)
    edges = store.read_arrow(get_graph_table(AFFINITY_EDGES, documents=True))
    phrases = build_phrase_matrix(store.read_arrow(PHRASES), catalogue.papers)
    summary = summarize_graph(nodes, edges, phrases, settings, seed, threads)
    write_graph_summary(store, summary, documents=True)
    store.write_table(DOCUMENTS, summary.nodes.append_column("paper_id", nodes.ids))
