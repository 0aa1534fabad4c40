"""Graphs and communities on corpora with extreme structure."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.harness import measure_function, print_table
from collegia.communities.detection import Detection
from collegia.communities.metrics import compare_methods
from collegia.communities.stability import compute_stability, detect_in_replicates
from collegia.communities.summary import build_member_table, summarize_communities
from collegia.config.schema import get_defaults
from collegia.graphs.coauthorship import Bylines, build_byline_table, build_coauthorship_matrix

Teams = Iterable[Iterable[int]]


def generate_hub(papers: int = 5000) -> Teams:
    random = np.random.default_rng(0)
    return ([0, *random.integers(1, papers, random.integers(1, 6))] for _ in range(papers))


def generate_consortium(pool_size: int, papers: int = 300, size: int = 100) -> Teams:
    random = np.random.default_rng(0)
    return (random.choice(pool_size, size, replace=False) for _ in range(papers))


def generate_rolling_consortium(papers: int = 300) -> Teams:
    """Each byline is 100 of 120 members, of whom three are replaced from one paper to the next."""
    return (
        3 * paper + np.array(team) for paper, team in enumerate(generate_consortium(120, papers))
    )


SHAPES: dict[str, Callable[[], Teams]] = {
    "One author on 5,000 papers": generate_hub,
    "100,000 authors, one paper each, alone": lambda: np.arange(100_000).reshape(-1, 1),
    "100,000 authors, one paper each, in fours": lambda: np.arange(100_000).reshape(-1, 4),
    "300 papers by 100 of the same 150 authors": lambda: generate_consortium(150),
    "300 papers by 100 of the same 1,000 authors": lambda: generate_consortium(1000),
    "300 papers by 100 of the same 5,000 authors": lambda: generate_consortium(5000),
    "300 papers by 100 authors who slowly change": generate_rolling_consortium,
    "One paper by 5,000 authors": lambda: [range(5000)],
}


def build_authorships(teams: Teams) -> pd.DataFrame:
    rows = [(paper, author) for paper, team in enumerate(teams) for author in team]
    return pd.DataFrame(rows, columns=["paper_id", "author_id"]).astype(str)


def analyse_period(rows: pd.DataFrame) -> tuple[int, int, str]:
    """Run one period's community steps with the default settings."""
    config = get_defaults()
    cliques, communities = config["cliques"], config["communities"]
    detection = Detection(0, communities["trials"], cliques["k"], "standard", cliques["effort"])
    bylines = Bylines.from_frame(build_byline_table(rows, config["graphs"]["max_authors"]))
    adjacency = build_coauthorship_matrix(bylines.matrix, "full")
    result = detection.detect_communities(adjacency)
    build_member_table(result.covers, adjacency, bylines.authors)
    compare_methods(result.covers, adjacency, summarize_communities(result.covers, bylines)[0])
    detector = (replace(detection, ks=()) if result.stop_reason else detection).detect_in_replicate
    replicate_covers = detect_in_replicates(
        bylines, detector, counting="full", seed=0, replicates=communities["replicates"]
    )
    compute_stability(result.covers, replicate_covers, bylines, 0)
    k3_count = "stopped" if result.stop_reason else f"{result.covers['k3'].shape[0]:,}"
    return adjacency.nnz // 2, result.covers["infomap"].shape[0], k3_count


def main() -> None:
    analyse_period(build_authorships(generate_hub(50)))  # fills the cache of compiled code
    runs = (
        (name, measure_function(analyse_period, build_authorships(shape())))
        for name, shape in SHAPES.items()
    )
    print_table(
        "Extreme corpora: graph, communities and ten replicates",
        ["Shape", "Edges", "Infomap communities", "k=3 communities", "CPU s", "Peak MiB"],
        ([name, *run.result, run.cpu_seconds, run.peak_mib] for name, run in runs),
    )
