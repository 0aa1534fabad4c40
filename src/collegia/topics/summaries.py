"""Summaries of each topic: its top words, authors and papers, its label and its coherence."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import tomotopy
from scipy.sparse import csr_array

from collegia._utils.arrays import concatenate_ranges, find_indices, get_segment_starts
from collegia._utils.sparse import NO_INDEX, find_top_columns, get_entry_rows, replace_values
from collegia.text.lexing import get_word_keys
from collegia.text.phrase_selection import skip_redundant
from collegia.text.plurals import to_singular
from collegia.topics.lda import iter_token_lists

TOP_WORD_COUNT = 50
TOP_ID_COUNT = 10
# Added to each paper's length, since a short text is often entirely in one topic by chance.
SMOOTHING_TOKENS = 30

LABEL_TERM_COUNT = 3
CANDIDATE_WORD_COUNT = 25
CANDIDATE_PHRASE_COUNT = 300
# A phrase can replace a word if it has at least this share of the topic's highest phrase weight.
MIN_RELATIVE_PHRASE_WEIGHT = 0.1

COHERENCE_WORD_COUNT = 10
MAX_COHERENCE_TOKENS = 400_000
MAX_CHUNK_LENGTH = 2_000


def find_top_words(word_counts: np.ndarray) -> list[np.ndarray]:
    """Return the IDs of each topic's most frequent words, excluding those with a count of 0."""
    return _find_top_rows(word_counts, TOP_WORD_COUNT)


def build_word_table(
    top_words: list[np.ndarray], phi: np.ndarray, vocabulary: list[str]
) -> pd.DataFrame:
    rows = [
        (topic + 1, rank, vocabulary[word], phi[word, topic])
        for topic, words in enumerate(top_words)
        for rank, word in enumerate(words, 1)
    ]
    return pd.DataFrame(rows, columns=["topic", "rank", "word", "probability"])


def find_top_authors(
    counts: csr_array, interests: csr_array, author_ids: pa.ChunkedArray
) -> list[list[str]]:
    """Return the authors with the most tokens in each topic, among those interested in it."""
    top_rows = _find_top_rows(counts.multiply(interests > 0), TOP_ID_COUNT)
    return [author_ids.take(rows).to_pylist() for rows in top_rows]


def find_top_papers(counts: csr_array, paper_ids: pa.ChunkedArray) -> list[list[str]]:
    """Return the papers with the highest smoothed share of tokens in each topic."""
    lengths = counts.sum(axis=1)[get_entry_rows(counts)]
    shares = replace_values(counts, counts.data / (lengths + SMOOTHING_TOKENS))
    return [paper_ids.take(rows).to_pylist() for rows in _find_top_rows(shares, TOP_ID_COUNT)]


def _find_top_rows(scores: np.ndarray | csr_array, count: int) -> list[np.ndarray]:
    """Return the rows of each column's `count` largest positive entries, in descending order."""
    return [rows[rows != NO_INDEX] for rows in find_top_columns(csr_array(scores.T), count)]


def compute_phrase_weights(
    mixtures: csr_array, paper_ids: pa.ChunkedArray, paper_phrases: pa.Table
) -> tuple[csr_array, list[str]]:
    """Return a topics x phrases matrix, summed over the papers' `mixtures`, and the phrases."""
    rows = paper_phrases.filter(pc.is_in(paper_phrases["paper_id"], paper_ids))
    phrases = pc.unique(rows["phrase"]).sort()
    indices = find_indices(rows["paper_id"], paper_ids), find_indices(rows["phrase"], phrases)
    weights = rows["weight"].to_numpy().astype(np.float32)
    matrix = csr_array((weights, indices), shape=(len(paper_ids), len(phrases)))
    return csr_array(mixtures.T) @ matrix, phrases.to_pylist()


