"""Ranked retrieval of experts, similar authors and similar papers, with supporting evidence."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from collegia._utils.sparse import (
    NO_INDEX,
    build_incidence_matrix,
    compute_reciprocals,
    count_row_entries,
    find_top_columns,
    replace_values,
)
from collegia.affinity.index import Index
from collegia.affinity.keywords import explain_pairs, gather_lists, list_top_terms
from collegia.affinity.vectors import Vectors
from collegia.errors import UserError

TOP_PAPER_COUNT = 3
PROFILE_WEIGHT = 0.5
SCORE_DECIMALS = 6
AUTHORS_PER_BATCH = 1000


def select_top(scores: np.ndarray, is_eligible: np.ndarray, top: int) -> np.ndarray:
    """Return the `top` eligible rows that score above 0, best first; with `top` 0, all eligible.

    >>> select_top(np.array([0.1, 0.0, 0.5, 0.9]), np.array([True, True, True, False]), 5).tolist()
    [2, 0]
    """
    if top < 0:
        raise UserError(f"top: {top} is negative. Expected a number of hits, or 0 for all.")
    scores = round_scores(scores)
    rows = np.flatnonzero(is_eligible & (scores > 0) if top else is_eligible)
    if 0 < top < len(rows):
        rows = rows[scores[rows] >= np.partition(scores[rows], -top)[-top]]
    return rows[np.argsort(-scores[rows], kind="stable")][: top or None]


def round_scores(scores: np.ndarray) -> np.ndarray:
    """Round off floating-point error, so that equal scores tie."""
    return scores.astype(float).round(SCORE_DECIMALS)


def score_expertise(index: Index, queries: Vectors) -> tuple[np.ndarray, np.ndarray]:
    """Score every author's expertise on each query.

    From the cosines of a query with an author's papers and profile,

        relevance = mean of the top 3 papers + profile / 2
        x = activity · relevance / sqrt(mean relevance of all authors)
        score = x / (1 + x)

    Further papers count only through the normalized profile, so productivity alone raises no score.
    The divisor does not affect the ranking for one query. It makes an author's scores comparable
    between queries, since a query of generic phrases is moderately similar to every author.

    Parameters
    ----------
    index
        The corpus's index.
    queries
        The result of `index.encode_queries`.

    Returns
    -------
    ndarray
        The authors x queries scores, in [0, 1).
    ndarray
        The papers x queries cosines.
    """
    paper_cosines = np.ascontiguousarray(queries.compute_products(index.postings).T)
    relevance = average_top_cosines(index.catalogue.incidence, paper_cosines)
    relevance += PROFILE_WEIGHT * index.aggregate_cosines(paper_cosines).clip(0)
    means = relevance.sum(axis=0, dtype=float) / max(len(relevance), 1)
    query_weights = compute_reciprocals(np.sqrt(means, dtype=np.float32))
    relevance *= index.catalogue.activity_weights[:, None] * query_weights
    return relevance / (1 + relevance), paper_cosines


def average_top_cosines(incidence: csr_array, paper_cosines: np.ndarray) -> np.ndarray:
    """Return the mean of each author's `TOP_PAPER_COUNT` largest cosines, padded with zeros.

    >>> incidence = csr_array([[1, 1, 1, 1], [1, 0, 0, 0]])
    >>> average_top_cosines(incidence, np.array([[3.0], [1], [4], [5]])).tolist()
    [[4.0], [1.0]]
    """
    sizes = count_row_entries(incidence)
    order = np.argsort(-sizes, kind="stable")
    starts = incidence.indptr[order]
    top = np.zeros((TOP_PAPER_COUNT, len(sizes), paper_cosines.shape[1]), paper_cosines.dtype)
    # An insertion sort, vectorised over the authors who have an n-th paper: a prefix of `order`.
    for n, author_count in enumerate(len(sizes) - np.bincount(sizes).cumsum()[:-1]):
        cosines = paper_cosines[incidence.indices[starts[:author_count] + n]]
        for slot in top[: n + 1, :author_count]:
            displaced = np.minimum(slot, cosines)
            np.maximum(slot, cosines, out=slot)
            cosines = displaced
    means = np.empty_like(top[0])
    means[order] = top.mean(axis=0)
    return means


def explain_experts(
    index: Index, query: Vectors, paper_cosines: np.ndarray, authors: np.ndarray
) -> dict[str, pa.ListArray]:
    """Return columns of the top papers of `authors` for one `query`, and of the shared terms."""
    incidence, papers = index.catalogue.incidence[authors], index.catalogue.papers
    cosines = replace_values(incidence, paper_cosines[incidence.indices])
    top_papers = find_top_columns(cosines, TOP_PAPER_COUNT)
    rows, ranks = np.nonzero(top_papers != NO_INDEX)
    top_incidence = build_incidence_matrix(rows, top_papers[rows, ranks], incidence.shape)
    terms = query.tfidf.indices
    products = (top_incidence @ index.postings.tfidf[:, terms]).multiply(query.tfidf.data).tocsr()
    return {
        "terms": list_top_terms(products, index.vocabulary.labels.take(terms)),
        "paper_ids": gather_lists(top_papers, papers["paper_id"], TOP_PAPER_COUNT),
        "titles": gather_lists(top_papers, papers["title"], TOP_PAPER_COUNT),
    }


def explain_similar_authors(index: Index, author: int, neighbours: np.ndarray) -> pa.Table:
    """Return the terms that each of `neighbours` shares with `author`, and a paper of each."""
    papers, vectors = index.catalogue.papers, index.paper_vectors

    def explain_batch(batch: np.ndarray) -> pa.Table:
        incidence = index.catalogue.incidence[np.append(author, batch)]
        profiles = vectors.build_profiles(incidence).tfidf
        pairs = np.zeros(len(batch), int), np.arange(len(batch)) + 1
        terms, source_papers, target_papers = explain_pairs(
            profiles, incidence, vectors.tfidf, index.vocabulary.labels, pairs
        )
        return pa.table(
            {
                "terms": terms,
                "paper_id": papers["paper_id"].take(target_papers),
                "title": papers["title"].take(target_papers),
                "own_paper_id": papers["paper_id"].take(source_papers),
                "own_title": papers["title"].take(source_papers),
            }
        )

    batches = np.array_split(neighbours, len(neighbours) // AUTHORS_PER_BATCH + 1)
    return pa.concat_tables(map(explain_batch, batches))


def rank_similar_papers(index: Index, paper: int, top: int) -> pa.Table:
    papers, query = index.catalogue.papers, index.paper_vectors[np.array([paper])]
    similarities = query.compute_products(index.postings)[0].clip(0, 1)
    neighbours = select_top(similarities, np.arange(len(papers)) != paper, top)
    products = index.paper_vectors.tfidf[neighbours].multiply(query.tfidf.toarray()).tocsr()
    rows = papers.select(["paper_id", "year", "title"]).take(neighbours)
    rows = rows.append_column("score", pa.array(round_scores(similarities[neighbours])))
    return rows.append_column("terms", list_top_terms(products, index.vocabulary.labels))
