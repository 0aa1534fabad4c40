"""Keyword extraction: TextRank for sets of papers, and the terms that explain a similarity."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from collegia._utils.arrays import find_indices
from collegia._utils.sparse import (
    NO_INDEX,
    compute_reciprocals,
    count_column_entries,
    count_row_entries,
    divide_rows,
    factorize_labels,
    find_top_columns,
    get_entry_rows,
    replace_values,
)
from collegia.affinity.tfidf import compute_idf
from collegia.text.phrase_selection import mask_redundant_phrases

DAMPING = 0.85
ITERATION_COUNT = 20
KEYWORD_COUNT, KEYWORD_CANDIDATE_COUNT = 10, 16
SHARED_TERM_COUNT = 5


def build_phrase_matrix(phrases: pa.Table, papers: pa.Table) -> tuple[csr_array, pa.Array]:
    """Return the papers x phrases weights and labels. A paper with no phrase uses its `terms`."""
    rows = find_indices(phrases["paper_id"], papers["paper_id"])
    empty_rows = np.flatnonzero(np.bincount(rows, minlength=len(papers)) == 0)
    terms = papers["terms"].take(empty_rows).combine_chunks()
    rows = np.concatenate([rows, empty_rows[terms.value_parent_indices().to_numpy()]])
    weights = np.concatenate([phrases["weight"].to_numpy(), np.ones(len(terms.flatten()))])
    texts = pa.chunked_array([*phrases["phrase"].chunks, terms.flatten()], pa.string())
    columns, labels = factorize_labels(texts.to_pandas())
    matrix = csr_array((weights, (rows.astype(np.int32), columns)), (len(papers), len(labels)))
    return matrix, pa.array(labels.to_numpy(object), pa.string())


def extract_keywords(paper_sets: csr_array, phrases: csr_array, labels: pa.Array) -> pa.ListArray:
    """Return each set's top phrases by TextRank times idf, which demotes field-wide phrases."""
    ranks = compute_textrank(paper_sets, phrases)
    idf = compute_idf(count_column_entries(phrases), phrases.shape[0])
    scores = replace_values(ranks, ranks.data * idf[ranks.indices])
    rankings = find_top_columns(scores, KEYWORD_CANDIDATE_COUNT)
    return _list_distinct_labels(rankings, labels, KEYWORD_COUNT)


def compute_textrank(paper_sets: csr_array, phrases: csr_array) -> csr_array:
    """Compute TextRank in the phrase co-occurrence graph of each set of papers.

    A paper adds to the edge weight w(p, q) the product of the two phrases' shares of the paper,
    times its weight in the set. With u(p) the total weight of p in the set, and damping d,

        r(p) = (1 - d) · u(p) + d · sum over q of r(q) · w(q, p) / sum over s of w(q, s)

    All sets are iterated together, as the blocks of one block-diagonal matrix.

    Parameters
    ----------
    paper_sets
        The sets x papers weights.
    phrases
        The papers x phrases weights.

    Returns
    -------
    csr_array
        The sets x phrases ranks.

    References
    ----------
    Mihalcea and Tarau (2004). TextRank: Bringing order into text. EMNLP.
    """
    phrase_count = phrases.shape[1]
    shares = divide_rows(phrases, phrases.sum(axis=1))[paper_sets.indices]
    set_ids = get_entry_rows(paper_sets)[get_entry_rows(shares)].astype(np.int64)
    # A node is a (set, phrase) pair, and a row of `shares` is a (set, paper) pair.
    keys, nodes = np.unique(set_ids * phrase_count + shares.indices, return_inverse=True)
    shares = csr_array((shares.data, nodes, shares.indptr), shape=(paper_sets.nnz, len(keys)))
    weighted = replace_values(shares, shares.data * paper_sets.data[get_entry_rows(shares)]).T
    self_loops = np.bincount(nodes, shares.data * weighted.data, len(keys))

    def propagate_values(values: np.ndarray) -> np.ndarray:
        return weighted @ (shares @ values) - self_loops * values

    ranks = prior = weighted.sum(axis=1)
    strengths = propagate_values(np.ones(len(keys)))
    is_isolated = strengths < 1e-9 * prior
    inverse_strengths = compute_reciprocals(strengths * ~is_isolated)
    for _ in range(ITERATION_COUNT):
        inflow = propagate_values(ranks * inverse_strengths) + ranks * is_isolated
        ranks = (1 - DAMPING) * prior + DAMPING * inflow
    coordinates = np.divmod(keys, max(phrase_count, 1))
    return csr_array((ranks, coordinates), shape=(paper_sets.shape[0], phrase_count))


def list_top_terms(
    weights: csr_array, labels: pa.Array, count: int = SHARED_TERM_COUNT
) -> pa.ListArray:
    """Return the labels of each row's `count` highest-weighted, non-redundant terms."""
    return _list_distinct_labels(find_top_columns(weights, 2 * count), labels, count)


def explain_pairs(
    profiles: csr_array,
    incidence: csr_array,
    papers: csr_array,
    labels: pa.Array,
    pairs: tuple[np.ndarray, np.ndarray],
) -> tuple[pa.ListArray, np.ndarray, np.ndarray]:
    """Return the terms that add most to each pair's cosine, and each side's best paper for them.

    `profiles` and `papers` are tf-idf matrices, and `incidence` is profiles x papers.
    """
    products = profiles[pairs[0]].multiply(profiles[pairs[1]])
    terms = find_top_columns(products, 2 * SHARED_TERM_COUNT)
    source_papers, target_papers = (
        _find_best_papers(terms[:, :SHARED_TERM_COUNT], incidence[rows], papers) for rows in pairs
    )
    return _list_distinct_labels(terms, labels, SHARED_TERM_COUNT), source_papers, target_papers


def gather_lists(ids: np.ndarray, texts: pa.Array | pa.ChunkedArray, count: int) -> pa.ListArray:
    """Return the `texts` at each row's first `count` `ids`, skipping `NO_INDEX`."""
    mask = ids != NO_INDEX
    mask &= mask.cumsum(axis=1) <= count
    offsets = np.concatenate([[0], mask.sum(axis=1).cumsum()]).astype(np.int32)
    values = pa.chunked_array(texts.take(ids[mask]), pa.string()).combine_chunks()
    return pa.ListArray.from_arrays(offsets, values)


def _list_distinct_labels(rankings: np.ndarray, labels: pa.Array, count: int) -> pa.ListArray:
    return gather_lists(mask_redundant_phrases(rankings, labels), labels, count)


def _find_best_papers(terms: np.ndarray, incidence: csr_array, papers: csr_array) -> np.ndarray:
    """Return the paper in each row of `incidence` with the most weight on that row's `terms`."""
    scores = np.full(incidence.nnz, np.finfo(np.float32).tiny)
    paper_counts = count_row_entries(incidence)
    entries = np.flatnonzero(np.repeat(paper_counts > 1, paper_counts))
    columns = terms[get_entry_rows(incidence)[entries]]
    if columns.size and papers.nnz:
        rows = np.repeat(incidence.indices[entries], terms.shape[1])
        weights = papers[rows, columns.clip(0).ravel()].reshape(columns.shape)
        scores[entries] += (weights * (columns != NO_INDEX)).sum(axis=1)
    return find_top_columns(replace_values(incidence, scores), 1)[:, 0]
