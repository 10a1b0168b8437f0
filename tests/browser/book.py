"""Open a page of the built book, and record its requests and errors."""

import os
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from bs4 import BeautifulSoup
from playwright.sync_api import Page

from tools.notebooks import ROOT, list_page_names

BOOK_DIRECTORY = Path(os.getenv("BOOK_HTML") or ROOT / "_build" / "html").resolve()
PAGE_PATHS = [f"chapters/{name}.html" for name in list_page_names()]
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1440, "height": 900}}

MAX_PAGE_BYTES = 2_500_000

WAIT_FOR_FONTS_SCRIPT = "document.fonts.ready.then(() => {})"
# labs.js sets `lab.view` to the chart's Vega view.
ARE_LABS_RENDERED_SCRIPT = "[...document.querySelectorAll('.lab')].every(lab => lab.view)"


@cache
def parse_page(path):
    return BeautifulSoup((BOOK_DIRECTORY / path).read_text(encoding="utf-8"), "html.parser")


@dataclass
class MonitoredPage:
    """An open page, with the URLs that it has requested and its JavaScript errors."""

    page: Page
    requests: list = field(default_factory=list)
    failed_requests: list = field(default_factory=list)
    script_errors: list = field(default_factory=list)

    def record_console_error(self, message):
        if message.type == "error":
            self.script_errors.append(message.text)

    def list_external_requests(self):
        return [
            url for url in self.requests if not url.startswith((BOOK_DIRECTORY.as_uri(), "data:"))
        ]


@contextmanager
def open_page(browser, path, **device):
    """Open a page from file://, offline, and wait for its fonts and its labs."""
    with browser.new_context(offline=True, reduced_motion="reduce", **device) as context:
        monitored = MonitoredPage(context.new_page())
        page = monitored.page
        page.on("request", lambda request: monitored.requests.append(request.url))
        page.on("requestfailed", lambda request: monitored.failed_requests.append(request.url))
        page.on("pageerror", lambda error: monitored.script_errors.append(str(error)))
        page.on("console", monitored.record_console_error)
        page.goto((BOOK_DIRECTORY / path).as_uri())
        if device.get("java_script_enabled", True):
            page.evaluate(WAIT_FOR_FONTS_SCRIPT)
            page.wait_for_function(ARE_LABS_RENDERED_SCRIPT)
        yield monitored
