"""Topic trends: each topic's paper share by period and by year, and the test of its slope.

A topic's paper share is the unweighted mean of its weight in the papers' mixtures. Its token share,
in `TOPICS`, weights each paper by its length instead.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from collegia._utils.arrays import find_indices
from collegia._utils.sparse import build_incidence_matrix, count_row_entries
from collegia.config.periods import WHOLE_CORPUS, parse_period
from collegia.graphs.periods import mask_period
from collegia.tables.topics import TREND_TESTS
from collegia.topics.trend_statistics import (
    compute_mean_intervals,
    compute_q_values,
    estimate_slopes,
)
from collegia.topics.weights import normalize_weights, read_weight_matrix

# The values of `basis` in TOPIC_TRENDS.
TITLES, ABSTRACTS = "titles", "abstracts"
# The values of `direction` in TREND_TESTS.
RISING, FALLING, NO_DIRECTION = "rising", "falling", "none"


def compute_period_shares(
    papers: pd.DataFrame, periods: Sequence[str], mixtures: pa.Table, topic_count: int
) -> pd.DataFrame:
    """Compute each topic's paper share in each period, with its confidence interval.

    Parameters
    ----------
    papers
        A table with `paper_id` and `year`.
    periods
        The names of the periods.
    mixtures, topic_count
        The rows of `COMPARABLE_MIXTURES`, and the number of topics.

    Returns
    -------
    pandas.DataFrame
        The rows of `TOPIC_TRENDS`. A period in which no paper has a mixture has no rows.
    """
    years, names = _align_years(papers, mixtures), np.unique(periods)
    rows, columns = np.nonzero([mask_period(years, name) for name in names.tolist()])
    members = build_incidence_matrix(rows, columns, (len(names), len(mixtures)))
    return _compute_group_shares("period", names, members, mixtures, topic_count)


def compute_yearly_shares(
    papers: pd.DataFrame, periods: Sequence[str], mixtures: pa.Table, topic_count: int
) -> pd.DataFrame:
    """Return the rows of `YEARLY_TRENDS`, for the years from the first of `periods` to the last.

    The parameters are those of `compute_period_shares`.
    """
    years = _align_years(papers, mixtures)
    columns = np.flatnonzero(_mask_year_range(years, periods))
    distinct_years, rows = np.unique(years[columns].astype(int), return_inverse=True)
    members = build_incidence_matrix(rows, columns, (len(distinct_years), len(mixtures)))
    return _compute_group_shares("year", distinct_years, members, mixtures, topic_count)


def compute_trend_tests(
    papers: pd.DataFrame,
    periods: Sequence[str],
    mixtures: pa.Table,
    topic_count: int,
    *,
    fdr: float,
    seed: int,
) -> pd.DataFrame:
    """Test each topic's slope over the papers of `compute_yearly_shares`, at the rate `fdr`.

    Return the rows of `TREND_TESTS`, or no rows if those papers are from fewer than two years.
    """
    mixtures = mixtures.sort_by("paper_id")  # The permutations must not depend on the row order.
    years, weights = _align_years(papers, mixtures), _read_weights(mixtures, topic_count)
    rows = np.flatnonzero(_mask_year_range(years, periods) & (count_row_entries(weights) > 0))
    if len(np.unique(years[rows])) < 2:
        return TREND_TESTS.create_empty_frame()
    slopes, p_values = estimate_slopes(years[rows], weights[rows], seed)
    q_values = compute_q_values(p_values)
    is_significant = (q_values <= fdr) & (slopes != 0)
    tests = {
        "topic": np.arange(topic_count) + 1,
        "slope": slopes,
        "p_value": p_values,
        "q_value": q_values,
        "significant": is_significant,
        "direction": np.where(is_significant, np.where(slopes > 0, RISING, FALLING), NO_DIRECTION),
    }
    return pd.DataFrame(tests).assign(fdr=float(fdr))


def _align_years(papers: pd.DataFrame, mixtures: pa.Table) -> np.ndarray:
    """Return the year of each row of `mixtures`, or NaN."""
    return papers["year"].to_numpy(float)[find_indices(mixtures["paper_id"], papers["paper_id"])]


def _read_weights(mixtures: pa.Table, topic_count: int) -> csr_array:
    """Return the mixtures in double precision, with each non-empty row summing to 1."""
    return normalize_weights(read_weight_matrix(mixtures, topic_count).astype(float))


def _mask_year_range(years: np.ndarray, periods: Sequence[str]) -> np.ndarray:
    """Mask the `years` from the first named period to the last, or all if none is named."""
    limits = [year for name in periods if name != WHOLE_CORPUS for year in parse_period(name)]
    return (min(limits, default=-np.inf) <= years) & (years <= max(limits, default=np.inf))


def _compute_group_shares(
    key: str, names: np.ndarray, members: csr_array, mixtures: pa.Table, topic_count: int
) -> pd.DataFrame:
    """Average `mixtures` over each row of `members`, and put that row's name in column `key`."""
    weights, is_covered = _read_weights(mixtures, topic_count), mixtures["covered"].to_numpy()
    has_mixture = count_row_entries(weights) > 0
    counts = members @ has_mixture.astype(int)
    members, names = members[counts > 0], names[counts > 0]
    counts = np.repeat(counts[counts > 0], topic_count)
    sums, square_sums = ((members @ values).toarray().ravel() for values in (weights, weights**2))
    low, high = compute_mean_intervals(sums, square_sums, counts)
    trends = {
        key: np.repeat(names, topic_count),
        "topic": np.tile(np.arange(topic_count) + 1, len(names)),
        "share": sums / counts,
        "coverage": np.repeat(members @ is_covered / count_row_entries(members), topic_count),
        "share_low": low,
        "share_high": high,
        "papers": counts,
    }
    # A paper without an abstract has a mixture only if titles are used.
    return pd.DataFrame(trends).assign(
        basis=TITLES if has_mixture[~is_covered].any() else ABSTRACTS
    )


def describe_tests(tests: pd.DataFrame, yearly_trends: pd.DataFrame) -> str:
    """Return a sentence on the outcome of TREND_TESTS, over the years of YEARLY_TRENDS."""
    if tests.empty:
        return "It takes two years with text to show a trend."
    years = yearly_trends["year"]
    scope = f"from {years.min()} to {years.max()}, at a false discovery rate of"
    scope += f" {100 * tests['fdr'].iloc[0]:g}%"
    if not tests["significant"].any():
        return f"No topic rises or falls significantly {scope}."
    rising_count, falling_count = ((tests["direction"] == name).sum() for name in (RISING, FALLING))
    return f"Significant trends {scope}: {rising_count} rising and {falling_count} falling."


def describe_basis(trends: pd.DataFrame, periods: Sequence[str]) -> str:
    """Return a caption that says which papers and text the rows of TOPIC_TRENDS measure."""
    if (trends["basis"] == TITLES).any():
        if not trends["coverage"].any():
            return "No paper has an abstract, so all are measured by title and any keywords."
        return "Many papers have no abstract, so every paper is measured by its title alone."
    caption = "Only papers with an abstract or full text are counted."
    if missing := [period for period in periods if period not in set(trends["period"])]:
        caption += f" There are none in {', '.join(missing)}."
    return caption
