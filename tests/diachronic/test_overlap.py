import numpy as np
import pytest

from collegia.diachronic.overlap import find_candidate_overlaps
from tests.diachronic.covers import build_snapshot, generate_communities, list_pairs


@pytest.mark.parametrize("seed", range(20))
def test_overlaps_equal_set_intersections(seed):
    random = np.random.default_rng(seed)
    sources, targets = generate_communities(random), generate_communities(random)
    expected = {
        (s, t): len(set(source) & set(target))
        for s, source in enumerate(sources, 1)
        for t, target in enumerate(targets, 1)
        if len(set(source) & set(target)) >= 2 or source == target
    }
    pairs = find_candidate_overlaps(build_snapshot(sources).cover, build_snapshot(targets).cover)
    assert dict(zip(list_pairs(pairs), pairs.shared_counts, strict=True)) == expected


def test_returning_shares_are_weighted_by_papers_and_ignore_other_authors():
    source = build_snapshot(["abcx"], papers={"a": 6, "x": 2}).cover
    target = build_snapshot(["abdy"], unaffiliated="c", papers={"y": 2}).cover
    [source_share], [target_share] = find_candidate_overlaps(
        source, target
    ).compute_returning_shares(source, target)
    assert (source_share, target_share) == (7 / 8, 1)
