"""Support: the reproducibility of matches and events in replicates, corrected by a null model."""

from typing import NamedTuple

import numpy as np

from collegia._utils.arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    enumerate_segments,
    search_sorted_keys,
)
from collegia.communities.cover import ScoredCover
from collegia.diachronic.events import EventLabels, EventType, label_events
from collegia.diachronic.matching import MIN_SHARED_AUTHORS, MatchingRule
from collegia.diachronic.overlap import Overlaps
from collegia.diachronic.snapshots import Snapshot

# The calibrated threshold: below it, planted events are often wrong (docs/benchmarks/history.md).
WELL_SUPPORTED = 0.9
# Overlaps above twice their mean plus this many have a negligible probability.
TAIL_LENGTH = 20


class Support(NamedTuple):
    matches: FloatArray
    events: FloatArray  # in the order of `list_events`
    replicate_count: int  # the replicates that were computed in both periods


def measure_support(
    matches: Overlaps,
    labels: EventLabels,
    source: Snapshot,
    target: Snapshot,
    rule: MatchingRule,
    replicates: int,
) -> Support:
    """Compute the share of replicates that reproduce each match and event, times a confidence.

    A replicate reproduces a match if the counterparts of its communities match. It reproduces an
    event if it reproduces all its matches, and the counterpart has the same event type. The
    confidence is 1 minus the highest false discovery rate of the matches or, for `appear` and
    `vanish`, the probability that a match would have been detected.

    Parameters
    ----------
    matches, labels
        The result of `rule` on the covers of `source` and `target`, and its event types.
    replicates
        Replicates up to this number are used, if they were computed in both periods.

    Returns
    -------
    Support
        Values from 0 to 1, or NaN if there is no such replicate.
    """
    event_types = np.concatenate(labels)
    has_event = event_types > 0
    numbers = [n for n in source.replicates if n <= replicates and n in target.replicates]
    if not numbers:
        return Support(
            np.full(len(matches.source_ids), np.nan), np.full(has_event.sum(), np.nan), 0
        )
    outcomes = [_check_replicate(matches, labels, source, target, rule, n) for n in numbers]
    match_rates, event_rates = (np.mean(masks, axis=0) for masks in zip(*outcomes, strict=True))
    covers = source.cover, target.cover
    match_confidence = 1 - estimate_false_discovery_rates(matches, *covers)
    event_confidence = np.where(
        np.isin(event_types, (EventType.APPEAR, EventType.VANISH)),
        np.concatenate([estimate_detection_power(*pair) for pair in (covers, covers[::-1])]),
        _find_min_by_community(match_confidence, matches, labels),
    )
    event_support = np.clip(event_rates * event_confidence, 0, 1)[has_event]
    return Support(match_rates * match_confidence, event_support, len(numbers))


def _check_replicate(
    matches: Overlaps,
    labels: EventLabels,
    source: Snapshot,
    target: Snapshot,
    rule: MatchingRule,
    number: int,
) -> tuple[BoolArray, BoolArray]:
    """Return masks of the matches, and of the communities' events, that a replicate reproduces."""
    covers = source.get_replicate(number), target.get_replicate(number)
    sources, targets = source.counterparts[number], target.counterparts[number]
    pairs, stride = rule(*covers), len(covers[1].sizes)
    expected_keys = sources[matches.source_ids] * stride + targets[matches.target_ids]
    match_mask = (
        search_sorted_keys(pairs.source_ids * stride + pairs.target_ids, expected_keys) >= 0
    )
    source_types, target_types = label_events(pairs, *covers)
    same_type = np.append(source_types[sources], target_types[targets]) == np.concatenate(labels)
    all_reproduced = _find_min_by_community(match_mask.astype(float), matches, labels) > 0
    return match_mask, same_type & all_reproduced


def _find_min_by_community(
    values: FloatArray, matches: Overlaps, labels: EventLabels
) -> FloatArray:
    """Return the minimum of `values` over each community's matches, or 1: sources, then targets."""
    minima = np.ones(len(labels.source) + len(labels.target))
    np.minimum.at(minima, matches.source_ids, values)
    np.minimum.at(minima, len(labels.source) + matches.target_ids, values)
    return minima


