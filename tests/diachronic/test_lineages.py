from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

from benchmarks.snapshots import trace_snapshots
from collegia.diachronic.comparison import Matching, compare_snapshots
from collegia.diachronic.lineage_cores import build_author_papers, compute_paper_cut
from collegia.diachronic.lineage_summary import Turnover, compute_topic_profiles
from collegia.diachronic.lineages import Links, build_lineage_graph
from collegia.diachronic.matching import describe_matches
from tests.diachronic.covers import NAMES, build_snapshot


def trace_periods(*periods):
    """Each period is a list of communities or a snapshot."""
    return trace_snapshots([build_snapshot(p) if isinstance(p, list) else p for p in periods])


def trace_papers(*periods, rule="flow", significant=True):
    """Each period is its communities and its bylines. The matches are those of the flow rule."""
    snapshots, author_papers, links = [], [], []
    for communities, bylines in periods:
        counts = {name: "".join(bylines).count(name) for name in NAMES}
        snapshots.append(build_snapshot(communities, "".join(bylines), counts))
        rows = [
            {"paper_id": str(index), "author_id": name, "capped": False}
            for index, byline in enumerate(bylines)
            for name in byline
        ]
        author_papers.append(build_author_papers(pa.Table.from_pylist(rows), pa.array(NAMES)))
    for source, target in pairwise(snapshots):
        comparison = compare_snapshots(source, target, Matching("flow", 0))
        pairs = comparison.matches
        matches = describe_matches(pairs, source.cover, target.cover)
        matches |= {"source": pairs.source_ids, "target": pairs.target_ids}
        matches["support"] = comparison.support.matches
        events = [event._asdict() for event in comparison.events]
        for event in events:
            if event["type"] in ("split", "merge") and not significant:
                event["type"] = "regroup"
        links.append(Links.from_tables(pa.table(matches), pa.Table.from_pylist(events)))
    return build_lineage_graph(snapshots, links, Matching(rule, 0), author_papers)


def build_period(*communities):
    """Return a period in which each community writes two papers with all of its members."""
    return communities, communities * 2


def list_ids(graph):
    return [ids[1:].tolist() for ids in graph.lineage_ids]


def test_the_main_part_of_a_split_keeps_the_lineage():
    graph = trace_periods(["abcdefg"], ["efg", "abcd"], ["abcd", "efg"])
    assert list_ids(graph) == [[1], [2, 1], [1, 2]]
    parent, child = graph.lineages
    assert (parent.offshoots, child.split_from) == ([(2, 1)], [(1, 1)])


def test_the_main_part_of_a_merge_keeps_the_lineage():
    graph = trace_periods(["abc", "defg"], ["abcdefg"])
    assert list_ids(graph) == [[1, 2], [2]]
    small, large = graph.lineages
    assert (small.end, small.merged_into) == ("merged", [(2, 1)])
    assert (large.end, large.absorbed) == ("ongoing", [(1, 1)])


@pytest.mark.parametrize(
    ("joint_count", "rule", "expected_id", "expected_end"),
    [
        (1, "flow", 2, "regroup"),
        (2, "flow", 2, "regroup"),
        (6, "flow", 1, "ongoing"),
        (1, "published", 1, "ongoing"),
    ],
)
def test_a_lineage_does_not_change_group_through_few_joint_papers(
    joint_count, rule, expected_id, expected_end
):
    joined = ["abcwxyz"], ["abc"] * 5 + ["wxyz"] * 5 + ["aw"] * joint_count
    graph = trace_papers(build_period("abc"), joined, build_period("wxyz"), rule=rule)
    assert list_ids(graph) == [[1], [1], [expected_id]]
    assert graph.lineages[0].end == expected_end


def test_a_lineage_follows_its_core_out_of_a_community_of_two_groups():
    joined = ["abcuvwxyz"], ["abc"] * 5 + ["uvwxyz"] * 5 + ["aw"]
    periods = build_period("abc"), joined, build_period("uvwxyz", "abc")
    assert list_ids(trace_papers(*periods))[-1] == [2, 1]
    assert list_ids(trace_papers(*periods, rule="published"))[-1] == [1, 2]


def test_a_lineage_survives_the_replacement_of_its_core_through_intermediaries():
    generations = ["abmnyz"], ["abm", "abn", "myz", "nyz"] * 2
    assert list_ids(trace_papers(build_period("ab"), generations, build_period("yz")))[-1] == [1]


def test_a_lineage_does_not_pass_along_the_authors_of_one_peripheral_paper():
    assert list_ids(trace_papers((["abyz"], ["ab"] * 3 + ["ayz"]), build_period("yz")))[-1] == [2]
    assert list_ids(trace_papers((["abyz"], ["ab", "ayz", "byz"]), build_period("yz")))[-1] == [1]


@pytest.mark.parametrize(("leader_papers", "expected_id"), [(0, 2), (2, 1)])
def test_a_small_share_of_the_returning_members_needs_the_leader(leader_papers, expected_id):
    first = ["abcdefghyz"], ["abcdefgh"] * 3 + ["yz"] * 2 + ["y"] * leader_papers
    second = ["yz"], ["yz", *"abcdefgh"]
    assert list_ids(trace_papers(first, second))[-1] == [expected_id]


