"""The affinity stage on all of ACL: its time and memory, its top-k step, and its commands."""

import csv
import shutil
import time
from pathlib import Path

import numpy as np
from sklearn.neighbors import NearestNeighbors

from benchmarks.affinity_split import build_acl_corpus
from benchmarks.harness import get_data_directory, measure_function, print_table
from benchmarks.runs import COLLEGIA, measure_command
from collegia.affinity.neighbours import compute_recall, find_exact_neighbours, find_neighbours
from collegia.affinity.storage import read_index
from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore

NEIGHBOUR_COUNT = 10
THREADS = 2
# Brute force is linear in the number of query rows, so its time is extrapolated from a sample.
BASELINE_ROW_COUNT = 3000
RULES = ("index_papers", "link_profiles", "group_researchers", "cross_groups")


def measure_search(results: Path) -> list[list[object]]:
    index = read_index(ResultStore(results))
    incidence = index.catalogue.incidence
    profiles = index.paper_vectors.build_profiles(incidence)
    rows = np.linspace(0, len(profiles) - 1, BASELINE_ROW_COUNT).astype(int)

    start = time.perf_counter(), time.process_time()
    neighbours, _ = find_neighbours(profiles, incidence, NEIGHBOUR_COUNT, threads=THREADS)
    middle = time.perf_counter(), time.process_time()
    baseline = NearestNeighbors(algorithm="brute", metric="cosine", n_jobs=THREADS)
    baseline.fit(profiles.tfidf).kneighbors(profiles.tfidf[rows], NEIGHBOUR_COUNT + 1)
    baseline_times = np.subtract((time.perf_counter(), time.process_time()), middle)
    times, baseline_times = np.subtract(middle, start), baseline_times * len(profiles) / len(rows)

    rows = rows[::3]
    exact = find_exact_neighbours(profiles, incidence, rows, NEIGHBOUR_COUNT, THREADS)
    keys = neighbours.select_nearest(NEIGHBOUR_COUNT), neighbours.select_non_coauthors(5)
    exact_keys = exact.select_nearest(NEIGHBOUR_COUNT), exact.select_non_coauthors(5)
    recalls = [compute_recall(a[rows], b) for a, b in zip(keys, exact_keys, strict=True)]
    return [
        ["collegia", *times.tolist(), float(baseline_times[0] / times[0]), *recalls],
        ["scikit-learn, brute force", *baseline_times.tolist(), 1.0, 1.0, ""],
    ]


def measure_stage(results: Path) -> None:
    source = get_data_directory() / "acl/papers.parquet"
    run = [*COLLEGIA, "run", source, "-d", results.parent, "-c", THREADS]
    measure_command(*run, "--period", "all", "--only", "communities")
    shutil.rmtree(results / "affinity", ignore_errors=True)
    stage_run = measure_command(*run, "--only", "affinity")
    rows: list[list[object]] = []
    for rule in RULES:
        file = next((results.parent / "logs/benchmarks").glob(f"{rule}*"))
        file = file / "affinity.tsv" if file.is_dir() else file
        record = next(csv.DictReader(file.read_text().splitlines(), delimiter="\t"))
        rows.append([f"`{rule}`", float(record["s"]), float(record["max_rss"])])
    rows.append(["The stage, with Snakemake", stage_run.seconds, stage_run.peak_mib])
    print_table("The affinity stage on ACL", ["Job", "Seconds", "Peak MiB"], rows)


def measure_queries(results: Path) -> None:
    papers = ResultStore(results).read_frame(PAPERS, ["paper_id", "title", "abstract"])
    papers = papers[papers["abstract"] != ""].sample(1000, random_state=1)
    papers.to_parquet(submissions := results.parent / "submissions.parquet")
    catalogue = read_index(ResultStore(results)).catalogue
    author = catalogue.authors["author_id"][catalogue.incidence.sum(axis=1).argmax()].as_py()
    rows = []
    for name, *arguments in (
        ("`experts`, a keyword", "experts", "coreference"),
        ("`experts`, an abstract", "experts", papers["abstract"].iloc[0]),
        ("`experts`, 1,000 submissions", "experts", "--queries", submissions, "--csv"),
        ("`similar --new`, the most prolific author", "similar", author, "--new"),
    ):
        runs = [measure_command(*COLLEGIA, *arguments, "-d", results.parent) for _ in range(2)]
        rows.append([name, min(run.seconds for run in runs), max(run.peak_mib for run in runs)])
    print_table("Commands on ACL, from a cold start", ["Command", "Seconds", "Peak MiB"], rows)


def main() -> None:
    results = build_acl_corpus()
    measure_stage(results)
    print_table(
        f"The {NEIGHBOUR_COUNT} nearest of every ACL researcher",
        ["Program", "Seconds", "CPU s", "Speedup", "Recall, nearest", "Recall, non-co-authors"],
        measure_function(measure_search, results).result,
    )
    measure_queries(results)
