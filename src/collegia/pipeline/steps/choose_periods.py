from typing import Any

from collegia.graphs.periods import describe_periods, select_periods, warn_about_incomplete_year
from collegia.tables import paths
from collegia.tables.corpus import PAPERS
from collegia.tables.store import ResultStore


def choose_periods(store: ResultStore, *, setting: Any) -> None:
    """Resolve `setting`, the value of `periods` in the configuration, and write the periods."""
    years = store.read_frame(PAPERS, ["year"])["year"].to_numpy(float)
    description = describe_periods(years, select_periods(years, setting))
    warn_about_incomplete_year(description)
    store.write_json(paths.PERIODS, description)
