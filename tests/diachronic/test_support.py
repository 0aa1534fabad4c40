from itertools import permutations

import numpy as np
import pytest

from collegia.diachronic.comparison import Matching, compare_snapshots
from collegia.diachronic.matching import match_by_flow
from collegia.diachronic.support import estimate_detection_power, estimate_false_discovery_rates
from tests.diachronic.covers import build_snapshot

GROUPS = ["abcdefgh", "ijklmnop", "qrstuvwx", "ABCDEFGH"]


def test_support_is_the_share_of_replicates_that_agree():
    halved = ["abcd", "efgh", *GROUPS[1:]]
    source = build_snapshot(GROUPS, replicates=[GROUPS] * 4)
    target = build_snapshot(GROUPS, replicates=[GROUPS[::-1], GROUPS, halved, GROUPS[:3]])
    support = compare_snapshots(source, target, Matching("flow", 4)).support
    assert support.matches == pytest.approx([1, 1, 1, 0.75], abs=1e-3)
    # Where the first group splits, its match is reproduced but not its `continue`.
    assert support.events == pytest.approx([0.75, 1, 1, 0.75], abs=1e-3)


@pytest.mark.parametrize("replicates", [0, 5])
def test_support_is_unknown_for_a_method_that_was_not_resampled(replicates):
    snapshot = build_snapshot(GROUPS)
    support = compare_snapshots(snapshot, snapshot, Matching("flow", replicates)).support
    assert np.isnan([*support.matches, *support.events]).tolist() == [True] * 8


def test_a_replicate_that_was_not_computed_is_skipped_and_an_empty_one_counts():
    source = build_snapshot(GROUPS, replicates=[GROUPS] * 3)
    target = build_snapshot(GROUPS, replicates=[GROUPS, GROUPS, []])
    del target.replicates[1]
    support = compare_snapshots(source, target, Matching("flow", 3)).support
    assert support.matches == pytest.approx([0.5] * 4, abs=1e-3)


def test_the_false_discovery_rate_equals_that_of_all_permutations():
    groups = ["abc", "def"]
    cover = build_snapshot(groups).cover
    null_counts = [
        sum(set(group) in (set(names[:3]), set(names[3:])) for group in groups)
        for names in permutations("abcdef")
    ]
    rates = estimate_false_discovery_rates(match_by_flow(cover, cover), cover, cover)
    assert rates == pytest.approx([np.mean(null_counts) / 2] * 2)


def test_detection_power_is_low_for_a_small_community():
    source, target = build_snapshot(["abcdefgh", "ij"]).cover, build_snapshot(["abcde"]).cover
    assert estimate_detection_power(source, target)[1:] == pytest.approx([1 - 9 / 2**8, 1 / 4])
