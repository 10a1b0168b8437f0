"""Every page of the built book, loaded once in a phone viewport."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import page_checks
from tests.browser.accessibility import COLOR_RULES, find_accessibility_violations
from tests.browser.book import MAX_PAGE_BYTES, PAGE_PATHS, PHONE, open_page
from tools.notebooks import CHAPTERS_DIRECTORY, read_notebook
from tools.runner.cells import needs_pymc

# An exercise's solution, or a multiple-choice option with its feedback.
ANSWER_SELECTOR = "details.solution, details.option"
EXPAND_DETAILS_SCRIPT = """() => {
    const closed = [...document.querySelectorAll('article details:not([open])')];
    for (const details of closed) details.open = true;
    return closed;
}"""
# The theme measures revealed content in the frames after a <details> opens.
WAIT_TWO_FRAMES_SCRIPT = """new Promise(
    resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)))"""


@pytest.fixture(scope="module", params=PAGE_PATHS)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def monitored(browser, path):
    with open_page(browser, path, **PHONE) as monitored:
        yield monitored


@pytest.fixture
def page(monitored):
    return monitored.page


def test_answers_start_collapsed_and_expand_on_tap(page, path):
    assert page.locator(f":is({ANSWER_SELECTOR})[open]").count() == 0
    is_chapter = re.match(r"chapters/(?!00)\d\d", path)
    for selector in ANSWER_SELECTOR.split(", ") if is_chapter else []:
        details = page.locator(selector).first
        summary, answer = (
            details.locator(f"> {part}").first for part in ("summary", ":not(summary)")
        )
        expect(answer).to_be_hidden()
        summary.tap()
        expect(answer).to_be_visible()
        summary.tap()


def test_solution_code_is_inside_details(page):
    assert page.locator(".tag_solution:not(details.solution *)").count() == 0


def test_links_and_anchors_resolve(page):
    assert page_checks.find_broken_links(page) == []


def test_maths_is_rendered(page):
    assert page_checks.find_unrendered_maths(page) == []


def test_page_has_no_raw_markup(page):
    assert page_checks.find_raw_markup(page) == []


def test_page_has_no_horizontal_overflow(page):
    assert page_checks.find_overflowing_elements(page) == []


class TestExpandedPage:
    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, monitored):
        """The page with every <details> open, shared because each toggle costs a layout."""
        expanded = monitored.page.evaluate_handle(EXPAND_DETAILS_SCRIPT)
        monitored.page.evaluate(WAIT_TWO_FRAMES_SCRIPT)
        yield monitored.page
        expanded.evaluate("elements => elements.forEach(details => details.open = false)")

    def test_images_load(self, page):
        assert page_checks.find_broken_images(page) == []

    def test_content_has_no_horizontal_overflow(self, page):
        assert page_checks.find_overflowing_elements(page) == []

    def test_light_mode_is_accessible(self, page):
        assert find_accessibility_violations(page, "light") == []

    def test_dark_mode_is_accessible(self, page):
        assert find_accessibility_violations(page, "dark", COLOR_RULES) == []


def test_page_size_is_within_budget(monitored):
    files = {page_checks.url_to_path(url) for url in monitored.requests if url.startswith("file:")}
    assert sum(file.stat().st_size for file in files) < MAX_PAGE_BYTES
    assert [file for file in files if file.name.startswith("search")] == []
    has_maths = monitored.page.locator(".math").count() > 0
    assert any(file.name == "katex.css" for file in files) == has_maths


def test_download_matches_source_notebook(page, path):
    source_path = CHAPTERS_DIRECTORY / Path(path).with_suffix(".ipynb").name
    link = page.locator(".dropdown-download-buttons a[href$='.ipynb']")
    assert link.count() == source_path.exists()
    if not source_path.exists():
        return
    linked_path = page_checks.url_to_path(link.evaluate("link => link.href"))
    assert read_notebook(linked_path) == read_notebook(source_path)

    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    page.locator(".dropdown-download-buttons > button").tap()
    with page.expect_download() as download:
        link.tap()
    page.keyboard.press("Escape")
    assert download.value.suggested_filename == source_path.name
    assert read_notebook(download.value.path()) == read_notebook(source_path)


def test_usage_note_and_run_buttons_depend_on_pymc(page, path):
    source_path = CHAPTERS_DIRECTORY / Path(path).with_suffix(".ipynb").name
    note = page.locator(".how-to-run-note")
    assert note.count() == source_path.exists()
    if source_path.exists():
        expect(note.get_by_role("link")).to_have_attribute("href", "how-to-run.html")
        uses_pymc = needs_pymc(read_notebook(source_path))
        assert uses_pymc == (source_path.name[:2] in ("06", "11"))
        assert uses_pymc == ("Binder or an install" in note.inner_text())
        assert uses_pymc == (page.locator(".py-button").count() == 0)


def test_chart_library_loads_only_with_labs(monitored):
    is_loaded = any("/labs/" in url for url in monitored.requests)
    assert is_loaded == (monitored.page.locator(".lab").count() > 0)


def test_requests_are_internal_and_succeed(monitored):
    assert monitored.list_external_requests() == []
    assert monitored.failed_requests == []


def test_console_has_no_errors(monitored):
    assert monitored.script_errors == []
