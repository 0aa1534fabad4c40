"""Vectors of papers, queries and profiles: tf-idf weights and optional sentence embeddings."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csc_array, csr_array

from collegia._utils.progress import Progress
from collegia._utils.sparse import compute_reciprocals, divide_rows
from collegia.affinity.tfidf import compute_row_norms
from collegia.errors import UserError

EMBEDDING_BATCH_SIZE = 512


@dataclass(frozen=True)
class Vectors:
    """Row vectors with a sparse and a dense part. Without a model, `embeddings` has no columns.

    The inner product is `(1 - embedding_share)` times that of `tfidf`, plus `embedding_share`
    times that of `embeddings`.
    """

    tfidf: csr_array | csc_array
    embeddings: np.ndarray
    embedding_share: float

    @classmethod
    def from_tfidf(cls, tfidf: csr_array | csc_array) -> Vectors:
        return cls(tfidf, np.zeros((tfidf.shape[0], 0), np.float32), 0.0)

    def __len__(self) -> int:
        return self.tfidf.shape[0]

    def __getitem__(self, rows: np.ndarray | slice) -> Vectors:
        return Vectors(self.tfidf[rows], self.embeddings[rows], self.embedding_share)

    def to_csc(self) -> Vectors:
        """Return the vectors as an inverted index: the fast layout for `other` in products."""
        return replace(self, tfidf=self.tfidf.tocsc())

    def compute_products(self, other: Vectors) -> np.ndarray:
        """Return the dense `len(self)` x `len(other)` matrix of inner products."""
        products = (self.tfidf @ other.tfidf.T).toarray()
        if self.embedding_share:
            products *= 1 - self.embedding_share
            products += self.embedding_share * (self.embeddings @ other.embeddings.T)
        return products

    def compute_norms(self, tfidf_norms: np.ndarray | None = None) -> np.ndarray:
        share = self.embedding_share
        tfidf_norms = compute_row_norms(self.tfidf) if tfidf_norms is None else tfidf_norms
        squares = (1 - share) * tfidf_norms**2 + share * (self.embeddings**2).sum(axis=1)
        return np.sqrt(squares, dtype=np.float32)

    def build_profiles(self, incidence: csr_array) -> Vectors:
        """Return the normalized sum of the vectors that each row of `incidence` selects."""
        tfidf = incidence @ self.tfidf.tocsr()
        tfidf.sort_indices()
        sums = Vectors(tfidf, incidence @ self.embeddings, self.embedding_share)
        norms = sums.compute_norms()
        embeddings = sums.embeddings * compute_reciprocals(norms)[:, None]
        return Vectors(divide_rows(tfidf, norms), embeddings, self.embedding_share)


def embed_texts(texts: pa.ChunkedArray, model_name: str) -> np.ndarray:
    """Return a unit vector for each text, and a zero vector for a text with no letters."""
    model = _load_model(model_name)
    progress = Progress("Embedding texts", len(texts))
    batches = []
    for start in range(0, len(texts), EMBEDDING_BATCH_SIZE):
        batch = [text.strip(" ;") for text in texts.slice(start, EMBEDDING_BATCH_SIZE).to_pylist()]
        vectors = model.encode(batch, normalize_embeddings=True, show_progress_bar=False)
        batches.append(vectors * np.array([any(map(str.isalpha, text)) for text in batch])[:, None])
        progress.advance(len(batch))
    return np.vstack(batches or [np.zeros((0, 1))], dtype=np.float32)


@cache
def _load_model(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise UserError(
            "affinity.embedding_model needs the embeddings extra. Install it with "
            "`pip install sentence-transformers`."
        ) from error
    try:
        return SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise UserError(
            f"affinity.embedding_model: cannot load {name!r}. Expected a model name on the Hugging "
            f"Face Hub, or the absolute path of a model directory.\n{str(error).partition('\n')[0]}"
        ) from error
