"""A driver for the explorer in headless Chromium, shared by its tests and its benchmark."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

CHROMIUM_EXECUTABLES = ("chromium", "chromium-browser", "google-chrome")

# Resolves once the view of the current route, its plots and its map are rendered.
WAIT_UNTIL_RENDERED = """async () => {
  const waitForFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const isBusy = () =>
    document.querySelector("main").dataset.route !== location.hash ||
    document.querySelector("[aria-busy=true], .plot:not(:has(.main-svg)), .scrollable:empty");
  const deadline = performance.now() + 60000;
  do await waitForFrame(); while (isBusy() && performance.now() < deadline);
  if (isBusy()) throw new Error(`${location.hash} was not rendered within 60 s`);
}"""


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, CHROMIUM_EXECUTABLES)), None)


@contextmanager
def launch_browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


class ExplorerDriver:
    """A page with one report. `errors` collects console output, errors, dialogs and requests."""

    def __init__(self, browser: Browser, report_path: Path, **options: Any) -> None:
        url = report_path.resolve().as_uri()
        self.page = browser.new_page(viewport={"width": 1360, "height": 860}, **options)
        self.errors: list[str] = []
        self.page.on("console", lambda message: self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error.stack)))
        self.page.on("dialog", lambda dialog: self.errors.append(dialog.message))
        self.page.on("request", lambda event: event.url == url or self.errors.append(event.url))
        self.page.goto(url)

    def wait_until_rendered(self) -> None:
        self.page.evaluate(WAIT_UNTIL_RENDERED)

    def open_route(self, route: str) -> None:
        self.page.evaluate("(hash) => { location.hash = hash; }", f"#/{route}")
        self.wait_until_rendered()

    def click_element(self, selector: str) -> None:
        self.page.locator(selector).first.click()
        self.wait_until_rendered()

    def click_with_keyboard(self, selector: str) -> None:
        self.page.locator(selector).first.press("Enter")
        self.wait_until_rendered()

    def submit_query(self, query: str) -> None:
        self.page.fill("#search", query)
        self.wait_until_rendered()

    def get_texts(self, selector: str) -> list[str]:
        return self.page.locator(selector).all_text_contents()

    def get_route(self) -> str:
        return str(self.page.evaluate("location.hash")).removeprefix("#/")
