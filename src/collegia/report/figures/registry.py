"""The figures of a run, and the names of their files."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from collegia.config.periods import WHOLE_CORPUS
from collegia.report.data import ReportData
from collegia.report.figures.alluvial import plot_alluvial
from collegia.report.figures.canvas import format_period
from collegia.report.figures.distributions import plot_distributions
from collegia.report.figures.network import plot_network
from collegia.report.figures.trends import plot_topic_trends
from collegia.tables.communities import filter_by_method
from collegia.tables.graphs import EDGES, NODES
from collegia.tables.paths import MAIN_METHOD
from collegia.tables.report import AUTHOR_POSITIONS, GROUP_POSITIONS


def plot_figures(data: ReportData, fdr: float) -> Iterator[tuple[str, Figure]]:
    """Yield each figure's file stem and the figure. Call under `rc_context(build_rc_params())`."""
    yield "alluvial", plot_alluvial(data, fdr)
    yield "distributions", plot_distributions(data)
    yield "topic_trends", plot_topic_trends(data)
    positions = filter_by_method(data.read_table(AUTHOR_POSITIONS), MAIN_METHOD)
    discs = filter_by_method(data.read_table(GROUP_POSITIONS), MAIN_METHOD)
    for period in [*data.periods, WHOLE_CORPUS]:
        scope = "over all years" if period == WHOLE_CORPUS else f"in {format_period(period)}"
        groups = data.get_communities(period).merge(discs[discs["period"] == period])
        nodes = data.read_table(NODES, period, ["author_id", "papers"])
        nodes = positions[positions["period"] == period].merge(nodes)
        title, edges = f"Who wrote with whom {scope}", data.read_table(EDGES, period)
        yield f"network_{period}", plot_network(title, groups, nodes, edges)
