"""The practice page, from file:// on a phone.

A card is the form that shows one variant (instance) of a problem template.
"""

from itertools import chain

import pytest
from playwright.sync_api import expect

from teaching.practice import get_template
from tests.browser import page_checks
from tests.browser.accessibility import find_accessibility_violations
from tests.browser.book import MAX_PAGE_BYTES, PHONE, open_page
from tools.practice import list_included_template_ids

TEMPLATE_IDS_BY_CHAPTER = list_included_template_ids()
CHAPTER = next(iter(TEMPLATE_IDS_BY_CHAPTER))
TEMPLATE_ID = TEMPLATE_IDS_BY_CHAPTER[CHAPTER][0]


@pytest.fixture
def monitored(browser):
    """Yield the practice page, with its recorded requests and JavaScript errors."""
    with open_page(browser, "chapters/practice.html", **PHONE) as monitored:
        # Every template then starts at its first variant.
        monitored.page.evaluate("Math.random = () => 0")
        yield monitored
        assert (monitored.script_errors, monitored.list_external_requests()) == ([], [])


def enter_values(card, answers, values):
    for field, answer, value in zip(card.locator("fieldset").all(), answers, values, strict=True):
        answer_template = answer.definition
        if answer_template.choices:
            field.get_by_label(value, exact=True).check()
        else:
            field.locator("input").fill(answer_template.format_value(value).replace(".", ","))
    card.page.keyboard.press("Enter")


def solve_variant(card, variant):
    enter_values(card, variant.answers, [answer.spec.expected for answer in variant.answers])
    expect(card.get_by_role("status")).to_contain_text("Solved.")


def test_link_starts_chapter_and_three_correct_answers_master_template(monitored):
    page = monitored.page
    page.goto(f"{page.url}#chapter-{CHAPTER}")
    card = page.locator(f"#chapter-{CHAPTER} form")
    for variant in get_template(TEMPLATE_ID).variants[:3]:
        expect(card.locator("h3")).to_be_focused()
        solve_variant(card, variant)
        page.keyboard.press("Enter")
    paths = {page_checks.url_to_path(url) for url in monitored.requests if url.startswith("file:")}
    assert sum(path.stat().st_size for path in paths) < MAX_PAGE_BYTES
    page.reload()
    expect(page.locator(".practice-status").first).to_have_text("Mastered")
    expect(card).to_be_in_viewport()


def test_mistake_gets_hint_then_steps_and_counts_as_miss(monitored):
    page = monitored.page
    page.get_by_role("button", name="Start the review").tap()
    card = page.locator("#mixed-review form")
    expect(card).to_be_visible()
    variant = get_template(TEMPLATE_ID).variants[0]
    specs = [answer.spec for answer in variant.answers]
    values = [next(iter(spec.mistakes.values()), spec.expected) for spec in specs]
    enter_values(card, variant.answers, values)
    expect(card.locator("[data-status=incorrect] p").first).to_contain_text("Incorrect. ")
    expect(card.locator("details ol")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(card.locator("details ol > li:visible")).to_have_count(len(variant.steps))
    assert find_accessibility_violations(page, "dark") == []
    solve_variant(card, variant)
    expect(page.locator(".practice-status").first).to_have_text("Missed last time")


def test_cards_fit_phone_width(monitored):
    overflows = monitored.page.evaluate("""async () => {
        const overflows = {};
        for (const button of document.querySelectorAll("[data-template-id]")) {
            await new Promise((resolve) => {
                document.addEventListener("focusin", resolve, { once: true });
                button.click();
            });
            const card = document.activeElement.closest("form");
            card.querySelector("details").open = true;
            overflows[button.dataset.templateId] = card.scrollWidth - card.clientWidth;
            card.remove();
        }
        return overflows;
    }""")
    assert overflows == dict.fromkeys(chain(*TEMPLATE_IDS_BY_CHAPTER.values()), 0)
