import numpy as np
import pandas as pd

from collegia.communities.labels import (
    PaperPhrases,
    build_name_table,
    get_short_names,
    make_distinct_names,
)
from collegia.communities.summary import build_member_table, summarize_communities
from tests.teams import DETECTION, build_cover_from_sets, build_graph


def build_paper_phrases(papers, index=None):
    rows = [(f"p{n:04}", phrase, 1) for n, phrases in enumerate(papers) for phrase in phrases]
    rows = pd.DataFrame(rows, columns=["paper_id", "phrase", "weight"])
    index = pd.Index([f"p{n:04}" for n in range(len(papers))]) if index is None else index
    return PaperPhrases.from_frame(rows, index)


def find_phrases(papers, group):
    groups = build_cover_from_sets([group], range(len(papers)))
    return build_paper_phrases(papers).find_distinctive_phrases(groups)[0]


def test_a_distinctive_phrase_outranks_common_and_single_paper_phrases():
    group_papers = [["data", "parsing"]] * 3 + [["data", "parsing", "zebra"]]
    others = [["data", "parsing"]] * 2 + [["data"]] * 20
    assert find_phrases(group_papers + others, range(4)) == ["parsing", "zebra", "data"]


def test_a_phrase_below_its_expected_count_is_omitted():
    papers = [["coral", "data"], ["coral"], ["coral"], *[["data"]] * 9]
    assert find_phrases(papers, range(3)) == ["coral"]


def test_a_phrase_that_overlaps_a_higher_ranked_one_is_skipped():
    papers = [["language models", "neural language model", "topic models"], ["language models"]]
    assert find_phrases(papers, range(2)) == ["language models", "topic models"]


def test_only_the_given_papers_count():
    phrases = build_paper_phrases([["coral"], ["reef"]], pd.Index(["p0001"]))
    assert phrases.find_distinctive_phrases(build_cover_from_sets([[0]], [0])) == [["reef"]]


def test_a_shared_family_name_gets_the_given_name():
    names = ["Ney, Hermann", "Ney, Ann", "Li, Wei", "Li, Mack, III", "Mausam"]
    authors = pd.DataFrame({"author_id": list("abcde"), "name": names, "papers": [9, 1, 2, 2, 1]})
    short_names = get_short_names(authors.assign(family=[name.split(",")[0] for name in names]))
    assert short_names.tolist() == ["Ney", "Ann Ney", "Wei Li", "Mack Li III", "Mausam"]


def test_duplicate_names_are_extended_and_then_numbered():
    names = make_distinct_names([["a", "b", "c"]] * 3, [["X", "Y"]] * 3, [False] * 3)
    assert names == ["a, b (X & Y)", "a, b, c (X & Y)", "a, b, c (X & Y) #2"]


def test_names_are_always_distinct():
    random = np.random.default_rng(0)
    words = [random.choice(["a", "a #2", "b"], random.integers(3)).tolist() for _ in range(400)]
    assert len(set(make_distinct_names(words[:200], words[200:], random.random(200) < 0.1))) == 200


def build_names(teams, papers):
    bylines, adjacency = build_graph(teams)
    covers = {"infomap": DETECTION.detect_communities(adjacency).covers["infomap"]}
    summary, community_papers = summarize_communities(covers, bylines)
    members = build_member_table(covers, adjacency, bylines.authors)
    short_names = pd.Series(bylines.authors.str.upper(), bylines.authors)
    phrases = build_paper_phrases(papers)
    return build_name_table(summary, members, community_papers, phrases, short_names)[
        "name"
    ].tolist()


def test_communities_are_named_by_phrases_and_salient_authors_or_by_authors_alone():
    teams = ["abc", "bc", "cd", "xy"]
    papers = [["coral", "reef"], ["reef"], ["reef"], ["soil"]]
    assert build_names(teams, papers) == ["reef, coral (C & B)", "soil (X & Y)"]
    assert build_names(teams, [[]] * 4) == ["C & B", "X & Y"]
