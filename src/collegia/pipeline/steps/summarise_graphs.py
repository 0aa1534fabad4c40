from collegia.graphs.statistics import compute_yearly_counts, count_shared_authors
from collegia.tables import paths
from collegia.tables.corpus import PAPERS
from collegia.tables.graphs import BYLINES, NODES
from collegia.tables.store import ResultStore


def summarise_graphs(store: ResultStore) -> None:
    """Write the number of authors that consecutive periods share, and the yearly counts."""
    names = [period["name"] for period in store.read_json(paths.PERIODS)["periods"]]
    authors = [store.read_frame(NODES, ["author_id"], period=name)["author_id"] for name in names]
    papers = store.read_frame(PAPERS, ["paper_id", "year"])
    summary = {
        "shared_authors": count_shared_authors(dict(zip(names, authors, strict=True))),
        "years": compute_yearly_counts(papers, store.read_frame(BYLINES)),
    }
    store.write_json(paths.GRAPH_COMPARISON, summary)
