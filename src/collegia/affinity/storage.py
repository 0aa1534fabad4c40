"""Reading and writing the index and the affinity graphs in a results directory."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csc_array, csr_array

from collegia.affinity.index import Catalogue, Index, build_index
from collegia.affinity.tfidf import Vocabulary
from collegia.affinity.vectors import Vectors, embed_texts
from collegia.tables import affinity as tables
from collegia.tables import paths
from collegia.tables.corpus import AUTHORS, AUTHORSHIPS, PAPERS
from collegia.tables.store import ResultStore
from collegia.tables.table import Table
from collegia.text.sections import TEXT_COLUMNS
from collegia.text.stop_words import load_stop_words


def index_corpus(store: ResultStore, profile: str, extra_stop_words: Sequence[str]) -> Index:
    return build_index(
        store.read_arrow(PAPERS, ["paper_id", "year", *TEXT_COLUMNS]),
        store.read_arrow(AUTHORS, ["author_id", "name", "spellings"]),
        store.read_arrow(AUTHORSHIPS, ["paper_id", "author_id"]),
        profile,
        load_stop_words(extra_stop_words),
    )


def write_index(store: ResultStore, index: Index, settings: Mapping[str, Any]) -> None:
    """`settings` has `profile`, `stop_words`, `embedding_model` and `embedding_share`."""
    catalogue, vocabulary, postings = index.catalogue, index.vocabulary, index.postings.tfidf
    paper_lists = pa.ListArray.from_arrays(catalogue.incidence.indptr, catalogue.incidence.indices)
    terms = [vocabulary.terms, vocabulary.labels, vocabulary.document_frequencies]
    for table, rows in (
        (tables.INDEX_PAPERS, catalogue.papers),
        (tables.INDEX_PEOPLE, catalogue.authors.append_column("papers", paper_lists)),
        (tables.INDEX_TERMS, pa.table(terms, ["term", "label", "papers"])),
        (tables.INDEX_POSTINGS, pa.table({"paper": postings.indices, "weight": postings.data})),
    ):
        store.write_table(table, rows)
    store.write_json(paths.INDEX_SETTINGS, settings)


def write_embeddings(store: ResultStore, embeddings: np.ndarray) -> None:
    offsets = np.arange(len(embeddings) + 1) * embeddings.shape[1]
    vectors = pa.ListArray.from_arrays(offsets, embeddings.ravel())
    store.write_table(tables.INDEX_EMBEDDINGS, pa.table({"vector": vectors}))


def read_catalogue(store: ResultStore, *, with_terms: bool = False) -> Catalogue:
    columns = None if with_terms else ["paper_id", "year", "title"]
    papers = store.read_arrow(tables.INDEX_PAPERS, columns)
    authors = store.read_arrow(tables.INDEX_PEOPLE)
    paper_lists = authors["papers"].combine_chunks()
    arrays = np.ones(len(paper_lists.values), np.float32), paper_lists.values, paper_lists.offsets
    incidence = csr_array(tuple(map(np.array, arrays)), shape=(len(authors), len(papers)))
    return Catalogue(papers, authors.drop_columns("papers"), incidence)


def read_index(store: ResultStore) -> Index:
    settings = store.read_json(paths.INDEX_SETTINGS)
    catalogue = read_catalogue(store)
    terms, postings = store.read_arrow(tables.INDEX_TERMS), store.read_arrow(tables.INDEX_POSTINGS)
    frequencies, paper_count = terms["papers"].to_numpy(), len(catalogue.papers)
    stems, labels = terms["term"].combine_chunks(), terms["label"].combine_chunks()
    stop_words = load_stop_words(settings["stop_words"])
    vocabulary = Vocabulary(stems, labels, frequencies, paper_count, stop_words)
    indptr = np.concatenate([[0], np.cumsum(frequencies)]).astype(np.int32)
    arrays = postings["weight"].to_numpy(), postings["paper"].to_numpy(), indptr
    tfidf = csc_array(arrays, (paper_count, len(terms)))
    index = Index(catalogue, vocabulary, Vectors.from_tfidf(tfidf))
    if not (settings["embedding_model"] and paper_count):
        return index
    vectors = store.read_arrow(tables.INDEX_EMBEDDINGS)["vector"].combine_chunks()
    embeddings = vectors.values.to_numpy().reshape(paper_count, -1)
    embedder = partial(embed_texts, model_name=settings["embedding_model"])
    return index.attach_embeddings(embeddings, embedder, settings["embedding_share"])


def get_graph_path(template: str, documents: bool) -> str:
    """Return `template`, or with `documents` its counterpart in the documents' affinity graph."""
    return paths.get_document_path(template) if documents else template


def get_graph_table(table: Table, documents: bool) -> Table:
    return replace(table, path=get_graph_path(table.path, documents))
