"""How far a few papers dominate ACL's largest communities, under full and fractional counting."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from benchmarks.harness import ACL_PERIODS, get_scratch_directory, print_table
from benchmarks.runs import get_acl_arguments, measure_fresh_run
from collegia._utils.sparse import count_row_entries
from collegia.communities.cover import extract_covers
from collegia.communities.detection import Detection
from collegia.config.schema import get_defaults
from collegia.graphs.coauthorship import (
    Bylines,
    build_coauthorship_matrix,
    compute_pair_weights,
)
from collegia.tables.communities import COMMUNITIES
from collegia.tables.graphs import BYLINES
from collegia.tables.paths import RESULTS
from collegia.tables.store import ResultStore

COMMUNITY_COUNT = 50
TOP_PAPER_COUNT = 5
SEED_COUNT = 3


def open_acl_results() -> ResultStore:
    """Return the last period of the `whole_run` benchmark's results, and build them if absent."""
    store = ResultStore(get_scratch_directory() / "acl" / RESULTS)
    store = store.bind_wildcards(period=ACL_PERIODS[-1])
    if not store.get_path(COMMUNITIES).exists():
        measure_fresh_run("acl", *get_acl_arguments(), "--only", "communities")
    return store


def compute_top_paper_shares(cover: csr_array, incidence: csr_array, counting: str) -> np.ndarray:
    """Return the share of each community's internal weight that its heaviest papers contribute."""
    member_counts = (cover @ incidence.T).toarray()
    pair_counts = member_counts * (member_counts - 1) / 2
    weights = np.sort(pair_counts * compute_pair_weights(incidence, counting), axis=1)
    return weights[:, -TOP_PAPER_COUNT:].sum(axis=1) / weights.sum(axis=1)


def summarize_cover(cover: csr_array, incidence: csr_array, counting: str) -> list[object]:
    largest = cover[:COMMUNITY_COUNT]
    shares = compute_top_paper_shares(largest, incidence, counting)
    return [
        int((shares > 0.5).sum()),
        f"{np.median(shares):.0%}",
        f"{shares.max():.0%}",
        round(np.median(count_row_entries(largest))),
    ]


def main() -> None:
    store, config = open_acl_results(), get_defaults()
    bylines = Bylines.from_frame(store.read_frame(BYLINES))
    stored_cover = extract_covers(store.read_frame(COMMUNITIES), bylines.authors)["infomap"]
    detection = Detection(config["seed"], config["communities"]["trials"])
    rows = []
    for counting in ("full", "fractional"):
        adjacency = build_coauthorship_matrix(bylines.matrix, counting)
        for seed in range(detection.seed, detection.seed + SEED_COUNT):
            if (counting, seed) == (config["graphs"]["counting"], detection.seed):
                cover = stored_cover
            else:
                cover = (
                    replace(detection, seed=seed).detect_communities(adjacency).covers["infomap"]
                )
            rows.append([counting, seed, *summarize_cover(cover, bylines.matrix, counting)])
    print_table(
        f"The share of {TOP_PAPER_COUNT} papers in the internal weight of the {COMMUNITY_COUNT} "
        f"largest communities of ACL {ACL_PERIODS[-1]}",
        [
            "Counting",
            "Seed",
            "Communities over half",
            "Median share",
            "Largest share",
            "Median members",
        ],
        rows,
    )
