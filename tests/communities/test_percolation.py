import networkx as nx
import pytest

from collegia.communities.percolation import (
    TooManyCliquesError,
    find_maximal_cliques,
    percolate_cliques,
)
from tests.teams import as_sets, build_graph, generate_random_teams

GRAPHS = {
    **{f"random {n}": nx.gnp_random_graph(40, 0.05 + 0.025 * n, seed=n) for n in range(16)},
    **{f"hubs {n}": nx.powerlaw_cluster_graph(120, 3 + n, 0.7, seed=n) for n in range(4)},
    **{
        f"teams {n}": nx.from_scipy_sparse_array(
            build_graph(generate_random_teams(n, 50, 120, 9))[1]
        )
        for n in range(6)
    },
    "bit sets of several words": nx.from_scipy_sparse_array(
        build_graph(generate_random_teams(3, 6, 300, 140))[1]
    ),
    "no edges": nx.empty_graph(3),
}


def to_adjacency(graph):
    adjacency = nx.to_scipy_sparse_array(graph, dtype=float)
    adjacency.indices, adjacency.indptr = (
        adjacency.indices.astype("i4"),
        adjacency.indptr.astype("i4"),
    )
    return adjacency


@pytest.mark.parametrize("name", GRAPHS)
def test_cliques_and_communities_equal_those_of_networkx(name):
    graph = GRAPHS[name]
    cliques = find_maximal_cliques(to_adjacency(graph), 10**7)
    expected = [clique for clique in nx.find_cliques(graph) if len(clique) > 1]
    assert sorted(map(sorted, as_sets(cliques))) == sorted(map(sorted, expected))
    for k in range(2, 7):
        actual = as_sets(percolate_cliques(cliques, k))
        communities = map(sorted, nx.community.k_clique_communities(graph, k, expected))
        assert list(map(sorted, actual)) == sorted(communities, key=lambda c: (-len(c), c))


def test_the_search_stops_when_cliques_are_exponentially_many():
    with pytest.raises(TooManyCliquesError):
        find_maximal_cliques(to_adjacency(nx.complete_multipartite_graph(*[3] * 30)), 100_000)


def test_a_long_byline_takes_steps_in_proportion_to_its_length():
    assert find_maximal_cliques(to_adjacency(nx.complete_graph(150)), 2 * 150).shape[0] == 1
