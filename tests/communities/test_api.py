"""The public functions, against networkx, the reference implementation and a run's tables."""

from itertools import combinations
from random import Random

import networkx as nx
import pytest

from benchmarks import plain_graphs
from collegia.communities.api import (
    compute_fmax_scores,
    find_clique_communities,
    find_infomap_communities,
    find_salient_nodes,
)
from collegia.demo.calendar import DEMO_PERIODS
from collegia.tables.communities import COMMUNITIES, filter_by_method
from collegia.tables.store import ResultStore
from tests.teams import group_members, read_graph

NODE_TYPES = [int, str, lambda n: (n, "a"), lambda n: ("b", n), lambda n: frozenset([n]), complex]


def generate_graph(seed):
    """Return a weighted graph with nodes of mixed types, of which some are isolated."""
    random = Random(seed)
    graph = nx.powerlaw_cluster_graph(80, 2 + seed % 4, 0.7, seed=seed)
    graph.add_nodes_from(range(80, 83))
    for _, _, data in graph.edges(data=True):
        data["weight"] = random.uniform(0.1, 3)
    return nx.relabel_nodes(graph, {node: random.choice(NODE_TYPES)(node) for node in graph})


def shuffle_graph(graph, seed):
    random, shuffled = Random(seed), type(graph)()
    shuffled.add_nodes_from(random.sample(list(graph), len(graph)))
    edges = [(b, a, data) for a, b, data in graph.edges(data=True)]
    shuffled.add_edges_from(random.sample(edges, len(edges)))
    return shuffled


@pytest.mark.parametrize("seed", range(8))
def test_clique_communities_equal_those_of_networkx_in_any_insertion_order(seed):
    graph = generate_graph(seed)
    graph.add_edges_from((node, node) for node in list(graph)[::7])
    for k in range(2, 7):
        actual = find_clique_communities(graph, k)
        expected = list(nx.community.k_clique_communities(graph, k))
        assert set(map(frozenset, actual)) == set(expected)
        assert list(map(len, actual)) == sorted(map(len, expected), reverse=True)
        assert find_clique_communities(shuffle_graph(nx.MultiGraph(graph), seed), k) == actual


def test_a_stopped_clique_search_raises():
    with pytest.raises(RuntimeError, match="max_steps=1,000"):
        find_clique_communities(nx.complete_multipartite_graph(*[3] * 12), 3, max_steps=1000)


@pytest.mark.parametrize("seed", range(4))
def test_infomap_returns_a_connected_partition_in_any_insertion_order(seed):
    graph = generate_graph(seed)
    communities = find_infomap_communities(graph, seed=seed)
    assert nx.community.is_partition(graph, communities)
    assert all(nx.is_connected(graph.subgraph(members)) for members in communities)
    assert set().union(*communities[-3:]) == set(nx.isolates(graph))
    assert find_infomap_communities(shuffle_graph(graph, seed), seed=seed, threads=2) == communities


def test_infomap_sums_parallel_edges_and_ignores_self_loops_and_zero_weights():
    graph = nx.MultiGraph(nx.complete_graph(8))
    expected = [{0, 2, 4, 6}, {1, 3, 5, 7}]
    graph.add_edges_from([pair for group in expected for pair in combinations(group, 2)] * 20)
    graph.add_edge(0, 0, weight=1000)
    graph.add_edge(0, 8, weight=0)
    assert find_infomap_communities(graph) == [*expected, {8}]


def test_weight_selects_the_edge_attribute():
    graph = nx.complete_graph(8)
    nx.set_edge_attributes(graph, {(a, b): 20 for a, b in graph.edges if a % 2 == b % 2}, "papers")
    assert len(find_infomap_communities(graph, weight="papers")) == 2
    assert len(find_infomap_communities(graph, weight=None)) == 1


