"""The input of a topic model: documents as word IDs and author IDs."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from collegia._utils.arrays import get_segment_ids


@dataclass(frozen=True)
class Documents:
    """Document d has `lengths[d]` consecutive `words` and `author_counts[d]` consecutive `authors`.

    Each entry of `authors` is an authorship. An anonymous document has a placeholder author.
    """

    words: np.ndarray
    lengths: np.ndarray
    authors: np.ndarray
    author_counts: np.ndarray
    vocabulary_size: int

    @property
    def token_documents(self) -> np.ndarray:
        return get_segment_ids(self.lengths)

    @property
    def authorship_documents(self) -> np.ndarray:
        return get_segment_ids(self.author_counts)

    def filter_tokens(self, token_mask: np.ndarray) -> Documents:
        lengths = np.bincount(self.token_documents[token_mask], minlength=len(self.lengths))
        return replace(self, words=self.words[token_mask], lengths=lengths)

    def make_authors_distinct(self) -> Documents:
        """Give each authorship a separate author, since documents share no parameters in LDA."""
        return replace(self, authors=np.arange(len(self.authors)))


def flatten_lists(lists: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """Return the concatenated values of a list column, and the length of each list."""
    lengths = pc.list_value_length(lists).to_numpy().astype(np.int64)
    return pc.list_flatten(lists).to_numpy(), lengths


def build_documents(
    tokens: pa.Table, authorships: pd.DataFrame, vocabulary_size: int
) -> tuple[Documents, pd.DataFrame]:
    """Return the non-empty papers, and the `paper_id` and `author_id` of each of their authorships.

    `tokens` has `paper_id` and `words`. The `author_id` of a placeholder author is null.
    """
    tokens = tokens.filter(pc.greater(pc.list_value_length(tokens["words"]), 0))
    papers = tokens.select(["paper_id"]).to_pandas().reset_index(names="document")
    authorships = papers.merge(authorships[["paper_id", "author_id"]].drop_duplicates(), how="left")
    authorships = authorships.sort_values(["document", "author_id"], ignore_index=True)
    authors, author_ids = pd.factorize(authorships["author_id"], sort=True)
    is_anonymous = authors < 0
    authors[is_anonymous] = len(author_ids) + np.arange(is_anonymous.sum())
    author_counts = np.bincount(authorships["document"], minlength=len(papers))
    documents = Documents(*flatten_lists(tokens["words"]), authors, author_counts, vocabulary_size)
    return documents, authorships[["paper_id", "author_id"]]
