"""The years that the explorer and the figure plot for each topic."""

import math

import pandas as pd

from collegia.report.data import ReportData
from collegia.tables import paths

# A year is sparse if it has fewer papers than both this count and this fraction of the median year.
MIN_PLOTTED_PAPERS, MIN_FRACTION_OF_MEDIAN = 30, 0.2


def drop_sparse_years(yearly_trends: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Return the rows to plot, and a caption on any that are dropped.

    The wide intervals of sparse years would flatten the rest. At least two years are kept.
    """
    counts = yearly_trends["papers"]
    min_papers = min(MIN_PLOTTED_PAPERS, MIN_FRACTION_OF_MEDIAN * counts.median())
    rows = yearly_trends[counts >= min_papers]
    if len(rows) == len(yearly_trends) or rows["year"].nunique() < 2:
        return yearly_trends, ""
    return rows, f"Years with fewer than {math.ceil(min_papers)} papers are tested but not plotted."


def read_incomplete_year(data: ReportData, yearly_trends: pd.DataFrame) -> int | None:
    """Return the corpus's incomplete last year, if it has one and `yearly_trends` includes it."""
    year = data.store.read_json(paths.PERIODS).get("incomplete_year")
    return year if year in set(yearly_trends["year"]) else None
