"""The corpora of the topic benchmarks, and a textbook Gibbs sampler as a reference."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numba import njit

from benchmarks.harness import get_data_directory, unpack_archive
from collegia._utils.arrays import get_segment_starts
from collegia.text.stop_words import load_stop_words
from collegia.text.vocabulary import encode_frequent_words, encode_listed_words
from collegia.topics.author_topic import MAX_SAMPLES
from collegia.topics.documents import Documents, build_documents
from collegia.topics.hyperparameters import Hyperparameters, resolve_hyperparameters
from collegia.topics.model import TopicCounts, split_tokens
from collegia.topics.weights import to_sparse

HOLDOUT_SHARE = 0.1


@cache
def load_corpus(name: str) -> tuple[Documents, Documents]:
    """Return the training and held-out tokens of `NIPS`, `ACL abstracts` or `ACL titles`."""
    if name == "NIPS":
        directory = unpack_archive("nips/nipstxt.tar.xz")
        papers = pd.read_csv(directory / "papers.csv")
        texts = [(directory / path).read_text("latin-1") for path in papers["file"]]
        vocabulary = (get_data_directory() / "nips/vocabulary.txt").read_text().split()
        words = encode_listed_words(pa.chunked_array([texts]), vocabulary)
    else:
        papers = pd.read_parquet(get_data_directory() / "acl/papers.parquet").fillna("")
        texts = papers[name.split()[1].removesuffix("s")].tolist()
        words = encode_frequent_words(pa.chunked_array([texts]), load_stop_words())
    word_lists = pa.ListArray.from_arrays(words.offsets, words.ids)
    names = papers["authors"].str.split(";").explode().str.strip()
    authorships = names[names != ""].rename_axis("paper_id").reset_index(name="author_id")
    tokens = pa.table({"paper_id": papers.index, "words": word_lists})
    documents, _ = build_documents(tokens, authorships, len(words.symbols))
    return split_tokens(documents, HOLDOUT_SHARE, seed=1)


def get_hyperparameters(name: str, topic_count: int, sweeps: int = 1) -> Hyperparameters:
    """Use the published priors for NIPS, and the defaults for ACL."""
    alpha, beta = (50 / topic_count, 0.1) if name == "NIPS" else ("auto", "auto")
    settings = {"count": topic_count, "alpha": alpha, "beta": beta, "sweeps": sweeps}
    return resolve_hyperparameters(load_corpus(name)[0], settings)


def fit_textbook_model(documents: Documents, parameters: Hyperparameters, seed: int) -> TopicCounts:
    """Sample one token at a time, and average the same sweeps as `fit_author_topic`."""
    rows, topic_count = documents.token_documents, parameters.topic_count
    starts, sizes = get_segment_starts(documents.author_counts)[rows], documents.author_counts[rows]
    rng, samples = np.random.default_rng(seed), parameters.select_sample_sweeps(MAX_SAMPLES)
    authorships, topics = starts + rng.integers(sizes), rng.integers(topic_count, size=len(rows))
    n_wk = np.zeros((documents.vocabulary_size, topic_count), np.float32)
    n_ak = np.zeros((documents.authors.max() + 1, topic_count), np.float32)
    np.add.at(n_wk, (documents.words, topics), 1)
    np.add.at(n_ak, (documents.authors[authorships], topics), 1)
    counts = n_wk, n_ak, n_ak.sum(axis=1), n_wk.sum(axis=0)
    tokens = documents.words, starts, sizes, authorships, topics
    priors = np.float32(parameters.alpha), np.float32(parameters.beta)
    word_sums = np.zeros(n_wk.shape)
    authorship_sums = np.zeros((len(documents.authors), topic_count), np.float32)
    for sweep in range(1, parameters.sweeps + 1):
        uniforms = rng.random((2, len(rows)), np.float32)
        _run_sweep(tokens, documents.authors, counts, priors, uniforms)
        if sweep in samples:
            word_sums += n_wk
            np.add.at(authorship_sums, (authorships, topics), 1)
    return TopicCounts(word_sums / len(samples), to_sparse(authorship_sums / len(samples)), 0)


@njit(cache=True, error_model="numpy", fastmath=True)
def _run_sweep(tokens: Any, authors: Any, counts: Any, priors: Any, uniforms: Any) -> None:
    """Draw each token's topic, summed over all of its authors, then its author given the topic."""
    words, starts, sizes, authorships, topics = tokens
    n_wk, n_ak, n_a, n_k = counts
    alpha, beta = priors
    topic_count, v_beta = len(n_k), np.float32(len(n_wk)) * beta
    weights, author_weights = np.empty(topic_count, np.float32), np.empty(sizes.max(), np.float32)
    for token, w in enumerate(words):
        start, size = starts[token], sizes[token]
        for delta in (-1, 1):
            if delta == 1:
                weights[:] = 0
                for index in range(size):
                    a = authors[start + index]
                    author_weights[index] = scale = np.float32(1 / (n_a[a] + topic_count * alpha))
                    for k in range(topic_count):
                        weights[k] += (n_ak[a, k] + alpha) * scale
                for k in range(topic_count):
                    weights[k] *= (n_wk[w, k] + beta) / (n_k[k] + v_beta)
                topics[token] = _draw_index(weights, topic_count, uniforms[0, token])
                for index in range(size):
                    author_weights[index] *= n_ak[authors[start + index], topics[token]] + alpha
                authorships[token] = start + _draw_index(author_weights, size, uniforms[1, token])
            a, topic = authors[authorships[token]], topics[token]
            n_wk[w, topic] += delta
            n_ak[a, topic] += delta
            n_a[a] += delta
            n_k[topic] += delta


@njit(fastmath=True, inline="always")
def _draw_index(weights: Any, size: int, uniform: float) -> int:
    remainder = np.float32(0)
    for index in range(size):
        remainder += weights[index]
    remainder *= uniform
    for index in range(size):
        remainder -= weights[index]
        if remainder < 0:
            return index
    return size - 1
