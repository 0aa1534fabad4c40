import pandas as pd
import pytest

from collegia.graphs.coauthorship import build_byline_table, build_graph_tables
from collegia.graphs.statistics import (
    compute_yearly_counts,
    count_shared_authors,
    describe_graph,
    warn_about_graph,
)
from tests.teams import build_authorships


def compute_statistics(teams):
    bylines = build_byline_table(build_authorships(teams), 4)
    nodes, edges = build_graph_tables(bylines, "full")
    return {"period": "2001", "max_authors": 4, **describe_graph(len(teams), bylines, nodes, edges)}


def test_statistics_of_a_small_graph():
    statistics = compute_statistics(["abc", "ab", "de", "f", "", "aghij"])
    counts = ["papers_without_authors", "authors", "isolated_authors", "links", "components"]
    assert [statistics[name] for name in counts] == [1, 10, 5, 4, 2]
    assert statistics["largest_components"] == [3, 2]
    assert [tuple(row.values()) for row in statistics["degrees"]] == [(0, 5), (1, 2), (2, 3)]
    assert [tuple(row.values()) for row in statistics["joint_papers"]] == [(1, 3), (2, 1)]
    assert statistics["capped_papers"] == [{"paper_id": "p0005", "authors": 5}]


@pytest.mark.parametrize(
    ("teams", "expected"),
    [
        ([], "has no papers"),
        (["a", "b"], "no co-authorship links"),
        (["ab"], "too few papers (1)"),
        (["ab"] * 10 + ["abcde"], "graphs.max_authors"),
    ],
)
def test_a_small_or_capped_period_logs_a_warning(teams, expected, caplog):
    warn_about_graph(compute_statistics(teams))
    [message] = caplog.messages
    assert "Period 2001" in message
    assert expected in message


def test_authors_shared_with_the_next_period():
    authors = {name: pd.Series(list(name), dtype=str) for name in ("abc", "bcde", "")}
    assert [pair["shared"] for pair in count_shared_authors(authors)] == [2, 0]


def test_yearly_counts():
    papers = pd.DataFrame({"paper_id": [f"p000{n}" for n in range(4)], "year": [1, 1, 2, None]})
    counts = compute_yearly_counts(papers, build_authorships(["abc", "ab", "", "xy"]))
    assert [tuple(year.values()) for year in counts] == [(1, 2, 3, 3), (2, 1, 0, 0)]