def estimate_detection_power(cover: ScoredCover, other: ScoredCover) -> FloatArray:
    """Return each community's probability of having at least two members active in `other`.

    Members are assumed to return independently, at the rate of all the period's authors.
    """
    rate = (cover.is_active & other.is_active).sum() / max(int(cover.is_active.sum()), 1)
    exponents = np.maximum(cover.sizes - 1, 0)
    return 1 - (1 - rate) ** exponents * (1 + exponents * rate)


def estimate_false_discovery_rates(
    matches: Overlaps, source: ScoredCover, target: ScoredCover
) -> FloatArray:
    """Return the false discovery rate of each match, under a permutation of the returning authors.

    Large communities overlap by chance, and so do a few of many small ones; resampling preserves
    those overlaps. Under the null model an overlap is hypergeometric. The rate is the expected
    number of overlaps with at least the match's deviance, divided by the number of such `matches`.
    """
    total = int(np.count_nonzero(source.is_active & target.is_active))
    source_counts, target_counts = source.count_returning(target), target.count_returning(source)
    means = source_counts[matches.source_ids] * target_counts[matches.target_ids] / max(total, 1)
    observed = _compute_deviance(matches.shared_counts, means)
    min_shared = int(matches.shared_counts.min(initial=MIN_SHARED_AUTHORS))
    null = _enumerate_null_overlaps(source_counts, target_counts, total, min_shared)
    discoveries = _sum_upper_tails(observed, observed, np.ones(len(observed)))
    return np.minimum(1, _sum_upper_tails(observed, *null) / discoveries)


def _enumerate_null_overlaps(
    source_counts: FloatArray, target_counts: FloatArray, total: int, min_shared: int
) -> tuple[FloatArray, FloatArray]:
    """Return the deviance and expected frequency of each (source, target, shared) author count."""
    histograms = [np.bincount(c[c > 0].astype(np.int64)) for c in (source_counts, target_counts)]
    left, right = (grid.ravel() for grid in np.meshgrid(*map(np.flatnonzero, histograms)))
    lower = np.maximum(min_shared, left + right - total)
    upper = np.minimum(np.minimum(left, right), 2 * left * right // max(total, 1) + TAIL_LENGTH)
    indices, offsets = enumerate_segments(np.maximum(upper - lower + 1, 0))
    left, right, shared = left[indices], right[indices], lower[indices] + offsets
    probabilities = _compute_hypergeometric_pmf(shared, left, right, total)
    frequencies = histograms[0][left] * histograms[1][right] * probabilities
    return _compute_deviance(shared, left * right / max(total, 1)), frequencies


def _compute_hypergeometric_pmf(
    shared: IntArray, left: IntArray, right: IntArray, total: int
) -> FloatArray:
    """Return the probability that random subsets of sizes `left` and `right` share `shared`."""
    log_factorials = np.append(0, np.cumsum(np.log(np.arange(1, total + 1))))

    def log_binomial(n: IntArray | int, k: IntArray) -> FloatArray:
        return log_factorials[n] - log_factorials[k] - log_factorials[n - k]

    log_count = log_binomial(left, shared) + log_binomial(total - left, right - shared)
    return np.exp(log_count - log_binomial(total, right))


def _compute_deviance(counts: FloatArray | IntArray, means: FloatArray) -> FloatArray:
    """Return the one-sided Poisson deviance of `counts` above `means`."""
    counts = np.maximum(counts, means)
    # Rounding keeps ties independent of the last bit of the logarithm.
    return np.round(counts * np.log(counts / means) - (counts - means), 6)


def _sum_upper_tails(thresholds: FloatArray, values: FloatArray, weights: FloatArray) -> FloatArray:
    """Return, for each threshold, the sum of `weights` where `values` >= that threshold."""
    order = np.argsort(-values, kind="stable")
    totals = np.append(0, np.cumsum(weights[order]))
    return totals[np.searchsorted(-values[order], -thresholds, side="right")]
