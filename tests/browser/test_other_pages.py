"""Pages that _toc.yml does not list, such as the slides and the licence notices."""

import pytest

from tests.browser import page_checks
from tests.browser.book import BOOK_DIRECTORY, PAGE_PATHS, PHONE, open_page

HTML_PATHS = {
    path.relative_to(BOOK_DIRECTORY).as_posix() for path in BOOK_DIRECTORY.rglob("*.html")
}


@pytest.mark.parametrize("path", sorted(HTML_PATHS - {*PAGE_PATHS, "index.html"}))
def test_unlisted_page_passes_checks_offline(browser, path):
    with open_page(browser, path, **PHONE) as monitored:
        assert monitored.page.title()
        assert page_checks.find_broken_links(monitored.page) == []
        assert page_checks.find_unrendered_maths(monitored.page) == []
        assert page_checks.find_overflowing_elements(monitored.page) == []
        assert monitored.list_external_requests() == []
        assert monitored.failed_requests == monitored.script_errors == []
