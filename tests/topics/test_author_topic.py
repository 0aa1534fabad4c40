"""The Gibbs chain: its stationary distribution, its counts, and its reproducibility."""

import os
import platform
import shutil
import subprocess
import sys
from collections import Counter
from itertools import product
from math import lgamma

import numpy as np
import pytest

from collegia.locations import PACKAGE, PIPELINE
from collegia.topics.author_topic import GibbsChain
from collegia.topics.gibbs import AUTHOR_ROW
from tests.runs import get_unshare_command
from tests.topics.corpora import AUTHOR_COUNT, hash_chain_state, make_documents, make_planted_corpus

COMMAND = [sys.executable, "-m", "tests.topics.corpora"]
CPU_FEATURES = {"generic": ""}
if platform.machine() == "x86_64":
    CPU_FEATURES["haswell"] = "+avx2,+fma"


def compute_log_evidence(pairs, row_count, column_count, prior):
    """Return the Dirichlet-multinomial log probability of (row, column) pairs, up to a constant."""
    counts, totals = Counter(pairs), Counter(row for row, _ in pairs)
    return sum(
        sum(lgamma(counts[row, column] + prior) for column in range(column_count))
        - lgamma(totals[row] + column_count * prior)
        for row in range(row_count)
    )


def compute_exact_posterior(words, bylines, alpha, beta):
    """Return the probability of every assignment of authors and of two topics to the tokens."""
    weights = {}
    for authors, topics in product(product(*bylines), product(range(2), repeat=len(words))):
        weights[authors, topics] = np.exp(
            compute_log_evidence(list(zip(authors, topics, strict=True)), 3, 2, alpha)
            + compute_log_evidence(list(zip(topics, words, strict=True)), 2, 2, beta)
        )
    return {state: weight / sum(weights.values()) for state, weight in weights.items()}


def test_the_chain_matches_the_exact_posterior():
    documents = make_documents(texts=[[0, 1], [0], [1]], bylines=[[0, 1, 2], [0], [1, 2]])
    chain, visits, sweeps = GibbsChain(documents, 2, seed=1), Counter(), 60_000
    partition, document_rows = chain.partition, documents.authorship_documents
    authors = documents.authors[partition.original_authorships]
    token_rows = document_rows[partition.original_authorships[partition.first_authorships]]
    bylines = [documents.authors[document_rows == row].tolist() for row in token_rows]
    for _ in range(sweeps):
        chain.run_sweep(0.3, 0.2)
        token_authors = authors[chain.token_authorships].tolist()
        visits[tuple(token_authors), tuple(chain.token_topics.tolist())] += 1

    def compute_distance(alpha, beta):
        posterior = compute_exact_posterior(partition.words.tolist(), bylines, alpha, beta)
        return sum(abs(visits[state] / sweeps - p) for state, p in posterior.items()) / 2

    assert compute_distance(0.3, 0.2) < 0.04
    assert min(compute_distance(0.5, 0.2), compute_distance(0.3, 0.4)) > 0.06


@pytest.mark.parametrize(("size", "should_prefetch"), [(30, False), (3500, False), (3500, True)])
def test_counts_match_the_assignments(size, should_prefetch, monkeypatch):
    if should_prefetch:
        monkeypatch.setattr("collegia.topics.author_topic.MIN_PREFETCH_BYTES", 0)
    documents = make_planted_corpus(size)
    chain = GibbsChain(documents, 20, seed=1, threads=2)
    for _ in range(3):
        chain.run_sweep(0.1, 0.02)
    partition = chain.partition
    authorships = partition.original_authorships[chain.token_authorships]
    assert (np.bincount(documents.authorship_documents[authorships]) == documents.lengths).all()
    n_wk, n_ak = np.zeros_like(chain.n_wk), np.zeros((AUTHOR_COUNT, chain.n_ak.shape[1]))
    np.add.at(n_wk, (partition.words, chain.token_topics), 1)
    np.add.at(n_ak, (documents.authors[authorships], chain.token_topics), 1)
    assert (chain.n_wk == n_wk).all() and (chain.n_k == n_wk.sum(axis=0)).all()
    rows = partition.authorships[:, AUTHOR_ROW]
    assert (chain.n_ak[rows] == n_ak[documents.authors[partition.original_authorships]]).all()


def test_the_chain_is_independent_of_the_thread_count():
    assert hash_chain_state(1) == hash_chain_state(2) == hash_chain_state(8)


@pytest.mark.parametrize("cpu", CPU_FEATURES)
def test_the_chain_is_independent_of_the_cpu(cpu, tmp_path):
    numba_options = {"CPU_NAME": cpu, "CPU_FEATURES": CPU_FEATURES[cpu], "CACHE_DIR": str(tmp_path)}
    environment = os.environ | {f"NUMBA_{name}": value for name, value in numba_options.items()}
    output = subprocess.check_output(COMMAND, env=environment, cwd=PIPELINE, text=True)
    assert output.strip() == hash_chain_state(1)


def test_compiled_code_is_cached_when_the_package_is_read_only(tmp_path):
    site_directory = tmp_path / "site"
    shutil.copytree(
        PACKAGE, site_directory / "collegia", ignore=shutil.ignore_patterns("__pycache__")
    )
    script = 'mount --bind -o ro "$0" "$0" && "$@" && echo SECOND_RUN && "$@"'
    command = [*get_unshare_command(), "sh", "-c", script, site_directory, *COMMAND]
    variables = {"PYTHONPATH": str(site_directory), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    environment = os.environ | variables | {"NUMBA_DEBUG_CACHE": "1"}
    output = subprocess.check_output(command, env=environment, cwd=PIPELINE, text=True)
    first_run, second_run = output.split("SECOND_RUN")
    assert "data saved" in first_run and str(tmp_path / "cache") in first_run
    assert "data loaded" in second_run and "data saved" not in second_run
