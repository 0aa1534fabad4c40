import numpy as np
import pandas as pd

from collegia._utils.arrays import find_indices
from collegia.pipeline.steps.fit_topics import filter_period
from collegia.tables import paths
from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore
from collegia.tables.text import PHRASES, TOKENS, VOCABULARY
from collegia.tables.topics import (
    AUTHOR_EVIDENCE,
    AUTHOR_TOPICS,
    COMPARABLE_MIXTURES,
    PAPER_TOPICS,
    TOPIC_WORDS,
    TOPICS,
    WORD_EVIDENCE,
)
from collegia.topics.documents import flatten_lists
from collegia.topics.interests import find_interests, sum_author_counts
from collegia.topics.mixtures import compute_comparable_mixtures, compute_mixtures
from collegia.topics.model import estimate_phi
from collegia.topics.summaries import (
    build_word_table,
    compute_coherence,
    compute_phrase_weights,
    find_top_authors,
    find_top_papers,
    find_top_words,
    label_topics,
)
from collegia.topics.weights import rank_topics, read_weight_matrix, sum_rows_by_group


def describe_topics(store: ResultStore, period: str, *, published: bool) -> None:
    """Write the labels, words, authors and papers of the topics fitted to `period`."""
    store = store.bind_wildcards(period=period)
    statistics = store.read_json(paths.TOPIC_FIT)
    topic_count, alpha, beta = statistics["count"], statistics["alpha"], statistics["beta"]
    tokens = filter_period(store.read_arrow(TOKENS), store, period)
    vocabulary = store.read_arrow(VOCABULARY)["word"].to_pylist()
    n_wk = read_weight_matrix(store.read_arrow(WORD_EVIDENCE), topic_count).toarray().astype(float)
    evidence, paper_ids = store.read_arrow(AUTHOR_EVIDENCE), tokens["paper_id"]

    author_ids, n_ak = sum_author_counts(evidence, topic_count)
    paper_rows = find_indices(evidence["paper_id"], paper_ids)
    n_dk = sum_rows_by_group(read_weight_matrix(evidence, topic_count), paper_rows, len(paper_ids))
    del evidence  # Lowers the peak memory.
    interests, mixtures = find_interests(n_ak, alpha, published=published), compute_mixtures(n_dk)
    top_words = find_top_words(n_wk)
    phrase_weights, phrases = compute_phrase_weights(mixtures, paper_ids, store.read_arrow(PHRASES))
    topics = {
        "topic": np.arange(topic_count) + 1,
        "label": label_topics(n_wk, vocabulary, phrase_weights, phrases),
        "share": n_wk.sum(axis=0) / n_wk.sum(),
        "coherence": compute_coherence(top_words, *flatten_lists(tokens["words"])),
        "leading_authors": find_top_authors(n_ak, interests, author_ids),
        "leading_papers": find_top_papers(n_dk, paper_ids),
    }
    store.write_table(TOPICS, pd.DataFrame(topics))
    words = build_word_table(top_words, estimate_phi(n_wk, beta), vocabulary)
    store.write_table(TOPIC_WORDS, words)
    store.write_table(AUTHOR_TOPICS, rank_topics(interests, author_id=author_ids))
    store.write_table(PAPER_TOPICS, rank_topics(mixtures, paper_id=paper_ids))

    papers = store.read_arrow(PAPERS, ["paper_id", "year", "abstract", "text"])
    papers = filter_period(papers, store, period)
    comparable_mixtures = compute_comparable_mixtures(papers, tokens, mixtures, n_wk, beta)
    store.write_table(COMPARABLE_MIXTURES, comparable_mixtures)
