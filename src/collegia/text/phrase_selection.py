"""Greedy selection from ranked phrases, skipping those that repeat a selected phrase's words.

Topic labels, community names and key phrases differ in how much overlap makes a phrase redundant.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from collegia.text.lexing import get_word_keys

_get_cached_word_keys = lru_cache(maxsize=2**16)(get_word_keys)


def skip_redundant[T](candidates: Iterable[T], is_redundant: Callable[[T, T], bool]) -> Iterator[T]:
    """Yield each candidate unless `is_redundant(candidate, other)` for a previously yielded one."""
    selected: list[T] = []
    for candidate in candidates:
        if not any(is_redundant(candidate, other) for other in selected):
            selected.append(candidate)
            yield candidate


def select_distinct_phrases(ranked_phrases: Iterable[str], count: int) -> list[str]:
    """Return the first `count` phrases of which no two share over half of the shorter one's words.

    >>> select_distinct_phrases(["parse trees", "parse tree search", "tree kernels", "tagging"], 2)
    ['parse trees', 'tree kernels']
    """
    return list(islice(skip_redundant(ranked_phrases, _has_majority_overlap), count))


def _has_majority_overlap(phrase: str, other_phrase: str) -> bool:
    words, other_words = _get_cached_word_keys(phrase), _get_cached_word_keys(other_phrase)
    return 2 * len(words & other_words) > min(len(words), len(other_words))


def mask_redundant_phrases(rankings: np.ndarray, phrases: pa.Array) -> np.ndarray:
    """Replace the redundant entries of many rankings by -1, vectorised over the rankings.

    A phrase is redundant if its first or last bigram is the first or last bigram of a selected
    phrase of higher rank. A single word is redundant if any selected phrase starts or ends with it.

    Parameters
    ----------
    rankings
        One ranking per row: indices into `phrases`, best first, padded with -1.
    phrases
        The text of each phrase.

    Examples
    --------
    >>> phrases = pa.array(["trees", "parse tree", "big parse trees", "tree search"])
    >>> mask_redundant_phrases(np.array([[0, 1, 2, 3]]), phrases).tolist()
    [[-1, 1, -1, 3]]
    """
    is_present = rankings >= 0
    is_used = np.bincount(rankings[is_present], minlength=len(phrases)) > 0
    # Column 0 of `features` is for the padding. Each unpacked array is ranks x rankings.
    features = np.pad(_encode_phrase_ends(phrases.filter(is_used)), ((0, 0), (1, 0)))
    columns = np.where(is_present, np.append(np.cumsum(is_used), 0)[rankings], 0).T
    first_word, last_word, first_bigram, last_bigram, is_multiword = features.take(columns, axis=1)
    is_selected, is_multiword = is_present.T.copy(), is_multiword.astype(bool)
    for rank in range(len(is_selected)):
        for bigram in first_bigram[rank], last_bigram[rank]:
            has_bigram = (first_bigram[:rank] == bigram) | (last_bigram[:rank] == bigram)
            is_selected[rank] &= ~(has_bigram & is_selected[:rank]).any(axis=0)
    for rank, word in enumerate(first_word):
        has_word = ((first_word == word) | (last_word == word)) & is_multiword & is_selected
        is_selected[rank] &= is_multiword[rank] | ~has_word.any(axis=0)
    return np.where(is_selected.T, rankings, -1)


def _encode_phrase_ends(phrases: pa.Array) -> np.ndarray:
    """Return five rows: codes of the first and last word and bigram, and a multiword flag."""
    words = pc.ascii_split_whitespace(pc.replace_substring(phrases, "-", " "))
    word_ids = pc.utf8_rtrim(words.flatten(), "s").dictionary_encode().indices.to_numpy()
    starts, ends = words.offsets.to_numpy()[:-1], words.offsets.to_numpy()[1:] - 1
    first_word, last_word = word_ids[starts].astype(np.int64), word_ids[ends].astype(np.int64)
    first_bigram = first_word << 32 | word_ids[np.minimum(starts + 1, ends)]
    last_bigram = word_ids[np.maximum(ends - 1, starts)].astype(np.int64) << 32 | last_word
    return np.array([first_word, last_word, first_bigram, last_bigram, ends > starts])
