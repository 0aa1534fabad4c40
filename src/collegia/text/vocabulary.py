"""Vocabulary selection, and the encoding of a corpus as word IDs for topic models."""

import logging
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from collegia.errors import UserError
from collegia.text.lexing import fold_case, get_term_parts, split_compound, split_terms, split_words
from collegia.text.stream import TokenStream

logger = logging.getLogger(__name__)

# The default `min_papers` is 1, plus 1 for each of these numbers of texts that the corpus reaches.
CORPUS_SIZE_THRESHOLDS = (20, 1_000, 10_000, 30_000)
MIN_RETAINED_TOKEN_SHARE = 0.5


def encode_frequent_words(
    texts: pa.ChunkedArray, stop_words: Collection[str], min_papers: int | None = None
) -> TokenStream:
    """Tokenize `texts`, and keep the words that occur in at least `min_papers` of them.

    Parameters
    ----------
    texts
        One string per paper.
    stop_words
        Lower-case words to drop.
    min_papers
        The minimum document frequency. The default grows from 1 to 5 with the number of texts.

    Returns
    -------
    TokenStream
        The tokens, with the sorted vocabulary as `symbols`.
    """
    words = split_words(split_terms(texts), stop_words)
    frequencies = words.compute_document_frequencies()
    min_papers = min_papers or _choose_min_papers(words, frequencies)
    logger.info("Keeping the words that occur in at least %d papers", min_papers)
    vocabulary = sorted(words.symbols[i] for i in np.flatnonzero(frequencies >= min_papers))
    return _select_words(words, vocabulary)


def encode_listed_words(texts: pa.ChunkedArray, word_list: Iterable[str]) -> TokenStream:
    """Tokenize `texts`, and keep the words in `word_list`. The result's `symbols` are sorted.

    If `word_list` has only a-z words, every other character is a delimiter, as it was for the
    tokenizer that produced such a list.
    """
    terms = (term for word in word_list for term in fold_case(word).split())
    listed_words = {part for term in terms for part in get_term_parts(term)}
    if all(word.isascii() and word.isalpha() for word in listed_words):
        words = TokenStream.from_texts(texts)
        replacements = [re.sub("[^a-z]+", " ", symbol.lower()) for symbol in words.symbols]
    else:
        words = split_terms(texts, repair=False)
        replacements = [" ".join(get_term_parts(term)) for term in words.symbols]
    words = words.replace_symbols(replacements)
    vocabulary = listed_words & {_find_listed_form(word, listed_words) for word in words.symbols}
    if words.symbols and not vocabulary:
        raise UserError("text.vocabulary: none of its words occurs in the corpus. Check the file.")
    return _select_words(words, sorted(vocabulary))


def parse_word_list(content: str, path: str) -> list[str]:
    """Return the words in the `content` of a vocabulary file, ignoring counts and indices."""
    words = [field for field in re.split(r'[\s,;"]+', content) if any(map(str.isalpha, field))]
    if not words:
        raise UserError(f"text.vocabulary: {path} contains no words. Write one word per line.")
    return words


def build_token_table(
    paper_ids: pa.ChunkedArray, words: TokenStream, titles: pa.ChunkedArray
) -> pa.Table:
    """Return each paper's word IDs, and the number of leading ones that belong to its title."""
    title_words = _select_words(split_words(split_terms(titles), ()), words.symbols)
    title_lengths = np.minimum(np.diff(title_words.offsets), np.diff(words.offsets))
    word_lists = pa.ListArray.from_arrays(words.offsets, words.ids)
    return pa.table({"paper_id": paper_ids, "words": word_lists, "title_words": title_lengths})


def _select_words(words: TokenStream, vocabulary: Sequence[str]) -> TokenStream:
    """Map `words` to `vocabulary`. An unlisted `hepatitis-e` counts as `hepatitis`."""
    listed_words = set(vocabulary)
    symbols = [_find_listed_form(word, listed_words) for word in words.symbols]
    return replace(words, symbols=symbols).map_to_vocabulary(vocabulary)


def _find_listed_form(word: str, listed_words: Collection[str]) -> str:
    if word in listed_words or word.isalnum():
        return word
    return next((part for part in split_compound(word) if part in listed_words), word)


def _choose_min_papers(words: TokenStream, document_frequencies: np.ndarray) -> int:
    """Return the threshold for the corpus size, lowered until it retains enough tokens."""
    text_count = np.count_nonzero(np.diff(words.offsets))
    min_papers = 1 + sum(text_count >= threshold for threshold in CORPUS_SIZE_THRESHOLDS)
    counts = words.count_occurrences()
    min_token_count = MIN_RETAINED_TOKEN_SHARE * counts.sum()
    while counts[document_frequencies >= min_papers].sum() < min_token_count:
        min_papers -= 1
    return int(min_papers)
