"""Persistence of edits and solved state: migration, tabs, export and import.

An edition is a version of the book. `setAside` stores the edits that conflict with a cell's text.
`solved` maps an exercise number to the version of the expected answer that was matched.
`missCount` counts all incorrect practice answers. `shared_kernel` is one Python for all tests;
its `open_page` clears the saved work, and `open_tab` keeps it.
"""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import find_accessibility_violations
from tests.browser.runner.notebook_driver import open_driver

CHAPTER = "01-bayes-table"
PAGE_PATH = f"chapters/{CHAPTER}"
STORAGE_KEY = f"is-this-coin-fair@/:{PAGE_PATH}"
VERSION_1_KEY = f"is-this-coin-fair:{PAGE_PATH}"
# Released formats. Add a sample for a new version, and never change these.
VERSION_1_SAMPLE = Path(__file__).with_name("saved-work-1.json").read_text(encoding="utf-8")
EXPORT_SAMPLE = Path(__file__).with_name("exported-work-2.json").read_text(encoding="utf-8")
SAMPLE_EDIT = json.loads(VERSION_1_SAMPLE)["edits"]["1.1"]
CORRECT_ANSWER = 'answer = 8 / 17\ncheck("1.1", answer)'
MOCK_FULL_STORAGE_SCRIPT = """Storage.prototype.setItem = (key) => {
    if (key.startsWith('is-this-coin-fair')) throw new DOMException('full', 'QuotaExceededError');
};"""


@pytest.fixture
def driver(browser, site_without_python):
    with open_driver(browser, site_without_python, CHAPTER) as driver:
        driver.page.on("dialog", lambda dialog: dialog.accept())
        yield driver
        assert driver.script_errors == []


def create_entry(**fields):
    return {"version": 2, "edits": {}, "solved": {}, "setAside": [], "practice": {}} | fields


def read_storage(driver, key=STORAGE_KEY):
    return driver.page.evaluate("key => localStorage.getItem(key)", key)


def write_storage(driver, text, key=STORAGE_KEY):
    driver.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, text])


def write_version_1(driver, text):
    driver.page.evaluate("localStorage.clear()")
    write_storage(driver, text, VERSION_1_KEY)


def load_version_1(driver, text):
    write_version_1(driver, text)
    driver.page.reload()


def import_file(driver, text):
    with driver.page.expect_file_chooser() as chooser:
        driver.page.get_by_role("button", name="Import work").click()
    chooser.value.set_files({"name": "work.json", "mimeType": "", "buffer": text.encode()})


def export_work(driver):
    with driver.page.expect_download() as download:
        driver.page.get_by_role("button", name="Export all my work").click()
    return json.loads(download.value.path().read_bytes())


def test_edit_is_stored_in_version_2_and_can_be_reset(driver):
    assert read_storage(driver) is None
    driver.set_source("1.1", SAMPLE_EDIT["source"])
    expected = create_entry(edits={"1.1": SAMPLE_EDIT})
    assert json.loads(read_storage(driver)) == expected

    driver.page.reload()
    expect(driver.open_editor("1.1")).to_contain_text("8 / 17")
    driver.get_cell("1.1").get_by_role("button", name="Reset").click()
    expect(driver.open_editor("1.1")).to_contain_text("answer = ...")
    assert read_storage(driver) is None
    driver.get_cell("1.1").get_by_role("button", name="Undo reset").click()
    assert json.loads(read_storage(driver)) == expected


