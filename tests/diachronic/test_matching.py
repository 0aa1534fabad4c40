from functools import partial

import numpy as np
import pytest

from benchmarks import plain_graphs
from collegia.diachronic.matching import compute_probabilities, match_as_published, match_by_flow
from collegia.diachronic.overlap import find_all_overlaps
from tests.diachronic.covers import (
    NAMES,
    build_snapshot,
    find_events,
    generate_communities,
    list_pairs,
)


def find_matches(before, after, unaffiliated="", papers=None):
    source = build_snapshot(before, papers=papers)
    target = build_snapshot(after, unaffiliated, papers)
    return list_pairs(match_by_flow(source.cover, target.cover))


def test_every_event_type_is_detected():
    source = build_snapshot(["abcd", "efghij", "klm", "nop", "qrst", "uvwx"])
    target = build_snapshot(["abcdu", "efgv", "hij", "klmnopw", "ABCD"], unaffiliated="x")
    assert find_events(source, target) == {
        ("continue", (1,), (1,)),
        ("split", (2,), (2, 3)),
        ("merge", (3, 4), (4,)),
        ("vanish", (5,), ()),
        ("disperse", (6,), ()),
        ("appear", (), (5,)),
    }


def test_high_turnover_does_not_prevent_a_match():
    assert find_matches(["abcdefghijkl"], ["abABCDEFGHIJ"]) == [(1, 1)]


def test_authors_are_weighted_by_their_papers():
    source, target = ["abcdefghij", "klmnopqrst"], ["abklmnop", "cq", "dr"]
    assert (1, 1) not in find_matches(source, target, unaffiliated="efghijst")
    assert (1, 1) in find_matches(source, target, unaffiliated="efghijst", papers={"a": 10})


def test_two_authors_moving_between_large_communities_are_not_a_match():
    source, target = ["abcdefghij", "klmnopqrst"], ["abcdefghkl", "ijmnopqrst"]
    assert find_matches(source, target) == [(1, 1), (2, 2)]


def test_two_authors_joining_a_new_community_are_not_a_match():
    source = ["abcdefgh0123", "ijklmnopqrstuvwxyz"]
    target = ["abABCDEFGHIJKLMNOP", "ijklmnopqrstuvwxyz"]
    assert find_matches(source, target, unaffiliated="cdefgh0123") == [(2, 2)]


def test_a_dispersed_community_does_not_match_a_small_subset():
    source = build_snapshot(["abcdefghijklmnop"])
    target = build_snapshot(["abAB"], unaffiliated="cdefghijklmnop")
    assert find_events(source, target) == {("disperse", (1,), ()), ("appear", (), (1,))}


@pytest.mark.parametrize(
    ("returning", "event_type"), [("a", "vanish"), ("ab", "vanish"), ("abcd", "disperse")]
)
def test_dispersal_needs_a_third_of_the_members_to_return(returning, event_type):
    source, target = build_snapshot(["abcdefghi"]), build_snapshot([], unaffiliated=returning)
    assert find_events(source, target) == {(event_type, (1,), ())}


@pytest.mark.parametrize("seed", range(30))
def test_equal_overlapping_covers_only_continue(seed):
    random = np.random.default_rng(seed)
    communities = generate_communities(random)
    communities.append(communities[0])
    papers = dict(zip(NAMES, random.integers(1, 20, len(NAMES)), strict=True))
    snapshot = build_snapshot(communities, papers=papers)
    expected = {("continue", (c,), (c,)) for c in range(1, len(communities) + 1)}
    assert find_events(snapshot, snapshot) == expected


@pytest.mark.parametrize("rule", ["flow", "published"])
def test_an_empty_period_gives_only_appear_and_vanish(rule):
    empty, one = build_snapshot([]), build_snapshot(["ab"])
    assert find_events(empty, empty, rule) == set()
    assert find_events(empty, one, rule) == {("appear", (), (1,))}
    assert find_events(one, empty, rule) == {("vanish", (1,), ())}


match_established = partial(
    find_matches, ["abcdef", "ghijkl", "mnopqr"], papers=dict.fromkeys(NAMES, 2)
)


def test_one_shared_author_suffices_at_high_turnover_and_retention():
    assert match_established(["abABCD", "ghEFGH", "mIJKLM"]) == [(1, 1), (2, 2), (3, 3)]


def test_a_single_author_match_needs_established_communities():
    assert match_established(["abABCD", "ghEFGH", "mIJKLM"], papers={}) == [(1, 1), (2, 2)]


def test_a_single_author_match_needs_high_turnover():
    assert match_established(["abcdef", "ghijkl", "mIJKLM"]) == [(1, 1), (2, 2)]


def test_a_single_author_match_needs_high_retention():
    assert match_established(["abABCD", "mIJKLM"], unaffiliated="ghi") == [(1, 1)]


def test_a_single_author_match_needs_an_unmatched_target():
    assert match_established(["abABCD", "ghEFGm"]) == [(1, 1), (2, 2)]


def test_probabilities_are_the_kernels_share_of_salient_ff():
    source = build_snapshot(["abcd"], ff={"a": 0.4, "b": 0.3, "c": 0.1}).cover
    target = build_snapshot(["abde"], ff={"a": 0.2, "d": 0.3, "e": 0.5}).cover
    forward, backward = compute_probabilities(find_all_overlaps(source, target), source, target)
    assert (forward[0], backward[0]) == pytest.approx((0.2 / 1.0, 0.4 / 0.8))


def test_the_published_rule_equals_the_reference_implementation():
    total = 0
    for seed in range(30):
        random = np.random.default_rng(seed)
        covers, scores = [], []
        for _ in range(2):
            communities = generate_communities(random, max_size=4)
            ff = {name: random.uniform(0.1, 1) for name in NAMES if random.random() < 0.7}
            covers.append(build_snapshot(communities, ff=ff).cover)
            scores.append([{a: ff[a] for a in group if a in ff} for group in communities])
        expected = plain_graphs.match_communities(*scores)
        assert set(list_pairs(match_as_published(*covers))) == expected
        total += len(expected)
    assert total > 20


def test_the_published_threshold_exceeds_one_when_most_communities_persist():
    source, target = (build_snapshot(["ab", "cd", "ef", last]) for last in ("gh", "xy"))
    assert list_pairs(match_as_published(source.cover, target.cover)) == []
