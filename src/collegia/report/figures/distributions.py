"""The survival functions of degree and of community size."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from collegia.config.periods import WHOLE_CORPUS
from collegia.report.data import ReportData
from collegia.report.figures.canvas import create_figure, create_placeholder, format_period
from collegia.tables.communities import COMMUNITY_SUMMARY, filter_by_method
from collegia.tables.graphs import NODES
from collegia.tables.paths import MAIN_METHOD

TITLE = "The shape of collaboration"
CAPTION = (
    "Each curve gives the share that reaches a value or more, on logarithmic scales. Authors with "
    "no co-author count in the shares. Communities are Infomap's."
)
MAX_LEGEND_ENTRIES = 10


def plot_distributions(data: ReportData) -> Figure:
    periods = data.periods or [WHOLE_CORPUS]
    degrees = {name: data.read_table(NODES, name, ["degree"])["degree"] for name in periods}
    if not any(values.any() for values in degrees.values()):
        return create_placeholder(TITLE, "Nobody has a co-author.")
    sizes = {
        name: filter_by_method(data.read_table(COMMUNITY_SUMMARY, name), MAIN_METHOD)["size"]
        for name in periods
    }
    figure = create_figure(4.4, TITLE, CAPTION)
    left, right = figure.subplots(1, 2)
    figure.subplots_adjust(left=0.08, right=0.86, top=0.86, bottom=0.2, wspace=0.25)
    _draw_survival(left, degrees, "co-authors", "share of authors")
    _draw_survival(right, sizes, "members", "share of communities")
    lines = left.get_lines()
    figure.legend(handles=lines[:: -(-len(lines) // MAX_LEGEND_ENTRIES)], loc="center right")
    return figure


def _draw_survival(axes: Axes, samples: Mapping[str, pd.Series], xlabel: str, ylabel: str) -> None:
    colours = colormaps["viridis"](np.linspace(0.9, 0, len(samples)))
    for (period, sample), colour in zip(samples.items(), colours, strict=True):
        values, counts = np.unique(sample[sample > 0], return_counts=True)
        shares = counts[::-1].cumsum()[::-1] / max(len(sample), 1)
        label = "All years" if period == WHOLE_CORPUS else format_period(period)
        axes.plot(values, shares, ".-", markersize=2.5, linewidth=1, color=colour, label=label)
    axes.set(xscale="log", yscale="log", xlabel=xlabel, ylabel=ylabel)
    for axis, multiples in (axes.xaxis, (1, 2, 5)), (axes.yaxis, (1,)):
        axis.set_major_locator(LogLocator(subs=multiples))
        axis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:g}%"))
