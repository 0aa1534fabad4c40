from collections.abc import Sequence

from collegia.report.data import ReportData
from collegia.report.exports.graph_files import write_graph_files
from collegia.tables.store import ResultStore


def export_graphs(store: ResultStore, *, periods: Sequence[str], methods: Sequence[str]) -> None:
    """Write the networks as GEXF, GraphML and VOSviewer files."""
    write_graph_files(ReportData(store, periods, methods), store)
