import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

from collegia.topics.mixtures import compute_comparable_mixtures
from collegia.topics.trends import compute_period_shares, describe_basis


def make_mixtures(papers, is_covered, words):
    """Every title has two tokens of topic 1, and every abstract has as many of topic 2."""
    texts = pa.table(papers.assign(abstract=np.where(is_covered, "words", ""), text=""))
    tokens = pa.table({"words": words, "title_words": [2] * len(words)})
    mixtures = csr_array(np.column_stack([1 - is_covered / 2, is_covered / 2]))
    return compute_comparable_mixtures(texts, tokens, mixtures, 1000 * np.eye(2), beta=0.01)


def compute_second_topic_trend(abstract_counts):
    ids = [f"p{number:02}" for number in range(40)]
    is_covered = np.concatenate([np.arange(20) < count for count in abstract_counts])
    papers = pd.DataFrame({"paper_id": ids, "year": [2001] * 20 + [2002] * 20})
    words = [[0, 0, *[1, 1] * int(flag)] for flag in is_covered]
    rows = compute_period_shares(
        papers, ["2001", "2002"], make_mixtures(papers, is_covered, words), 2
    )
    return rows[rows["topic"] == 2]


def test_rising_abstract_coverage_causes_no_trend():
    rows = compute_second_topic_trend(abstract_counts=[2, 19])
    assert rows["coverage"].tolist() == pytest.approx([0.1, 0.95])
    assert rows["share"].tolist() == [0, 0]


def test_abstracts_count_where_every_year_has_them():
    rows = compute_second_topic_trend(abstract_counts=[18, 20])
    assert rows["share"].tolist() == pytest.approx([0.5, 0.5])


def compute_trends(*groups):
    """Each group is a year, a number of papers, and whether they have an abstract."""
    years, counts, flags = zip(*groups, strict=True)
    is_covered = np.repeat(flags, counts)
    ids = [f"p{index:05}" for index in range(len(is_covered))]
    papers = pd.DataFrame({"paper_id": ids, "year": np.repeat(years, counts)})
    mixtures = make_mixtures(papers, is_covered, [[0, 0]] * len(ids))
    return compute_period_shares(papers, ["1990", "2001"], mixtures, 2)


@pytest.mark.parametrize(
    "groups",
    [
        [(2001, 50_000, True), (1990, 3, False)],
        [(2001, 50_000, True), (1990, 300, False)],
        [(2001, 20, True), (1990, 3, False)],
        [(2001, 100, True), (np.nan, 50, False)],
    ],
)
def test_few_or_undated_papers_without_an_abstract_do_not_switch_to_titles(groups):
    rows = compute_trends(*groups)
    assert rows.loc[rows["period"] == "2001", "share"].tolist() == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("groups", "basis", "caption"),
    [
        ([(2001, 100, True), (1990, 3, False)], "abstracts", "There are none in 1990."),
        ([(2001, 100, True), (1990, 30, False)], "titles", "by its title alone."),
        ([(2001, 100, False), (1990, 30, False)], "titles", "by title and any keywords."),
    ],
)
def test_trends_state_their_basis(groups, basis, caption):
    rows = compute_trends(*groups)
    assert set(rows["basis"]) == {basis}
    assert describe_basis(rows, ["1990", "2001"]).endswith(caption)
