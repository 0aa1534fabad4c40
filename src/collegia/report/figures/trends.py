"""Small multiples of topics' paper shares by year, with the significant trends first."""

import math
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from collegia.config.periods import WHOLE_CORPUS
from collegia.report.data import ReportData
from collegia.report.figures import canvas
from collegia.report.yearly_trends import drop_sparse_years, read_incomplete_year
from collegia.tables.topics import TOPIC_TRENDS, TOPICS, TREND_TESTS, YEARLY_TRENDS
from collegia.topics.trends import FALLING, NO_DIRECTION, RISING, describe_basis, describe_tests

TITLE = "What the field writes about"
COVERAGE_TITLE = "For comparison: papers with an abstract or full text"
DIRECTION_COLOURS = {RISING: "#0072b2", FALLING: "#d55e00", NO_DIRECTION: canvas.MUTED_COLOUR}
COLUMN_COUNT, MAX_TOPICS = 5, 19
ROW_HEIGHT, TOP_MARGIN, BOTTOM_MARGIN = 1.6, 0.55, 0.65  # inches
AXES_BOUNDS = (0.16, 0.18, 0.76, 0.48)  # Left, bottom, width and height, as fractions of a cell.


def plot_topic_trends(data: ReportData) -> Figure:
    tests, yearly = data.read_table(TREND_TESTS), data.read_table(YEARLY_TRENDS)
    test_summary = describe_tests(tests, yearly)
    if tests.empty:
        return canvas.create_placeholder(TITLE, test_summary)
    trends = data.read_table(TOPIC_TRENDS)
    labels = data.read_table(TOPICS).set_index("topic")["label"]
    topics = _select_topics(tests, trends)
    yearly, omission_caption = drop_sparse_years(yearly[yearly["topic"].isin(topics["topic"])])
    y_max = math.ceil(100 * yearly["share_high"].max()) / 100
    incomplete_year = read_incomplete_year(data, yearly)
    sentences = [
        test_summary,
        _describe_selection(topics, len(tests)),
        "Lines show the paper share, a topic's mean weight in a year's papers, and bands its 95% "
        "confidence interval.",
        omission_caption,
        describe_basis(trends, data.periods),
    ]
    if incomplete_year:
        sentences.append(f"The hollow point marks {incomplete_year}, which looks incomplete.")
    row_count = len(topics) // COLUMN_COUNT + 1
    figure_height = ROW_HEIGHT * row_count + TOP_MARGIN + BOTTOM_MARGIN
    figure = canvas.create_figure(figure_height, TITLE, " ".join(filter(None, sentences)))

    def add_panel(index: int, title: str) -> Axes:
        row, column = divmod(index, COLUMN_COUNT)
        left, bottom, width, height = AXES_BOUNDS
        left, width = (column + left) / COLUMN_COUNT, width / COLUMN_COUNT
        bottom = (BOTTOM_MARGIN + (row_count - 1 - row + bottom) * ROW_HEIGHT) / figure_height
        axes = figure.add_axes((left, bottom, width, height * ROW_HEIGHT / figure_height))
        title = canvas.wrap_text(title, 29, 2)
        axes.text(0, 1.24, title, size=7.5, va="bottom", transform=axes.transAxes)
        return axes

    for index, test in enumerate(topics.itertuples()):
        axes, colour = add_panel(index, labels[test.topic]), DIRECTION_COLOURS[test.direction]
        outcome = "no significant trend"
        if test.significant:
            outcome = f"{test.direction}, {100 * test.slope:+.2g} points a year"
        axes.text(0, 1.07, outcome, size=6.5, color=colour, va="bottom", transform=axes.transAxes)
        rows = yearly[yearly["topic"] == test.topic].set_index("year")
        limits = rows["share_low"], rows["share_high"]
        axes.fill_between(rows.index, *limits, color=colour, alpha=0.18, linewidth=0)
        _draw_series(axes, rows["share"], y_max, colour, incomplete_year)
    axes, coverage = add_panel(len(topics), COVERAGE_TITLE), yearly.groupby("year")["coverage"]
    _draw_series(axes, coverage.first(), 1, canvas.TEXT_COLOUR, incomplete_year)
    return figure


def _select_topics(tests: pd.DataFrame, trends: pd.DataFrame) -> pd.DataFrame:
    """Return the `tests` of the steepest significant trends, then those of the largest topics."""
    rows = tests.merge(trends.loc[trends["period"] == WHOLE_CORPUS, ["topic", "share"]])
    rows["priority"] = rows["slope"].abs().where(rows["significant"], rows["share"])
    rows = rows.sort_values(["significant", "priority"], ascending=False).head(MAX_TOPICS)
    return pd.concat(rows[rows["direction"] == direction] for direction in DIRECTION_COLOURS)


def _describe_selection(topics: pd.DataFrame, topic_count: int) -> str:
    if len(topics) == topic_count:
        return "Every topic is shown."
    criterion = "the largest"
    if topics["significant"].all():
        criterion = "the steepest significant trends"
    elif topics["significant"].any():
        criterion = "the significant trends, then the largest of the rest"
    return f"{len(topics)} of {topic_count} topics are shown: {criterion}."


def _draw_series(
    axes: Axes, values: pd.Series, y_max: float, colour: str, incomplete_year: int | None
) -> None:
    """Plot `values` by year. Only the axis limits are labelled, to keep twenty panels legible."""
    first_year, last_year = values.index[[0, -1]]
    axes.set(xlim=(first_year, last_year), ylim=(0, y_max))
    axes.set_axis_off()
    for y in 0, y_max:
        axes.axhline(y, color=canvas.GRID_COLOUR, linewidth=0.8, clip_on=False, zorder=0)
    axes.plot(values, ".-", color=colour, markersize=3, linewidth=1.2, clip_on=False)
    if incomplete_year:
        point = incomplete_year, values[incomplete_year]
        axes.plot(*point, "o", color=colour, markerfacecolor="white", markersize=4, clip_on=False)
    add_label = partial(axes.text, transform=axes.transAxes, size=6.5, color=canvas.MUTED_COLOUR)
    add_label(-0.02, 1, f"{y_max:.0%}", ha="right", va="top")
    add_label(0, -0.06, str(first_year), ha="left", va="top")
    add_label(1, -0.06, str(last_year), ha="right", va="top")
