from collegia._utils.sparse import factorize_labels
from collegia.communities.labels import PaperPhrases, build_name_table, get_short_names
from collegia.tables.communities import (
    COMMUNITIES,
    COMMUNITY_NAMES,
    COMMUNITY_PAPERS,
    COMMUNITY_SUMMARY,
)
from collegia.tables.corpus import AUTHORS
from collegia.tables.graphs import BYLINES
from collegia.tables.store import ResultStore
from collegia.tables.text import PHRASES


def name_communities(store: ResultStore, period: str) -> None:
    """Write the names of the communities of `period`."""
    store = store.bind_wildcards(period=period)
    _, papers = factorize_labels(store.read_frame(BYLINES, ["paper_id"])["paper_id"])
    names = build_name_table(
        store.read_frame(COMMUNITY_SUMMARY),
        store.read_frame(COMMUNITIES),
        store.read_frame(COMMUNITY_PAPERS),
        PaperPhrases.from_frame(store.read_frame(PHRASES), papers),
        get_short_names(store.read_frame(AUTHORS, ["author_id", "name", "family", "papers"])),
    )
    store.write_table(COMMUNITY_NAMES, names)
