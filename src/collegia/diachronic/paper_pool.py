"""The papers of two periods, and random reassignments of them to the periods."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from collegia._utils.arrays import BoolArray, IntArray, find_indices
from collegia._utils.sparse import build_incidence_matrix, factorize_labels


@dataclass(frozen=True)
class PaperPool:
    """The papers of a source and a target period, sorted by ID.

    Parameters
    ----------
    paper_ids
        The ID of each row.
    authorships
        The papers x authors incidence matrix.
    is_capped
        The mask of the papers that have too many authors to add edges.
    in_source, in_target
        The masks of each period's papers. Both are true where the periods overlap.
    """

    paper_ids: pd.Index
    authorships: csr_array
    is_capped: BoolArray
    in_source: BoolArray
    in_target: BoolArray

    @classmethod
    def from_bylines(
        cls, source: pd.DataFrame, target: pd.DataFrame, author_ids: pa.Array | None = None
    ) -> Self:
        """Pool two byline tables. Columns are `author_ids`, by default both periods' sorted IDs."""
        bylines = pd.concat([source, target], ignore_index=True)
        rows, paper_ids = factorize_labels(bylines["paper_id"])
        if author_ids is None:
            _, author_ids = factorize_labels(bylines["author_id"])
        columns = find_indices(bylines["author_id"], author_ids)

        def mask_papers(indices: IntArray) -> BoolArray:
            return np.bincount(indices, minlength=len(paper_ids)) > 0

        return cls(
            paper_ids,
            build_incidence_matrix(rows, columns, (len(paper_ids), len(author_ids))),
            mask_papers(
                rows[bylines["capped"].to_numpy(bool)] if "capped" in bylines else rows[:0]
            ),
            mask_papers(rows[: len(source)]),
            mask_papers(rows[len(source) :]),
        )

    @property
    def is_exclusive(self) -> BoolArray:
        """The mask of the papers that are in only one of the periods."""
        return self.in_source != self.in_target

    def permute_periods(self, seed: int) -> Self:
        """Shuffle the exclusive papers between the periods, which keep their paper counts."""
        order = np.arange(len(self.paper_ids))
        order[self.is_exclusive] = np.random.default_rng(seed).permutation(order[self.is_exclusive])
        return replace(self, in_source=self.in_source[order], in_target=self.in_target[order])

    def count_papers_by_author(self, paper_mask: BoolArray) -> IntArray:
        return self.authorships.T @ paper_mask.astype(np.int64)

    def select_uncapped(self, paper_mask: BoolArray) -> csr_array:
        """Return the rows of `authorships` that are in `paper_mask` and add edges."""
        return self.authorships[np.flatnonzero(paper_mask & ~self.is_capped)]
