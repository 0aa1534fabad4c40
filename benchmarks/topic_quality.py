"""The held-out perplexity of the sampler, of a textbook sampler, and of gensim."""

import time
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from uv import find_uv_bin

from benchmarks.harness import get_scratch_directory, measure_function, print_table
from benchmarks.runs import measure_command
from benchmarks.sampler import CASES
from benchmarks.topic_corpora import fit_textbook_model, get_hyperparameters, load_corpus
from collegia.topics.author_topic import fit_author_topic
from collegia.topics.hyperparameters import Hyperparameters
from collegia.topics.model import TopicCounts, compute_perplexity

PUBLISHED_SWEEPS = 600
# The textbook sampler is too slow for many more.
TEXTBOOK_SWEEPS = 90


def evaluate_model(counts: TopicCounts, name: str, parameters: Hyperparameters) -> float:
    return counts.evaluate_perplexity(load_corpus(name)[1], parameters.alpha, parameters.beta)


def compare_with_textbook(name: str, topic_count: int) -> list[object]:
    parameters = get_hyperparameters(name, topic_count, TEXTBOOK_SWEEPS)
    perplexity, baseline = (
        evaluate_model(fit(load_corpus(name)[0], parameters, 1), name, parameters)
        for fit in (fit_author_topic, fit_textbook_model)
    )
    return [name, topic_count, perplexity, baseline, f"{perplexity / baseline - 1:+.1%}"]


def measure_gensim(parameters: Hyperparameters) -> tuple[float, ...]:
    """Return gensim's lowest perplexity on NIPS, the seconds to reach it, and the peak MiB."""
    (documents, heldout), path = load_corpus("NIPS"), get_scratch_directory() / "gensim.npz"
    rows = documents.authorship_documents
    np.savez(path, **asdict(documents), **asdict(parameters), authorship_documents=rows)
    script = Path(__file__).with_name("gensim_peer.py")
    measurement = measure_command(find_uv_bin(), "run", "--quiet", script, path)
    with np.load(path) as rounds:
        fits = zip(rounds["phi"], rounds["theta"], rounds["seconds"].tolist(), strict=True)
        best = min((compute_perplexity(heldout, phi, theta), t) for phi, theta, t in fits)
    return *best, measurement.peak_mib


def find_shortest_fit(target: float, parameters: Hyperparameters) -> tuple[float, float]:
    """Add sweeps until the perplexity on NIPS reaches `target`. Return it and the fit's seconds."""
    documents, perplexity, seconds = load_corpus("NIPS")[0], np.inf, 0.0
    fit_author_topic(documents, parameters := replace(parameters, sweeps=3), 1)  # Compiles.
    while perplexity > target:
        parameters, start = replace(parameters, sweeps=parameters.sweeps + 3), time.perf_counter()
        counts = fit_author_topic(documents, parameters, 1)
        seconds = time.perf_counter() - start
        perplexity = evaluate_model(counts, "NIPS", parameters)
    return perplexity, seconds


def main() -> None:
    parameters = get_hyperparameters("NIPS", 100, PUBLISHED_SWEEPS)
    counts = fit_author_topic(load_corpus("NIPS")[0], parameters, 1, threads=2)
    perplexity = evaluate_model(counts, "NIPS", parameters)
    print(f"\nNIPS after {PUBLISHED_SWEEPS} sweeps: {perplexity:,.0f}")

    target, seconds, peak_mib = measure_gensim(parameters)
    measurement = measure_function(find_shortest_fit, target, parameters)
    rows = [
        ["gensim", target, seconds, 1, peak_mib],
        ["collegia", *measurement.result, seconds / measurement.result[1], measurement.peak_mib],
    ]
    header = ["Program", "Perplexity", "Seconds", "Speedup", "Peak MiB"]
    print_table("Time to gensim's lowest perplexity on NIPS, on one thread", header, rows)

    header = ["Corpus", "Topics", "collegia", "Textbook", "Difference"]
    rows = (compare_with_textbook(*case) for case in CASES)
    print_table(f"Held-out perplexity after {TEXTBOOK_SWEEPS} sweeps", header, rows)