def test_the_paper_cut_equals_that_of_an_exhaustive_search():
    random, expected_cuts = np.random.default_rng(0), set()
    for _ in range(40):
        incidence = (random.random((8, 7)) < 0.22).astype(int)
        is_source, is_sink = np.arange(8) < 2, np.isin(np.arange(8), random.choice(8, 2))

        def is_separated(removed, incidence=incidence, is_source=is_source, is_sink=is_sink):
            remaining = np.delete(incidence, list(removed), axis=1)
            paths = np.linalg.matrix_power(remaining @ remaining.T > 0, 8)
            return not paths[np.ix_(is_source, is_sink)].any()

        expected = next(n for n in range(8) if any(map(is_separated, combinations(range(7), n))))
        assert compute_paper_cut(csr_array(incidence), is_source, is_sink) == expected
        expected_cuts.add(expected)
    assert expected_cuts >= {0, 1, 2, 3}


@pytest.mark.parametrize("significant", [True, False])
def test_only_significant_events_are_recorded_as_splits_and_merges(significant):
    periods = build_period("abcdefg", "tuvw", "xyz"), build_period("abcd", "efg", "tuvwxyz", "mn")
    parent, absorber, absorbed, child, new = trace_papers(
        *periods, significant=significant
    ).lineages
    claimed = parent.offshoots, child.split_from, absorbed.merged_into, absorber.absorbed
    regrouped = (
        parent.regrouped_into,
        child.regrouped_from,
        absorbed.regrouped_into,
        absorber.regrouped_from,
    )
    related, unrelated = ([(4, 1)], [(1, 1)], [(2, 1)], [(3, 1)]), ([], [], [], [])
    assert (claimed, regrouped) == ((related, unrelated) if significant else (unrelated, related))
    assert (child.origin, absorbed.end) == (
        ("split", "merged") if significant else ("regroup",) * 2
    )
    assert (parent.origin, new.origin) == ("unknown", "appear")


@pytest.mark.parametrize(("significant", "expected_id"), [(False, 2), (True, 3)])
def test_a_group_resumes_after_a_regroup_but_not_after_a_merge(significant, expected_id):
    apart, together = build_period("abcde", "xyz"), build_period("abcdexyz")
    graph = trace_papers(apart, together, apart, significant=significant)
    assert list_ids(graph) == [[1, 2], [1], [1, expected_id]]


def test_a_lineage_resumes_after_a_short_gap_only():
    assert list_ids(trace_periods(["abc", "xyz"], ["xyz"], ["xyz", "abd"]))[-1] == [2, 1]
    assert list_ids(trace_periods(["abc"], [], [], ["abc"]))[-1] == [1]
    assert list_ids(trace_periods(["abc"], [], [], [], ["abc"]))[-1] == [2]


def test_uncomputed_periods_neither_end_a_lineage_nor_count_as_a_gap():
    uncomputed = replace(build_snapshot([], unaffiliated="abcxyz"), computed=False)
    graph = trace_periods(["abc", "xyz"], *[uncomputed] * 3, ["abc"])
    assert list_ids(graph)[-1] == [1]
    assert [lineage.end for lineage in graph.lineages] == ["ongoing", "unknown"]


def test_a_lineage_does_not_resume_in_a_much_larger_community():
    graph = trace_periods(build_snapshot(["ab"], unaffiliated="cdefghij"), [], ["abcdefghij"])
    assert list_ids(graph)[-1] == [2]


def test_a_lineage_resumes_once():
    graph = trace_periods(["abcdef"], [], ["abc"], ["abc", "def"])
    assert list_ids(graph) == [[1], [], [1], [1, 2]]


def test_overlapping_communities_keep_their_own_lineages():
    graph = trace_periods(["abcde", "defgh"], ["defghi", "abcde"], ["abcdej", "defgi"])
    assert list_ids(graph) == [[1, 2], [2, 1], [1, 2]]


def test_a_later_period_changes_no_lineage_id():
    periods = ["abcdef", "ghi"], ["abc", "def", "xyz"], ["ghi", "abcxyz", "uvw"]
    assert list_ids(trace_periods(*periods))[:2] == list_ids(trace_periods(*periods[:2]))


def test_ends_distinguish_dispersal_from_vanishing():
    graph = trace_periods(["abc", "def"], build_snapshot([], unaffiliated="ab"))
    assert [lineage.end for lineage in graph.lineages] == ["disperse", "vanish"]


def test_turnover_lists_joining_and_leaving_authors_with_destinations():
    graph = trace_periods(["abcdefg", "wxyz"], build_snapshot(["wxyze", "abcdh"], unaffiliated="f"))
    assert Turnover(graph).compare_steps(*graph.lineages[0].steps) == {
        "size": 5,
        "change": -2,
        "joined": ["h"],
        "left": [
            {"to": 2, "status": "moved", "authors": ["e"]},
            {"to": None, "status": "inactive", "authors": ["g"]},
            {"to": None, "status": "unaffiliated", "authors": ["f"]},
        ],
    }


def test_drift_skips_a_step_with_no_text():
    graph = trace_snapshots([build_snapshot(["abc"])] * 3)
    first, second, third = (start + 1 for start in graph.row_offsets)
    incidence = np.zeros((6, 4), int)
    incidence[[first, first, second, third], range(4)] = 1
    mixtures = csr_array([[1, 0, 0], [0.5, 0.5, 0], [0, 0, 0], [0.25, 0, 0.75]])
    has_text = np.array([True, False, False, True])
    profiles = compute_topic_profiles(graph, csr_array(incidence), mixtures, has_text)
    assert profiles.top_topics[1::2] == [[(1, 0.75), (2, 0.25)], [], [(3, 0.75), (1, 0.25)]]
    assert profiles.drift[1::2] == [None, None, 0.75]
    assert profiles.text_coverage[1::2] == [0.5, 0, 1]