def test_new_edition_shows_corrections_and_keeps_edits(driver):
    load_version_1(driver, VERSION_1_SAMPLE)
    driver.page.reload()  # Conflicting edits must persist across a second load.
    expect(driver.open_editor("1.1")).to_contain_text("8 / 17")
    expect(driver.get_cell("1.1")).to_contain_text("Solved in an earlier edition")
    expect(driver.open_editor("1.2")).to_contain_text("answer = ...")
    expect(driver.get_cell("1.2").locator(".py-conflict")).to_contain_text("my second answer")
    expect(driver.page.locator(".py-work .py-conflict")).to_contain_text("<b>my orphan</b>")
    assert find_accessibility_violations(driver.page, "dark") == []

    driver.get_cell("1.2").get_by_role("button", name="Use this version").click()
    driver.get_cell("1.3").get_by_role("button", name="Discard this version").click()
    driver.page.reload()
    expect(driver.open_editor("1.2")).to_contain_text("my second answer")
    expect(driver.page.locator(".py-conflict")).to_have_count(1)

    driver.page.get_by_role("button", name="Reset this page").click()
    expect(driver.open_editor("1.1")).to_contain_text("answer = ...")
    expect(driver.page.locator(".py-conflict")).to_have_count(0)
    assert read_storage(driver) is None


def test_edit_follows_changed_cell_id(driver):
    cell = driver.cells[1]
    edits = {"old-id": {"original": cell["originalSource"], "source": "mine = 1"}}
    load_version_1(driver, json.dumps({"version": 1, "edits": edits, "solved": {}, "setAside": []}))
    expect(driver.open_editor(cell["id"])).to_have_text("mine = 1")


def test_second_tab_keeps_and_downloads_solved_answer(shared_kernel):
    with (
        shared_kernel.open_page(CHAPTER) as first_tab,
        shared_kernel.open_tab(CHAPTER) as second_tab,
    ):
        editor = second_tab.open_editor("1.1")
        first_tab.run_cell("1.1", CORRECT_ANSWER)
        expect(second_tab.get_cell("1.1")).to_contain_text("✓ Solved")
        notebook = second_tab.download_notebook()
        assert notebook.cells[second_tab.get_cell_index("1.1")].source == CORRECT_ANSWER
        editor.press("ControlOrMeta+End")
        editor.press("#")
        expect(second_tab.run_cell("1.1")).to_have_text("Right.")
        expect(first_tab.open_editor("1.1")).to_contain_text("answer)#")
        expect(first_tab.page.locator(".bd-docs-nav")).to_contain_text("1/5 solved")
        assert first_tab.script_errors == second_tab.script_errors == []


def test_edit_records_conflict_after_missed_storage_event(driver):
    driver.open_editor("1.1")
    write_storage(driver, json.dumps(create_entry(edits={"1.1": SAMPLE_EDIT})))
    driver.set_source("1.1", "second")
    expect(driver.get_cell("1.1").locator(".py-conflict")).to_contain_text("8 / 17")


def test_two_books_each_migrate_version_1_once(driver):
    page, first_url = driver.page, driver.page.url
    second_url = first_url.replace("/chapters/", "/second/chapters/")
    page.route(
        "**/second/**",
        lambda route: route.fulfill(
            response=route.fetch(url=route.request.url.replace("/second/", "/"))
        ),
    )
    load_version_1(driver, VERSION_1_SAMPLE)
    driver.set_source("1.4", "first book")
    page.goto(second_url)
    expect(driver.open_editor("1.1")).to_contain_text("8 / 17")
    expect(page.locator(".py-conflict")).to_have_count(3)
    expect(driver.open_editor("1.4")).not_to_contain_text("first book")
    page.get_by_role("button", name="Reset this page").click()
    page.reload()
    expect(driver.open_editor("1.1")).to_contain_text("answer = ...")
    page.goto(first_url)
    expect(driver.open_editor("1.1")).to_contain_text("8 / 17")
    expect(driver.open_editor("1.4")).to_have_text("first book")
    assert read_storage(driver, VERSION_1_KEY) == VERSION_1_SAMPLE


def test_migration_resumes_after_quota_error(driver):
    driver.page.add_init_script(f"if (location.search) {{ {MOCK_FULL_STORAGE_SCRIPT} }}")
    write_version_1(driver, VERSION_1_SAMPLE)
    for url in (f"{driver.page.url}?full", driver.page.url):
        driver.page.goto(url)
        expect(driver.open_editor("1.1")).to_contain_text("8 / 17")
    assert json.loads(read_storage(driver))["edits"] == {"1.1": SAMPLE_EDIT}


