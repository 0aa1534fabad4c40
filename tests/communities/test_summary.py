import pytest

from collegia.communities.summary import mask_giants, summarize_communities
from tests.teams import build_cover_from_sets, build_graph


def summarize_groups(teams, groups):
    bylines, _ = build_graph(teams)
    covers = {"infomap": build_cover_from_sets(groups, bylines.authors)}
    return summarize_communities(covers, bylines)


@pytest.mark.parametrize(
    ("teams", "lasting"),
    [
        (["abcde"], False),
        (["abcde", "a", "ax"], False),
        (["abcde", "ab"], False),
        (["abcde", "abc"], True),
        (["abc", "cde"], True),
    ],
)
def test_a_lasting_group_is_more_than_one_byline(teams, lasting):
    summary, _ = summarize_groups(teams, ["abcde"])
    assert summary["lasting"].tolist() == [lasting]


def test_a_paper_needs_a_majority_of_its_authors_or_of_the_community():
    summary, papers = summarize_groups(["abx", "abxy", "abcvwxyz", "a", "de"], ["abcde"])
    assert papers["paper_id"].tolist() == ["p0000", "p0002", "p0004"]
    assert summary[["size", "papers"]].to_numpy().tolist() == [[5, 3]]


def build_block_cover(*sizes):
    starts = [sum(sizes[:index]) for index in range(len(sizes))]
    groups = [range(start, start + size) for start, size in zip(starts, sizes, strict=True)]
    return build_cover_from_sets(groups, range(1000))


@pytest.mark.parametrize(
    ("sizes", "modules", "giants"),
    [
        ((200, 20), [20] * 50, [True, False]),
        ((400, 300, 20), [20] * 50, [True, True, False]),
        ((200, 150), [20] * 50, [False, False]),
        ((90, 3), [20] * 50, [False, False]),
        ((1000,), [1000], [True]),
        ((400, 300, 300), [400, 300, 300], [False] * 3),
        ((200, 20), [200] + [20] * 40, [False, False]),
    ],
)
def test_a_giant_is_oversized_and_not_one_module(sizes, modules, giants):
    assert mask_giants(build_block_cover(*sizes), build_block_cover(*modules)).tolist() == giants


def test_one_long_byline_is_not_a_giant():
    team = [f"a{number}" for number in range(120)]
    assert summarize_groups([team], [team])[0]["giant"].tolist() == [False]
