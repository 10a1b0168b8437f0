"""Print the built book: `python -m tools.pdf`."""

from io import BytesIO
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from pypdf import PdfReader

from tools.chromium import launch_browser
from tools.notebooks import ROOT
from tools.pdf.document import build_document

HTML_DIRECTORY = ROOT / "_build" / "html" / "chapters"
PDF_PATH = ROOT / "_build" / "is-this-coin-fair.pdf"
SET_PAGE_NUMBERS_SCRIPT = """numbers => document.querySelectorAll('a.page-number').forEach(
    link => link.textContent = numbers[link.hash.slice(1)])"""
# Inserting page numbers can reflow the text, so printing repeats until they converge.
MAX_PASSES = 6
TIMEOUT_MS = 300_000


def read_page_numbers(pdf: bytes) -> dict[str, int]:
    """Map each link target to its page number."""
    reader = PdfReader(BytesIO(pdf))
    return {
        name.lstrip("/"): (reader.get_destination_page_number(target) or 0) + 1
        for name, target in reader.named_destinations.items()
    }


def print_document(browser: Browser, html: str, html_directory: Path) -> bytes:
    with browser.new_page() as page:
        page.set_default_timeout(TIMEOUT_MS)
        page.goto(html_directory.as_uri() + "/")  # sets the base URL of the figures
        page.set_content(html)
        page.evaluate("document.fonts.ready.then(() => {})")
        page_numbers: dict[str, int] = {}
        for _ in range(MAX_PASSES):
            pdf = page.pdf(
                prefer_css_page_size=True, print_background=True, outline=True, tagged=True
            )
            previous_numbers, page_numbers = page_numbers, read_page_numbers(pdf)
            if page_numbers == previous_numbers:
                return pdf
            page.evaluate(SET_PAGE_NUMBERS_SCRIPT, page_numbers)
    raise SystemExit(f"The page numbers did not converge in {MAX_PASSES} passes.")


def main() -> None:
    html = build_document(HTML_DIRECTORY)
    with sync_playwright() as playwright:
        PDF_PATH.write_bytes(print_document(launch_browser(playwright), html, HTML_DIRECTORY))
    print(f"The PDF is {PDF_PATH}")


if __name__ == "__main__":
    main()
