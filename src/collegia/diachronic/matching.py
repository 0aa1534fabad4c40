"""The rules that match the communities of two periods: `flow`, and the published rule."""

from collections.abc import Callable

import numpy as np

from collegia._utils.arrays import BoolArray, FloatArray, IntArray, sort_indices_stably
from collegia.communities.cover import ScoredCover
from collegia.diachronic.overlap import (
    Overlaps,
    find_all_overlaps,
    find_candidate_overlaps,
    match_greedily,
)

# A sum of shares that equals a threshold may be rounded to just below it.
TOLERANCE = 1e-9

MIN_SHARED_AUTHORS = 2
MIN_SHARE_SUM = 0.6
MIN_MATCHED_SHARE = 0.2

# For single-author matches.
MIN_RETENTION = 2 / 3
MAX_RETURNING_AUTHORS = 3

type MatchingRule = Callable[[ScoredCover, ScoredCover], Overlaps]


def match_by_flow(source: ScoredCover, target: ScoredCover) -> Overlaps:
    """Match communities by the flow of returning authors, who publish in both periods.

    Authors are weighted by their papers in each period. Two communities match if at least
    `MIN_SHARED_AUTHORS` authors flow from one to the other, and

        their share of the source's returning members + their share of the target's ≥ 0.6.

    A majority of one side suffices, as in a split or a merge, and so does a moderate share of both.
    Authors who enter or leave the field count on neither side, so turnover has no effect. A
    community whose matches sum to a share under `MIN_MATCHED_SHARE` loses all of them.

    Parameters
    ----------
    source, target
        The covers of the earlier and the later period. Their FF and salience are not used.

    Returns
    -------
    Overlaps
        The matching pairs.
    """
    pairs = find_candidate_overlaps(source, target)
    in_flow = _assign_memberships(pairs, pairs.compute_jaccard(source, target))
    source_shares, target_shares = pairs.compute_returning_shares(source, target, in_flow)
    # Only identical singletons share fewer than two members.
    mask = pairs.sum_by_pair(in_flow) >= np.minimum(MIN_SHARED_AUTHORS, pairs.shared_counts)
    mask &= source_shares + target_shares >= MIN_SHARE_SUM - TOLERANCE
    while True:
        matched_shares = np.minimum(
            np.bincount(pairs.source_ids, source_shares * mask)[pairs.source_ids],
            np.bincount(pairs.target_ids, target_shares * mask)[pairs.target_ids],
        )
        is_weak = mask & (matched_shares < MIN_MATCHED_SHARE - TOLERANCE)
        if not is_weak.any():
            return _add_single_author_matches(pairs.filter_pairs(mask), source, target)
        mask &= ~is_weak


def _assign_memberships(pairs: Overlaps, jaccard: FloatArray) -> BoolArray:
    """Return a mask of entries that uses each membership once, in the pair of highest `jaccard`.

    Otherwise an author who stays in two overlapping communities would count as moving between them.
    """
    ranks = np.argsort(np.lexsort((np.abs(pairs.source_ids - pairs.target_ids), -jaccard)))
    order = sort_indices_stably(ranks[pairs.entry_pairs])
    return match_greedily(pairs.source_entries, pairs.target_entries, order)


def _add_single_author_matches(
    matches: Overlaps, source: ScoredCover, target: ScoredCover
) -> Overlaps:
    """Add pairs of unmatched communities that share one author, if the periods justify it.

    One shared author is usually no evidence. It is evidence if most members leave the field, and
    `matches` retain `MIN_RETENTION` of those who return together with another member.
    """
    returning = source.count_returning(target)
    accompanied = returning[returning > 1].sum()
    is_retained = accompanied > 0 and matches.shared_counts.sum() >= MIN_RETENTION * accompanied
    if not is_retained or 2 * returning.sum() >= len(source.authors):
        return matches
    is_exclusive = (source.membership_counts == 1) & (target.membership_counts == 1)
    source_mask = _mask_unmatched(source, target, matches.source_ids)[source.community_ids]
    pairs = find_all_overlaps(source, target, source_mask & is_exclusive[source.authors])
    target_mask = _mask_unmatched(target, source, matches.target_ids)[pairs.target_ids]
    pairs = pairs.filter_pairs(target_mask & (pairs.shared_counts == 1))
    order = np.argsort(-np.multiply(*pairs.compute_returning_shares(source, target)), stable=True)
    pairs = pairs.filter_pairs(match_greedily(pairs.source_ids, pairs.target_ids, order))
    return Overlaps.from_entries(
        source,
        target,
        np.concatenate([matches.source_entries, pairs.source_entries]),
        np.concatenate([matches.target_entries, pairs.target_entries]),
    )


