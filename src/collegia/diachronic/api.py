"""Matching of two lists of communities, through the same code as the pipeline."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

import networkx as nx
import numpy as np
import pandas as pd

from collegia.communities.conversion import (
    Communities,
    build_adjacency,
    check_choice,
    check_graph,
    check_integer,
    convert_communities,
    index_nodes,
    list_communities,
    sort_nodes,
)
from collegia.communities.cover import ScoredCover
from collegia.communities.fmax import score_members
from collegia.diachronic.events import Event, label_events, list_events
from collegia.diachronic.matching import RULES, describe_kernels, describe_matches, mask_kernels


@dataclass(frozen=True, eq=False)
class CommunityMatching:
    """The result of `match_communities`. Communities are identified by their list index, from 0.

    Attributes
    ----------
    matches : pandas.DataFrame
        One row per match, sorted by `source` and `target`. `shared_authors` is the number of shared
        nodes. `share_of_source` and `share_of_target` divide it by each community's size.
        `returning_share_of_source` and `returning_share_of_target` are their shares, weighted by
        activity, of the members that are active in both periods. If graphs were given, `kernel` is
        the set of nodes that are salient on both sides, and `p_target_given_source` and
        `p_source_given_target` are its shares of each side's salient FF. For an empty kernel they
        are computed over all members, and `probabilities_over` is `members` instead of `salient`.
    events : pandas.DataFrame
        One row per event, with the lists `sources` and `targets`. `type` is `continue` (a
        one-to-one match), `split`, `merge`, `appear` (an unmatched target), `disperse` (an
        unmatched source of which a third, and at least two members, are still active) or `vanish`
        (any other unmatched source).
    """

    matches: pd.DataFrame
    events: pd.DataFrame


def match_communities(
    source_communities: Communities,
    target_communities: Communities,
    *,
    source_activity: Mapping[Any, int] | None = None,
    target_activity: Mapping[Any, int] | None = None,
    source_graph: nx.Graph | None = None,
    target_graph: nx.Graph | None = None,
    weight: str | None = "weight",
    rule: Literal["flow", "published"] = "flow",
) -> CommunityMatching:
    """Match the communities of two periods, and classify the events between them.

    The default rule follows the nodes that are active in both periods, so it tolerates high
    turnover. Two communities match if they share at least two nodes, and those nodes' share of the
    source's returning members plus their share of the target's is at least 0.6. A node in
    overlapping communities counts once, for the most similar pair.

    A node is active in a period if it is in one of its communities, its graph or its activity.
    Unlike a run, this has no papers to resample or permute. It reports no support or significance,
    and its event types are a run's `detected_type`.

    Parameters
    ----------
    source_communities, target_communities : iterable of iterable
        The nodes of each community in the earlier and the later period. Nodes are any hashable
        values. Communities may overlap. An empty community has no match and no event.
    source_activity, target_activity : mapping of node to int, optional
        Each node's positive weight in the period, such as its number of papers. The default is 1.
    source_graph, target_graph : networkx.Graph or networkx.MultiGraph, optional
        Both periods' undirected graphs, or neither. They provide the salient nodes and FF for the
        kernels and probabilities, and must contain every member.
    weight : str or None, default "weight"
        The edge attribute of the graphs that holds the non-negative weight, by default 1.
    rule : {"flow", "published"}, default "flow"
        `published` is the selection of salient nodes and the matching rule of Dugué et al. (2015),
        for replication. It needs the graphs, and finds few matches if most communities persist.

    Returns
    -------
    CommunityMatching
        The DataFrames `matches` and `events`.

    Raises
    ------
    ValueError
        If a community is not a collection of hashable nodes, an activity is not a positive integer,
        a graph is directed, missing or lacks a member, or `rule` is unknown.

    References
    ----------
    Dugué, Tebbakh, Cuxac and Lamirel (2015). Feature selection and complex networks methods for an
    analysis of collaboration evolution in science. ISKO 2015.

    Examples
    --------
    >>> before = [{"a", "b", "c", "d", "e", "f"}, {"x", "y", "z"}]
    >>> after = [{"a", "b", "c"}, {"d", "e", "f", "g"}, {"u", "v"}]
    >>> result = match_communities(before, after)
    >>> result.matches[["source", "target", "shared_authors"]]
       source  target  shared_authors
    0       0       0               3
    1       0       1               3
    >>> result.events
         type sources targets
    0   split     [0]  [0, 1]
    1  vanish     [1]      []
    2  appear      []     [2]
    """
    check_choice("rule", rule, list(RULES))
    has_graphs = source_graph is not None
    if has_graphs != (target_graph is not None):
        raise ValueError("source_graph and target_graph must be given together")
    if rule == "published" and not has_graphs:
        raise ValueError("rule='published' needs source_graph and target_graph")
    periods = [
        _validate_period("source", source_communities, source_activity, source_graph),
        _validate_period("target", target_communities, target_activity, target_graph),
    ]
    nodes = sort_nodes({node for _, activity, _ in periods for node in activity})
    node_indices = index_nodes(nodes)
    source, target = (
        _build_scored_cover(*period, node_indices, weight, rule == "published")
        for period in periods
    )

    pairs = RULES[rule](source, target)
    ids = {"source": pairs.source_ids - 1, "target": pairs.target_ids - 1}
    matches = pd.DataFrame(ids | describe_matches(pairs, source, target))
    if has_graphs:
        mask = mask_kernels(pairs, source, target)
        kernels: list[set] = [set() for _ in pairs.source_ids]
        members = source.authors[pairs.source_entries[mask]].tolist()
        for pair, member in zip(pairs.entry_pairs[mask].tolist(), members, strict=True):
            kernels[pair].add(nodes[member])
        matches = matches.assign(
            **describe_kernels(pairs, source, target), kernel=pd.Series(kernels, dtype=object)
        )
    events = [
        (event.type, [s - 1 for s in event.sources], [t - 1 for t in event.targets])
        for event in list_events(pairs, label_events(pairs, source, target))
    ]
    return CommunityMatching(matches, pd.DataFrame(events, columns=Event._fields))


def _validate_period(
    side: str, communities: Communities, activity: Mapping[Any, int] | None, graph: nx.Graph | None
) -> tuple[list[set], dict[Hashable, int], nx.Graph | None]:
    """Return the communities as sets, the activity of every active node, and the graph."""
    sets = list_communities(communities, f"{side}_communities")
    counts = dict.fromkeys(chain.from_iterable(sets), 1)
    if graph is not None:
        check_graph(graph, f"{side}_graph")
        if missing := [node for node in counts if node not in graph]:
            raise ValueError(f"The community member {missing[0]!r} is not in {side}_graph")
        counts = dict.fromkeys(graph, 1)
    if activity is not None:
        if not isinstance(activity, Mapping | pd.Series):
            raise ValueError(f"{side}_activity must be a mapping, got {type(activity).__name__}")
        for node, count in activity.items():
            counts[node] = check_integer(f"{side}_activity[{node!r}]", count, minimum=1)
    return sets, counts, graph


def _build_scored_cover(
    communities: list[set],
    activity: dict[Hashable, int],
    graph: nx.Graph | None,
    node_indices: dict[Hashable, int],
    weight: str | None,
    published: bool,
) -> ScoredCover:
    cover = convert_communities(communities, node_indices)
    counts = np.array([activity.get(node, 0) for node in node_indices], np.int64)
    if graph is None:
        return ScoredCover(cover, np.ones(cover.nnz, bool), counts)
    adjacency = build_adjacency(graph, node_indices, weight)
    return ScoredCover(*score_members(cover, adjacency, published=published), counts)
