"""Retrieval of the authors of later papers, and prediction of new co-authors, on ACL.

`python -m benchmarks.affinity_quality 2017` splits at the year on which the defaults were tuned.
"""

import sys
from collections.abc import Mapping

from benchmarks import affinity_baselines as baselines
from benchmarks.affinity_split import (
    TEST_YEAR,
    Scorer,
    Split,
    compute_recalls,
    compute_reciprocal_ranks,
    format_mean,
    make_expert_scorer,
    make_link_scorer,
    split_corpus,
)
from benchmarks.harness import print_table
from collegia.affinity.tfidf import get_profile_texts

Methods = Mapping[str, tuple[Scorer | None, Scorer]]


def build_methods(split: Split) -> Methods:
    index, texts = split.index, get_profile_texts(split.training_papers, "T+K+A")
    corpus = texts.to_pylist(), index.catalogue.incidence, split.queries.to_pylist()
    return {
        "Concatenated tf-idf": baselines.fit_tfidf(*corpus),
        "The same with log counts and word pairs": baselines.fit_tfidf(*corpus, tuned=True),
        "Author-topic model": baselines.fit_author_topic(split),
        "Common neighbours": (None, baselines.fit_common_neighbours(index.catalogue.incidence)),
        "collegia, `--text-only`": (None, make_link_scorer(index, text_only=True)),
        "collegia": (make_expert_scorer(index, split.queries), make_link_scorer(index)),
    }


def compare_methods(title: str, split: Split, methods: Methods) -> None:
    rows = []
    for name, (scorer, link_scorer) in methods.items():
        ranks = map(format_mean, compute_reciprocal_ranks(split, scorer).T) if scorer else ["", ""]
        rows.append([name, *ranks, format_mean(compute_recalls(split, link_scorer))])
    author_count, paper_count = split.index.catalogue.incidence.shape
    print_table(
        f"{title}: {paper_count:,} papers by {author_count:,} authors; "
        f"{len(split.queries):,} test papers, {len(split.test_authors):,} test authors",
        ["Method", "MRR, top-ranked author", "MRR, all authors", "Recall at 10, new co-authors"],
        rows,
    )


def main(year: int = TEST_YEAR) -> None:
    split = split_corpus(year)
    compare_methods(f"ACL up to {year}", split, build_methods(split))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
