"""Covers. A cover is a set of communities, stored as a communities x authors sparse matrix.

Row r is the community with ID r + 1, and each stored entry is a membership. Communities may
overlap, and need not contain every author. Column indices are sorted within each row.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from collegia._utils.arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    enumerate_segments,
    get_segment_starts,
    search_sorted_keys,
    sort_indices_stably,
)
from collegia._utils.sparse import (
    build_incidence_matrix,
    count_column_entries,
    count_row_entries,
    get_entry_rows,
)

Covers = dict[str, csr_array]  # by method


@dataclass(frozen=True)
class ScoredCover:
    """A cover with the scores that matching needs, and cached indices of its memberships.

    Per-membership arrays are in the order of `matrix.data`. Per-community arrays are indexed by
    community ID, so their element 0 is unused. Covers that are compared share their author indices.

    Parameters
    ----------
    matrix
        The cover. Its values are the feature F-measures (FF) of the memberships.
    salient
        The mask of the salient memberships.
    paper_counts
        Each author's number of papers in the period, whether or not they are in a community.
    """

    matrix: csr_array
    salient: BoolArray
    paper_counts: IntArray

    @property
    def ff(self) -> FloatArray:
        return self.matrix.data

    @cached_property
    def community_ids(self) -> IntArray:
        """The community of each membership."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def authors(self) -> IntArray:
        """The author of each membership."""
        return self.matrix.indices.astype(np.int64)

    @cached_property
    def sizes(self) -> IntArray:
        return np.append(0, count_row_entries(self.matrix))

    @cached_property
    def is_active(self) -> BoolArray:
        """The mask of the authors who publish in the period."""
        return self.paper_counts > 0

    @cached_property
    def membership_counts(self) -> IntArray:
        """Each author's number of communities."""
        return count_column_entries(self.matrix)

    @cached_property
    def _author_index(self) -> tuple[IntArray, IntArray]:
        return get_segment_starts(self.membership_counts), sort_indices_stably(self.authors)

    def list_memberships(
        self, authors: IntArray, counts: IntArray | BoolArray
    ) -> tuple[IntArray, IntArray]:
        """Return (i, membership index) for the first `counts[i]` memberships of `authors[i]`."""
        indices, offsets = enumerate_segments(counts)
        starts, memberships = self._author_index
        return indices, memberships[starts[authors[indices]] + offsets]

    def find_memberships(self, community_ids: IntArray, authors: IntArray) -> IntArray:
        """Return the membership index of each (community, author) pair, or -1 if it is absent."""
        stride = len(self.paper_counts)
        keys = self.community_ids * stride + self.authors
        return search_sorted_keys(keys, community_ids * stride + authors)

    def sum_by_community(self, values: np.ndarray) -> FloatArray:
        return np.bincount(self.community_ids, values, len(self.sizes)).astype(float)

    def count_returning(self, other: ScoredCover) -> FloatArray:
        """Count the members of each community who are active in the period of `other`."""
        return self.sum_by_community(other.is_active[self.authors])


def build_cover(labels: np.ndarray, members: np.ndarray, author_count: int) -> csr_array:
    """Return the cover in which `members[i]` is in the community `labels[i]`.

    Communities are sorted by descending size, and then lexicographically by their members.

    >>> build_cover(np.array([7, 7, 3, 3, 3]), np.array([0, 1, 1, 2, 3]), 4).toarray().tolist()
    [[0, 1, 1, 1], [1, 1, 0, 0]]
    """
    cover = build_incidence_matrix(labels, members, (int(labels.max(initial=0)) + 1, author_count))
    packed = cover.indices.astype(">u4").tobytes()  # Big-endian bytes sort in numeric order.
    ends = (cover.indptr.astype(np.int64) * 4).tolist()
    rows = np.flatnonzero(count_row_entries(cover)).tolist()
    rows.sort(key=lambda row: (ends[row] - ends[row + 1], packed[ends[row] : ends[row + 1]]))
    return cover[np.array(rows, np.int32)]


def build_sorted_cover(
    community_ids: np.ndarray, members: np.ndarray, values: np.ndarray, author_count: int
) -> csr_array:
    """Return the cover of distinct memberships that are sorted by community and then by member."""
    indptr = np.cumsum(np.bincount(community_ids, minlength=1), dtype=np.int32)
    return csr_array((values, members.astype(np.int32), indptr), (len(indptr) - 1, author_count))


def build_empty_cover(author_count: int) -> csr_array:
    return csr_array((0, author_count), dtype=np.int32)


def tabulate_cover(cover: csr_array, author_ids: pd.Index) -> pd.DataFrame:
    """Return the `community` and `author_id` of each membership."""
    return pd.DataFrame(
        {"community": get_entry_rows(cover) + 1, "author_id": author_ids.take(cover.indices)}
    )


def extract_covers(
    members: pd.DataFrame,
    author_ids: pd.Index,
    methods: Iterable[str] = (),
    replicate: int | None = None,
) -> Covers:
    """Return the cover of each method in the table `members`, and of `methods` even if empty."""
    if replicate is not None:
        members = members[members["replicate"] == replicate]
    covers = {method: build_empty_cover(len(author_ids)) for method in methods}
    rows, columns = (
        members["community"].to_numpy() - 1,
        author_ids.get_indexer(members["author_id"]),
    )
    for method, indices in members.groupby("method").indices.items():
        shape = rows[indices].max() + 1, len(author_ids)
        covers[method] = build_incidence_matrix(rows[indices], columns[indices], shape)
    return covers


def concatenate_frames(frames: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def concatenate_methods(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Concatenate `frames`, with their keys in a column `method`."""
    return concatenate_frames([frame.assign(method=method) for method, frame in frames.items()])
