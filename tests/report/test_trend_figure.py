import pandas as pd
import pytest

from collegia.report.figures.trends import MAX_TOPICS, plot_topic_trends
from collegia.report.yearly_trends import drop_sparse_years
from collegia.tables.topics import TOPIC_TRENDS, TOPICS, TREND_TESTS, YEARLY_TRENDS
from tests.report.trend_data import INCOMPLETE_YEAR, copy_without_significant_trends


def get_caption(figure):
    return figure.texts[1].get_text().replace("\n", " ")


def get_outcomes(figure):
    return [axes.texts[1].get_text().partition(",")[0] for axes in figure.axes[:-1]]


def get_hollow_point_years(axes):
    return [line.get_xdata()[0] for line in axes.lines if line.get_marker() == "o"]


def test_panels_follow_the_tests(demo_data):
    figure, tests = plot_topic_trends(demo_data), demo_data.read_table(TREND_TESTS)
    rising, falling = ((tests["direction"] == name).sum() for name in ("rising", "falling"))
    assert 0 < rising + falling <= MAX_TOPICS
    remainder = ["no significant trend"] * (MAX_TOPICS - rising - falling)
    assert get_outcomes(figure) == ["rising"] * rising + ["falling"] * falling + remainder
    assert f"{rising} rising and {falling} falling" in get_caption(figure)
    steepest = tests.loc[tests["slope"].idxmax(), "topic"]
    yearly = demo_data.read_table(YEARLY_TRENDS)
    expected = yearly.loc[yearly["topic"] == steepest, ["year", "share"]].to_numpy()
    assert figure.axes[0].lines[-1].get_xydata() == pytest.approx(expected)
    assert get_hollow_point_years(figure.axes[0]) == []


def test_figure_states_no_trend_and_marks_the_incomplete_year(demo_data, tmp_path):
    figure = plot_topic_trends(copy_without_significant_trends(demo_data, tmp_path))
    assert get_caption(figure).startswith("No topic rises or falls significantly")
    assert set(get_outcomes(figure)) == {"no significant trend"}
    assert get_hollow_point_years(figure.axes[0]) == [INCOMPLETE_YEAR]
    assert f"marks {INCOMPLETE_YEAR}" in get_caption(figure)


@pytest.mark.parametrize(
    ("counts", "expected_counts", "caption"),
    [
        ([29, 30, 400, 400, 400], [30, 400, 400, 400], "Years with fewer than 30 papers"),
        ([2, 3, 12, 12, 12], [3, 12, 12, 12], "Years with fewer than 3 papers"),
        ([3, 4, 5], [3, 4, 5], ""),
        ([1, 400], [1, 400], ""),
    ],
)
def test_sparse_years_are_not_plotted(counts, expected_counts, caption):
    rows, text = drop_sparse_years(pd.DataFrame({"year": range(len(counts)), "papers": counts}))
    assert rows["papers"].tolist() == expected_counts
    assert text.partition(" are ")[0] == caption


def test_topics_csv_names_both_shares(demo_data):
    rows = pd.read_csv(demo_data.store.directory / "exports/csv/topics.csv")
    overall = demo_data.read_table(TOPIC_TRENDS).query("period == 'all'")
    assert rows["paper_share"].tolist() == pytest.approx(overall["share"].tolist())
    assert rows["token_share"].tolist() == pytest.approx(demo_data.read_table(TOPICS)["share"])