@pytest.mark.parametrize("seed", range(4))
def test_fmax_equals_the_reference_implementation(seed):
    graph = generate_graph(seed)
    communities = find_clique_communities(graph, 4) + find_infomap_communities(graph)[:-3]
    expected = [plain_graphs.compute_feature_f(graph, members) for members in communities]
    for scores, reference in zip(compute_fmax_scores(graph, communities), expected, strict=True):
        assert scores == pytest.approx(reference)
        assert list(scores.values()) == sorted(scores.values(), reverse=True)
    salient = [set(plain_graphs.select_salient_authors(scores)) for scores in expected]
    assert find_salient_nodes(graph, iter(communities)) == salient


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rule", ["standard", "published"])
def test_empty_graphs_and_communities_are_accepted(rule):
    for graph in nx.Graph(), nx.MultiGraph(), nx.empty_graph(2), nx.Graph([(0, 0)]):
        assert find_clique_communities(graph, 2) == []
        assert find_infomap_communities(graph) == [{node} for node in graph]
        assert find_salient_nodes(graph, [], rule=rule) == []
        assert find_salient_nodes(graph, [[], graph], rule=rule) == [set(), set(graph)]
        assert compute_fmax_scores(graph, [[], graph]) == [{}, dict.fromkeys(graph, 0)]


@pytest.mark.parametrize("period", [DEMO_PERIODS[0], "all"])
def test_results_equal_the_tables_of_a_run(demo_results, period):
    store = ResultStore(demo_results).bind_wildcards(period=period)
    graph, members = read_graph(store), store.read_frame(COMMUNITIES)
    isolated = [{node} for node in sorted(nx.isolates(graph))]
    infomap = group_members(filter_by_method(members, "infomap"))
    assert find_infomap_communities(graph) == infomap + isolated
    for k in (3, 4, 5):
        rows = filter_by_method(members, f"k{k}")
        communities = find_clique_communities(graph, k)
        assert communities == group_members(rows)
        assert find_salient_nodes(graph, communities) == group_members(rows[rows["salient"]])


PATH = nx.path_graph(3)


@pytest.mark.parametrize(
    ("function", "arguments", "options", "message"),
    [
        (find_clique_communities, (nx.DiGraph(), 3), {}, "undirected"),
        (find_clique_communities, ([(0, 1)], 3), {}, "networkx graph, got list"),
        (find_clique_communities, (PATH, 1), {}, "k must be at least 2"),
        (find_clique_communities, (PATH, 3.0), {}, "k must be an integer"),
        (find_clique_communities, (PATH, 3), {"max_steps": 0}, "max_steps"),
        (find_infomap_communities, (nx.MultiDiGraph(),), {}, "undirected"),
        (find_infomap_communities, (PATH,), {"seed": None}, "seed"),
        (find_infomap_communities, (PATH,), {"trials": 0}, "trials"),
        (find_infomap_communities, (PATH,), {"weight": True}, "edge attribute or None"),
        (find_salient_nodes, (PATH, [{0, 7}]), {}, "7 is not in the graph"),
        (find_salient_nodes, (PATH, [0, 1]), {}, "item 0"),
        (find_salient_nodes, (PATH, ["ab"]), {}, "item 0 is the string"),
        (find_salient_nodes, (PATH, {0: 1}), {}, "got dict"),
        (find_salient_nodes, (PATH, []), {"rule": "flow"}, "'standard' or 'published'"),
    ],
)
def test_invalid_arguments_raise_value_error(function, arguments, options, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments, **options)


@pytest.mark.parametrize("graph_type", [nx.Graph, nx.MultiGraph])
@pytest.mark.parametrize("weight", [-1, float("nan"), float("inf"), "2", None, [1]])
def test_invalid_weights_raise_value_error(graph_type, weight):
    graph = graph_type([(0, 1, {"weight": weight}), (1, 2)])
    with pytest.raises(ValueError, match="finite non-negative"):
        find_infomap_communities(graph)
