"""In the built book, a glossary entry links to the paragraph that introduces its term."""

import pytest
from playwright.sync_api import expect

from tests.browser.book import ARE_LABS_RENDERED_SCRIPT, DESKTOP, PHONE, open_page, parse_page


def test_entry_link_targets_term_paragraph():
    entries = parse_page("chapters/glossary.html").select("#glossary > section")
    assert len(entries) > 100
    for entry in entries:
        filename, anchor = entry.select("p a[href]")[-1]["href"].split("#")
        paragraph = parse_page(f"chapters/{filename}").find(id=anchor).css.closest("p")
        assert paragraph.find("a", href=f"glossary.html#{entry['id']}"), entry["id"]
        assert not paragraph.find_parent("details"), entry["id"]


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_entry_link_scrolls_term_into_view(browser, device):
    with open_page(browser, "chapters/glossary.html", **device) as monitored:
        page = monitored.page
        page.locator("#wilson-interval").get_by_role("link", name="Chapter").click()
        term = page.locator("article a[href='glossary.html#wilson-interval']").first
        expect(term).to_be_visible()
        page.wait_for_function(ARE_LABS_RENDERED_SCRIPT)
        expect(term).to_be_in_viewport()
