from itertools import combinations

import networkx as nx
import pandas as pd
import pytest

from benchmarks import plain_graphs
from benchmarks.counting import compute_top_paper_shares
from collegia.graphs.coauthorship import build_byline_table, build_graph_tables
from tests.teams import build_authorships, build_cover_from_sets, build_graph, generate_random_teams


def build_tables(rows, max_authors=150, counting="full"):
    nodes, edges = build_graph_tables(build_byline_table(rows, max_authors), counting)
    return nodes.set_index("author_id"), edges


@pytest.mark.parametrize("counting", ["full", "fractional", "binary"])
@pytest.mark.parametrize("seed", range(3))
def test_tables_equal_the_networkx_reference(counting, seed):
    teams = generate_random_teams(seed, authors=150)
    expected = plain_graphs.build_coauthorship_graph(teams, counting)
    joint_papers = plain_graphs.build_coauthorship_graph(teams)
    nodes, edges = build_tables(build_authorships(teams), counting=counting)
    assert len(edges) == expected.number_of_edges()
    for source, target, weight, papers in edges.itertuples(index=False):
        assert source < target
        assert weight == pytest.approx(expected[source][target]["weight"])
        assert papers == joint_papers[source][target]["weight"]
    linked = nodes[nodes["degree"] > 0]
    assert linked["degree"].to_dict() == dict(expected.degree)
    assert linked["strength"].to_dict() == pytest.approx(dict(expected.degree(weight="weight")))
    components = [set(members.index) for _, members in linked.groupby("component")]
    assert set(map(frozenset, components)) == set(map(frozenset, nx.connected_components(expected)))
    assert components == sorted(components, key=len, reverse=True)


def test_a_fractional_paper_adds_one_to_each_authors_strength():
    _, adjacency = build_graph(["abcd", "ab"], "fractional")
    assert adjacency.sum(axis=1).tolist() == pytest.approx([2, 2, 1, 1])


def test_a_fractional_strength_is_exactly_the_number_of_co_authored_papers():
    teams = generate_random_teams(0, max_size=12)
    nodes, _ = build_tables(build_authorships(teams), counting="fractional")
    expected = [sum(author in team and len(team) > 1 for team in teams) for author in nodes.index]
    assert nodes["strength"].tolist() == expected


@pytest.mark.parametrize("counting", ["full", "fractional"])
def test_top_paper_shares_equal_a_sum_over_author_pairs(counting):
    teams = generate_random_teams(0)
    bylines, _ = build_graph(teams)
    members = set(bylines.authors[:25])
    weights = [
        sum(
            1 if counting == "full" else 1 / (len(team) - 1)
            for pair in combinations(team, 2)
            if members.issuperset(pair)
        )
        for team in teams
    ]
    cover = build_cover_from_sets([members], bylines.authors)
    [share] = compute_top_paper_shares(cover, bylines.matrix, counting)
    assert share == pytest.approx(sum(sorted(weights)[-5:]) / sum(weights))


def test_a_duplicate_author_adds_no_self_loop_or_weight():
    nodes, edges = build_tables(build_authorships(["aab"]))
    assert edges.to_numpy().tolist() == [["a", "b", 1, 1]]
    assert nodes["papers"].tolist() == [1, 1]


def test_a_capped_paper_adds_no_edges_but_is_counted():
    nodes, edges = build_tables(build_authorships(["abcd", "abee"]), max_authors=3)
    assert (edges["source"] + edges["target"]).tolist() == ["ab", "ae", "be"]
    assert edges["weight"].tolist() == [1, 1, 1]
    assert nodes["papers"].to_dict() == {"a": 2, "b": 2, "c": 1, "d": 1, "e": 1}


def test_tables_are_independent_of_row_order():
    rows = build_authorships(generate_random_teams(1))
    shuffled = rows.sample(frac=1, random_state=0)
    expected_tables = build_tables(rows, counting="fractional")
    for actual, expected in zip(
        build_tables(shuffled, counting="fractional"), expected_tables, strict=True
    ):
        pd.testing.assert_frame_equal(actual, expected, check_exact=True)
