"""The search index: the papers' vectors, their vocabulary, and the author-paper matrix."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from collegia._utils.arrays import find_indices
from collegia._utils.sparse import build_incidence_matrix, compute_reciprocals, get_entry_rows
from collegia.affinity.keywords import list_top_terms
from collegia.affinity.tfidf import Vocabulary, compute_row_norms, fit_vocabulary, get_profile_texts
from collegia.affinity.vectors import Vectors

TERMS_PER_PAPER = 3
# Shrinks the mean embedding towards 0, since few papers estimate their field's mean poorly.
CENTROID_PSEUDOCOUNT = 20
HALF_LIFE_YEARS = 3

type Embedder = Callable[[pa.ChunkedArray], np.ndarray]


@dataclass(frozen=True)
class Catalogue:
    """Papers and authors, each sorted by ID, and the authors x papers `incidence` matrix."""

    papers: pa.Table
    authors: pa.Table
    incidence: csr_array

    @cached_property
    def paper_authors(self) -> csr_array:
        return self.incidence.T.tocsr()

    @cached_property
    def years(self) -> np.ndarray:
        return self.papers["year"].to_numpy().astype(float)

    @cached_property
    def recency_weights(self) -> np.ndarray:
        """Each paper's exponentially decaying weight: 1 in the corpus's last year, or undated."""
        years = self.years[~np.isnan(self.years)]
        # Unlike the maximum, a quantile is robust to mistyped years.
        last_year = np.quantile(years, 0.99, method="higher") if len(years) else 0
        ages = np.nan_to_num(last_year - self.years).clip(0, 100)
        return 0.5 ** (ages / HALF_LIFE_YEARS)

    @cached_property
    def activity_weights(self) -> np.ndarray:
        """Each author's weight, which decays from 1 to 0.5 with the age of their latest paper."""
        recency, incidence = np.zeros(len(self.authors)), self.incidence
        np.maximum.at(recency, get_entry_rows(incidence), self.recency_weights[incidence.indices])
        return ((1 + recency) / 2).astype(np.float32)

    def mask_coauthors(self, authors: np.ndarray) -> np.ndarray:
        """Return a mask of `authors` and all of their co-authors."""
        return self.incidence @ self.incidence[authors].sum(axis=0) > 0


@dataclass(frozen=True)
class Index:
    """`postings` holds the papers' vectors as an inverted index."""

    catalogue: Catalogue
    vocabulary: Vocabulary
    postings: Vectors
    embedder: Embedder | None = None

    @cached_property
    def paper_vectors(self) -> Vectors:
        """`postings` in row-major layout."""
        return replace(self.postings, tfidf=self.postings.tfidf.tocsr())

    def attach_embeddings(self, embeddings: np.ndarray, embedder: Embedder, share: float) -> Index:
        """Return a copy with `embeddings`, centred because a field's embeddings are anisotropic."""
        centroid = embeddings.sum(axis=0) / (len(embeddings) + CENTROID_PSEUDOCOUNT)

        def normalize_embeddings(vectors: np.ndarray) -> np.ndarray:
            centred = (vectors - centroid) * vectors.any(axis=1, keepdims=True)
            return centred * compute_reciprocals(np.linalg.norm(centred, axis=1, keepdims=True))

        return replace(
            self,
            postings=Vectors(self.postings.tfidf, normalize_embeddings(embeddings), share),
            embedder=lambda texts: normalize_embeddings(embedder(texts)),
        )

    def encode_queries(self, texts: pa.ChunkedArray) -> Vectors:
        tfidf = self.vocabulary.vectorize_texts(texts)
        if self.embedder is None:
            return Vectors.from_tfidf(tfidf)
        return Vectors(tfidf, self.embedder(texts), self.postings.embedding_share)

    def compute_similarities(self, author: int) -> np.ndarray:
        """Return the cosine of the profile of `author` with every author's profile."""
        profile = self.paper_vectors.build_profiles(self.catalogue.incidence[[author]])
        return self.aggregate_cosines(profile.compute_products(self.postings).T)[:, 0].clip(0, 1)

    def aggregate_cosines(self, paper_cosines: np.ndarray) -> np.ndarray:
        """Convert papers x queries cosines to author profiles x queries cosines."""
        return (self.catalogue.incidence @ paper_cosines) * self._inverse_profile_norms[:, None]

    @cached_property
    def _inverse_profile_norms(self) -> np.ndarray:
        catalogue = self.catalogue
        sums = replace(self.postings, embeddings=catalogue.incidence @ self.postings.embeddings)
        return compute_reciprocals(sums.compute_norms(catalogue.authors["length"].to_numpy()))


def build_index(
    papers: pa.Table,
    authors: pa.Table,
    authorships: pa.Table,
    profile: str,
    stop_words: Collection[str],
) -> Index:
    """Build the tf-idf index of a corpus.

    Parameters
    ----------
    papers, authors, authorships
        The corpus's tables. Authorships of other papers or authors are ignored.
    profile
        The fields to index: `T` (title), `T+K` (and keywords), `T+K+A` (and abstract) or `full`.
    stop_words
        Words that are not indexed.

    Returns
    -------
    Index
        An index without embeddings. Papers and authors are numbered by their rows.
    """
    vocabulary, tfidf = fit_vocabulary(get_profile_texts(papers, profile), stop_words)
    incidence = build_author_paper_matrix(papers, authors, authorships)
    papers = papers.select(["paper_id", "year", "title"]).append_column(
        "terms", list_top_terms(tfidf, vocabulary.labels, TERMS_PER_PAPER)
    )
    authors = authors.select(["author_id", "name", "spellings"]).append_column(
        "length", pa.array(compute_row_norms(incidence @ tfidf), pa.float64())
    )
    postings = Vectors.from_tfidf(tfidf).to_csc()
    return Index(Catalogue(papers, authors, incidence), vocabulary, postings)


def build_author_paper_matrix(
    papers: pa.Table, authors: pa.Table, authorships: pa.Table
) -> csr_array:
    rows = find_indices(authorships["author_id"], authors["author_id"])
    columns = find_indices(authorships["paper_id"], papers["paper_id"])
    is_known, shape = (rows >= 0) & (columns >= 0), (len(authors), len(papers))
    return build_incidence_matrix(rows[is_known], columns[is_known], shape).astype(np.float32)
