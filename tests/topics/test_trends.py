from itertools import permutations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats
from scipy.sparse import csr_array

from collegia.topics import trend_statistics
from collegia.topics.trend_statistics import (
    compute_mean_intervals,
    compute_q_values,
    estimate_slopes,
)
from collegia.topics.trends import (
    compute_period_shares,
    compute_trend_tests,
    compute_yearly_shares,
    describe_tests,
)
from collegia.topics.weights import to_weight_columns
from tests.topics.test_mixtures import make_mixtures

TOPIC_COUNT = 12
# Few early papers and a short last year, as in real exports.
YEARS = np.repeat([1995, *range(2004, 2011)], [1, 3, 6, 20, 60, 120, 160, 30])


def build_corpus(years, weights):
    ids = [f"p{index:04}" for index in range(len(years))]
    columns = {"paper_id": ids, "covered": [True] * len(ids)}
    mixtures = pa.table(columns | to_weight_columns(csr_array(weights)))
    return pd.DataFrame({"paper_id": ids, "year": years}), mixtures


def draw_weights(seed, paper_count=YEARS.size):
    """Most papers have one or two topics, and the last topics are rare."""
    alpha = 0.2 / np.arange(1, TOPIC_COUNT + 1)
    return np.random.default_rng(seed).dirichlet(alpha, paper_count)


def draw_planted_weights():
    """In the last two years, some of the weight of topic 1 moves to topic 3."""
    weights = draw_weights(1)
    moved = 0.6 * weights[:, 0] * (YEARS >= 2009)
    weights[:, 0] -= moved
    weights[:, 2] += moved
    return weights


def run_tests(years, weights, periods=(), fdr=0.1):
    papers, mixtures = build_corpus(years, weights)
    return compute_trend_tests(papers, periods, mixtures, weights.shape[1], fdr=fdr, seed=1)


def test_shares_are_means_by_year_and_by_period():
    weights = draw_weights(1)
    papers, mixtures = build_corpus(YEARS, weights)
    yearly = compute_yearly_shares(papers, ["all"], mixtures, TOPIC_COUNT)
    expected = pd.DataFrame(weights).groupby(YEARS)
    assert yearly["share"].to_numpy() == pytest.approx(expected.mean().to_numpy().ravel(), abs=1e-6)
    assert yearly.groupby("year")["papers"].first().to_dict() == expected.size().to_dict()
    assert yearly["share"].between(yearly["share_low"], yearly["share_high"]).all()
    by_period = compute_period_shares(papers, ["2008-2009"], mixtures, TOPIC_COUNT)
    expected_shares = weights[np.isin(YEARS, [2008, 2009])].mean(axis=0)
    assert by_period["share"].to_numpy() == pytest.approx(expected_shares, abs=1e-6)


@pytest.mark.parametrize(("successes", "count"), [(0, 1), (1, 1), (0, 20), (3, 20), (500, 500)])
def test_binary_values_give_the_clopper_pearson_interval(successes, count):
    limits = compute_mean_intervals(*np.array([[successes], [successes], [count]]))
    assert np.ravel(limits) == pytest.approx(stats.binomtest(successes, count).proportion_ci())


@pytest.mark.parametrize("count", [5, 50, 1000])
def test_intervals_cover_the_mean_of_skewed_weights(count):
    samples = np.random.default_rng(1).beta(0.02, 0.98, (1000, count))
    low, high = compute_mean_intervals(samples.sum(1), np.square(samples).sum(1), np.array(count))
    assert ((low <= 0.02) & (high >= 0.02)).mean() >= 0.95


def test_a_large_sample_gives_the_normal_interval():
    values = np.random.default_rng(1).beta(0.1, 0.9, 20_000)
    low, high = compute_mean_intervals(values.sum(), values @ values, np.array(len(values)))
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(values), rel=0.02)


def test_slopes_and_p_values_match_regression_and_exhaustive_permutation():
    years, weights = np.array([1990.0, 2000, 2000, 2001, 2002, 2002, 2002]), draw_weights(2, 7)
    weights[:, -1] = 0.25
    slopes, p_values = estimate_slopes(years, csr_array(weights), seed=1)
    assert slopes == pytest.approx(np.polyfit(years, weights, 1)[0], abs=1e-7)
    differences = (np.array(list(permutations(years))) - years) @ weights
    tails = np.minimum((differences >= -1e-7).mean(axis=0), (differences <= 1e-7).mean(axis=0))
    assert p_values == pytest.approx(np.minimum(1, 2 * tails), abs=0.01)


