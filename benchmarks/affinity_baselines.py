"""Baselines for expert finding and link prediction."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from benchmarks.affinity_split import Scorer, Split
from collegia.affinity.tfidf import get_profile_texts
from collegia.config.validation import resolve_config
from collegia.text.lexing import split_terms, split_words
from collegia.text.stop_words import load_stop_words
from collegia.text.vocabulary import encode_frequent_words
from collegia.topics.documents import build_documents
from collegia.topics.fitting import fit_model
from collegia.topics.model import estimate_phi, estimate_theta
from collegia.topics.weights import sum_rows_by_group


def fit_tfidf(
    texts: list[str], incidence: csr_array, queries: list[str], *, tuned: bool = False
) -> tuple[Scorer, Scorer]:
    """One tf-idf vector for the concatenation of an author's texts, as in Affinity Miner.

    `tuned` adds collegia's sublinear term frequency and bigrams.
    """
    vectorizer = CountVectorizer(stop_words="english", ngram_range=(1, 1 + tuned), min_df=1 + tuned)
    counts = incidence @ vectorizer.fit_transform(texts)
    tfidf = TfidfTransformer(sublinear_tf=tuned).fit(counts)
    profiles, vectors = tfidf.transform(counts), tfidf.transform(vectorizer.transform(queries))
    postings = profiles.T.tocsr()
    return (
        lambda rows: (vectors[rows] @ postings).toarray(),
        lambda authors: (profiles[authors] @ postings).toarray(),
    )


def fit_author_topic(split: Split) -> tuple[Scorer, Scorer]:
    """Score a query by its likelihood under an author's topics, and two authors by cosine."""
    catalogue = split.index.catalogue
    texts = get_profile_texts(split.training_papers, "T+K+A")
    words = encode_frequent_words(texts, load_stop_words())
    lists = pa.ListArray.from_arrays(words.offsets, words.ids)
    authors, papers = catalogue.incidence.nonzero()
    documents, authorships = build_documents(
        pa.table({"paper_id": np.arange(len(words)), "words": lists}),
        pd.DataFrame({"paper_id": papers, "author_id": authors}),
        len(words.symbols),
    )
    model, statistics = fit_model(documents, resolve_config({})["topics"], seed=1, threads=2)
    size = len(catalogue.authors)
    author_ids = authorships["author_id"].fillna(size).to_numpy(int)
    counts = sum_rows_by_group(model.authorship_counts, author_ids, size + 1)
    thetas = estimate_theta(counts[:size].toarray(), statistics["alpha"]).astype(np.float32)
    phis = estimate_phi(model.word_counts, statistics["beta"]).astype(np.float32)
    queries = split_words(split_terms(split.queries), ()).map_to_vocabulary(words.symbols)
    unit_thetas = normalize(thetas)

    def compute_likelihoods(row: int) -> np.ndarray:
        word_ids, word_counts = np.unique(queries.slice_texts(row, row + 1).ids, return_counts=True)
        return word_counts.astype(np.float32) @ np.log(phis[word_ids] @ thetas.T)

    return (
        lambda rows: np.array([compute_likelihoods(row) for row in rows]),
        lambda authors: unit_thetas[authors] @ unit_thetas.T,
    )


def fit_common_neighbours(incidence: csr_array) -> Scorer:
    adjacency = ((incidence @ incidence.T) > 0).astype(np.int32)
    return lambda authors: (adjacency[authors] @ adjacency).toarray()
