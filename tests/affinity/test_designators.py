"""Queries with designators, on a new index and on an older one that has no designator terms."""

from pathlib import Path

import pytest

from collegia.affinity.storage import read_index
from collegia.tables.store import ResultStore
from collegia.text.stop_words import load_stop_words
from tests.affinity.indexes import build_title_index, score_authors

# `write_index` of commit f90a6c3 wrote this, for `build_test_index()`.
RELEASED_INDEX = Path(__file__).with_name("released_index")
TITLES = {
    "ann": "Chronic Hepatitis B",
    "bo": "CHRONIC HEPATITIS C",
    "cy": "Type 1 diabetes",
    "di": "Type 2 diabetes",
    "ed": "IL-6 and CD4+ T cells",
    "fay": "IL-10 and B cells",
    "gus": "Protein S in COVID-19",
    "hal": "Protein E in C++",
}


def build_test_index():
    titles = {author: [title] for author, title in TITLES.items()}
    return build_title_index(titles, load_stop_words())


def find_best_authors(index, query):
    scores = score_authors(index, query)
    return [author for author, score in scores.items() if score > 0.99 * max(scores.values())]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("hepatitis b", ["ann"]),
        ("Hepatitis C", ["bo"]),
        ("hepatitis", ["ann", "bo"]),
        ("type 1 diabetes", ["cy"]),
        ("type II diabetes", ["di"]),
        ("il-6", ["ed"]),
        ("IL6", ["ed"]),
        ("t-cell", ["ed"]),
        ("b cells", ["fay"]),
        ("protein s", ["gus"]),
        ("covid", ["gus"]),
        ("c++", ["hal"]),
    ],
)
def test_queries_distinguish_designators(query, expected):
    assert find_best_authors(build_test_index(), query) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("hepatitis B", ["ann", "bo"]),
        ("type 2 diabetes", ["cy", "di"]),
        ("T cells", ["fay"]),
        ("CD4+ T cells", ["ed"]),
        ("COVID-19", ["gus"]),
    ],
)
def test_a_released_index_matches_plain_words(query, expected):
    assert find_best_authors(read_index(ResultStore(RELEASED_INDEX)), query) == expected
