"""Community detection and F-max on a networkx graph, through the same code as the pipeline."""

from itertools import pairwise
from typing import Any, Literal

import networkx as nx
import numpy as np

from collegia._utils.sparse import count_row_entries, filter_entries, get_entry_rows
from collegia.communities.conversion import (
    Communities,
    check_choice,
    check_integer,
    convert_communities,
    convert_graph,
    convert_to_sets,
    index_nodes,
    list_communities,
)
from collegia.communities.detection import Detection
from collegia.communities.fmax import score_members
from collegia.communities.percolation import (
    compute_step_limit,
    find_maximal_cliques,
    percolate_cliques,
)

DEFAULT_STEPS_PER_EDGE = 20  # the default of `cliques.effort`
MAX_INT64 = 2**63 - 1


def find_clique_communities(graph: nx.Graph, k: int, *, max_steps: int | None = None) -> list[set]:
    """Find the k-clique communities of a graph, by clique percolation.

    A community is the union of the k-cliques that are reachable from one another through k-cliques
    that share k - 1 nodes. A node may be in several communities, or in none. The communities equal
    those of `networkx.community.k_clique_communities`.

    Parameters
    ----------
    graph : networkx.Graph or networkx.MultiGraph
        An undirected graph. Weights, parallel edges and self-loops are ignored.
    k : int
        The clique size, at least 2.
    max_steps : int, optional
        Bounds the time and memory of the search for maximal cliques, of which a dense graph can
        have exponentially many. The default is 20 steps per edge, and at least 10 million.

    Returns
    -------
    list of set
        The communities, largest first. Ties are ordered by their sorted nodes.

    Raises
    ------
    ValueError
        If `graph` is not an undirected networkx graph, or `k` or `max_steps` is invalid.
    RuntimeError
        If the search exceeds `max_steps`. No partial result is returned.

    References
    ----------
    Palla, Derényi, Farkas and Vicsek (2005). Uncovering the overlapping community structure of
    complex networks in nature and society. Nature 435, 814-818.

    Examples
    --------
    >>> import networkx as nx
    >>> graph = nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4), (3, 5), (4, 5)])
    >>> find_clique_communities(graph, 3)
    [{0, 1, 2, 3}, {3, 4, 5}]
    """
    k = check_integer("k", k, minimum=2)
    if max_steps is not None:
        max_steps = min(check_integer("max_steps", max_steps, minimum=1), MAX_INT64)
    nodes, adjacency = convert_graph(graph, weight=None)
    if k > len(nodes):
        return []
    max_steps = max_steps or compute_step_limit(adjacency, DEFAULT_STEPS_PER_EDGE)
    return convert_to_sets(percolate_cliques(find_maximal_cliques(adjacency, max_steps), k), nodes)


def find_infomap_communities(
    graph: nx.Graph,
    *,
    seed: int = 1,
    weight: str | None = "weight",
    trials: int = 5,
    threads: int = 1,
) -> list[set]:
    """Partition a graph with two-level Infomap, which minimises the map equation.

    Every community is connected. The result does not depend on the order in which nodes and edges
    were added, because nodes are sorted first: numbers and strings by value, tuples and frozensets
    by their elements, and other objects by type and `repr`. On a period's graph, the communities
    equal those of a run with the same `seed` and `trials`, followed by the isolated nodes.

    Parameters
    ----------
    graph : networkx.Graph or networkx.MultiGraph
        An undirected graph. The weights of parallel edges are summed. Self-loops and edges of
        weight 0 are ignored.
    seed : int, default 1
        The random seed.
    weight : str or None, default "weight"
        The edge attribute that holds the non-negative weight. An edge without it, or every edge if
        `weight` is None, has weight 1.
    trials : int, default 5
        The number of independent searches, of which the best is returned.
    threads : int, default 1
        The number of trials that run in parallel. It does not affect the result.

    Returns
    -------
    list of set
        A partition of all the nodes, largest community first. Each isolated node is a community of
        its own, at the end.

    Raises
    ------
    ValueError
        If `graph` is not an undirected networkx graph, a weight is not a finite non-negative
        number, or another argument is invalid.

    References
    ----------
    Rosvall and Bergstrom (2008). Maps of random walks on complex networks reveal community
    structure. PNAS 105, 1118-1123.

    Examples
    --------
    >>> import networkx as nx
    >>> find_infomap_communities(nx.barbell_graph(4, 0))
    [{0, 1, 2, 3}, {4, 5, 6, 7}]
    """
    detection = Detection(check_integer("seed", seed), check_integer("trials", trials, minimum=1))
    threads = check_integer("threads", threads, minimum=1)
    nodes, adjacency = convert_graph(graph, weight)
    cover = detection.detect_communities(adjacency, threads).covers["infomap"]
    isolated = np.flatnonzero(count_row_entries(adjacency) == 0).tolist()
    return convert_to_sets(cover, nodes) + [{nodes[index]} for index in isolated]


