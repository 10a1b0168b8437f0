"""Print each page's download size: ``python -m benchmarks.page_size [directory]``.

Chromium opens the page with an empty cache and waits for its fonts and labs. Every requested file
is counted, uncompressed and with gzip.
"""

import gzip
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.markdown import print_header, print_row
from tools.chromium import launch_browser
from tools.notebooks import ROOT


def read_loaded_files(browser: Browser, path: Path) -> list[bytes]:
    with browser.new_page(viewport={"width": 390, "height": 844}) as page:  # A phone screen.
        urls = []
        page.on("request", lambda request: urls.append(urlsplit(request.url)))
        page.goto(path.as_uri(), wait_until="networkidle")
        page.screenshot()  # A font is requested only when the page is rendered.
    file_paths = {url2pathname(url.path) for url in urls if url.scheme == "file"}
    return [Path(file_path).read_bytes() for file_path in file_paths]


def main() -> None:
    site_directory = Path(sys.argv[1] if sys.argv[1:] else ROOT / "_build" / "html").resolve()
    rows = []
    print_header("Page", "Files", "kB", "kB with gzip")
    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        for path in sorted(site_directory.glob("chapters/*.html")):
            file_contents = read_loaded_files(browser, path)
            size = sum(map(len, file_contents))
            gzip_size = sum(len(gzip.compress(content)) for content in file_contents)
            rows.append([len(file_contents), size / 1000, gzip_size / 1000])
            print_numbers(path.stem, rows[-1])
    print_numbers("Median", np.median(rows, axis=0))
    print_numbers("Maximum", np.max(rows, axis=0))


def print_numbers(label: str, numbers: list[float] | np.ndarray) -> None:
    print_row(label, *(f"{number:,.0f}" for number in numbers))


if __name__ == "__main__":
    main()
