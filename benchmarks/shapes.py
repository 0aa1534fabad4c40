"""Whole default runs on corpora of the shapes that break other tools."""

from collections.abc import Callable
from itertools import product
from string import ascii_lowercase

import numpy as np
import pandas as pd

from benchmarks.harness import get_scratch_directory, print_table
from benchmarks.runs import measure_fresh_run

SYLLABLES = [first + second for first, second in product("bdfgklmnprstvz", "aeiou")]
VOCABULARY = 20_000

Random = np.random.Generator


def generate_ordinary(random: Random) -> pd.DataFrame:
    """The baseline: 5,000 small teams, drawn from groups of ten."""
    groups = random.integers(300, size=5000)
    return _generate_papers(
        [10 * group + random.choice(10, 3, replace=False) for group in groups], random
    )


def generate_one_author_on_5000_papers(random: Random) -> pd.DataFrame:
    return _generate_papers(
        [[0, *(1 + random.choice(6000, 3, replace=False))] for _ in range(5000)], random
    )


def generate_overlapping_100_author_papers(random: Random) -> pd.DataFrame:
    return _generate_papers([random.choice(600, 100, replace=False) for _ in range(400)], random)


def generate_lone_100000_authors(random: Random) -> pd.DataFrame:
    return _generate_papers([[author] for author in range(100_000)], random)


def generate_forty_periods(random: Random) -> pd.DataFrame:
    return generate_ordinary(random).assign(year=random.integers(1981, 2021, 5000))


def generate_one_giant_text(random: Random) -> pd.DataFrame:
    papers = generate_ordinary(random).assign(text="")
    papers.loc[0, "text"] = _generate_texts(1, 5_000_000, random)[0]
    return papers


SHAPES: dict[Callable[[Random], pd.DataFrame], list[str]] = {
    generate_ordinary: [],
    generate_one_author_on_5000_papers: [],
    generate_overlapping_100_author_papers: [],
    generate_lone_100000_authors: [],
    generate_forty_periods: ["--set", "periods={window: 1}"],
    generate_one_giant_text: [],
}


def _generate_papers(teams: list, random: Random) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "year": random.integers(2006, 2021, len(teams)),
            "title": _generate_texts(len(teams), 8, random),
            "authors": ["; ".join(map(_make_name, team)) for team in teams],
        }
    )


def _generate_texts(number: int, length: int, random: Random) -> list[str]:
    words = np.array([_make_word(rank) for rank in range(VOCABULARY)])
    zipf = 1 / np.arange(10, 10 + VOCABULARY)
    return [" ".join(row) for row in random.choice(words, (number, length), p=zipf / zipf.sum())]


def _make_word(number: int) -> str:
    return "".join(SYLLABLES[number // len(SYLLABLES) ** n % len(SYLLABLES)] for n in range(3))


def _make_name(person: int) -> str:
    return (
        f"{_make_word(person)}son, {ascii_lowercase[person % 26]}{_make_word(person * 31)}".title()
    )


def main() -> None:
    rows = []
    for shape, options in SHAPES.items():
        table = get_scratch_directory() / f"{shape.__name__}.parquet"
        papers = shape(np.random.default_rng(0))
        papers.to_parquet(table)
        run = measure_fresh_run(shape.__name__, table, *options)
        rows.append(
            (
                shape.__name__.removeprefix("generate_").replace("_", " "),
                len(papers),
                run.seconds,
                run.peak_mib,
            )
        )
    print_table("Hard shapes, on two cores", ["Shape", "Papers", "Seconds", "Peak MiB"], rows)