def find_salient_nodes(
    graph: nx.Graph,
    communities: Communities,
    *,
    weight: str | None = "weight",
    rule: Literal["standard", "published"] = "standard",
) -> list[set]:
    """Select the salient nodes of each community, by feature maximisation (F-max).

    Nodes are selected by their feature F-measure FF, which `compute_fmax_scores` returns.

    Parameters
    ----------
    graph : networkx.Graph or networkx.MultiGraph
        An undirected graph. The weights of parallel edges are summed, and self-loops are ignored.
    communities : iterable of iterable
        The nodes of each community. They may overlap or be empty, and need not cover `graph`.
    weight : str or None, default "weight"
        The edge attribute that holds the non-negative weight. An edge without it, or every edge if
        `weight` is None, has weight 1.
    rule : {"standard", "published"}, default "standard"
        Under `standard`, a member is salient if its FF is at least the mean of its community, so
        every non-empty community has one. Under `published`, the paper's rule, its FF must be at
        least its own mean over the communities that it is adjacent to, and at least the mean of
        those means. That often leaves large communities without a salient node.

    Returns
    -------
    list of set
        The salient nodes of each community, in the order of `communities`.

    Raises
    ------
    ValueError
        If `graph` is not an undirected networkx graph, a weight is not a finite non-negative
        number, a member is not in `graph`, or `rule` is unknown.

    References
    ----------
    Dugué, Tebbakh, Cuxac and Lamirel (2015). Feature selection and complex networks methods for an
    analysis of collaboration evolution in science. ISKO 2015.

    Examples
    --------
    >>> import networkx as nx
    >>> graph = nx.Graph([(0, 1), (0, 2), (0, 3), (3, 4), (4, 5), (4, 6)])
    >>> find_salient_nodes(graph, [{0, 1, 2, 3}, {4, 5, 6}])
    [{0}, {4}]
    """
    check_choice("rule", rule, ("standard", "published"))
    nodes, adjacency = convert_graph(graph, weight)
    cover = convert_communities(list_communities(communities), index_nodes(nodes))
    ff, salient = score_members(cover, adjacency, published=rule == "published")
    return convert_to_sets(filter_entries(ff, salient), nodes)


def compute_fmax_scores(
    graph: nx.Graph, communities: Communities, *, weight: str | None = "weight"
) -> list[dict[Any, float]]:
    """Compute the feature F-measure FF of each member of each community.

    Let w be the edge weight between a node and the members of a community. Recall is w divided by
    the node's strength, precision is w divided by the sum of w over the members, and FF is their
    harmonic mean. It is 0 if w is 0.

    Parameters
    ----------
    graph : networkx.Graph or networkx.MultiGraph
        An undirected graph. The weights of parallel edges are summed, and self-loops are ignored.
    communities : iterable of iterable
        The nodes of each community. They may overlap or be empty, and need not cover `graph`.
    weight : str or None, default "weight"
        The edge attribute that holds the non-negative weight. An edge without it, or every edge if
        `weight` is None, has weight 1.

    Returns
    -------
    list of dict
        For each community, in the order of `communities`, each member's FF in descending order.

    Raises
    ------
    ValueError
        If `graph` is not an undirected networkx graph, a weight is not a finite non-negative
        number, or a member is not in `graph`.

    References
    ----------
    Dugué, Tebbakh, Cuxac and Lamirel (2015). Feature selection and complex networks methods for an
    analysis of collaboration evolution in science. ISKO 2015.

    Examples
    --------
    >>> import networkx as nx
    >>> compute_fmax_scores(nx.path_graph("abcd"), [{"a", "b", "c"}])
    [{'b': 0.6666666666666666, 'a': 0.4, 'c': 0.3333333333333333}]
    """
    nodes, adjacency = convert_graph(graph, weight)
    cover = convert_communities(list_communities(communities), index_nodes(nodes))
    ff, _ = score_members(cover, adjacency)
    order = np.lexsort((-ff.data, get_entry_rows(ff)))
    members = map(nodes.__getitem__, ff.indices[order].tolist())
    scores = list(zip(members, ff.data[order].tolist(), strict=True))
    return [dict(scores[start:end]) for start, end in pairwise(ff.indptr.tolist())]
