"""Selection of analysis periods from the publication years."""

import logging
import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from collegia.config.periods import WHOLE_CORPUS, Period, parse_period
from collegia.errors import UserError

logger = logging.getLogger(__name__)

MAX_WINDOWS = 200
MAX_AUTOMATIC_PERIODS = 5
# A small share of papers beyond a gap of this many years are outliers, often with mistyped years.
OUTLIER_GAP_YEARS = 10
MAX_OUTLIER_SHARE = 0.01
# Each automatic period should have this fraction of the mean paper count. If no split does, two
# periods need only `MIN_FALLBACK_SHARE` of the papers each.
MIN_SIZE_RATIO = 1 / 3
MIN_FALLBACK_SHARE = 0.05
# Final years that together have less than this fraction of a typical year's papers are negligible.
MAX_NEGLIGIBLE_RATIO = 0.1
# In the unit of `_compute_length_error`: the cost of one period more or fewer than the target, and
# the weight of the smallest period's relative deficit from the mean paper count.
PERIOD_COUNT_PENALTY = 0.04
IMBALANCE_PENALTY = 0.04
# An incomplete year has at most this fraction of its expected papers, at this significance level.
MAX_INCOMPLETE_RATIO = 0.5
MAX_INCOMPLETE_P_VALUE = 0.001
# The max distance from an incomplete year to the previous year with papers. 2 is a biennial venue.
MAX_INCOMPLETE_GAP_YEARS = 2


class IncompleteYear(NamedTuple):
    """An incomplete last year, with its paper count and that of the previous year with papers."""

    year: int
    papers: int
    expected_papers: int
    previous_year: int
    previous_papers: int


def mask_period(years: np.ndarray, name: str) -> np.ndarray:
    """Return a mask of the `years` in the period `name`. NaN is only in the period `all`."""
    if name == WHOLE_CORPUS:
        return np.ones(len(years), bool)
    start, end = parse_period(name)
    return (start <= years) & (years <= end)


def select_periods(
    years: np.ndarray, setting: str | Sequence[str] | Mapping[str, int]
) -> list[str]:
    """Resolve the `periods` setting to period names.

    Parameters
    ----------
    years
        Each paper's publication year, or NaN.
    setting
        A list of names, a mapping with `window` and optionally `step`, or `auto` for consecutive
        periods of equal length. Windows and `auto` exclude outlier years.

    Returns
    -------
    list of str
        The period names, without `all`.

    Examples
    --------
    >>> select_periods(np.repeat(np.arange(2000, 2009), [1, 2, 3, *[100] * 6]), "auto")
    ['2000-2004', '2005-2006', '2007-2008']
    >>> select_periods(np.arange(2000, 2012), {"window": 5})
    ['2000-2004', '2005-2009', '2010-2011']
    """
    if not isinstance(setting, str | Mapping):
        return list(setting)
    distinct_years, counts = _count_papers_by_year(years)
    if not len(counts):
        logger.warning("No paper has a year, so only the whole corpus is analysed.")
        return []
    is_inlier = _mask_inlier_years(distinct_years, counts, OUTLIER_GAP_YEARS)
    if not is_inlier.all():
        logger.warning(
            "Papers dated %s are outliers, and are only in the period `all`. "
            "To include them, list the periods in `periods`.",
            ", ".join(map(str, distinct_years[~is_inlier])),
        )
    first_year, last_year = distinct_years[is_inlier][[0, -1]].tolist()
    if isinstance(setting, Mapping):
        width = setting["window"]
        periods = _build_windows(first_year, last_year, width, setting.get("step", width))
    else:
        is_complete = is_inlier & (distinct_years < (find_incomplete_year(years) or math.inf))
        offsets = _choose_start_offsets(
            np.bincount(distinct_years[is_complete] - first_year, counts[is_complete])
        )
        boundaries = [*(first_year + offset for offset in offsets), last_year + 1]
        periods = [Period(start, stop - 1) for start, stop in pairwise(boundaries)]
    return [period.name for period in periods]


def find_incomplete_year(years: np.ndarray) -> int | None:
    """Return the last year if it has far fewer papers than the preceding years predict, else None.

    Parameters
    ----------
    years
        Each paper's publication year, or NaN. The current date is never used.

    Examples
    --------
    >>> find_incomplete_year(np.repeat([2020, 2021, 2022, 2023], [300, 320, 340, 70]))
    2023
    >>> print(find_incomplete_year(np.repeat([2020, 2021, 2022, 2023], [800, 400, 200, 90])))
    None
    """
    incomplete = _detect_incomplete_year(years)
    return incomplete.year if incomplete else None


def describe_periods(years: np.ndarray, names: Sequence[str]) -> dict[str, Any]:
    """Count the papers in each period, in none, without a year, and in an incomplete year."""
    periods = []
    is_covered = np.zeros(len(years), bool)
    for name in names:
        mask = mask_period(years, name)
        is_covered |= mask
        periods.append({"name": name, **parse_period(name)._asdict(), "papers": int(mask.sum())})
    is_undated = np.isnan(years)
    incomplete = _detect_incomplete_year(years)
    return {
        "periods": periods,
        "papers": len(years),
        "outside_periods": int((~is_covered & ~is_undated).sum()),
        "without_year": int(is_undated.sum()),
        "incomplete_year": incomplete.year if incomplete else None,
        "incomplete_year_counts": incomplete._asdict() if incomplete else None,
    }


