"""Navigation: the index redirect, the drawers, links and the wide layout."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import find_accessibility_violations
from tests.browser.book import BOOK_DIRECTORY, DESKTOP, PAGE_PATHS, PHONE, open_page
from tests.browser.runner.notebook_driver import NotebookDriver
from tools.notebooks import CHAPTERS_DIRECTORY, read_notebook

# Returns each line's text, and the left offset of each visual row that it wraps to.
MEASURE_ROW_OFFSETS_SCRIPT = """lines => lines.filter(line => line.checkVisibility()).map(line => {
    const rows = new Map();
    for (const box of [...line.children].filter(token => token.textContent.trim())
        .flatMap(token => [...token.getClientRects()]))
        if (!rows.has(Math.round(box.top))) rows.set(Math.round(box.top), box.left);
    return [line.textContent, [...rows.values()]];
})"""


def test_index_redirects_to_front_page(browser):
    with browser.new_page() as page:
        page.goto((BOOK_DIRECTORY / "index.html").as_uri())
        expect(page).to_have_url((BOOK_DIRECTORY / PAGE_PATHS[0]).as_uri())


def test_phone_menu_opens_chapter(browser):
    with open_page(browser, PAGE_PATHS[0], **PHONE) as monitored:
        page = monitored.page
        link = page.locator(".bd-docs-nav a[href*='04-z-test']")
        expect(link).not_to_be_in_viewport()
        page.locator("button.primary-toggle:visible").tap()
        expect(link).to_be_in_viewport()
        assert find_accessibility_violations(page, "light") == []
        link.tap()
        expect(page.locator("article h1")).to_contain_text("z-test")


def test_phone_contents_close_on_selection(browser):
    with open_page(browser, "chapters/02-pmf.html", **PHONE) as monitored:
        page = monitored.page
        page.locator("button.secondary-toggle:visible").tap()
        page.locator("dialog[open] a[href='#summary']").tap()
        expect(page.locator("dialog[open]")).to_have_count(0)
        expect(page.locator("#summary h2")).to_be_in_viewport()


def test_wrapped_code_keeps_indentation_and_source_text(browser):
    with open_page(browser, "chapters/01-bayes-table.html", **PHONE) as monitored:
        lines = monitored.page.eval_on_selector_all(
            ".cell_input .code-line", MEASURE_ROW_OFFSETS_SCRIPT
        )
        wrapped = [
            (text, offsets) for text, offsets in lines if text[0] == " " and len(offsets) > 1
        ]
        assert wrapped
        assert [text for text, offsets in wrapped if min(offsets[1:]) <= offsets[0]] == []

        visible_code = monitored.page.locator(".cell_input pre:visible").all_inner_texts()
        cells = read_notebook(CHAPTERS_DIRECTORY / "01-bayes-table.ipynb").cells
        assert visible_code and {text.strip() for text in visible_code} <= {
            cell.source for cell in cells
        }


def test_wrapped_editor_code_keeps_indentation(browser):
    with open_page(browser, "chapters/01-bayes-table.html", **PHONE) as monitored:
        exercise_number, source = "1.1", "if True:\n    total = " + " + ".join(["1000"] * 20)
        NotebookDriver(monitored.page).set_source(exercise_number, source)
        lines = monitored.page.locator(".cm-focused .cm-line")
        _, offsets = lines.evaluate_all(MEASURE_ROW_OFFSETS_SCRIPT)[1]
        assert min(offsets[1:]) > offsets[0]


def test_methods_page_links_to_sections_and_reference(browser):
    with open_page(browser, "chapters/which-method.html", **DESKTOP) as monitored:
        page = monitored.page
        links = page.eval_on_selector_all("article table a", "links => links.map(a => a.href)")
        assert links and [link for link in links if "#" not in link] == []
        assert page.locator("article table code:not(a *)", has_text="lib.").all_inner_texts() == []
        page.get_by_role("link", name="lib.runs_test").first.click()
        expect(page.locator("dt[id='lib.runs_test']")).to_be_in_viewport()


@pytest.mark.parametrize("mode", ["light", "dark"])
def test_desktop_layout_is_accessible(browser, mode):
    """A wide screen adds both sidebars, which are alike on every page."""
    with open_page(browser, PAGE_PATHS[0], **DESKTOP) as monitored:
        assert find_accessibility_violations(monitored.page, mode) == []