def test_q_values_match_scipy():
    p_values = np.append(np.random.default_rng(1).random(30) ** 3, [1, 0.01, 0.01])
    assert compute_q_values(p_values) == pytest.approx(stats.false_discovery_control(p_values))


def test_permuted_years_rarely_give_a_trend(monkeypatch):
    monkeypatch.setattr(trend_statistics, "MIN_PERMUTATIONS", 4000)
    rng, weights = np.random.default_rng(1), draw_planted_weights()
    runs = [run_tests(rng.permutation(YEARS), weights) for _ in range(100)]
    assert sum(tests["significant"].any() for tests in runs) <= stats.binom.ppf(0.95, 100, 0.1)
    assert (pd.concat(runs)["p_value"] <= 0.05).mean() == pytest.approx(0.05, abs=0.02)


def test_planted_trends_are_recovered():
    tests = run_tests(YEARS, draw_planted_weights())
    directions = tests[tests["significant"]].set_index("topic")["direction"]
    assert directions.to_dict() == {1: "falling", 3: "rising"}
    assert set(tests.loc[~tests["significant"], "direction"]) == {"none"}
    assert describe_tests(tests, pd.DataFrame({"year": YEARS})) == (
        "Significant trends from 1995 to 2010, at a false discovery rate of 10%: "
        "1 rising and 1 falling."
    )


def test_fdr_sets_the_threshold():
    assert run_tests(YEARS, draw_planted_weights(), fdr=1)["significant"].all()
    tests = run_tests(YEARS, draw_planted_weights(), fdr=1e-6)
    assert describe_tests(tests, pd.DataFrame({"year": YEARS})).startswith("No topic rises")


@pytest.mark.parametrize("first_coverage", [0, 0.85])
def test_rising_abstract_coverage_is_no_significant_trend(first_coverage):
    """Topic 2 occurs only in abstracts, so the papers' own mixtures would show it rising."""
    years = np.repeat(np.arange(2001, 2006), 100)
    is_covered = np.arange(500) % 100 < 100 * np.interp(years, [2001, 2005], [first_coverage, 1])
    papers = pd.DataFrame({"paper_id": [f"p{index:03}" for index in range(500)], "year": years})
    mixtures = make_mixtures(papers, is_covered, [[0, 0, *[1, 1] * int(f)] for f in is_covered])
    tests = compute_trend_tests(papers, [], mixtures, 2, fdr=0.1, seed=1)
    assert tests["q_value"].tolist() == [1, 1]
    own_weights = np.column_stack([1 - is_covered / 2, is_covered / 2])
    assert run_tests(years, own_weights)["direction"].tolist() == ["falling", "rising"]


def test_row_order_does_not_matter():
    papers, mixtures = build_corpus(YEARS, draw_weights(1))
    order = np.random.default_rng(1).permutation(len(papers))
    tests = compute_trend_tests(
        papers[::-1], [], mixtures.take(order), TOPIC_COUNT, fdr=0.1, seed=1
    )
    pd.testing.assert_frame_equal(tests, run_tests(YEARS, draw_weights(1)), check_exact=True)


def test_only_dated_papers_between_the_first_and_last_period_count():
    years, weights = np.where(YEARS == 2007, np.nan, YEARS), draw_weights(1)
    periods, is_counted = ["2005-2006", "2009", "all"], np.isin(years, [2005, 2006, 2008, 2009])
    expected = run_tests(years[is_counted], weights[is_counted])
    pd.testing.assert_frame_equal(run_tests(years, weights, periods), expected)
    papers, mixtures = build_corpus(years, weights)
    yearly = compute_yearly_shares(papers, periods, mixtures, TOPIC_COUNT)
    assert set(yearly["year"]) == {2005, 2006, 2008, 2009}


@pytest.mark.parametrize("years", [[2001, 2001, np.nan], [np.nan] * 3])
def test_fewer_than_two_years_give_no_tests(years):
    papers, mixtures = build_corpus(years, draw_weights(1, 3))
    tests = run_tests(years, draw_weights(1, 3))
    yearly = compute_yearly_shares(papers, [], mixtures, TOPIC_COUNT)
    assert tests.empty
    assert describe_tests(tests, yearly) == "It takes two years with text to show a trend."
