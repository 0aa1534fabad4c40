from collections.abc import Sequence

from matplotlib import rc_context

from collegia._utils.progress import Progress
from collegia.report.data import ReportData
from collegia.report.figures.canvas import build_rc_params, save_figure
from collegia.report.figures.registry import plot_figures
from collegia.tables import paths
from collegia.tables.store import ResultStore


def draw_figures(
    store: ResultStore, *, periods: Sequence[str], methods: Sequence[str], fdr: float
) -> None:
    """Write each figure as SVG and PNG, and copy the PNG file for Snakemake's report."""
    report_directory = store.get_path(paths.REPORT_FIGURES)
    report_directory.mkdir(parents=True, exist_ok=True)
    progress = Progress("Drawing figures")
    with rc_context(build_rc_params()):
        for name, figure in plot_figures(ReportData(store, periods, methods), fdr):
            path = store.get_path(paths.FIGURE, name=name)
            save_figure(figure, path)
            path.copy_into(report_directory)
            progress.advance()
