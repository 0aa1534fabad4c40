"""Tf-idf vectors over stemmed unigrams and bigrams.

A term that occurs c times in a text, and in d of the corpus's N papers, has the weight

    (1 + ln c) · ln((N + 1) / (d + 0.5))

and each vector is L2-normalized. A word with a designator (`hepatitis-b`) is indexed in addition to
its plain word, so a query for either matches it, and an index without such terms still works.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer
from scipy.sparse import csr_array

from collegia._utils.arrays import find_indices
from collegia._utils.sparse import (
    build_count_matrix,
    count_column_entries,
    divide_rows,
    replace_values,
)
from collegia.text.lexing import (
    PUNCTUATION,
    get_term_parts,
    is_content_word,
    split_compound,
    split_terms,
)
from collegia.text.plurals import to_singular
from collegia.text.sections import get_summaries, get_whole_texts, join_keywords, join_texts
from collegia.text.stream import TokenStream

# A bigram that occurs in a single paper is rarely a technical term.
MIN_BIGRAM_FREQUENCY = 2
ROMAN_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}


@dataclass(frozen=True)
class Vocabulary:
    """The stemmed `terms` of a corpus, with their most frequent surface forms as `labels`."""

    terms: pa.Array
    labels: pa.Array
    document_frequencies: np.ndarray
    document_count: int
    stop_words: Collection[str]

    def vectorize_texts(self, texts: pa.ChunkedArray) -> csr_array:
        """Return the texts x terms tf-idf matrix. Out-of-vocabulary terms are ignored."""
        text_terms, _, counts = _count_terms(texts, self.stop_words, min_bigram_frequency=1)
        # This argument order hashes the few `text_terms` instead of the whole vocabulary.
        columns = find_indices(self.terms, text_terms)
        term_ids = np.flatnonzero(columns >= 0).astype(np.int32)
        counts = counts[:, columns[term_ids]]
        counts.sort_indices()
        arrays = counts.data, term_ids[counts.indices], counts.indptr
        return self.weight_counts(csr_array(arrays, shape=(len(texts), len(self.terms))))

    def weight_counts(self, counts: csr_array) -> csr_array:
        idf = compute_idf(self.document_frequencies, self.document_count).astype(np.float32)
        weights = replace_values(counts, (1 + np.log(counts.data)) * idf[counts.indices])
        return divide_rows(weights, compute_row_norms(weights))


def fit_vocabulary(
    texts: pa.ChunkedArray, stop_words: Collection[str]
) -> tuple[Vocabulary, csr_array]:
    """Return the vocabulary of `texts`, and their texts x terms tf-idf matrix."""
    terms, labels, counts = _count_terms(texts, stop_words, MIN_BIGRAM_FREQUENCY)
    vocabulary = Vocabulary(terms, labels, count_column_entries(counts), len(texts), stop_words)
    return vocabulary, vocabulary.weight_counts(counts)


def compute_idf(document_frequencies: np.ndarray, document_count: int) -> np.ndarray:
    return np.log((document_count + 1) / (document_frequencies + 0.5))


def compute_row_norms(matrix: csr_array) -> np.ndarray:
    return np.sqrt(replace_values(matrix, matrix.data**2).sum(axis=1))


def get_profile_texts(papers: pa.Table, profile: str) -> pa.ChunkedArray:
    """Return each paper's text for `profile`: `T`, `T+K`, `T+K+A` or `full`."""
    if profile == "T":
        return papers["title"]
    if profile == "full":
        return get_whole_texts(papers)
    abstracts = [] if profile == "T+K" else [get_summaries(papers)]
    return join_texts(papers["title"], join_keywords(papers), *abstracts)


