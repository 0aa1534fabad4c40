from collections.abc import Sequence

from collegia.report.data import ReportData
from collegia.report.layout.networks import compute_layouts
from collegia.tables.report import AUTHOR_POSITIONS, GROUP_POSITIONS
from collegia.tables.store import ResultStore


def lay_out_networks(store: ResultStore, *, periods: Sequence[str], methods: Sequence[str]) -> None:
    """Write the positions of the groups and authors of every network."""
    authors, groups = compute_layouts(ReportData(store, periods, methods))
    store.write_table(AUTHOR_POSITIONS, authors)
    store.write_table(GROUP_POSITIONS, groups)
