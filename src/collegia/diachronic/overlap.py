"""The members that the communities of two covers share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from collegia._utils.arrays import BoolArray, FloatArray, IntArray, mark_first_occurrences
from collegia.communities.cover import ScoredCover


@dataclass(frozen=True)
class Overlaps:
    """Pairs of a source and a target community, with one entry per member that a pair shares.

    Parameters
    ----------
    source_ids, target_ids
        The communities of each pair. Pairs are sorted by source and then by target.
    entry_pairs
        The pair of each entry.
    source_entries, target_entries
        Each entry's membership index in the source cover and in the target cover.
    """

    source_ids: IntArray
    target_ids: IntArray
    entry_pairs: IntArray
    source_entries: IntArray
    target_entries: IntArray

    @classmethod
    def from_entries(
        cls,
        source: ScoredCover,
        target: ScoredCover,
        source_entries: IntArray,
        target_entries: IntArray,
    ) -> Self:
        stride = len(target.sizes)
        keys = source.community_ids[source_entries] * stride + target.community_ids[target_entries]
        pairs, entry_pairs = np.unique(keys, return_inverse=True)
        return cls(*np.divmod(pairs, stride), entry_pairs, source_entries, target_entries)

    @cached_property
    def shared_counts(self) -> FloatArray:
        return self.sum_by_pair(np.ones(len(self.entry_pairs)))

    def sum_by_pair(self, values: np.ndarray) -> FloatArray:
        return np.bincount(self.entry_pairs, values, len(self.source_ids)).astype(float)

    def filter_pairs(self, mask: BoolArray) -> Overlaps:
        entry_mask = mask[self.entry_pairs]
        return Overlaps(
            self.source_ids[mask],
            self.target_ids[mask],
            (np.cumsum(mask) - 1)[self.entry_pairs[entry_mask]],
            self.source_entries[entry_mask],
            self.target_entries[entry_mask],
        )

    def compute_jaccard(self, source: ScoredCover, target: ScoredCover) -> FloatArray:
        total_sizes = source.sizes[self.source_ids] + target.sizes[self.target_ids]
        return self.shared_counts / (total_sizes - self.shared_counts)

    def compute_returning_shares(
        self, source: ScoredCover, target: ScoredCover, entry_mask: BoolArray | bool = True
    ) -> tuple[FloatArray, FloatArray]:
        """Return the masked entries' share of each side's returning members, weighted by papers.

        The denominator is at least half of its expectation at the period's rate of return.
        Otherwise two authors who join an entirely new group would count as all of its origin.
        """

        def compute_share(
            cover: ScoredCover, other: ScoredCover, ids: IntArray, entries: IntArray
        ) -> FloatArray:
            papers = cover.paper_counts[cover.authors]
            returning = papers * other.is_active[cover.authors]
            expected = cover.sum_by_community(papers) * returning.sum() / (papers.sum() or 1)
            totals = np.maximum(cover.sum_by_community(returning), expected / 2)
            return self.sum_by_pair(returning[entries] * entry_mask) / totals[ids]

        return (
            compute_share(source, target, self.source_ids, self.source_entries),
            compute_share(target, source, self.target_ids, self.target_entries),
        )


def find_all_overlaps(
    source: ScoredCover, target: ScoredCover, mask: BoolArray | bool = True
) -> Overlaps:
    """Return every pair that shares a member, counting only the source memberships in `mask`."""
    counts = target.membership_counts[source.authors] * mask
    return Overlaps.from_entries(source, target, *target.list_memberships(source.authors, counts))


def find_candidate_overlaps(source: ScoredCover, target: ScoredCover) -> Overlaps:
    """Return the pairs that share at least two members, or that are the same singleton.

    Such a pair shares a member other than the source's hub, so hubs are only looked up afterwards.
    The cost of an author in n communities of each cover is then linear in n, not quadratic.
    """
    hubs = _find_hubs(source, target)
    is_not_hub = np.arange(len(source.authors)) != hubs[source.community_ids]
    partial = find_all_overlaps(source, target, is_not_hub)
    source_entries = hubs[partial.source_ids]
    target_entries = target.find_memberships(partial.target_ids, source.authors[source_entries])
    [with_hub] = np.nonzero((source_entries >= 0) & (target_entries >= 0))
    pairs = Overlaps(
        partial.source_ids,
        partial.target_ids,
        np.concatenate([partial.entry_pairs, with_hub]),
        np.concatenate([partial.source_entries, source_entries[with_hub]]),
        np.concatenate([partial.target_entries, target_entries[with_hub]]),
    )
    is_identical = pairs.compute_jaccard(source, target) == 1
    return pairs.filter_pairs((pairs.shared_counts >= 2) | is_identical)


def _find_hubs(source: ScoredCover, target: ScoredCover) -> IntArray:
    """Return each source's membership whose author is in the most targets; -1 for a singleton."""
    target_counts, stride = target.membership_counts[source.authors], len(source.authors)
    max_keys = np.zeros(len(source.sizes), np.int64)
    np.maximum.at(max_keys, source.community_ids, target_counts * stride + np.arange(stride))
    return np.where(source.sizes > 1, max_keys % max(stride, 1), -1)


def find_counterparts(cover: ScoredCover, replicate: ScoredCover) -> IntArray:
    """Map each community to one of `replicate`, one to one by Jaccard similarity, or to 0."""
    pairs = find_candidate_overlaps(cover, replicate)
    order = np.argsort(-pairs.compute_jaccard(cover, replicate), kind="stable")
    mask = match_greedily(pairs.source_ids, pairs.target_ids, order)
    counterparts = np.zeros(len(cover.sizes), np.int64)
    counterparts[pairs.source_ids[mask]] = pairs.target_ids[mask]
    return counterparts


def match_greedily(left: IntArray, right: IntArray, order: IntArray) -> BoolArray:
    """Return a mask of the greedy bipartite matching of the edges (left[i], right[i]) in `order`.

    >>> match_greedily(np.array([0, 0, 1]), np.array([0, 1, 1]), np.array([1, 0, 2])).tolist()
    [False, True, False]
    """
    mask = np.zeros(len(left), bool)
    while len(order):
        lefts, rights = left[order], right[order]
        best = mark_first_occurrences(lefts) & mark_first_occurrences(rights)
        mask[order[best]] = True
        order = order[~(np.isin(lefts, lefts[best]) | np.isin(rights, rights[best]))]
    return mask
