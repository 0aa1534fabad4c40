from collegia.graphs.coauthorship import build_byline_table, build_graph_tables
from collegia.graphs.periods import mask_period
from collegia.graphs.statistics import describe_graph, warn_about_graph
from collegia.tables import paths
from collegia.tables.corpus import AUTHORSHIPS, PAPERS
from collegia.tables.graphs import BYLINES, EDGES, NODES
from collegia.tables.store import ResultStore


def build_graph(store: ResultStore, period: str, *, counting: str, max_authors: int) -> None:
    """Write the co-authorship graph of `period`. Papers with over `max_authors` add no edges."""
    store = store.bind_wildcards(period=period)
    papers = store.read_frame(PAPERS, ["paper_id", "year"])
    papers = papers.loc[mask_period(papers["year"].to_numpy(float), period), ["paper_id"]]
    authorships = store.read_frame(AUTHORSHIPS, ["paper_id", "author_id"])

    bylines = build_byline_table(authorships.merge(papers), max_authors)
    nodes, edges = build_graph_tables(bylines, counting)
    statistics = {"period": period, "counting": counting, "max_authors": max_authors}
    statistics |= describe_graph(len(papers), bylines, nodes, edges)
    warn_about_graph(statistics)

    store.write_table(BYLINES, bylines)
    store.write_table(NODES, nodes)
    store.write_table(EDGES, edges)
    store.write_json(paths.GRAPH_STATISTICS, statistics)
