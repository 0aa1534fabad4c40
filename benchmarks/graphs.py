"""Graph building, F-max and matching on ACL's five periods, against networkx and dictionaries.

Both sides start from the authors' names and from the same communities (Infomap, and k = 3, 4, 5).
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from benchmarks import plain_graphs
from benchmarks.acl_bylines import group_authors_by_paper, load_acl_bylines
from benchmarks.harness import ACL_PERIODS, Measurement, measure_function, print_table
from collegia._utils.sparse import get_entry_rows
from collegia.communities.cover import Covers, ScoredCover, build_sorted_cover
from collegia.communities.detection import Detection
from collegia.communities.fmax import score_members
from collegia.diachronic.matching import match_as_published
from collegia.graphs.coauthorship import Bylines, build_coauthorship_matrix

METHODS = ("infomap", "k3", "k4", "k5")
Matches = list[set[tuple[int, int]]]


def build_graphs(periods: list[pd.DataFrame]) -> list[csr_array]:
    return [build_coauthorship_matrix(Bylines.from_frame(rows).matrix, "full") for rows in periods]


def build_baseline_graphs(periods: list[list[list[str]]]) -> list[nx.Graph]:
    return [plain_graphs.build_coauthorship_graph(papers) for papers in periods]


def score_covers(graphs: list[csr_array], covers: list[Covers]) -> list[list[tuple[Any, Any]]]:
    return [[score_members(c[m], g) for g, c in zip(graphs, covers, strict=True)] for m in METHODS]


def score_baseline_covers(
    graphs: list[nx.Graph], communities: list[dict[str, list[set[str]]]]
) -> list[Any]:
    return [
        [
            [
                plain_graphs.select_salient_authors(plain_graphs.compute_feature_f(graph, members))
                for members in by_method[method]
            ]
            for graph, by_method in zip(graphs, communities, strict=True)
        ]
        for method in METHODS
    ]


def match_covers(
    scores: list[list[tuple[Any, Any]]], indices: list[np.ndarray], author_count: int
) -> Matches:
    """`indices` map each period's authors to the `author_count` authors of the corpus."""
    matches = []
    for periods in scores:
        covers = []
        for (ff, is_salient), author_indices in zip(periods, indices, strict=True):
            paper_counts = np.bincount(author_indices, minlength=author_count)  # 1 if active.
            community = get_entry_rows(ff).astype(np.int64) + 1
            cover = build_sorted_cover(community, author_indices[ff.indices], ff.data, author_count)
            covers.append(ScoredCover(cover, is_salient, paper_counts))
        matches += [match_as_published(*pair) for pair in pairwise(covers)]
    return [set(zip(m.source_ids.tolist(), m.target_ids.tolist(), strict=True)) for m in matches]


def match_baseline_covers(scores: list[Any]) -> Matches:
    return [
        plain_graphs.match_communities(*pair) for periods in scores for pair in pairwise(periods)
    ]


def _convert_to_sets(cover: csr_array, authors: pd.Index) -> list[set[str]]:
    names = authors.to_numpy(object)
    return [set(names[members]) for members in np.split(cover.indices, cover.indptr[1:-1])]


def _measure_fastest(function: Callable[..., Any], *arguments: Any) -> Measurement:
    return measure_function(function, *arguments, repeats=3)


def main() -> None:
    periods = [load_acl_bylines(period) for period in ACL_PERIODS]
    authors = [Bylines.from_frame(bylines).authors for bylines in periods]
    all_authors = Bylines.from_frame(load_acl_bylines()).authors
    teams = [group_authors_by_paper(bylines) for bylines in periods]
    building = _measure_fastest(build_graphs, periods)
    baseline_building = _measure_fastest(build_baseline_graphs, teams)

    detection = Detection(seed=0, trials=1, ks=(3, 4, 5), rule="standard", effort=20)
    covers = [detection.detect_communities(graph).covers for graph in building.result]
    communities = [
        {method: _convert_to_sets(cover, names) for method, cover in by_method.items()}
        for by_method, names in zip(covers, authors, strict=True)
    ]
    scoring = _measure_fastest(score_covers, building.result, covers)
    baseline_scoring = _measure_fastest(
        score_baseline_covers, baseline_building.result, communities
    )
    indices = [all_authors.get_indexer(names) for names in authors]
    matching = _measure_fastest(match_covers, scoring.result, indices, len(all_authors))
    baseline_matching = _measure_fastest(match_baseline_covers, baseline_scoring.result)

    steps = {
        "Graph building": (building, baseline_building),
        "F-max and salient authors": (scoring, baseline_scoring),
        "Matching, published rule": (matching, baseline_matching),
    }
    times = {name: [run.cpu_seconds for run in runs] for name, runs in steps.items()}
    times["Together"] = np.sum(list(times.values()), axis=0).tolist()
    print_table(
        "Graphs, F-max and matching on ACL",
        ["Step", "collegia, CPU s", "networkx and dictionaries, CPU s", "Times as fast"],
        [[name, cpu, baseline, baseline / cpu] for name, (cpu, baseline) in times.items()],
    )
    peaks = [max(run.peak_mib for run in side) for side in zip(*steps.values(), strict=True)]
    agreement = "the same" if matching.result == baseline_matching.result else "DIFFERENT"
    print(f"\nPeak memory: {peaks[0]:.0f} MiB against {peaks[1]:.0f} MiB.")
    print(f"The {sum(map(len, matching.result)):,} matches are {agreement}.")