def warn_about_incomplete_year(description: Mapping[str, Any]) -> None:
    """Log a warning if `description`, from `describe_periods`, has an incomplete year."""
    if counts := description["incomplete_year_counts"]:
        logger.warning(
            "The year %(year)d appears to be incomplete: its paper count is %(papers)d, against "
            "%(previous_papers)d in %(previous_year)d. Do not read its counts as a decline.",
            counts,
        )


def _count_papers_by_year(years: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    years = np.asarray(years, float)
    return np.unique(years[~np.isnan(years)].astype(int), return_counts=True)


def _mask_inlier_years(years: np.ndarray, counts: np.ndarray, max_gap: int) -> np.ndarray:
    """Mask the sorted `years`, except a few papers at either end beyond a gap over `max_gap`."""
    total = counts.sum()
    max_outliers = min(max(2, MAX_OUTLIER_SHARE * total), total / 10)
    gaps = np.flatnonzero(np.diff(years) > max_gap) + 1
    counts_before = counts.cumsum()[gaps - 1]
    start = max(gaps[counts_before <= max_outliers], default=0)
    stop = min(gaps[total - counts_before <= max_outliers], default=None)
    is_inlier = np.zeros(len(years), bool)
    is_inlier[start:stop] = True
    return is_inlier


def _detect_incomplete_year(paper_years: np.ndarray) -> IncompleteYear | None:
    """Test the last year's paper count against an extrapolation of up to four preceding years."""
    from scipy.special import bdtr  # Slow to import, and most steps need only `mask_period`.

    years, counts = _count_papers_by_year(paper_years)
    is_inlier = _mask_inlier_years(years, counts, MAX_INCOMPLETE_GAP_YEARS)
    years, counts = years[is_inlier][-5:].tolist(), counts[is_inlier][-5:].tolist()
    if len(years) < 3 or years[-1] - years[-2] > MAX_INCOMPLETE_GAP_YEARS:
        return None
    # The expectation is conservative: it extrapolates the steepest decline, and never growth.
    yearly_ratios = [
        (counts[-2] / counts[index]) ** (1 / (years[-2] - years[index]))
        for index in range(max(1, len(years) - 3))
    ]
    yearly_ratio = min(1, *yearly_ratios)
    # The lower of two extrapolations is robust to one peak, such as a biennial conference.
    expected_count, base_count = min(
        (counts[index] * yearly_ratio ** (years[-1] - years[index]), counts[index])
        for index in (-3, -2)
    )
    # Given their sum, the first of two Poisson counts is binomial.
    probability = expected_count / (expected_count + base_count)
    p_value = bdtr(counts[-1], counts[-1] + base_count, probability)
    if counts[-1] > MAX_INCOMPLETE_RATIO * expected_count or p_value > MAX_INCOMPLETE_P_VALUE:
        return None
    return IncompleteYear(years[-1], counts[-1], round(expected_count), years[-2], counts[-2])


def _build_windows(first_year: int, last_year: int, width: int, step: int) -> list[Period]:
    periods = []
    for start in range(first_year, last_year + 1, step):
        periods.append(Period(start, min(start + width - 1, last_year)))
        if periods[-1].end == last_year:
            break
    if len(periods) > MAX_WINDOWS:
        raise UserError(
            f"periods: the years {first_year} to {last_year} give {len(periods)} windows, and the "
            f"limit is {MAX_WINDOWS}. Increase `window` or `step`, or list the periods."
        )
    return periods


def _choose_start_offsets(counts: np.ndarray) -> list[int]:
    """Return each period's first index in `counts`, the paper counts of consecutive years.

    The periods have one length and are aligned to the last year, so the first has the remainder.
    The result minimizes the length error, with penalties for deviating from log10(papers) periods
    and for a small period.
    """
    total = counts.sum()
    typical_count = (counts**2).sum() / total  # The mean over papers of their year's count.
    cumulative = np.append(0, counts.cumsum())
    year_count = int((total - cumulative >= MAX_NEGLIGIBLE_RATIO * typical_count).sum())
    target_count, max_count = np.clip(
        [round(math.log10(total)), math.ceil(math.log10(total))], 2, MAX_AUTOMATIC_PERIODS
    )
    candidates, fallbacks = [], []
    for period_count in range(2, max_count + 1):
        for length in range(1, (year_count - 1) // (period_count - 1) + 1):
            offsets = [0, *range(year_count - (period_count - 1) * length, year_count, length)]
            min_share = np.diff(cumulative[[*offsets, -1]]).min() / total
            cost = (
                _compute_length_error(cumulative, offsets[1], length)
                + PERIOD_COUNT_PENALTY * abs(period_count - target_count)
                + IMBALANCE_PENALTY * (1 - min_share * period_count)
            )
            if min_share >= MIN_SIZE_RATIO / period_count:
                candidates.append((cost, offsets))
            elif period_count == 2 and min_share >= MIN_FALLBACK_SHARE:
                fallbacks.append((cost, offsets))
    return min(candidates or fallbacks, default=(0, [0]))[1]


def _compute_length_error(cumulative: np.ndarray, first_length: int, length: int) -> float:
    """Return the share of papers that the first period gains or lacks by not being `length` years.

    It gains those before its last `length` years, and lacks its yearly mean for each missing year.
    """
    if first_length >= length:
        return cumulative[first_length - length] / cumulative[-1]
    return (length / first_length - 1) * cumulative[first_length] / cumulative[-1]
