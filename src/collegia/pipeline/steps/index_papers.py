from collections.abc import Mapping, Sequence
from typing import Any

from collegia.affinity.storage import index_corpus, write_index
from collegia.tables.store import ResultStore


def index_papers(
    store: ResultStore, *, settings: Mapping[str, Any], stop_words: Sequence[str]
) -> None:
    """Write the tf-idf index of the papers."""
    index = index_corpus(store, settings["profile"], stop_words)
    write_index(store, index, {**settings, "stop_words": stop_words})
