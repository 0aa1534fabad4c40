import re

import pytest

from collegia.report.explorer.page import build_page
from collegia.tables.topics import TOPIC_TRENDS, TOPICS, TREND_TESTS, YEARLY_TRENDS
from tests.report.trend_data import INCOMPLETE_YEAR, copy_without_significant_trends


def parse_percentages(text):
    return [float(number) / 100 for number in re.findall(r"([\d.]+)%", text)]


def approximate_shares(shares):
    """The page rounds shares to 0.1%, or from 10% to whole percentages."""
    return pytest.approx(list(shares), abs=0.00051, rel=0.05)


@pytest.mark.parametrize("direction", ["rising", "falling"])
def test_only_significant_trends_are_listed_steepest_first(driver, demo_data, direction):
    tests = demo_data.read_table(TREND_TESTS).merge(demo_data.read_table(TOPICS))
    expected = tests[tests["direction"] == direction].sort_values("slope", key=abs)[::-1]
    driver.open_route(f"topics?order={direction}")
    assert len(expected) > 0
    assert driver.get_texts(".topics .title") == expected["label"].tolist()
    assert all(text.lower().startswith(direction) for text in driver.get_texts(".outcome"))
    assert f"{len(expected)} {direction}" in driver.get_texts(".lead")[0]


def test_a_topic_shows_both_shares_and_its_intervals(driver, demo_data):
    columns = ["share", "share_low", "share_high"]
    by_period = demo_data.read_table(TOPIC_TRENDS).query("topic == 1").set_index("period")
    by_year = demo_data.read_table(YEARLY_TRENDS).query("topic == 1")
    driver.open_route("topic?id=1")
    lead = driver.get_texts(".lead")[0]
    assert re.search("paper share of .* token share of", lead)
    shares = by_period.loc["all", "share"], demo_data.read_table(TOPICS)["share"][0]
    assert parse_percentages(lead) == approximate_shares(shares)
    first_row = " ".join(driver.get_texts("tbody tr:first-child td"))
    assert parse_percentages(first_row) == approximate_shares(by_period[columns].iloc[0])
    assert driver.page.locator(".yearly-plot .year").count() == len(by_year)
    driver.page.locator(".yearly-plot .year").first.hover()
    tooltip = driver.get_texts("#tooltip")[0].replace("95% interval", "")
    assert parse_percentages(tooltip) == approximate_shares(by_year[columns].iloc[0])


def test_page_states_no_trend_and_marks_the_incomplete_year(open_html, demo_data, tmp_path):
    driver = open_html(build_page(copy_without_significant_trends(demo_data, tmp_path), 25, 0.1))
    driver.open_route("topics")
    assert "No topic rises or falls significantly" in driver.get_texts(".lead")[0]
    assert set(driver.get_texts(".outcome")) == {"No significant trend"}
    driver.click_element("#order-rising")
    assert driver.get_texts(".empty") == ["No topic is rising significantly."]
    driver.open_route("topic?id=1")
    assert "No significant trend (q" in driver.get_texts(".card:has(.yearly-plot)")[0]
    driver.page.locator(".yearly-plot .incomplete").hover()
    assert driver.get_texts("#tooltip")[0].startswith(f"{INCOMPLETE_YEAR} (incomplete)")
