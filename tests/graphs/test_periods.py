from itertools import pairwise

import numpy as np
import pytest

from collegia.config.periods import parse_period
from collegia.errors import UserError
from collegia.graphs.periods import (
    describe_periods,
    find_incomplete_year,
    mask_period,
    select_periods,
)

# The yearly paper counts of a Web of Science export of April 2026, from 2006.
WOS_COUNTS = [1, 0, 0, 4, 3, 8, 21, 37, 77, 218, 309, 406, 455, 416, 349, 404, 338, 277, 347, 331]
WOS_COUNTS += [69]


def build_years(counts, first_year=2000):
    return np.repeat(np.arange(first_year, first_year + len(counts), dtype=float), counts)


def generate_counts(random, growth, year_count, mean_count, noise=0.1):
    """Return Poisson counts around a geometric trend, with log-normal `noise` on the rates."""
    rates = growth ** np.arange(year_count) * random.lognormal(0, noise, year_count)
    return random.poisson(rates * mean_count / rates.mean())


def get_lengths(names):
    return [end - start + 1 for start, end in map(parse_period, names)]


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([150] * 10, ["2000-2004", "2005-2009"]),
        ([240] * 15, ["2000-2004", "2005-2009", "2010-2014"]),
        ([150] * 13, ["2000-2004", "2005-2008", "2009-2012"]),
        ([2] * 10 + [100] * 9, ["2000-2012", "2013-2015", "2016-2018"]),
        ([200] * 9 + [1, 0, 2, 1], ["2000-2002", "2003-2005", "2006-2012"]),
        ([100] * 4 + [0] * 12 + [100] * 4, ["2000-2009", "2010-2019"]),
        ([10, 90], ["2000", "2001"]),
    ],
    ids=["flat", "divisible", "remainder", "sparse start", "sparse end", "gap", "unbalanced"],
)
def test_automatic_periods_of_simple_shapes(counts, expected):
    assert select_periods(build_years(counts), "auto") == expected


def test_automatic_periods_of_a_web_of_science_export():
    names = select_periods(build_years(WOS_COUNTS, 2006), "auto")
    assert names == ["2006-2016", "2017-2019", "2020-2022", "2023-2026"]


@pytest.mark.parametrize("growth", [0.7, 0.9, 1, 1.1, 1.5])
@pytest.mark.parametrize("gap_rate", [0, 0.3])
def test_automatic_periods_partition_the_years(growth, gap_rate):
    random = np.random.default_rng(0)
    for _ in range(40):
        counts = generate_counts(random, growth, random.integers(1, 40), 10 ** random.uniform(0, 3))
        counts[random.random(len(counts)) < gap_rate] = 0
        years = build_years([1, *counts])
        names = select_periods(years, "auto")
        periods = list(map(parse_period, names))
        assert 1 <= len(names) <= 5
        assert all(earlier.end + 1 == later.start for earlier, later in pairwise(periods))
        assert len(set(get_lengths(names)[1:-1])) <= 1
        paper_counts = [mask_period(years, name).sum() for name in names]
        assert min(paper_counts) >= 0.04 * len(years)
        assert sum(paper_counts) >= len(years) - max(4, 0.02 * len(years))
        assert select_periods(random.permutation(np.append(years, np.nan)), "auto") == names
        assert get_lengths(select_periods(years - 37, "auto")) == get_lengths(names)


@pytest.mark.parametrize("growth", [0.95, 1, 1.1, 1.3])
def test_periods_have_one_length_and_ignore_an_incomplete_year_and_outliers(growth):
    random = np.random.default_rng(1)
    for _ in range(40):
        counts = generate_counts(random, growth, random.integers(6, 30), random.uniform(200, 900))
        years = build_years(counts)
        names = select_periods(years, "auto")
        first_length, *lengths = get_lengths(names)
        assert len(set(lengths)) == 1
        assert select_periods(np.append(years, [1899, 2099]), "auto") == names
        extended = build_years([*counts, counts[-1] // 6])
        expected = [first_length, *lengths[:-1], lengths[-1] + 1]
        assert get_lengths(select_periods(extended, "auto")) == expected


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([300, 310, 320, 70], 2003),
        ([300, 310, 70], 2002),
        ([800, 400, 200, 10], 2003),
        ([300, 0, 300, 0, 300, 0, 40], 2006),
        ([300, 310, 320, 70, 0, 0, 0, 0, 1], 2003),
        ([300, 310, 320, 250], None),
        ([2700, 900, 300, 100], None),
        ([200, 600, 200, 600, 200], None),
        ([200, 200, 900, 200], None),
        ([6, 5, 6, 1], None),
        ([300, 300, 300, 0, 0, 0, 0, 40], None),
        ([300, 20], None),
        ([300], None),
        ([], None),
    ],
)
def test_find_incomplete_year(counts, expected):
    assert find_incomplete_year(np.append(build_years(counts), np.nan)) == expected


@pytest.mark.parametrize("growth", [0.5, 0.7, 0.9, 1, 1.2])
@pytest.mark.parametrize("mean_count", [10, 100, 1000])
def test_a_complete_year_is_rarely_flagged(growth, mean_count):
    random = np.random.default_rng(2)
    samples = (generate_counts(random, growth, 6, mean_count, noise=0.15) for _ in range(200))
    assert sum(find_incomplete_year(build_years(counts)) is not None for counts in samples) <= 4


@pytest.mark.parametrize("growth", [0.9, 1, 1.2])
def test_a_quarter_of_a_year_is_usually_flagged(growth):
    random = np.random.default_rng(3)
    flagged_count = 0
    for _ in range(100):
        counts = generate_counts(random, growth, 6, 300)
        counts[-1] = random.binomial(counts[-1], 0.25)
        flagged_count += find_incomplete_year(build_years(counts)) == 2005
    assert flagged_count >= 90


def test_one_year_or_two_unbalanced_years_give_one_period():
    assert select_periods(build_years([50]), "auto") == ["2000"]
    assert select_periods(build_years([1, 99]), "auto") == ["2000-2001"]


def test_without_years_there_are_no_periods(caplog):
    assert select_periods(np.full(3, np.nan), "auto") == []
    assert "No paper has a year" in caplog.text


def test_an_outlier_year_is_logged_and_excluded_from_windows(caplog):
    years = np.append(build_years([20] * 4), 1899)
    assert select_periods(years, {"window": 2}) == ["2000-2001", "2002-2003"]
    assert "1899" in caplog.text


def test_step_gives_overlapping_windows():
    sliding = select_periods(build_years([1] * 5), {"window": 3, "step": 1})
    assert sliding == ["2000-2002", "2001-2003", "2002-2004"]


def test_too_many_windows_raise_an_error():
    with pytest.raises(UserError, match="300 windows"):
        select_periods(build_years([1] * 300, 1700), {"window": 1})


def test_listed_periods_may_overlap_and_every_paper_is_counted():
    years = np.append(build_years([1, 2, 3, 4]), np.nan)
    description = describe_periods(years, select_periods(years, ["2000-2001", "2001-2002", "2050"]))
    assert [period["papers"] for period in description["periods"]] == [3, 5, 0]
    assert (description["papers"], description["outside_periods"], description["without_year"]) == (
        11,
        4,
        1,
    )
    assert mask_period(years, "all").all()
