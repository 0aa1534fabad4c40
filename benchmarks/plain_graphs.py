"""Graphs, F-max and matching in networkx and dictionaries: a baseline and a test reference."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean, pstdev

import networkx as nx

Scores = dict[str, float]  # Feature F-measure by author.
TOLERANCE = 1e-9


def build_coauthorship_graph(teams: Iterable[Sequence[str]], counting: str = "full") -> nx.Graph:
    graph = nx.Graph()
    for team in teams:
        increment = 1 / max(len(team) - 1, 1) if counting == "fractional" else 1
        for source, target in combinations(team, 2):
            if not graph.has_edge(source, target):
                graph.add_edge(source, target, weight=increment)
            elif counting != "binary":
                graph[source][target]["weight"] += increment
    return graph


def compute_feature_f(graph: nx.Graph, members: set[str]) -> Scores:
    internal_strengths = {
        author: sum(edge["weight"] for other, edge in graph[author].items() if other in members)
        for author in members
    }
    total, scores = sum(internal_strengths.values()), {}
    for author, strength in internal_strengths.items():
        recall, precision = strength / graph.degree(author, "weight"), strength / total
        scores[author] = 2 * recall * precision / (recall + precision)
    return scores


def select_salient_authors(scores: Scores) -> Scores:
    threshold = fmean(scores.values()) * (1 - TOLERANCE)
    return {author: score for author, score in scores.items() if score >= threshold}


def match_communities(sources: Sequence[Scores], targets: Sequence[Scores]) -> set[tuple[int, int]]:
    """Apply the published rule to the salient authors. Communities are numbered from 1."""
    backward = _find_directed_matches(targets, sources)
    return _find_directed_matches(sources, targets) & {(s, t) for t, s in backward}


def _find_directed_matches(
    sources: Sequence[Scores], targets: Sequence[Scores]
) -> set[tuple[int, int]]:
    shares = defaultdict(list)
    for target, scores in enumerate(targets, 1):
        total = sum(scores.values())
        for author, score in scores.items():
            shares[author].append((target, score / total))
    rows = []
    for scores in sources:
        row: dict[int, float] = defaultdict(float)
        for author in scores:
            for target, share in shares.get(author, ()):
                row[target] += share
        rows.append(row)
    means = [fmean(row.values()) if row else 0.0 for row in rows]
    threshold = fmean(means) + pstdev(means)
    return {
        (source, target)
        for source, (row, mean) in enumerate(zip(rows, means, strict=True), 1)
        for target, probability in row.items()
        if probability >= max(mean, threshold) - TOLERANCE
    }
