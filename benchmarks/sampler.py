"""The throughput of the author-topic sampler and of tomotopy's LDA, on equal tokens and threads."""

import os
import warnings
from timeit import timeit
from unittest import mock

import numpy as np

from benchmarks.harness import measure_function, print_table
from benchmarks.topic_corpora import get_hyperparameters, load_corpus
from collegia.topics.author_topic import GibbsChain
from collegia.topics.documents import Documents
from collegia.topics.hyperparameters import Hyperparameters
from collegia.topics.lda import build_lda

CASES = [("NIPS", 100), ("NIPS", 20), ("NIPS", 500), ("ACL abstracts", 100), ("ACL titles", 100)]
THREAD_COUNTS = (1, 2)
# The machine's speed varies, so the two alternate in short trials, and the fastest of each counts.
TRIAL_COUNT, DRAWS_PER_TRIAL = 5, 6e6
AVX2_ONLY = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,-avx512f"}


def measure_rates(documents: Documents, parameters: Hyperparameters, threads: int) -> list[float]:
    """Return collegia's and tomotopy's throughput, in millions of tokens per second."""
    warnings.filterwarnings("ignore", "The training result may differ")
    chain = GibbsChain(documents, parameters.topic_count, 1, threads)
    lda = build_lda(documents, parameters, 1)
    sweeps = round(DRAWS_PER_TRIAL / len(documents.words)) or 1
    seconds = [
        (
            timeit(lambda: chain.run_sweep(parameters.alpha, parameters.beta), number=sweeps),
            timeit(lambda: lda.train(sweeps, workers=threads), number=1),
        )
        for _ in range(TRIAL_COUNT)
    ]
    return (sweeps * len(documents.words) / 1e6 / np.min(seconds, axis=0)).tolist()


def benchmark_case(name: str, topic_count: int, suffix: str = "") -> list[list[object]]:
    arguments = load_corpus(name)[0], get_hyperparameters(name, topic_count)
    rates = {n: measure_function(measure_rates, *arguments, n).result for n in THREAD_COUNTS}
    return [
        [name + suffix, topic_count, threads, rate, lda_rate, rate / lda_rate, rate / rates[1][0]]
        for threads, (rate, lda_rate) in rates.items()
    ]


def main() -> None:
    rows = [row for case in CASES for row in benchmark_case(*case)]
    with mock.patch.dict(os.environ, AVX2_ONLY):
        rows += benchmark_case(*CASES[0], ", numba limited to AVX2")
    header = ["Corpus", "Topics", "Threads", "collegia", "tomotopy", "Ratio", "Parallel speedup"]
    print_table("Millions of tokens per second", header, rows)
