"""The significance of events: with permuted years, with real years, and on planted fields.

In a placebo run the papers of each pair of periods are shuffled, so that every event is false. The
runs of a pair share one set of permutations: each is the data of one run, and those that follow it
cyclically are that run's decoys.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from benchmarks.events import FIELDS
from benchmarks.harness import (
    get_data_directory,
    get_scratch_directory,
    print_table,
    unpack_archive,
)
from benchmarks.planted_events import count_significant_events
from benchmarks.runs import COLLEGIA, measure_command
from benchmarks.snapshots import SETTINGS, assess_pool, build_null_model
from collegia.diachronic.decoys import choose_permutation_count
from collegia.diachronic.evidence import TESTED_TYPES
from collegia.diachronic.paper_pool import PaperPool
from collegia.diachronic.significance import compute_q_values
from collegia.graphs.coauthorship import build_byline_table
from collegia.graphs.periods import mask_period
from collegia.tables import paths
from collegia.tables.corpus import AUTHORSHIPS, PAPERS
from collegia.tables.store import ResultStore

FDR = SETTINGS["diachronic"]["fdr"]
TYPE_NAMES = [event_type.name.lower() for event_type in TESTED_TYPES]
# The margin in `compute_q_values` was chosen after runs on the permutations from 1.
FIRST_PERMUTATION = 101
RUN_COUNTS = {"ACL": 20, "Web of Science": 50, "NIPS": 50}
PLACEBO_CASES = [
    ("ACL", ["2010-2013", "2014-2017"]),
    ("ACL", ["2005-2009", "2007-2011"]),
    ("Web of Science", ["2006-2017", "2018-2020", "2021-2023", "2024-2026"]),
    ("NIPS", ["1987-1991", "1992-1995", "1996-1999"]),
]
REAL_CASES = [("ACL", ["2015-2019", "2020-2024"]), *PLACEBO_CASES]
PLANTED_CASES = [("well separated", 0.2), *((field, 0.5) for field in FIELDS)]
PLANTED_SEEDS = (101, 102)

type Stores = dict[str, ResultStore]


def main() -> None:
    stores = dict(build_corpora())
    print_real_events(stores)
    print_placebo_runs(stores)
    print_planted_events()


def build_corpora() -> Iterator[tuple[str, ResultStore]]:
    inputs = {
        "ACL": get_data_directory() / "acl/papers.parquet",
        "Web of Science": unpack_archive("formats/formats.tar.xz") / "wos-tab/ScientoPy",
        "NIPS": unpack_archive("nips/nipstxt.tar.xz"),
    }
    for name, path in inputs.items():
        directory = get_scratch_directory() / f"placebo-{name.split()[0].lower()}"
        measure_command(*COLLEGIA, "run", path, "--only=corpus", "-d", directory)
        yield name, ResultStore(directory / paths.RESULTS)


def read_pools(store: ResultStore, periods: Sequence[str]) -> list[PaperPool]:
    """Return the pool of each pair of consecutive `periods`."""
    authorships = store.read_frame(AUTHORSHIPS, ["paper_id", "author_id"])
    rows = authorships.merge(store.read_frame(PAPERS, ["paper_id", "year"]))
    years, max_authors = rows["year"].to_numpy(float), SETTINGS["graphs"]["max_authors"]
    bylines = [build_byline_table(rows[mask_period(years, p)], max_authors) for p in periods]
    return [PaperPool.from_bylines(*pair) for pair in pairwise(bylines)]


def run_placebo(pool: PaperPool, ks: Sequence[int], run_count: int) -> dict[tuple, np.ndarray]:
    """Return, by (method, event type), the mask of the runs that have a significant event."""
    model, decoy_count = build_null_model(ks), choose_permutation_count(len(pool.paper_ids))
    if run_count <= decoy_count:
        raise ValueError(f"run_count must exceed {decoy_count}, got {run_count}")
    scores = defaultdict(list)
    for number in range(FIRST_PERMUTATION, FIRST_PERMUTATION + run_count):
        for row in model.score_permutation(pool, number):
            scores[row["method"], row["type"]].append(row["scores"])

    def has_discovery(samples: list[np.ndarray], index: int) -> bool:
        decoys = np.concatenate((samples[index + 1 :] + samples[:index])[:decoy_count])
        return bool((compute_q_values(samples[index], decoys, decoy_count) <= FDR).any())

    return {
        key: np.array([has_discovery(samples, index) for index in range(run_count)])
        for key, samples in scores.items()
    }


def print_placebo_runs(stores: Stores) -> None:
    def generate_rows() -> Iterator[list]:
        for name, periods in PLACEBO_CASES:
            pools, run_count = read_pools(stores[name], periods), RUN_COUNTS[name]
            pairs = [run_placebo(pool, SETTINGS["cliques"]["k"], run_count) for pool in pools]
            for method in dict.fromkeys(method for method, _ in pairs[0]):
                masks = (np.any([pair[method, t] for pair in pairs], axis=0) for t in TYPE_NAMES)
                yield [name, ", ".join(periods), method, run_count, *(int(m.sum()) for m in masks)]

    header = ["Corpus", "Periods", "Method", "Runs", *TYPE_NAMES]
    print_table("Placebo runs with a significant event", header, generate_rows())


def print_real_events(stores: Stores) -> None:
    def generate_rows() -> Iterator[list]:
        for name, periods in REAL_CASES:
            for pair, pool in zip(
                pairwise(periods), read_pools(stores[name], periods), strict=True
            ):
                _, significance = assess_pool(pool)
                masks = (significance.evidence.event_types == t for t in TESTED_TYPES)
                cells = (f"{significance.is_significant[m].sum():,} of {m.sum():,}" for m in masks)
                yield [name, " to ".join(pair), significance.permutation_count, *cells]

    header = ["Corpus", "Periods", "Permutations", *TYPE_NAMES]
    print_table("Significant events with real years", header, generate_rows())


def print_planted_events() -> None:
    def generate_rows() -> Iterator[list]:
        for field, turnover in PLANTED_CASES:
            parameters, mixing = FIELDS[field]
            counts: Counter = Counter()
            for seed in PLANTED_SEEDS:
                counts += count_significant_events(
                    replace(parameters, turnover=turnover), mixing, seed
                )
            yield [field, f"{turnover:.0%}", counts["planted"], counts["recalled"], counts["false"]]

    header = ["Field", "Turnover", "Planted", "Planted and significant", "Significant, not planted"]
    print_table("Planted splits and merges", header, generate_rows())