def label_topics(
    n_wk: np.ndarray, vocabulary: Sequence[str], phrase_weights: csr_array, phrases: Sequence[str]
) -> list[str]:
    """Label each topic with its most relevant words, each replaced by a phrase that contains it.

    The relevance of word w to topic k is n_wk · sqrt(n_wk / n_w).

    Parameters
    ----------
    n_wk, vocabulary
        Token counts, as words x topics, and the words.
    phrase_weights, phrases
        The result of `compute_phrase_weights`.

    Returns
    -------
    list of str
        One distinct label per topic.
    """
    n_w = np.maximum(n_wk.sum(axis=1), 1e-9)
    labels: list[str] = []
    for topic, counts in enumerate(n_wk.T):
        ranking = np.argsort(-counts * np.sqrt(counts / n_w), kind="stable")[:CANDIDATE_WORD_COUNT]
        words = [vocabulary[word] for word in ranking if counts[word]]
        row = phrase_weights[[topic]].sorted_indices()
        entries = np.argsort(-row.data, kind="stable")[:CANDIDATE_PHRASE_COUNT]
        terms = _iter_label_terms(words, {phrases[row.indices[i]]: row.data[i] for i in entries})
        label = ", ".join(islice(terms, LABEL_TERM_COUNT)) or "no words"
        while label in labels:
            label += f", {next(terms, f'topic {topic + 1}')}"
        labels.append(label)
    return labels


def _iter_label_terms(words: list[str], weights: dict[str, float]) -> Iterator[str]:
    """Yield each word, or the first phrase that contains it, unless an earlier term contains it.

    >>> weights = {"machine translation": 9, "bleu hat": 5}
    >>> list(_iter_label_terms(["translation", "bleu", "machine"], weights))
    ['machine translation', 'bleu']
    """
    keys = {word: to_singular(word) for word in words}
    min_weight = MIN_RELATIVE_PHRASE_WEIGHT * max(weights.values(), default=0)
    best_phrases: dict[str, str] = {}
    for phrase, weight in weights.items():
        phrase_keys = get_word_keys(phrase)
        if weight >= min_weight and len(phrase_keys) > 1 and phrase_keys.issubset(keys.values()):
            for key in phrase_keys:
                best_phrases.setdefault(key, phrase)
    terms = {word: best_phrases.get(key, word) for word, key in keys.items()}

    def is_covered(word: str, other_word: str) -> bool:
        return keys[word] in {keys[other_word], *get_word_keys(terms[other_word])}

    return (terms[word] for word in skip_redundant(words, is_covered))


def compute_coherence(
    top_words: list[np.ndarray], words: np.ndarray, lengths: np.ndarray
) -> list[float | None]:
    """Compute each topic's mean normalized pointwise mutual information (NPMI), with tomotopy.

    Parameters
    ----------
    top_words
        Each topic's word IDs, of which the first `COHERENCE_WORD_COUNT` are used.
    words, lengths
        The reference corpus. Evenly spaced chunks of it are used if it is large.

    Returns
    -------
    list
        A value from -1 to 1 per topic, or None if fewer than two of its words are in the chunks.

    References
    ----------
    Röder, Both and Hinneburg (2015). Exploring the space of topic coherence measures. WSDM.
    """
    starts = np.union1d(get_segment_starts(lengths), np.arange(0, len(words), MAX_CHUNK_LENGTH))
    step = len(words) // MAX_COHERENCE_TOKENS + 1
    lengths = np.diff(starts, append=len(words))[::step]
    words = words[concatenate_ranges(starts[::step], lengths)]
    sampled_words = set(np.flatnonzero(np.bincount(words)).tolist())
    topics = [
        [str(word) for word in ranking[:COHERENCE_WORD_COUNT] if word in sampled_words]
        for ranking in top_words
    ]
    if all(len(topic) < 2 for topic in topics):
        return [None] * len(topics)
    corpus = tomotopy.utils.Corpus()
    for tokens in iter_token_lists(words, lengths):
        corpus.add_doc(tokens)
    targets = sorted({word for topic in topics for word in topic})
    measure = tomotopy.coherence.Coherence(corpus, coherence="c_npmi", targets=targets)
    return [round(measure.get_score(topic), 6) if len(topic) > 1 else None for topic in topics]