def _mask_unmatched(cover: ScoredCover, other: ScoredCover, matched_ids: IntArray) -> BoolArray:
    """Return a mask of the communities in `cover` that may match through a single author.

    They are absent from `matched_ids`, most of their members have at least two papers, and at most
    `MAX_RETURNING_AUTHORS` of them are active in `other`.
    """
    is_established = 2 * cover.sum_by_community(cover.paper_counts[cover.authors] > 1) > cover.sizes
    is_unmatched = np.bincount(matched_ids, minlength=len(cover.sizes)) == 0
    return is_established & is_unmatched & (cover.count_returning(other) <= MAX_RETURNING_AUTHORS)


def match_as_published(source: ScoredCover, target: ScoredCover) -> Overlaps:
    """Match communities by the probabilities of their kernels.

    PA(s) is the mean of P(t|s) over the t that share a kernel with s, or 0 if none does. A pair
    matches if, in both directions, P ≥ PA(s) and P ≥ the mean of PA plus its standard deviation.
    The paper has >, under which a community with one partner could never match.

    Parameters
    ----------
    source, target
        The covers of the earlier and the later period.

    Returns
    -------
    Overlaps
        The matching pairs.

    References
    ----------
    Dugué, Tebbakh, Cuxac and Lamirel (2015). Feature selection and complex networks methods for an
    analysis of collaboration evolution in science. ISKO 2015.
    """
    pairs = find_all_overlaps(source, target)
    pairs = pairs.filter_pairs(pairs.sum_by_pair(mask_kernels(pairs, source, target)) > 0)
    if not len(pairs.source_ids):
        return pairs
    forward, backward = compute_probabilities(pairs, source, target)
    return pairs.filter_pairs(
        _mask_above_thresholds(forward, pairs.source_ids, source.sizes)
        & _mask_above_thresholds(backward, pairs.target_ids, target.sizes)
    )


def mask_kernels(pairs: Overlaps, source: ScoredCover, target: ScoredCover) -> BoolArray:
    """Return a mask of the entries in their pair's kernel: those salient on both sides."""
    return source.salient[pairs.source_entries] & target.salient[pairs.target_entries]


def compute_probabilities(
    pairs: Overlaps, source: ScoredCover, target: ScoredCover, *, all_members: bool = False
) -> tuple[FloatArray, FloatArray]:
    """Return P(t|s) and P(s|t). With `all_members`, every member is treated as salient.

    P(t|s) = Σ FF_t(v) over the kernel of s and t / Σ FF_t(v) over the salient members of t.
    """
    entry_mask = mask_kernels(pairs, source, target) | all_members

    def compute_share(cover: ScoredCover, ids: IntArray, entries: IntArray) -> FloatArray:
        totals = cover.sum_by_community(cover.ff * (cover.salient | all_members))[ids]
        shared = pairs.sum_by_pair(cover.ff[entries] * entry_mask)
        return np.minimum(1, np.divide(shared, totals, out=np.zeros(len(ids)), where=totals > 0))

    return (
        compute_share(target, pairs.target_ids, pairs.target_entries),
        compute_share(source, pairs.source_ids, pairs.source_entries),
    )


def _mask_above_thresholds(probabilities: FloatArray, ids: IntArray, sizes: IntArray) -> BoolArray:
    partner_counts = np.bincount(ids, minlength=len(sizes))
    means = np.bincount(ids, probabilities, len(sizes)) / np.maximum(partner_counts, 1)
    global_threshold = means[sizes > 0].mean() + means[sizes > 0].std()
    return probabilities >= np.maximum(means[ids], global_threshold) - TOLERANCE


def describe_matches(
    matches: Overlaps, source: ScoredCover, target: ScoredCover
) -> dict[str, np.ndarray]:
    """Return the columns that count each match's shared authors and give their shares."""
    source_shares, target_shares = matches.compute_returning_shares(source, target)
    return {
        "shared_authors": matches.shared_counts.astype(np.int64),
        "share_of_source": matches.shared_counts / source.sizes[matches.source_ids],
        "share_of_target": matches.shared_counts / target.sizes[matches.target_ids],
        "returning_share_of_source": source_shares,
        "returning_share_of_target": target_shares,
    }


def describe_kernels(
    matches: Overlaps, source: ScoredCover, target: ScoredCover
) -> dict[str, np.ndarray]:
    """Return the columns of probabilities, which are over all members if the kernel is empty."""
    has_kernel = matches.sum_by_pair(mask_kernels(matches, source, target)) > 0
    forward, backward = np.where(
        has_kernel,
        compute_probabilities(matches, source, target),
        compute_probabilities(matches, source, target, all_members=True),
    )
    return {
        "p_target_given_source": forward,
        "p_source_given_target": backward,
        "probabilities_over": np.where(has_kernel, "salient", "members"),
    }


RULES: dict[str, MatchingRule] = {"flow": match_by_flow, "published": match_as_published}
