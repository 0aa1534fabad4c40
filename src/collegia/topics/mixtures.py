"""The topic mixtures of papers: from their counts, or inferred with the topics fixed."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from collegia._utils.arrays import concatenate_ranges, get_segment_starts
from collegia._utils.sparse import filter_entries, get_entry_rows
from collegia.topics.documents import flatten_lists
from collegia.topics.model import estimate_phi
from collegia.topics.weights import iter_row_batches, normalize_weights, to_weight_columns

MIN_TOPIC_SHARE = 0.01
# A year has low coverage if more than this share of its papers have no abstract or full text.
MAX_UNCOVERED_YEAR_SHARE = 0.2
# Trends use titles if such papers, in such years, exceed this share of the corpus and this count.
MAX_UNCOVERED_CORPUS_SHARE, MAX_UNCOVERED_COUNT = 0.05, 3
DEFAULT_TITLE_LENGTH, MAX_TITLE_LENGTH = 8, 40
TITLE_CONCENTRATION = 0.5
TITLE_ITERATIONS = 4


def compute_mixtures(counts: csr_array) -> csr_array:
    """Normalize each row, after dropping the topics below both `MIN_TOPIC_SHARE` and 1/K."""
    shares = normalize_weights(counts)
    min_share = min(MIN_TOPIC_SHARE, 1 / max(1, shares.shape[1]))
    return normalize_weights(filter_entries(shares, shares.data >= min_share))


def infer_topic_counts(
    word_counts: csr_array, phi: np.ndarray, prior: np.ndarray, iterations: int
) -> np.ndarray:
    """Fold documents into a fitted model by zero-order collapsed variational Bayes (CVB0).

    Each token's topic distribution is updated as γ_k ∝ phi[w, k] · (n_dk - γ_k + prior_k), where
    n_dk is the sum of γ_k over the tokens of its document.

    Parameters
    ----------
    word_counts
        Token counts, as documents x words. Duplicate entries are allowed.
    phi
        P(word | topic), as words x topics.
    prior
        The Dirichlet prior: one value per topic, or a documents x topics matrix.
    iterations
        The number of updates.

    Returns
    -------
    numpy.ndarray
        n_dk, the expected token counts, as documents x topics.

    References
    ----------
    Asuncion, Welling, Smyth and Teh (2009). On smoothing and inference for topic models. UAI.
    """
    likelihoods, rows = phi[word_counts.indices], get_entry_rows(word_counts)
    entries = word_counts.data, np.arange(len(rows)), word_counts.indptr
    entry_counts = csr_array(entries, shape=(word_counts.shape[0], len(rows)))
    prior = prior[rows] if prior.ndim == 2 else prior
    gamma = np.zeros_like(likelihoods)
    for _ in range(iterations):
        gamma = likelihoods * ((entry_counts @ gamma)[rows] - gamma + prior)
        gamma /= gamma.sum(axis=1, keepdims=True)
    return entry_counts @ gamma


def compute_comparable_mixtures(
    papers: pa.Table, tokens: pa.Table, mixtures: csr_array, n_wk: np.ndarray, beta: float
) -> pa.Table:
    """Base every mixture on the same kind of text, so that abstract coverage causes no trend.

    Papers with an abstract or full text keep their `mixtures`, and the others have none. If that
    would drop too many papers in years with low coverage, all mixtures are inferred from titles.
    """
    lengths = (pc.binary_length(papers[name]).to_numpy() for name in ("abstract", "text"))
    is_covered = np.add(*lengths) > 0
    if is_covered.any() and _has_low_coverage(papers["year"].to_numpy(), is_covered):
        mixtures = _infer_title_mixtures(tokens, n_wk, beta)
    elif is_covered.any():
        mixtures = filter_entries(mixtures, is_covered[get_entry_rows(mixtures)])
    columns = to_weight_columns(mixtures)
    return pa.table({"paper_id": papers["paper_id"], "covered": is_covered, **columns})


def _has_low_coverage(years: np.ndarray, is_covered: np.ndarray) -> bool:
    """Papers without a year are in no period, so they do not count."""
    uncovered = pd.Series(~is_covered).groupby(years)
    omitted_count = uncovered.sum()[uncovered.mean() > MAX_UNCOVERED_YEAR_SHARE].sum()
    limit = max(MAX_UNCOVERED_COUNT, MAX_UNCOVERED_CORPUS_SHARE * uncovered.size().sum())
    return bool(omitted_count > limit)


def _infer_title_mixtures(tokens: pa.Table, n_wk: np.ndarray, beta: float) -> csr_array:
    """A paper without a separate title uses its first `DEFAULT_TITLE_LENGTH` tokens."""
    words, text_lengths = flatten_lists(tokens["words"])
    lengths = np.minimum(tokens["title_words"].to_numpy(), MAX_TITLE_LENGTH)
    lengths = np.where(lengths > 0, lengths, np.minimum(text_lengths, DEFAULT_TITLE_LENGTH))
    words = words[concatenate_ranges(get_segment_starts(text_lengths), lengths)]
    entries = np.ones(len(words), np.float32), words, np.append(0, lengths.cumsum())
    titles = csr_array(entries, shape=(len(lengths), len(n_wk)))
    phi = estimate_phi(n_wk, beta).astype(np.float32)
    prior = (TITLE_CONCENTRATION * n_wk.sum(axis=0) / max(1, n_wk.sum())).astype(np.float32)
    batches = iter_row_batches(len(lengths), DEFAULT_TITLE_LENGTH * len(prior))
    counts = (infer_topic_counts(titles[rows], phi, prior, TITLE_ITERATIONS) for rows in batches)
    return vstack([compute_mixtures(csr_array(batch)) for batch in counts])