def test_import_merges_both_sides_and_is_idempotent(driver):
    exercises = [cell for cell in driver.cells if "exerciseNumber" in cell]
    answer_versions = {cell["exerciseNumber"]: cell["answerVersion"] for cell in exercises}
    local_entry = create_entry(solved={"1.1": "outdated", "1.2": answer_versions["1.2"]})
    write_storage(driver, json.dumps(local_entry))
    stats = {"attemptCount": 9, "streak": 0, "missCount": 1}
    practice = create_entry(practice={"4/z-statistic": stats})
    write_storage(driver, json.dumps(practice), "is-this-coin-fair@/:practice")
    driver.set_source("1.1", "local")
    exported_work = json.loads(EXPORT_SAMPLE)
    exported_work["entries"][PAGE_PATH]["solved"] = {
        "1.1": answer_versions["1.1"],
        "1.2": "outdated",
    }

    exports = []
    for _ in range(2):
        import_file(driver, json.dumps(exported_work))
        expect(driver.page.locator(".py-work")).to_contain_text("Imported")
        exports.append(export_work(driver))
    assert exports[0] == exports[1]
    entry = exports[0]["entries"][PAGE_PATH]
    assert entry["edits"]["1.1"]["source"] == "local"
    assert [edit["key"] for edit in entry["setAside"]] == ["1.1", "1.3"]
    assert entry["solved"] == {"1.1": answer_versions["1.1"], "1.2": answer_versions["1.2"]}
    assert exports[0]["entries"]["practice"]["practice"] == {"4/z-statistic": stats | {"streak": 3}}
    expect(driver.get_cell("1.1").locator(".py-conflict")).to_contain_text("8 / 17")
    expect(driver.page.locator(".bd-docs-nav")).to_contain_text("2/5 solved")
    expect(driver.page.get_by_role("link", name="Next: exercise 4.1")).to_be_visible()


def test_import_rejects_bad_files_then_restores_export(driver):
    for text, reason in [
        ("", "is not a complete file"),
        (EXPORT_SAMPLE[:-20], "is not a complete file"),
        ('{"cells": []}', "is not a complete file"),
        (json.dumps(json.loads(EXPORT_SAMPLE) | {"version": 3}), "is from a newer edition"),
        (EXPORT_SAMPLE.replace('"streak": 3', '"streak": "3"'), "is damaged"),
    ]:
        import_file(driver, text)
        expect(driver.page.locator(".py-work")).to_contain_text(reason)
        assert export_work(driver)["entries"] == {}
    import_file(driver, EXPORT_SAMPLE)
    expect(driver.open_editor("1.1")).to_contain_text("8 / 17")
    assert export_work(driver) == json.loads(EXPORT_SAMPLE)


def test_persistence_is_requested_on_first_edit(driver):
    driver.page.add_init_script(
        "window.callCount = 0; navigator.storage.persist = async () => window.callCount++"
    )
    driver.page.reload()
    assert driver.page.evaluate("callCount") == 0
    driver.set_source("1.1", "first")
    driver.set_source("1.1", "second")
    assert driver.page.evaluate("callCount") == 1


@pytest.mark.parametrize("text", ['{"version": 3, "work": "newer"}', "{cut", '{"version": 2}'])
def test_unreadable_storage_is_preserved(driver, text):
    write_storage(driver, text)
    driver.page.reload()
    driver.set_source("1.1", "answer = 1")
    expect(driver.get_cell("1.1")).to_contain_text("Your work is not being saved")
    assert read_storage(driver) == text


def test_quota_error_is_reported_and_download_works(driver):
    driver.page.evaluate(f"() => {{ {MOCK_FULL_STORAGE_SCRIPT} }}")
    driver.set_source("1.1", "answer = 'mine'")
    expect(driver.get_cell("1.1")).to_contain_text("not saving your work")
    (cell,) = [
        cell for cell in driver.download_notebook().cells if cell.source == "answer = 'mine'"
    ]
    assert (cell.outputs, cell.execution_count) == ([], None)
    assert export_work(driver)["entries"][PAGE_PATH]["edits"]["1.1"]["source"] == cell.source
