"""Topic trends with real and with permuted years, and the coverage of their intervals."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.harness import (
    get_data_directory,
    get_scratch_directory,
    print_table,
    unpack_archive,
)
from benchmarks.runs import COLLEGIA, measure_command
from collegia.config.periods import WHOLE_CORPUS
from collegia.config.schema import get_defaults
from collegia.locations import PIPELINE
from collegia.pipeline.steps.describe_topics import describe_topics
from collegia.pipeline.steps.fit_topics import fit_topics
from collegia.tables import paths
from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore
from collegia.tables.text import TOKENS
from collegia.tables.topics import COMPARABLE_MIXTURES, TOPICS
from collegia.topics.trend_statistics import compute_mean_intervals
from collegia.topics.trends import compute_trend_tests, compute_yearly_shares
from collegia.topics.weights import read_weight_matrix

FDR = 0.1
PERMUTED_RUNS, INTERVAL_SAMPLES = 200, 200
# The number of refitted models, by the abstract coverage of the earliest papers.
REFITTED_RUNS = {0.85: 10, 0.0: 40}
SAMPLE_SIZES = (10, 100, 1000)
ACL_YEARS = (2014, 2017)  # Abstracts become common in these years.
WEB_OF_SCIENCE = "Web of Science"


@dataclass(frozen=True)
class FittedCorpus:
    papers: pd.DataFrame
    mixtures: pa.Table
    topic_count: int

    def compute_tests(self, seed: int) -> pd.DataFrame:
        return compute_trend_tests(
            self.papers, [], self.mixtures, self.topic_count, fdr=FDR, seed=seed
        )

    def get_basis(self) -> str:
        return compute_yearly_shares(self.papers, [], self.mixtures, self.topic_count)["basis"][0]

    def permute_years(self, seed: int) -> FittedCorpus:
        years = np.random.default_rng([seed, 1]).permutation(self.papers["year"])
        return replace(self, papers=self.papers.assign(year=years))


def read_corpus(store: ResultStore) -> FittedCorpus:
    papers = store.read_frame(PAPERS, ["paper_id", "year"])
    return FittedCorpus(
        papers, store.read_arrow(COMPARABLE_MIXTURES), len(store.read_arrow(TOPICS))
    )


def fit_corpora() -> Iterator[tuple[str, ResultStore]]:
    """Run the pipeline up to the stage `topics`, on one core."""
    acl_path = get_scratch_directory() / "acl-trends.parquet"
    if not acl_path.exists():
        acl = pd.read_parquet(get_data_directory() / "acl/papers.parquet")
        acl[acl["year"].between(*ACL_YEARS)].to_parquet(acl_path)
    arguments_by_name: dict[str, list[object]] = {
        WEB_OF_SCIENCE: [unpack_archive("formats/formats.tar.xz") / "wos-tab/ScientoPy"],
        "NIPS": [unpack_archive("nips/nipstxt.tar.xz"), "--config", PIPELINE / "config/nips.yaml"],
        "ACL {}-{}".format(*ACL_YEARS): [acl_path],
    }
    for name, arguments in arguments_by_name.items():
        directory = get_scratch_directory() / f"trends-{name.split()[0].lower()}"
        options = "--only=topics", "--set=communities.replicates=0", "--cores=1"
        measure_command(*COLLEGIA, "run", *arguments, *options, "-d", directory)
        yield name, ResultStore(directory / paths.RESULTS)


def summarize_placebo(runs: list[pd.DataFrame]) -> list[str]:
    """Return the runs with any significant trend, and the fractions of p-values up to 5% and 1%."""
    p_values = pd.concat(runs)["p_value"]
    return [
        f"{sum(tests['significant'].any() for tests in runs)} of {len(runs)}",
        *(f"{(p_values <= level).mean():.1%}" for level in (0.05, 0.01)),
    ]


def measure_placebo(corpus: FittedCorpus) -> list[Any]:
    directions = corpus.compute_tests(seed=1)["direction"]
    runs = [corpus.permute_years(seed).compute_tests(seed) for seed in range(PERMUTED_RUNS)]
    return [
        len(corpus.papers),
        corpus.topic_count,
        corpus.get_basis(),
        *(int((directions == name).sum()) for name in ("rising", "falling")),
        *summarize_placebo(runs),
    ]


def refit_without_abstracts(source: ResultStore, first_coverage: float, seed: int) -> FittedCorpus:
    """Permute the years, cut early papers to their titles, and fit the model again.

    The probability that a paper keeps its text rises with the rank of its year, from
    `first_coverage` to 1.
    """
    store = ResultStore(get_scratch_directory() / "trends-refitted")
    shutil.copytree(source.directory, store.directory, dirs_exist_ok=True)
    papers, tokens = source.read_frame(PAPERS), source.read_frame(TOKENS)
    rng = np.random.default_rng([seed, 2])
    papers["year"] = rng.permutation(papers["year"])
    coverage = first_coverage + (1 - first_coverage) * papers["year"].rank(pct=True)
    is_cut = rng.random(len(papers)) > coverage
    papers.loc[is_cut, ["abstract", "text"]] = ""
    rows = zip(tokens["words"], tokens["title_words"], is_cut, strict=True)
    tokens["words"] = [words[:length] if cut else words for words, length, cut in rows]
    store.write_table(PAPERS, papers)
    store.write_table(TOKENS, tokens)
    settings = get_defaults()["topics"]
    fit_topics(store, WHOLE_CORPUS, settings=settings, seed=seed)
    describe_topics(store, WHOLE_CORPUS, published=False)
    return read_corpus(store)


def measure_rising_coverage(store: ResultStore, first_coverage: float) -> list[str]:
    seeds = range(REFITTED_RUNS[first_coverage])
    corpora = [refit_without_abstracts(store, first_coverage, seed) for seed in seeds]
    bases = ", ".join(sorted({corpus.get_basis() for corpus in corpora}))
    runs = [corpus.compute_tests(seed) for seed, corpus in enumerate(corpora)]
    return [f"{first_coverage:.0%} to 100%", bases, *summarize_placebo(runs)]


def measure_interval_coverage(corpus: FittedCorpus, sample_size: int) -> str:
    """Return how often a sample's interval contains the corpus's share, and a normal one does."""
    weights = read_weight_matrix(corpus.mixtures, corpus.topic_count).toarray().astype(float)
    weights = weights[weights.any(axis=1)]
    shares = weights.mean(axis=0)
    samples = np.random.default_rng(1).choice(weights, (INTERVAL_SAMPLES, sample_size))
    sums, square_sums = samples.sum(axis=1), np.square(samples).sum(axis=1)
    low, high = compute_mean_intervals(sums, square_sums, np.array(sample_size))
    margins = 1.96 * samples.std(axis=1, ddof=1) / np.sqrt(sample_size)
    normal_coverage = (np.abs(sums / sample_size - shares) <= margins).mean()
    return f"{((low <= shares) & (shares <= high)).mean():.1%} ({normal_coverage:.1%})"


def main() -> None:
    stores = dict(fit_corpora())
    corpora = {name: read_corpus(store) for name, store in stores.items()}
    placebo_header = ["Permuted runs with any trend", "p ≤ 5%", "p ≤ 1%"]
    print_table(
        "Trends with real and permuted years",
        ["Corpus", "Papers", "Topics", "Basis", "Rising", "Falling", *placebo_header],
        [[name, *measure_placebo(corpus)] for name, corpus in corpora.items()],
    )
    print_table(
        "Coverage of the 95% intervals (and of normal intervals)",
        ["Corpus", *(f"{size:,} papers" for size in SAMPLE_SIZES)],
        [
            [name, *(measure_interval_coverage(corpus, size) for size in SAMPLE_SIZES)]
            for name, corpus in corpora.items()
        ],
    )
    print_table(
        "Permuted years in which abstracts become common",
        ["Papers that keep their abstract", "Basis", *placebo_header],
        [measure_rising_coverage(stores[WEB_OF_SCIENCE], coverage) for coverage in REFITTED_RUNS],
    )
