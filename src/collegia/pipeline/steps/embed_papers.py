from collections.abc import Mapping
from typing import Any

from collegia.affinity.storage import write_embeddings
from collegia.affinity.tfidf import get_profile_texts
from collegia.affinity.vectors import embed_texts
from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore
from collegia.text.sections import TEXT_COLUMNS


def embed_papers(store: ResultStore, *, settings: Mapping[str, Any]) -> None:
    """Write each paper's embedding under the model `settings["embedding_model"]`."""
    texts = get_profile_texts(store.read_arrow(PAPERS, TEXT_COLUMNS), settings["profile"])
    write_embeddings(store, embed_texts(texts, settings["embedding_model"]))
