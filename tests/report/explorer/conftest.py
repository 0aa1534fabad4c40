import pytest

from benchmarks.browsing import ExplorerDriver, find_chromium, launch_browser


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not on the PATH")
    with launch_browser() as browser:
        yield browser


@pytest.fixture
def open_html(browser, tmp_path):
    """A function from HTML to a driver. The test fails on a console error or a network request."""
    drivers = []

    def create_driver(html):
        path = tmp_path / f"report {len(drivers)}.html"
        path.write_text(html, encoding="utf-8")
        drivers.append(ExplorerDriver(browser, path, reduced_motion="reduce"))
        return drivers[-1]

    yield create_driver
    for driver in drivers:
        driver.page.close()
        assert driver.errors == []


@pytest.fixture(scope="module")
def shared_driver(browser, demo_results):
    return ExplorerDriver(browser, demo_results / "report.html", reduced_motion="reduce")


@pytest.fixture
def driver(shared_driver):
    """The demo's report. The test fails on a console error or a network request."""
    yield shared_driver
    errors, shared_driver.errors[:] = shared_driver.errors[:], []
    assert errors == []
