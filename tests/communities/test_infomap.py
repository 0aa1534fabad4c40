import infomap
import networkx as nx
import numpy as np
import pytest

from collegia.communities.infomap import label_twins, run_infomap
from tests.teams import as_sets, build_graph, generate_planted_teams, generate_random_teams


def test_planted_groups_are_found_and_isolated_authors_are_omitted():
    teams, planted = generate_planted_teams()
    bylines, adjacency = build_graph([*teams, "xyz", "uv", "w"])
    actual = as_sets(run_infomap(adjacency, 1, 3), bylines.authors)
    assert set(actual) == planted | {frozenset("xyz"), frozenset("uv")}


@pytest.mark.parametrize("seed", range(4))
def test_the_result_is_a_connected_partition_for_any_thread_count(seed):
    _, adjacency = build_graph(generate_random_teams(seed, 200, 500), "fractional")
    graph = nx.from_scipy_sparse_array(adjacency)
    actual = as_sets(run_infomap(adjacency, seed + 1, 4))
    assert sorted(a for group in actual for a in group) == [a for a in graph if graph.degree[a]]
    assert all(nx.is_connected(graph.subgraph(group)) for group in actual)
    assert as_sets(run_infomap(adjacency, seed + 1, 4, threads=2)) == actual


def test_the_codelength_is_as_short_as_that_of_plain_infomap():
    _, adjacency = build_graph(generate_random_teams(0, 400, 1500))
    edges = list(nx.from_scipy_sparse_array(adjacency).edges(data="weight"))

    def compute_codelength(partition=None, **options):
        network = infomap.Network()
        network.add_links(edges)
        options = infomap.Options(two_level=True, seed=1, num_threads=1, **options)
        return network.run(options=options, initial_partition=partition).codelength

    actual = as_sets(run_infomap(adjacency, 1, 5))
    partition = {author: module for module, group in enumerate(actual, 1) for author in group}
    assert compute_codelength(partition, no_infomap=True) <= 1.003 * compute_codelength(
        num_trials=5
    )


@pytest.mark.parametrize("counting", ["full", "fractional", "binary"])
def test_twins_are_exactly_the_authors_with_the_same_edges(counting):
    _, adjacency = build_graph(generate_random_teams(2, 60, 200), counting)
    rows = adjacency.toarray()
    nodes = np.flatnonzero(rows.any(axis=1))
    np.fill_diagonal(rows, rows.max(axis=1))
    expected = (rows[nodes, None] == rows[None, nodes]).all(axis=2)
    actual = label_twins(adjacency, nodes)
    assert actual.max() + 1 < len(nodes)
    assert ((actual[:, None] == actual) == expected).all()
