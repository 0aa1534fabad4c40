"""The k nearest neighbours of each profile by cosine, among co-authors and among non-co-authors.

A neighbour is encoded as a 64-bit key: the similarity in millionths in the high half, and
`(row - neighbour) % row_count` in the low half. Keys therefore sort by similarity, and each row
breaks ties differently, so that low indices do not become hubs. The key 0 is padding.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from collegia._utils.blocks import map_row_blocks
from collegia._utils.sparse import NO_INDEX
from collegia.affinity.vectors import Vectors

SIMILARITY_SCALE = 10**6
MAX_EXACT_ROWS = 5_000
CELLS_PER_BLOCK = 2**21
RECALL_SAMPLE_SIZE = 100


@dataclass(frozen=True)
class Neighbours:
    """`keys[row, 0]` holds the row's nearest non-co-authors, and `keys[row, 1]` its co-authors."""

    keys: np.ndarray

    def select_nearest(self, count: int) -> np.ndarray:
        return _select_top_keys(self.keys.reshape(len(self.keys), 2 * self.keys.shape[2]), count)

    def select_non_coauthors(self, count: int) -> np.ndarray:
        return _select_top_keys(self.keys[:, 0], count)


def find_neighbours(
    profiles: Vectors, incidence: csr_array, count: int, *, exact: bool = False, threads: int = 1
) -> tuple[Neighbours, dict[str, Any]]:
    """Find the nearest co-authors and non-co-authors of each profile.

    Parameters
    ----------
    profiles
        Unit vectors.
    incidence
        The profiles x papers matrix. Two rows that share a column are co-authors.
    count
        The number of neighbours of each kind.
    exact
        Compare all pairs, even beyond `MAX_EXACT_ROWS` profiles. Embeddings imply this.
    threads
        The number of threads.

    Returns
    -------
    Neighbours
        The neighbours' keys, in no particular order.
    dict
        The `method`, and for the pruned search its `recall` on a sample of `checked` rows.
    """
    size = len(profiles)
    if exact or profiles.embedding_share or size <= MAX_EXACT_ROWS:
        neighbours = find_exact_neighbours(profiles, incidence, np.arange(size), count, threads)
        return neighbours, {"method": "exact"}
    from collegia.affinity.pruned_search import compute_pair_products, find_candidates  # numba

    # The sample is searched a second time with no budget, as the reference for the recall.
    sample = np.linspace(0, size - 1, RECALL_SAMPLE_SIZE).astype(int)
    rows = np.concatenate([np.arange(size), sample]).astype(np.int32)
    is_unlimited = np.arange(len(rows)) >= size
    targets = find_candidates(profiles.tfidf, incidence, rows, is_unlimited, count, threads)
    mask = targets != NO_INDEX
    sources, targets = np.repeat(rows, mask.sum(axis=(1, 2))), targets[mask]
    cosines = compute_pair_products(profiles.tfidf, sources, targets, threads)
    keys = np.zeros(mask.shape, np.int64)
    keys[mask] = _encode_keys(cosines, sources, targets, size)
    keys.sort()
    keys = keys[:, :, -count:].copy()
    recall = compute_recall(
        Neighbours(keys[sample]).select_nearest(count),
        Neighbours(keys[size:]).select_nearest(count),
    )
    search = {"method": "pruned", "recall": round(recall, 3), "checked": len(sample)}
    return Neighbours(keys[:size]), search


def find_exact_neighbours(
    profiles: Vectors, incidence: csr_array, rows: np.ndarray, count: int, threads: int = 1
) -> Neighbours:
    """Compare `rows` with every profile by brute force, a block of rows at a time."""
    size, postings, paper_rows = len(profiles), profiles.to_csc(), incidence.T.tocsr()

    def search_block(block: np.ndarray) -> np.ndarray:
        cosines = profiles[block].compute_products(postings)
        keys = _encode_keys(cosines, block[:, None], np.arange(size), size)
        keys[np.arange(len(block)), block] = 0
        is_coauthor = (incidence[block] @ paper_rows).toarray() > 0
        masks = ~is_coauthor, is_coauthor
        return np.stack([_select_top_keys(keys * mask, count) for mask in masks], axis=1)

    block_size = max(1, CELLS_PER_BLOCK // max(size, 1))
    blocks = map_row_blocks("Comparing profiles", search_block, rows, block_size, threads)
    return Neighbours(np.concatenate([np.zeros((0, 2, count), np.int64), *blocks]))


def decode_keys(keys: np.ndarray, min_similarity: float) -> tuple[np.ndarray, ...]:
    """Return the sources, targets and similarities in `keys`, which has a row for each profile."""
    similarities = (keys >> 32) / SIMILARITY_SCALE
    sources, columns = np.nonzero((keys > 0) & (similarities >= min_similarity))
    targets = (sources - (keys[sources, columns] & 0xFFFFFFFF)) % max(len(keys), 1)
    return sources, targets, similarities[sources, columns]


def compute_recall(keys: np.ndarray, exact_keys: np.ndarray) -> float:
    """Return the share of `exact_keys` that `keys` retrieves. A tied neighbour counts as a hit."""
    thresholds = np.where(exact_keys > 0, exact_keys >> 32, SIMILARITY_SCALE).min(axis=1)
    hit_count = np.count_nonzero((keys > 0) & (keys >> 32 >= thresholds[:, None] - 1))
    return float(hit_count / np.count_nonzero(exact_keys)) if exact_keys.any() else 1.0


def _encode_keys(
    cosines: np.ndarray, sources: np.ndarray, targets: np.ndarray, size: int
) -> np.ndarray:
    keys = np.rint(cosines.clip(0, 1) * SIMILARITY_SCALE).astype(np.int64)
    keys <<= 32
    keys |= (sources - targets) % size * (keys > 0)
    return keys


def _select_top_keys(keys: np.ndarray, count: int) -> np.ndarray:
    """Return each row's `count` largest keys in descending order."""
    padded = np.pad(keys, ((0, 0), (max(count + 1 - keys.shape[1], 0), 0)))
    padded.partition(-count - 1)
    return np.sort(padded[:, padded.shape[1] - count :])[:, ::-1]
