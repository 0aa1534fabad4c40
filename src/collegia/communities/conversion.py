"""Validation of the public functions' arguments, and their conversion to and from matrices."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, compress, pairwise
from math import fsum
from numbers import Integral, Real
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from collegia._utils.arrays import get_segment_ids
from collegia._utils.sparse import build_incidence_matrix

WEIGHT_TYPES = Real, Decimal, np.bool_

type Communities = Iterable[Iterable[Hashable]]


def check_integer(name: str, value: object, minimum: int | None = None) -> int:
    """Return `value` as an int, or raise ValueError for the argument `name`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise ValueError(f"{name} must be an integer, got {value!r}")
    if minimum is not None and int(value) < minimum:
        raise ValueError(f"{name} must be at least {minimum}, got {value}")
    return int(value)


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, got {value!r}")


def check_graph(graph: object, name: str = "graph") -> None:
    if not isinstance(graph, nx.Graph):
        raise ValueError(f"{name} must be a networkx graph, got {type(graph).__name__}")
    if graph.is_directed():
        raise ValueError(f"{name} must be undirected. Convert it with {name}.to_undirected().")


def sort_nodes(nodes: Iterable[Any]) -> list[Any]:
    """Sort nodes of any types, independently of their input order and of their hashes.

    >>> sort_nodes([(2, "a"), "b", 10, None, 2.5, "a", (2, 1)])
    [2.5, 10, 'a', 'b', (2, 1), (2, 'a'), None]
    """
    nodes = list(nodes)
    is_uniform = set(map(type, nodes)) in ({str}, {int})
    return sorted(nodes, key=None if is_uniform else _get_sort_key)


def _get_sort_key(node: Hashable) -> tuple[Any, ...]:
    match node:
        case Real() if node == node:  # NaN is unordered.
            return 0, node
        case str():
            return 1, node
        case tuple():
            return 2, list(map(_get_sort_key, node))
        case frozenset():
            return 3, sorted(map(_get_sort_key, node))
    return 4, type(node).__qualname__, repr(node)


def index_nodes(nodes: Sequence[Hashable]) -> dict[Hashable, int]:
    return dict(zip(nodes, range(len(nodes)), strict=True))


def convert_graph(graph: nx.Graph, weight: str | None) -> tuple[list[Any], csr_array]:
    """Return the sorted nodes, and the adjacency matrix without self-loops or zero weights."""
    check_graph(graph)
    nodes = sort_nodes(graph)
    return nodes, build_adjacency(graph, index_nodes(nodes), weight)


def build_adjacency(
    graph: nx.Graph, node_indices: Mapping[Hashable, int], weight: str | None
) -> csr_array:
    """Return the adjacency matrix over `node_indices`, which contains every node of `graph`."""
    if weight is not None and not isinstance(weight, str):
        raise ValueError(f"weight must be the name of an edge attribute or None, got {weight!r}")
    # Reading the dictionaries in their own order has far fewer cache misses than in sorted order.
    neighbours = [row for _, row in graph.adjacency()]
    get_index = node_indices.__getitem__
    row_indices = np.fromiter((get_index(node) for node, _ in graph.adjacency()), np.int32)
    rows = np.repeat(row_indices, list(map(len, neighbours)))
    columns = np.fromiter(map(get_index, chain.from_iterable(neighbours)), np.int32, len(rows))
    is_upper = rows < columns  # Each edge is listed twice. This also drops self-loops.
    edges = compress(chain.from_iterable(row.values() for row in neighbours), is_upper.tolist())
    if graph.is_multigraph():
        values = [[data.get(weight, 1) for data in parallel.values()] for parallel in edges]
        _convert_weights(list(chain.from_iterable(values)), weight)
        weights = np.fromiter(map(fsum, values), float)  # The sum is the same in any order.
    elif weight is None:
        weights = np.ones(np.count_nonzero(is_upper))
    else:
        weights = _convert_weights([data.get(weight, 1) for data in edges], weight)
    upper = csr_array((weights, (rows[is_upper], columns[is_upper])), (len(node_indices),) * 2)
    return upper + upper.T.tocsr()  # The sum has sorted indices and no explicit zeros.


def _convert_weights(values: list[Any], attribute: str | None) -> np.ndarray:
    if all(issubclass(kind, WEIGHT_TYPES) for kind in set(map(type, values))):
        weights = np.array(values, float)
        if np.isfinite(weights).all() and (weights >= 0).all():
            return weights
    invalid = next(
        value
        for value in values
        if not isinstance(value, WEIGHT_TYPES) or not 0 <= float(value) < np.inf
    )
    raise ValueError(
        f"The edge attribute {attribute!r} must be a finite non-negative number, got {invalid!r}"
    )


def list_communities(communities: Communities, name: str = "communities") -> list[set]:
    """Return each community as a set, or raise ValueError for the argument `name`."""
    expected = f"{name} must be an iterable of sets of nodes"
    if isinstance(communities, Mapping | str) or not isinstance(communities, Iterable):
        raise ValueError(f"{expected}, got {type(communities).__name__}")
    sets = []
    for index, members in enumerate(communities):
        if isinstance(members, str | bytes):
            raise ValueError(f"{expected}, but item {index} is the string {members!r}")
        try:
            sets.append(set(members))
        except TypeError as error:
            raise ValueError(f"{expected}, but item {index} is not: {error}") from error
    return sets


def convert_communities(communities: list[set], node_indices: Mapping[Hashable, int]) -> csr_array:
    """Return the cover whose row i is `communities[i]`."""
    try:
        columns = np.fromiter(map(node_indices.__getitem__, chain(*communities)), np.int32)
    except KeyError as error:
        raise ValueError(f"The community member {error.args[0]!r} is not in the graph") from None
    rows = get_segment_ids(np.fromiter(map(len, communities), np.int64))
    return build_incidence_matrix(rows, columns, (len(communities), len(node_indices)))


def convert_to_sets(cover: csr_array, nodes: Sequence[Hashable]) -> list[set]:
    members = list(map(nodes.__getitem__, cover.indices.tolist()))
    return [set(members[start:end]) for start, end in pairwise(cover.indptr.tolist())]
