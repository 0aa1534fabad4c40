from collections.abc import Sequence

from collegia._utils.spreadsheet import write_csv
from collegia.report.data import ReportData
from collegia.report.events import EventCatalogue
from collegia.report.exports.csv_tables import build_csv_tables
from collegia.tables import paths
from collegia.tables.store import ResultStore


def export_tables(
    store: ResultStore, *, periods: Sequence[str], methods: Sequence[str], fdr: float
) -> None:
    """Write the main tables as CSV files, and the main events for the run's summary."""
    data = ReportData(store, periods, methods)
    store.write_json(paths.MAIN_EVENTS, EventCatalogue(data).summarize_events(fdr))
    for name, rows in build_csv_tables(data):
        write_csv(rows, store.get_path(paths.CSV_EXPORT, name=name))
