"""Fault injection: each page check must detect a defect that is added for it."""

from functools import partial

import pytest

from tests.browser import page_checks
from tests.browser.accessibility import COLOR_RULES, find_accessibility_violations
from tests.browser.book import PAGE_PATHS, PHONE, open_page

INJECT_HTML_SCRIPT = """async html => {
    document.querySelector('#injected')?.remove();
    const injected = document.createElement('div');
    Object.assign(injected, {id: 'injected', innerHTML: html});
    document.querySelector('article').prepend(injected);
    await Promise.allSettled([...injected.querySelectorAll('img')].map(image => image.decode()));
}"""


@pytest.fixture(scope="module")
def page(browser):
    with open_page(browser, PAGE_PATHS[0], **PHONE) as monitored:
        yield monitored.page


@pytest.mark.parametrize(
    ("check", "html"),
    [
        (page_checks.find_broken_links, '<a href="gone.html">a page</a>'),
        (page_checks.find_broken_links, '<a href="02-pmf.html#gone">an anchor</a>'),
        (page_checks.find_broken_links, '<a href="#gone">an anchor on this page</a>'),
        (page_checks.find_broken_images, '<img src="gone.png" alt="gone">'),
        (page_checks.find_unrendered_maths, '<span class="math">p^2</span>'),
        (page_checks.find_raw_markup, "<p>The chance $p$ of heads</p>"),
        (page_checks.find_raw_markup, "<p>:::{note}</p>"),
        (page_checks.find_raw_markup, "<p>[chapter 2](02-pmf.ipynb)</p>"),
        (page_checks.find_overflowing_elements, '<p style="width: 400px">wide</p>'),
        (partial(find_accessibility_violations, mode="light"), "<input>"),
        (
            partial(find_accessibility_violations, mode="dark", rules=COLOR_RULES),
            '<p style="color:#333">dim',
        ),
    ],
)
def test_page_check_detects_injected_defect(page, check, html):
    page.evaluate(INJECT_HTML_SCRIPT, "")
    baseline = check(page)
    page.evaluate(INJECT_HTML_SCRIPT, html)
    assert len(check(page)) > len(baseline)
