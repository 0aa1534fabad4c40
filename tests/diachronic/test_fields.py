"""Detection and matching together, on planted fields and on ACL."""

from dataclasses import replace

import pytest

from benchmarks.acl_bylines import load_acl_bylines
from benchmarks.event_peers import RULES
from benchmarks.events import FIELD
from benchmarks.planted_events import F1Counts, evaluate_events, generate_transitions
from benchmarks.snapshots import count_null_matches, detect_snapshots
from collegia.diachronic.support import WELL_SUPPORTED
from tests.diachronic.covers import find_events


@pytest.fixture(scope="module")
def transitions():
    parameters = replace(FIELD, groups=60, periods=3, turnover=0.7)
    return generate_transitions(parameters, mixing=0.2, seed=7)


@pytest.fixture(scope="module")
def acl(real_data):
    periods = [load_acl_bylines(name) for name in ("2005-2009", "2006-2010", "2010-2014")]
    return list(detect_snapshots(periods, ks=(3, 4, 5), replicates=0))


def compute_link_f1(rule, transitions):
    counts = F1Counts()
    for transition in transitions:
        counts.add_links(transition, RULES[rule](transition)[0])
    return counts.compute_f1("link")


def test_the_default_outperforms_jaccard_at_high_turnover(transitions):
    assert compute_link_f1("flow (default)", transitions) >= 0.97
    assert compute_link_f1("Jaccard 0.1", transitions) < 0.97


def test_well_supported_events_are_correct(transitions):
    outcomes = [outcome for transition in transitions for outcome in evaluate_events(transition)]
    correct = [planted for support, planted in outcomes if support >= WELL_SUPPORTED]
    assert len(correct) > len(outcomes) / 2
    assert sum(correct) >= 0.9 * len(correct)


def test_events_just_above_the_threshold_are_correct_for_small_groups():
    """The many events with support near 1 would hide a threshold that is too low."""
    parameters = replace(FIELD, groups=100, periods=3, turnover=0.7, min_size=6, max_size=16)
    transitions = generate_transitions(parameters, mixing=0.05, seed=7)
    outcomes = [outcome for transition in transitions for outcome in evaluate_events(transition)]
    marginal = [planted for support, planted in outcomes if 0 <= support - WELL_SUPPORTED <= 0.1]
    assert sum(marginal) >= 0.9 * len(marginal) > 0


def test_permuted_authors_get_no_support(transitions):
    pair = transitions[0].source.snapshot, transitions[0].target.snapshot
    counts = [count_null_matches(*pair, seed) for seed in range(10)]
    communities, matched, supported = map(sum, zip(*counts, strict=True))
    assert supported < 0.01 * communities < matched


def test_acl_against_itself_only_continues(acl):
    for snapshot in acl[0].values():
        assert {event_type for event_type, _, _ in find_events(snapshot, snapshot)} == {"continue"}


def test_acls_largest_communities_match_a_year_later(acl):
    events = find_events(acl[0]["infomap"], acl[1]["infomap"])
    matched = {source for _, sources, targets in events if targets for source in sources}
    assert len(matched & set(range(1, 51))) >= 48


def test_acls_largest_communities_do_not_vanish(acl):
    events = find_events(acl[0]["infomap"], acl[2]["infomap"])
    ends = [label for label, sources, targets in events if not targets and sources[0] <= 50]
    assert set(ends) == {"disperse"}
