from collections.abc import Sequence

from collegia.corpus.papers import merge_records
from collegia.tables import paths
from collegia.tables.corpus import MENTIONS, PAPERS
from collegia.tables.records import FILES, RECORDS
from collegia.tables.store import ResultStore


def merge_papers(store: ResultStore, *, exclude: Sequence[str]) -> None:
    """Write the papers without duplicates and without the IDs in `exclude`, and the report."""
    corpus = merge_records(store.read_arrow(RECORDS), store.read_arrow(FILES), exclude)
    store.write_table(PAPERS, corpus.papers)
    store.write_table(MENTIONS, corpus.mentions)
    store.write_json(paths.INGESTION_REPORT, corpus.report)
