"""The upload page, on a phone. A candidate is a suggested schema, shown as a button."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import page_checks
from tests.browser.accessibility import COLOR_RULES, find_accessibility_violations
from tests.browser.book import PHONE
from tests.browser.runner.notebook_driver import TIMEOUT_MS

ANALYSIS_MENU_LABEL = "What do you want to know?"


@pytest.fixture(scope="module")
def page(shared_kernel):
    """The upload page, running on the Pyodide kernel that the browser tests share."""
    with shared_kernel.open_page("your-file", PHONE["viewport"]) as driver:
        page = driver.page
        page.get_by_label("Paste", exact=True).check()
        page.get_by_label("Flips, cells").fill("H T T H H")
        page.get_by_role("button", name="Get the report").tap()
        expect(page.locator("#upload-report")).to_contain_text(
            "3 heads in 5 flips", timeout=TIMEOUT_MS
        )
        # Offline, neither the page nor the worker can upload the user's data.
        page.context.set_offline(True)
        requests = []
        page.context.on("request", lambda request: requests.append(request.url))
        yield page
        page.context.set_offline(False)
        assert [url for url in requests if not url.startswith(("blob:", "data:"))] == []
        assert driver.script_errors == []


def upload_file(page, name, content, analysis="expected_rate"):
    """`analysis` is a value of the analysis menu."""
    page.get_by_label("A file", exact=True).check()
    page.get_by_label(ANALYSIS_MENU_LABEL).select_option(analysis)
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("A CSV, text or Excel").set_input_files(file)


def select_menu(page, menu_label, option_label):
    page.get_by_label(menu_label, exact=True).select_option(label=option_label)


def expect_text(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, timeout=60_000)
    expect(page.locator(selector)).to_be_visible(timeout=60_000)


def test_candidate_fills_menus_and_report_is_saved(page):
    rows = "<b>first</b>;deuxième\n" + "H;T\nH;T\nT;T\nH;H\nH;T\n"
    upload_file(page, "<i>été.csv", rows.encode("windows-1252"))
    expect_text(page, "#table-preview", "<b>first</b>")
    expect(page.locator("#upload-report")).to_be_hidden()
    assert page_checks.find_overflowing_elements(page) == []
    page.get_by_role("button", name="1 out of 5").first.tap()
    expect_text(page, "#upload-report", "1 head in 5 flips")
    expect_text(page, "#data-summary", "<i>été.csv")
    expect(page.get_by_label("Column of outcomes")).to_have_value('"deuxième"')
    assert page_checks.find_overflowing_elements(page) == []
    assert find_accessibility_violations(page, "light") == []
    assert find_accessibility_violations(page, "dark", COLOR_RULES) == []

    select_menu(page, "Outcome to count", "T")
    expect_text(page, "#upload-report", "4 tails in 5 flips")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the report").tap()
    assert "4 tails in 5 flips" in download.value.path().read_text(encoding="utf-8")


def test_workbook_groups_are_compared(page):
    workbook = io.BytesIO()
    table = pd.DataFrame({"coin": ["brass", "steel"], "heads": [300, 200], "flips": [500, 500]})
    table.to_excel(workbook, index=False)
    upload_file(page, "coins.xlsx", workbook.getvalue())
    expect_text(page, "#upload-report", "groups differ")
    page.get_by_label(ANALYSIS_MENU_LABEL).select_option("compare")
    select_menu(page, "Column of groups", "coin")
    page.get_by_label("Which rate is better?").select_option("lowest")
    expect_text(page, "#upload-status", "steel")


def test_menus_specify_schema_without_candidate(page):
    rows = [
        f"2026-03-0{1 + index // 2},{'AB'[index % 2]},{1000 + index * 7 % 5},"
        f"{50 + 40 * (index % 2) + index % 3}"
        for index in range(14)
    ]
    upload_file(page, "ab.csv", "\n".join(["date,variant,shown,sold", *rows]).encode(), "compare")
    select_menu(page, "The cells hold", "Counts")
    select_menu(page, "Column to count", "sold")
    select_menu(page, "Out of the total in", "shown")
    expect_text(page, "#upload-status", "Which groups should be compared?")
    select_menu(page, "Column of groups", "variant")
    expect_text(page, "#upload-status", "'B'")
    expect_text(page, "#upload-report", "variant")


def test_typed_outcome_name_is_cleared_when_outcome_changes(page):
    upload_file(page, "parts.csv", b"defect\n" + b"yes\nno\nno\nno\n" * 3, "estimate")
    expect_text(page, "#upload-report", "3 “defect = yes” in 12")
    page.get_by_text("Wording and level").tap()
    page.get_by_label("What is counted").fill("defects")
    page.keyboard.press("Enter")
    expect_text(page, "#upload-report", "3 defects in 12")
    select_menu(page, "Outcome to count", "no")
    expect_text(page, "#upload-report", "9 “defect = no” in 12")


def test_first_click_after_typing_a_limit_is_handled(page):
    upload_file(page, "two.csv", b"first,second\nH,T\nH,T\nT,T\nH,H\nH,T\n", "at_most")
    candidate = page.get_by_role("button", name="4 out of 5").first
    expect(candidate).to_be_visible()
    page.get_by_label("The limit, in %").fill("2")
    candidate.click(delay=500)  # Long enough for a reply to arrive while the button is down.
    expect_text(page, "#upload-report", "Verdict: fails")


def test_invalid_row_number_can_be_corrected(page):
    upload_file(page, "log.csv", b"side\nH\nH\nT\nH\nT\n")
    page.get_by_label("Last row of data").fill("four")
    page.keyboard.press("Enter")
    expect_text(page, ".py-failed", "'four'")
    page.get_by_label("Last row of data").fill("4")
    page.keyboard.press("Enter")
    expect_text(page, "#upload-report", "2 heads in 3 flips")


def test_damaged_file_shows_error_and_no_report(page):
    upload_file(page, "broken.xlsx", b"PK\x03\x04 and then nothing")
    expect_text(page, ".py-failed", "broken.xlsx")
    expect(page.locator("#upload-report")).to_be_hidden()
    expect(page.locator("[name=schema]")).to_be_hidden()


def test_editing_counts_hides_the_outdated_report(page):
    page.get_by_label("Counts", exact=True).check()
    page.get_by_label(ANALYSIS_MENU_LABEL).select_option("at_most")
    for label, text in [("Count", "0"), ("Out of", "149"), ("The limit, in %", "2")]:
        page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    expect_text(page, "#upload-report", "Verdict: meets")
    page.get_by_label("Out of", exact=True).fill("148")
    expect(page.locator("#upload-report")).to_be_hidden()
    page.keyboard.press("Enter")
    expect_text(page, "#upload-report", "Verdict: undecided")