def _count_terms(
    texts: pa.ChunkedArray, stop_words: Collection[str], min_bigram_frequency: int
) -> tuple[pa.Array, pa.Array, csr_array]:
    """Return the terms, their labels, and the texts x terms count matrix."""
    tokens = _tokenize_texts(texts, stop_words)
    words, radix = pa.array(tokens.symbols, pa.string()), len(tokens.symbols) + 1
    stemmer = Stemmer.Stemmer("english", 0)
    word_stems = np.array([_stem_word(word, stemmer) for word in tokens.symbols], object)
    stems, stem_ids = np.unique(word_stems, return_inverse=True)
    second_stem_ids = np.concatenate([[0], stem_ids + 1])

    # N-grams with equal stems are one term, labelled by the most frequent of them.
    rows, ngrams = _encode_ngrams(tokens, pc.not_equal(words, PUNCTUATION), radix)
    first, second = np.divmod(ngrams.dictionary.to_numpy(), radix)
    keys = stem_ids[first] * radix + second_stem_ids[second]
    order = np.argsort(-np.bincount(ngrams.indices.to_numpy(), minlength=len(keys)), kind="stable")
    term_ids = np.empty(len(keys), np.int32)
    _, label_ranks, term_ids[order] = np.unique(keys[order], return_index=True, return_inverse=True)
    first, second = first[order[label_ranks]], second[order[label_ranks]]

    shape = len(texts), len(label_ranks)
    counts = build_count_matrix(rows, term_ids[ngrams.indices.to_numpy()], shape, np.float32)
    columns = np.flatnonzero((second == 0) | (count_column_entries(counts) >= min_bigram_frequency))
    first, second = first[columns], second[columns]
    terms = _decode_ngrams(pa.array(stems, pa.string()), stem_ids[first], second_stem_ids[second])
    return terms, _decode_ngrams(words, first, second), counts[:, columns]


def _encode_ngrams(
    tokens: TokenStream, word_mask: pa.Array, radix: int
) -> tuple[np.ndarray, pa.DictionaryArray]:
    """Return the text index and the code of each unigram and bigram occurrence.

    The code is `first * radix + second`, where `second` counts from 1 and is 0 for a unigram.
    """
    is_word_symbol = word_mask.to_numpy(zero_copy_only=False)
    rows, codes = [np.zeros(0, np.int32)], []
    for start, batch in tokens.iter_batches():
        text_ids, is_word = batch.get_text_indices() + start, is_word_symbol[batch.ids]
        bigrams = np.flatnonzero(is_word[:-1] & is_word[1:] & (text_ids[:-1] == text_ids[1:]))
        unigram_codes = batch.ids.astype(np.int64) * radix
        rows += [text_ids[is_word], text_ids[bigrams]]
        codes += [unigram_codes[is_word], unigram_codes[bigrams] + batch.ids[bigrams + 1] + 1]
    ngrams = pa.chunked_array(codes, pa.int64()).dictionary_encode().combine_chunks()
    return np.concatenate(rows), ngrams


def _decode_ngrams(words: pa.Array, first: np.ndarray, second: np.ndarray) -> pa.Array:
    second_words = words.take(pa.array(second - 1, mask=second == 0))
    return pc.binary_join_element_wise(words.take(first), second_words, " ", null_handling="skip")


def _tokenize_texts(texts: pa.ChunkedArray, stop_words: Collection[str]) -> TokenStream:
    """Replace all but content words by `PUNCTUATION`, so that no bigram spans them."""
    tokens = split_terms(texts)
    replacements = [
        " ".join([_expand_word(part, stop_words) for part in get_term_parts(term)])
        for term in tokens.symbols
    ]
    return tokens.replace_symbols(replacements)


def _expand_word(word: str, stop_words: Collection[str]) -> str:
    """Return the plain words in `word`, and a compound on the side of its designator.

    >>> _expand_word("type-2", ()), _expand_word("t-cells", ())
    ('type . . type-2', 't-cells . . cells')
    """
    is_content = is_content_word(word, stop_words)
    parts = split_compound(word)
    if len(parts) < 2:
        return word if is_content else PUNCTUATION
    plain = " ".join(part if is_content_word(part, stop_words) else PUNCTUATION for part in parts)
    if not is_content:
        return plain
    is_prefixed = len(parts[0]) == 1
    return f"{word} {PUNCTUATION} {plain}" if is_prefixed else f"{plain} {PUNCTUATION} {word}"


def _stem_word(word: str, stemmer: Stemmer.Stemmer) -> str:
    """Stem a compound part by part. `IL-6` equals `IL6`, and `type II` equals `type 2`."""
    if "-" not in word:
        return str(stemmer.stemWord(to_singular(word)))
    head, *parts = (_stem_word(part, stemmer) for part in word.split("-"))
    parts = [ROMAN_NUMERALS.get(part, part) for part in parts]
    return head + "".join(part if part[0].isdigit() else f"-{part}" for part in parts)
