"""Edge cases of the page: markup in the text, sparse corpora and a small size limit."""

import re

import pytest

from collegia.report.data import ReportData
from collegia.report.explorer.page import build_page
from collegia.tables.corpus import AUTHORS
from collegia.tables.store import ResultStore
from tests.report.markup import MARKUP

ROUTES = [
    "overview",
    "evolution",
    "networks",
    "networks?method=affinity",
    "networks?group=1&open=1",
]
ROUTES += ["networks?period=all&person=0", "people", "person?id=0", "topics", "topic?id=1"]
RAW_VALUE = re.compile(r"\b(?:undefined|null|NaN|Infinity|false(?! discovery))\b|\[object")


def collect_texts(driver, routes=ROUTES):
    """Return the text of each of `routes`, and of the first match if there is one."""
    texts = {}
    for route in routes:
        driver.open_route(route)
        texts[route] = driver.page.inner_text("main")
        if driver.page.locator(".flow").count():
            driver.click_with_keyboard(".flow")
            texts["match"] = driver.page.inner_text("main")
    assert RAW_VALUE.findall(str(texts)) == []
    return texts


def test_markup_is_rendered_as_text(open_html, markup_data):
    driver = open_html(build_page(markup_data, 25, 0.1))
    texts = collect_texts(driver)
    assert [route for route, text in texts.items() if MARKUP not in text] == []
    assert "match" in texts
    driver.open_route(f"people?q={MARKUP}")
    assert driver.page.locator("main b, main img").count() == 0
    driver.open_route("person?id=0")
    assert driver.page.get_attribute(".doi", "href").startswith("https://doi.org/%3D%3Cb%3E")


def test_an_uncomputed_method_is_not_reported_as_empty(open_html, stopped_results):
    driver = open_html((stopped_results / "report.html").read_text(encoding="utf-8"))
    routes = [f"{route}?method=k3&period=2002" for route in ("overview", "networks")]
    routes += ["evolution?method=k3&from=2001", "networks?method=k3&period=2001&group=1"]
    texts = collect_texts(driver, routes)
    for route in routes:
        assert "was not computed in 2002" in texts[route]
        assert not re.search("finds no community|There are none", texts[route])
    driver.open_route("evolution?method=k3&from=2001")
    assert driver.get_texts(".event") == []
    assert driver.get_texts("svg .authors").count("not computed") == 1


def test_the_page_uses_the_calibrated_support_threshold(open_html, stopped_results):
    driver = open_html((stopped_results / "report.html").read_text(encoding="utf-8"))
    driver.open_route("evolution")
    term = driver.page.locator(".term", has_text="support").first
    assert "Under 90%" in term.get_attribute("aria-description")


def test_no_text_and_an_empty_period_are_explained(open_html, minimal_results):
    driver = open_html((minimal_results / "report.html").read_text(encoding="utf-8"))
    routes = ["networks?period=2001", "networks?method=k4", "evolution?method=k4"]
    texts = collect_texts(driver, [*ROUTES, *routes, "overview?period=2001"])
    assert "Papers with no year" in texts["overview"]
    assert "too little text" in texts["topics"]
    assert "too little text" in texts["person?id=0"]
    assert "too little text" in texts["networks?method=affinity"]
    assert "no papers in 2001" in texts["networks?period=2001"]
    assert "finds no community" in texts["networks?method=k4"]
    assert "finds no community" in texts["evolution?method=k4"]
    assert "Cruz, Cy" in texts["networks?group=1&open=1"]
    assert "appeared" in texts["evolution"]


@pytest.mark.parametrize(
    ("periods", "expected"), [(["2002"], "only one period"), ([], "no periods")]
)
def test_evolution_explains_fewer_than_two_periods(open_html, minimal_results, periods, expected):
    data = ReportData(ResultStore(minimal_results), periods, ["infomap"])
    texts = collect_texts(open_html(build_page(data, 25, 0.1)))
    assert expected in texts["evolution"]
    assert "2 communities" in texts["networks"]


def test_the_page_meets_its_size_limit_and_lists_omissions(open_html, demo_data):
    megabytes = (demo_data.store.directory / "report.html").stat().st_size / 1e6 - 0.3
    data = ReportData(demo_data.store, demo_data.periods, ["infomap"])
    page = build_page(data, megabytes, 0.1)
    assert len(page.encode()) <= megabytes * 1e6
    driver = open_html(page)
    texts = collect_texts(driver)
    included, total = re.search(r"holds (\d+) of the (\d+) authors", texts["overview"]).groups()
    assert int(included) < int(total) == len(demo_data.read_table(AUTHORS))
    assert f"{included} people" in texts["people"]
    assert "some may be missing" in texts["person?id=0"]
    assert "leaves some detail out" in driver.page.inner_text("footer")


def test_the_page_is_deterministic(demo_data):
    page = build_page(
        ReportData(demo_data.store, demo_data.periods, demo_data.methods),
        25,
        0.1,
        is_synthetic=True,
    )
    assert page == (demo_data.store.directory / "report.html").read_text(encoding="utf-8")
