"""The events in the explorer, driven in a browser and compared with the tables."""

import re
import shutil

from collegia.report.data import ReportData
from collegia.report.explorer import budget
from collegia.report.explorer.page import build_page
from collegia.tables.corpus import PAPERS
from collegia.tables.diachronic import EVENTS
from collegia.tables.paths import PERIODS
from collegia.tables.store import ResultStore


def read_events(data, method="infomap"):
    return data.read_pair_table(EVENTS, *data.pairs[-1]).query("method == @method")


def open_first_evidence(driver):
    """Expand the first event's papers, and return its element."""
    event = driver.page.locator(".event:has(details)").first
    event.locator("summary").click()
    event.locator(".title").first.wait_for()
    for button in event.locator(".more").all():
        while button.is_visible():
            button.click()
    return event


def test_the_overview_lists_significant_events_with_their_papers(driver, demo_data):
    driver.open_route("overview")
    assert driver.get_texts(".event .weak") == []
    event = open_first_evidence(driver)
    titles = demo_data.read_table(PAPERS).set_index("paper_id")["title"]
    events = read_events(demo_data)
    expected = [
        (row["summary"], sorted(titles[[*row["papers_before"], *row["papers_after"]]]))
        for row in events.loc[events["q_value"] == events["q_value"].min(), "evidence"]
    ]
    listed_titles = sorted(event.locator(".title").all_text_contents())
    assert (event.locator("summary").inner_text(), listed_titles) in expected
    assert "To stay small" not in event.inner_text()


def test_a_regroup_is_never_called_a_split_or_merge(driver, demo_data):
    events = read_events(demo_data, "k3").query("type == 'regroup' and lasting")
    driver.open_route("evolution?method=k3&type=regroup")
    assert driver.get_texts("#event-regroup") == [f"Regrouped ({len(events)})"]
    texts = driver.get_texts(".event")
    driver.click_element(".event >> text=See the match")
    match_texts = [text for text in driver.get_texts(".event") if text.startswith("Regrouped")]
    assert texts and match_texts
    for text in [*texts, *match_texts]:
        assert "possibly noise" in text and not re.search("split into|merged into", text)


def test_a_truncated_list_of_papers_says_so(open_html, markup_data, monkeypatch):
    small_budget = budget.SizeBudget(papers_per_event=2)
    monkeypatch.setattr("collegia.report.explorer.page.estimate_budget", lambda *_: small_budget)
    driver = open_html(build_page(markup_data, 25, 0.1))
    driver.open_route("overview")
    event = open_first_evidence(driver)
    assert "this file lists 2 of the" in event.inner_text()
    assert event.locator(".title").count() <= 4
    assert event.locator("b, img").count() == 0


def test_a_dormant_group_neither_ends_nor_is_new(open_html, dormant_data):
    driver = open_html((dormant_data.store.directory / "report.html").read_text(encoding="utf-8"))
    driver.open_route("overview")
    assert "too small to show it" in driver.page.inner_text(".notice")
    driver.open_route("evolution?from=2001")
    assert sorted(driver.get_texts(".event .type")) == ["Dormant", "Ended", "Went on"]
    assert len(driver.get_texts(".event .weak")) == 2
    driver.open_route("evolution?from=2002")
    assert driver.get_texts(".event .type") == ["Resumed", "Went on"]
    driver.click_with_keyboard(".flow.gap")
    assert driver.get_texts(".panel .event .type") == ["Resumed"]
    assert "Resumed after being dormant in 2002." in driver.page.inner_text(".panel")


def test_the_overview_reports_an_incomplete_year(open_html, dormant_data, tmp_path):
    store = ResultStore(shutil.copytree(dormant_data.store.directory, tmp_path / "results"))
    store.write_json(PERIODS, store.read_json(PERIODS) | {"incomplete_year": 2003})
    driver = open_html(build_page(ReportData(store, dormant_data.periods, ["infomap"]), 25, 0.1))
    driver.open_route("overview")
    assert driver.get_texts(".notice")[0].startswith("2003 looks incomplete")
