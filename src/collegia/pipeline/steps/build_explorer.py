from collections.abc import Sequence

from collegia._utils.storage import write_text
from collegia.report.data import ReportData
from collegia.report.explorer.page import build_page
from collegia.tables import paths
from collegia.tables.store import ResultStore


def build_explorer(
    store: ResultStore,
    *,
    periods: Sequence[str],
    methods: Sequence[str],
    max_megabytes: float,
    fdr: float,
    is_synthetic: bool,
) -> None:
    """Write the explorer, with less detail if it would exceed `max_megabytes`."""
    data = ReportData(store, periods, methods)
    write_text(build_page(data, max_megabytes, fdr, is_synthetic), store.get_path(paths.EXPLORER))
