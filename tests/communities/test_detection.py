from dataclasses import replace

import pytest

from collegia.communities import percolation
from tests.teams import DETECTION, as_sets, build_graph, generate_random_teams


def test_the_published_rule_keeps_chains_of_cliques_in_the_largest_component():
    bylines, adjacency = build_graph(["abc", "bcd", "def", "wxy", "xyz"])

    def list_k3_communities(rule):
        cover = replace(DETECTION, rule=rule).detect_communities(adjacency).covers["k3"]
        return ["".join(sorted(group)) for group in as_sets(cover, bylines.authors)]

    assert list_k3_communities("standard") == ["abcd", "wxyz", "def"]
    assert list_k3_communities("published") == ["abcd"]


@pytest.mark.parametrize("rule", ["standard", "published"])
@pytest.mark.parametrize("teams", [[], ["a"], ["a", "b"]])
def test_a_graph_without_edges_has_an_empty_cover_for_every_method(teams, rule):
    result = replace(DETECTION, rule=rule).detect_communities(build_graph(teams)[1])
    sizes = {method: cover.shape[0] for method, cover in result.covers.items()}
    assert sizes == {"infomap": 0, "k3": 0, "k4": 0, "k5": 0}


def test_a_stopped_search_names_the_settings_and_keeps_infomap(monkeypatch):
    monkeypatch.setattr(percolation, "MIN_EDGE_COUNT", 0)
    _, adjacency = build_graph(generate_random_teams(0, papers=100, authors=200, max_size=50))
    result = DETECTION.detect_communities(adjacency)
    assert "graphs.max_authors" in result.stop_reason
    assert "cliques.effort" in result.stop_reason
    assert list(result.covers) == ["infomap"]
    assert list(result.uncomputed_methods) == ["k3", "k4", "k5"]
    assert list(DETECTION.detect_in_replicate(adjacency, 1)) == ["infomap"]
