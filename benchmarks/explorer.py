"""The explorer's size and speed, on the reports that `whole_run` writes."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.browsing import ExplorerDriver, launch_browser
from benchmarks.harness import get_scratch_directory, print_table
from benchmarks.runs import COLLEGIA, measure_command
from benchmarks.whole_run import CORPORA, get_corpus_arguments

# The minimum time that a user takes between two actions.
THINK_TIME_MS = 1500


def build_actions(driver: ExplorerDriver) -> dict[str, Callable[[], None]]:
    return {
        "Evolution": partial(driver.open_route, "evolution"),
        "A match": partial(driver.click_with_keyboard, ".flow"),
        "Networks": partial(driver.open_route, "networks"),
        "A group, unfolded": partial(driver.open_route, "networks?group=1&open=1"),
        "The affinity network": partial(driver.open_route, "networks?method=affinity"),
        "People": partial(driver.open_route, "people"),
        "A search by name": partial(driver.submit_query, "li"),
        "A search by keyword": partial(driver.submit_query, "networks"),
        "A researcher": partial(driver.open_route, "person?id=0"),
        "Another researcher": partial(driver.open_route, "person?id=5"),
        "Topics": partial(driver.open_route, "topics"),
        "A topic": partial(driver.open_route, "topic?id=1"),
    }


def measure_report(browser: Browser, report: Path) -> dict[str, float]:
    driver = ExplorerDriver(browser, report, reduced_motion="reduce")
    measurements = {"Size, MB": report.stat().st_size / 1e6}
    first_plot = driver.page.wait_for_function(
        "document.querySelector('.main-svg') && performance.now()"
    )
    measurements["The first plot"] = first_plot.json_value()
    driver.wait_until_rendered()
    measurements["The whole overview"] = driver.page.evaluate("performance.now()")
    for name, action in build_actions(driver).items():
        driver.page.wait_for_timeout(THINK_TIME_MS)
        start = time.perf_counter()
        action()
        measurements[name] = 1000 * (time.perf_counter() - start)
    driver.page.close()
    assert not driver.errors, driver.errors
    return measurements


def main() -> None:
    for name in CORPORA:
        directory = get_scratch_directory() / name
        measure_command(*COLLEGIA, "run", *get_corpus_arguments(name), "-d", directory)
    with launch_browser() as browser:
        columns = [
            measure_report(browser, get_scratch_directory() / name / "results/report.html")
            for name in CORPORA
        ]
    rows = ([action, *(column[action] for column in columns)] for action in columns[0])
    print_table("The explorer, in milliseconds", ["", *CORPORA], rows)
