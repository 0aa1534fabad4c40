"""k-clique percolation on all of ACL, compared with networkx."""

import networkx as nx
from scipy.sparse import csr_array

from benchmarks.acl_bylines import group_authors_by_paper, load_acl_bylines
from benchmarks.harness import measure_function, print_table
from benchmarks.plain_graphs import build_coauthorship_graph
from collegia.communities.api import find_clique_communities
from collegia.communities.percolation import find_maximal_cliques, percolate_cliques
from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix

KS = (3, 4, 5)


def run_pipeline(adjacency: csr_array) -> list[csr_array]:
    cliques = find_maximal_cliques(adjacency, max_steps=10**9)
    return [percolate_cliques(cliques, k) for k in KS]


def run_public_function(graph: nx.Graph) -> list[list[set[str]]]:
    return [find_clique_communities(graph, k) for k in KS]


def run_networkx(graph: nx.Graph) -> list[set[frozenset[str]]]:
    cliques = list(nx.find_cliques(graph))
    return [set(nx.community.k_clique_communities(graph, k, cliques)) for k in KS]


def time_networkx() -> float:
    """Return the time of networkx's percolation alone, without reading or building the graph."""
    graph = build_coauthorship_graph(group_authors_by_paper(load_acl_bylines()))
    return measure_function(run_networkx, graph).seconds


def main() -> None:
    rows = load_acl_bylines()
    adjacency = build_coauthorship_matrix(Bylines.from_frame(rows).matrix, "full")
    graph = build_coauthorship_graph(group_authors_by_paper(rows))
    pipeline = measure_function(run_pipeline, adjacency, repeats=3)
    public = measure_function(run_public_function, graph, repeats=3)
    baseline = measure_function(run_networkx, graph)
    runs = {"collegia": pipeline, "`find_clique_communities`": public, "networkx": baseline}
    print_table(
        "Percolation of ACL for k = 3, 4 and 5",
        ["Program", "CPU s", "Peak MiB", "Times as fast"],
        [
            [name, run.cpu_seconds, run.peak_mib, baseline.cpu_seconds / run.cpu_seconds]
            for name, run in runs.items()
        ],
    )
    print_table(
        "The communities",
        ["k", "Communities", "Largest", "Same as networkx"],
        [
            [k, len(sets), len(sets[0]), "yes" if set(map(frozenset, sets)) == expected else "NO"]
            for k, sets, expected in zip(KS, public.result, baseline.result, strict=True)
        ],
    )
