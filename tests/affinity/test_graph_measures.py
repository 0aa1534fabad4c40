"""Centralities, groups and TextRank against networkx and igraph."""

from itertools import permutations

import igraph
import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from collegia.affinity import centrality
from collegia.affinity.centrality import compute_betweenness, compute_eigenvector_centrality
from collegia.affinity.groups import build_quotient_graph, find_groups
from collegia.affinity.keywords import compute_textrank


def add_weights(graph, seed, weights=None):
    rng = np.random.default_rng(seed)
    for *_, edge in graph.edges(data=True):
        edge["weight"] = rng.choice(weights) if weights else rng.uniform(0.05, 0.99)
        edge["length"] = 1 / edge["weight"]
    return graph, nx.to_scipy_sparse_array(graph, sorted(graph), float)


@pytest.mark.parametrize("weights", [None, [1, 0.5, 0.25]], ids=["distinct", "tied"])
@pytest.mark.parametrize("seed", range(4))
def test_betweenness_equals_networkx(seed, weights):
    graph, matrix = add_weights(nx.gnm_random_graph(70, 60 + 60 * seed, seed), seed, weights)
    expected = nx.betweenness_centrality(graph, weight="length", normalized=False)
    values, source_count = compute_betweenness(matrix, seed, threads=2)
    assert (values, source_count) == (pytest.approx([expected[node] for node in range(70)]), None)


def test_sampled_betweenness_is_accurate_and_reports_its_sample_size(monkeypatch):
    _, matrix = add_weights(nx.barabasi_albert_graph(600, 2, 0), 0)
    monkeypatch.setattr(centrality, "BETWEENNESS_BUDGET", 1)
    estimate, source_count = compute_betweenness(matrix, 1)
    exact, _ = compute_betweenness(matrix, 1, exact=True)
    assert source_count == centrality.MIN_SOURCES
    assert np.corrcoef(estimate, exact)[0, 1] > 0.98
    assert estimate.sum() == pytest.approx(exact.sum(), rel=0.1)


def test_eigenvector_centrality_is_computed_per_component():
    components = [nx.barabasi_albert_graph(30, 2, 0), nx.star_graph(5), nx.empty_graph(1)]
    graph, matrix = add_weights(nx.disjoint_union_all(components), 0)
    values, has_converged = compute_eigenvector_centrality(matrix)
    assert has_converged and values[36] == 0
    for nodes in range(30), range(30, 36):
        reference = nx.eigenvector_centrality_numpy(graph.subgraph(nodes), "weight")
        expected = np.array([reference[node] for node in nodes]) / max(reference.values())
        assert values[nodes] == pytest.approx(expected * len(nodes) / 30, abs=1e-4)


def test_groups_equal_walktrap_and_quotient_edges_have_the_mean_similarity():
    graph, matrix = add_weights(nx.planted_partition_graph(4, 15, 0.6, 0.04, seed=0), 0)
    groups, method = find_groups(matrix, "auto", seed=1)
    expected = igraph.Graph.from_networkx(graph).community_walktrap("weight").as_clustering()
    assert method == "walktrap"
    assert sorted(np.flatnonzero(groups == g).tolist() for g in set(groups)) == sorted(expected)
    edges = build_quotient_graph(matrix, groups)
    assert len(edges) > 2
    for edge in edges.itertuples():
        weights = matrix[groups == edge.source][:, groups == edge.target].data
        assert (edge.links, edge.similarity) == (len(weights), pytest.approx(weights.mean()))


def test_textrank_equals_pagerank_on_the_cooccurrence_graph():
    rng = np.random.default_rng(0)
    phrases = np.array([rng.permutation([3, 2, 1, 1, *[0] * 8]) for _ in range(9)], float)
    paper_sets = (rng.random((3, 9)) < 0.6).astype(float)
    rank_matrix = compute_textrank(csr_array(paper_sets), csr_array(phrases)).toarray()
    for paper_set, ranks in zip(paper_sets, rank_matrix, strict=True):
        shares, graph = phrases[paper_set > 0] / 7, nx.DiGraph()
        for a, b in permutations(np.flatnonzero(shares.sum(axis=0)), 2):
            graph.add_edge(a, b, weight=shares[:, a] @ shares[:, b])
        expected = nx.pagerank(graph, personalization=dict(enumerate(shares.sum(axis=0))))
        assert ranks[list(expected)] / ranks.sum() == pytest.approx([*expected.values()], abs=1e-3)
