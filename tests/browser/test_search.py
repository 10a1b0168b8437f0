"""The search dialog, offline and from file://."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import find_accessibility_violations
from tests.browser.book import ARE_LABS_RENDERED_SCRIPT, DESKTOP, PAGE_PATHS, PHONE, open_page

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
BUTTON_SELECTOR = ".search-button__button:visible"
HIT_SELECTOR = "#pst-search-dialog li a"
STATUS_SELECTOR = "#pst-search-dialog [role=status]"
# Each line has a query, a tab, and the sections that answer it.
QUERIES_PATH = Path(__file__).with_name("search_queries.tsv")
KNOWN_FAILING_QUERIES = {
    "what does statistically significant mean",
    "compare two proportions",
    "hierarchical model shrinkage explained",
}


def run_search(page, query):
    if not page.locator("#pst-search-dialog").is_visible():
        page.locator(BUTTON_SELECTOR).click()
    expect(page.locator(STATUS_SELECTOR)).not_to_contain_text("Loading")
    page.get_by_role("searchbox").fill(query)
    return page.locator(HIT_SELECTOR)


@pytest.fixture(scope="module")
def page(browser):
    with open_page(browser, "chapters/sources.html", **DESKTOP) as monitored:
        yield monitored.page
        assert monitored.script_errors == monitored.failed_requests == []


def list_targets(page, query):
    """Return the hits as "page#section". A hit's own link may be to a passage of its section."""
    hits = run_search(page, query)
    # The page's global `searchSections` is the search index. A passage is an [id, text] pair.
    return hits.evaluate_all(
        """links => links.map(link => {
            const page = link.pathname.split('/').pop();
            const section = searchSections.find(({url, passages}) => url.includes(`/${page}#`)
                && (url.endsWith(link.hash) || passages.some(([id]) => `#${id}` === link.hash)));
            return section.url.replace('chapters/', '').replace('.html', '');
        })"""
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("p value definition", "glossary#p-value"),
        ("define prior", "glossary#prior"),
        ("credible vs confidence interval", "04-z-test#confidence-intervals"),
        ("how to calculate bayes factor", "glossary#bayes-factor"),
        ("ROPE", "glossary#region-of-practical-equivalence"),
        ("type 1 error", "glossary#type-i-error"),
        ("ex 4.4", "04-z-test#exercise-4-4"),
        ("E value", "glossary#e-value"),
        ("question 3.2", "03-conjugate-beta#check-your-understanding"),
        ("ville inequal", "08-peeking#ville-s-inequality"),
        ("credibel intervals", "02-pmf#credible-intervals"),
        ("normalize", "glossary#normalise"),
        ("lib.runs_test", "reference#lib.runs_test"),
        ("chapter 8", "08-peeking#optional-stopping"),
    ],
)
def test_search_ranks_best_hit_first(page, query, expected):
    assert list_targets(page, query)[0].startswith(expected)


def test_sample_queries_find_section_in_top_three(page):
    failing_queries = []
    for line in QUERIES_PATH.read_text(encoding="utf-8").splitlines():
        query, expected = line.split("\t")
        targets = list_targets(page, query)[:3]
        if not any(target.startswith(tuple(expected.split())) for target in targets):
            failing_queries.append(query)
    assert set(failing_queries) <= KNOWN_FAILING_QUERIES


def test_compound_query_highlights_only_whole_phrase(page):
    hits = run_search(page, "e-value")
    for hit in hits.all():
        texts = hit.locator("mark").all_inner_texts()
        highlights = {text.lower().rstrip("s").replace("_", "-") for text in texts}
        assert highlights == {"e-value"}
    assert hits.count() >= 2


@pytest.mark.parametrize("query", ["4.44", "<img src=qqqq>", "((", "qqqq " * 200, "硬貨"])
def test_empty_result_message_quotes_query(page, query):
    assert run_search(page, query).count() == 0
    expect(page.locator(STATUS_SELECTOR)).to_contain_text(f"Nothing found for “{query.strip()}”")


def test_search_excludes_solutions(page):
    assert run_search(page, "solution_4_1").filter(has_text="def solution").count() == 0


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize("start_page", ["glossary", "08-peeking"])
def test_hit_opens_at_passage(browser, device, start_page):
    with open_page(browser, f"chapters/{start_page}.html", **device) as monitored:
        page = monitored.page
        hits = run_search(page, "test martingale")
        if start_page == "glossary":
            assert find_accessibility_violations(page, "dark" if device is PHONE else "light") == []
        hits.filter(has_text="8. Optional stopping").first.click()
        mark = page.locator("article p mark", has_text="test martingale").first
        expect(mark).to_be_visible()
        page.wait_for_function(ARE_LABS_RENDERED_SCRIPT)  # Rendering a lab moves the text below it.
        expect(mark).to_be_in_viewport()
        expect(page.locator("dialog[open]")).to_have_count(0)
        assert monitored.script_errors == []


def test_keyboard_navigation_preserves_scroll_position(browser):
    with open_page(browser, "chapters/glossary.html", **LAPTOP) as monitored:
        page = monitored.page
        page.evaluate("scrollTo(0, 3000)")
        page.keyboard.press("ControlOrMeta+k")
        page.keyboard.type("Exercise 4.4")
        expect(page.locator(HIT_SELECTOR).first).to_contain_text("Exercise 4.4")
        page.keyboard.press("ArrowDown")
        expect(page.locator(HIT_SELECTOR).first).to_be_focused()
        page.keyboard.press("ArrowUp")
        assert page.evaluate("scrollY") == 3000
        page.keyboard.press("Enter")
        expect(page.locator("h3", has_text="Exercise 4.4")).to_be_in_viewport()


def test_search_button_stays_in_viewport_at_all_widths(browser):
    with open_page(browser, PAGE_PATHS[-1], **LAPTOP) as monitored:
        monitored.page.evaluate("scrollTo(0, document.body.scrollHeight)")
        for width in (1280, 1000, 800, 390, 320):
            monitored.page.set_viewport_size({"width": width, "height": 800})
            expect(monitored.page.locator(BUTTON_SELECTOR)).to_be_in_viewport(ratio=1)
