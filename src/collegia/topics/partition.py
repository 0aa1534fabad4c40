"""Partitioning a corpus into cells that threads can sample in parallel.

The tokens are split into equal shards, and the vocabulary into as many blocks. A cell holds the
tokens of one shard whose words are in one block, so cells that differ in both share no word. They
may share an author, so each shard has a replica of that author's counts, and the replicas are
synchronized after every sweep. The partition does not depend on the number of threads.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from collegia._utils.arrays import concatenate_ranges, get_segment_starts
from collegia.topics.documents import Documents

MAX_SHARDS = 8
MIN_TOKENS_PER_CELL = 20_000


@dataclass(frozen=True)
class Partition:
    """The tokens in sampling order. A document that spans shards has authorships in each."""

    cells: np.ndarray  # [shard, block] is the start and stop index of the cell's tokens
    words: np.ndarray  # each token's row of n_wk
    first_authorships: np.ndarray  # the first authorship of each token's document
    word_rows: np.ndarray  # each word ID's row of n_wk
    authorships: np.ndarray  # with the columns that `gibbs` declares
    original_authorships: np.ndarray  # each authorship's index in `Documents.authors`
    replica_rows: np.ndarray  # the rows of n_ak of the authors in several shards, by author
    replica_offsets: np.ndarray  # the bounds of each such author in `replica_rows`

    @property
    def shard_count(self) -> int:
        return len(self.cells)


def partition_corpus(documents: Documents, batch_size: int) -> Partition:
    """Partition `documents`, and order each cell for sampling `batch_size` tokens at a time."""
    shard_count = MAX_SHARDS
    while shard_count > 1 and len(documents.words) < shard_count**2 * MIN_TOKENS_PER_CELL:
        shard_count //= 2
    chunk_documents, chunk_shards, starts, lengths = _split_documents(documents, shard_count)

    author_counts = documents.author_counts[chunk_documents]
    first_authorships = get_segment_starts(author_counts)
    original_starts = get_segment_starts(documents.author_counts)[chunk_documents]
    original_authorships = concatenate_ranges(original_starts, author_counts)
    authors = documents.authors[original_authorships].astype(np.int64)
    # n_ak has one row per (author, shard), in the order of first use.
    rows, row_keys = pd.factorize(authors * MAX_SHARDS + np.repeat(chunk_shards, author_counts))
    bylines = np.repeat([first_authorships, author_counts], author_counts, axis=1)

    word_rows, block_stops = _split_vocabulary(documents, shard_count)
    cell_words, cell_authorships = [], []
    for shard in range(shard_count):
        in_shard = chunk_shards == shard
        words = word_rows[documents.words[concatenate_ranges(starts[in_shard], lengths[in_shard])]]
        blocks = np.searchsorted(block_stops, words, side="right")
        keys = np.repeat(first_authorships[in_shard], lengths[in_shard]) << 32 | words
        for block in range(shard_count):
            cell_keys = _interleave_tokens(np.sort(keys[blocks == block]), batch_size)
            cell_words.append(cell_keys.astype(np.uint32))
            cell_authorships.append((cell_keys >> 32).astype(np.uint32))
    offsets = np.cumsum([0, *map(len, cell_words)])

    row_authors = row_keys // MAX_SHARDS
    row_counts = np.unique_counts(row_authors).counts
    return Partition(
        cells=np.column_stack([offsets[:-1], offsets[1:]]).reshape(shard_count, shard_count, 2),
        words=np.concatenate(cell_words),
        first_authorships=np.concatenate(cell_authorships),
        word_rows=word_rows,
        authorships=np.column_stack([rows, *bylines]).astype(np.uint32),
        original_authorships=original_authorships,
        replica_rows=np.argsort(row_authors, kind="stable")[np.repeat(row_counts > 1, row_counts)],
        replica_offsets=np.cumsum(np.append(0, row_counts[row_counts > 1])),
    )


def _split_documents(documents: Documents, shard_count: int) -> tuple[np.ndarray, ...]:
    """Split documents at shard boundaries. Return each chunk's document, shard, start and length.

    Documents are ordered by their most prolific author, so that few authors are in several shards.
    """
    author_keys = np.bincount(documents.authors)[documents.authors] << 32 | documents.authors
    document_keys = np.maximum.reduceat(author_keys, get_segment_starts(documents.author_counts))
    order = np.argsort(document_keys, kind="stable")
    token_count = len(documents.words)
    document_starts = get_segment_starts(documents.lengths[order])
    shard_starts = np.arange(shard_count) * token_count // shard_count
    boundaries = np.union1d(document_starts[document_starts < token_count], shard_starts)
    ranks = np.searchsorted(document_starts, boundaries, side="right") - 1
    shards = np.searchsorted(shard_starts, boundaries, side="right") - 1
    offsets = boundaries - document_starts[ranks]
    starts = get_segment_starts(documents.lengths)[order[ranks]] + offsets
    return order[ranks], shards, starts, np.diff(boundaries, append=token_count)


def _split_vocabulary(documents: Documents, block_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's row of n_wk, and the row at which each block stops.

    To balance the blocks, words are assigned by descending frequency in serpentine order.
    """
    frequencies = np.bincount(documents.words, minlength=documents.vocabulary_size)
    order = np.argsort(-frequencies, kind="stable")
    blocks = np.resize(np.r_[0:block_count, block_count - 1 : -1 : -1], len(order))
    word_rows = np.argsort(order[np.argsort(blocks, kind="stable")])
    return word_rows, np.cumsum(np.bincount(blocks, minlength=block_count))


def _interleave_tokens(tokens: np.ndarray, batch_size: int) -> np.ndarray:
    """Reorder `tokens` so that those in one batch come from distant positions.

    >>> _interleave_tokens(np.arange(7), 2).tolist()
    [0, 3, 1, 4, 2, 5, 6]
    """
    stop = len(tokens) - len(tokens) % batch_size
    return np.append(tokens[:stop].reshape(batch_size, -1).T, tokens[stop:])
