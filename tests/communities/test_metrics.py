import networkx as nx
import pytest
from cdlib import NodeClustering, evaluation

from collegia.communities.metrics import compare_methods
from collegia.communities.summary import summarize_communities
from tests.teams import DETECTION, as_sets, build_graph, generate_random_teams


def compute_metrics(teams):
    bylines, adjacency = build_graph(teams)
    covers = DETECTION.detect_communities(adjacency).covers
    table = compare_methods(covers, adjacency, summarize_communities(covers, bylines)[0])
    groups = {method: as_sets(cover) for method, cover in covers.items()}
    return table, groups, adjacency


@pytest.mark.parametrize("seed", range(2))
def test_metrics_equal_those_of_networkx_and_cdlib(seed):
    table, groups, adjacency = compute_metrics(generate_random_teams(seed, 60, 130))
    graph = nx.from_scipy_sparse_array(adjacency)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    modularity = nx.community.modularity(graph, groups["infomap"])
    assert table["methods"][0]["modularity"] == pytest.approx(modularity)
    for row in table["methods"]:
        communities = groups[row["method"]]
        conductance = sum(nx.conductance(graph, g, weight="weight") for g in communities) / len(
            communities
        )
        assert row["communities"] == len(communities)
        assert row["coverage"] == len(set().union(*communities)) / len(graph)
        assert row["largest_share"] == len(communities[0]) / len(graph)
        assert row["conductance"] == pytest.approx(conductance)
    assert len(table["agreement"]) == 6
    for row in table["agreement"]:
        pair = (NodeClustering(list(map(list, groups[row[s]])), graph) for s in ("first", "second"))
        expected = evaluation.overlapping_normalized_mutual_information_MGH(*pair).score
        assert row["nmi"] == pytest.approx(expected)


def test_an_overlapping_author_counts_half_in_each_community():
    # Each triangle keeps 1 + 1/2 + 1/2 of the six edges, and half of the volume.
    table, _, _ = compute_metrics(["abc", "cde"])
    assert table["methods"][1]["modularity"] == pytest.approx(2 * (2 / 6 - 1 / 4))
    assert table["methods"][1]["overlapping_authors"] == 1


def test_a_method_without_communities_has_no_scores():
    table, _, _ = compute_metrics(["ab"])
    assert [row["conductance"] for row in table["methods"]] == [0, None, None, None]
    assert {row["nmi"] for row in table["agreement"]} == {None}
