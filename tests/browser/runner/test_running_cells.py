"""Editing and running cells in one page, in a phone viewport. "1.1" is an exercise's number.

`.py-work` is the page's panel that shows the reader's progress and the status of "Run all".
A cell whose category is "chart" shows a lab, and the page does not run it.
"""

import pytest
from playwright.sync_api import expect

from tests.browser import page_checks
from tests.browser.accessibility import COLOR_RULES, find_accessibility_violations
from tests.browser.book import PHONE
from tests.browser.runner.notebook_driver import CORRECT_ANSWER, TIMEOUT_MS

CHAPTER = "01-bayes-table"


@pytest.fixture(scope="module")
def module_driver(shared_kernel):
    with shared_kernel.open_page(CHAPTER, PHONE["viewport"]) as driver:
        driver.page.on("dialog", lambda dialog: dialog.accept())
        yield driver


@pytest.fixture
def driver(module_driver):
    yield module_driver
    reset_button = module_driver.page.get_by_role("button", name="Reset this page")
    if reset_button.is_visible():
        reset_button.click()
    assert module_driver.script_errors == []


def test_pyodide_loads_from_another_origin(driver, cross_origin_site):
    """`cross_origin_site` serves the page, and a second server serves Pyodide."""
    expect(driver.run_cell("1.1")).to_contain_text("Not yet answered")
    assert not any("pyodide" in path for path in cross_origin_site.requests)


def test_exercise_state_follows_last_run(driver, shared_kernel):
    cell, page = driver.get_cell("1.1"), driver.page
    driver.open_editor("1.1")
    cell.get_by_role("button", name="Run").tap()
    expect(driver.wait_for_output("1.1")).to_contain_text("Not yet answered")
    expect(driver.run_cell("1.1", 'answer = 0.25\ncheck("1.1", answer)')).to_contain_text(
        "Not right"
    )
    expect(cell.locator(".py-solved")).to_be_hidden()

    expect(driver.run_cell("1.1", CORRECT_ANSWER)).to_have_text("Right.")
    expect(cell.locator(".py-solved")).to_have_text("✓ Solved")
    expect(page.locator(".py-work")).to_contain_text("solved 1 of")
    with shared_kernel.open_tab(CHAPTER) as second_tab:
        expect(second_tab.page.locator(".cm-content").first).to_contain_text("0.9 / 8")
        expect(second_tab.page.get_by_text("✓ Solved")).to_be_visible()

    expect(driver.run_cell("1.1", 'check("1.1", 0.25)')).to_contain_text("Not right")
    expect(cell.locator(".py-solved")).to_be_hidden()


def test_solved_state_ignores_printed_text(driver):
    badge = driver.get_cell("1.1").locator(".py-solved")
    driver.run_cell("1.1", f"print('So far: ', end='')\n{CORRECT_ANSWER}")
    expect(badge).to_have_text("✓ Solved")
    expect(driver.run_cell("1.1", "print('Right.')")).to_have_text("Right.")
    expect(badge).to_be_hidden()
    expect(driver.run_cell("1.1", f"{CORRECT_ANSWER}\n1 / 0")).to_contain_text("ZeroDivisionError")
    expect(badge).to_be_hidden()


def test_check_solves_only_its_own_exercise(driver):
    source = 'from lib.course.answer_keys import find_exercise\nspec = find_exercise("1.2")\n'
    # If the spec has `test_cases`, the answer is a function, and otherwise it is a value.
    source += (
        'check("1.2", spec.expected if spec.test_cases else spec.compute_values(spec.expected))'
    )
    expect(driver.run_cell("1.5", source)).to_have_text("Right.")
    expect(driver.page.locator(".py-work")).to_contain_text("solved 0 of")
    driver.run_cell("1.2", source)
    expect(driver.get_cell("1.2").locator(".py-solved")).to_have_text("✓ Solved")
    expect(driver.get_cell("1.5").locator(".py-solved")).to_be_hidden()


def test_outputs_render_accessibly_on_phone(driver):
    output = driver.run_cell(
        "1.2",
        """print("<b>text</b>" * 30)  # a comment
display(pd.DataFrame(np.eye(3, 15) / 3), lib.report(heads=140, flips=250))
plt.plot([1, 2]); plt.show()
def rate(heads, flips):
    return heads / flips
rate(True, 0)""",
    )
    expect(output.locator("pre").first).to_have_text("<b>text</b>" * 30)
    expect(output.locator("table.dataframe")).to_contain_text("0.3333")
    expect(output.locator(".coin-report")).to_contain_text("undecided")
    assert output.locator("> img").evaluate("image => image.naturalWidth") > 300
    expect(output.locator(".py-error")).to_have_text(
        "Line 6: rate(True, 0) In rate, line 5 of its cell: return heads / flips "
        "ZeroDivisionError: division by zero"
    )
    driver.run_cell("1.1", CORRECT_ANSWER)
    assert page_checks.find_overflowing_elements(driver.page) == []
    assert find_accessibility_violations(driver.page, "light") == []
    assert find_accessibility_violations(driver.page, "dark", COLOR_RULES) == []


def test_edited_dependency_is_used_and_its_error_is_linked(driver):
    dependency = [cell for cell in driver.cells if cell["category"] == "code"][1]
    driver.set_source(dependency["id"], dependency["originalSource"] + "\nwho = 'Ann'")
    expect(driver.get_cell(dependency["id"])).to_contain_text("This output is from the book's code")
    expect(driver.run_cell("1.1", "print(who)")).to_have_text("Ann")

    driver.set_source(dependency["id"], dependency["originalSource"] + "\nwho = 'Ben'")
    expect(driver.get_cell("1.1").locator(".py-stale-notice")).to_be_visible()
    expect(driver.run_cell("1.1")).to_have_text("Ben")
    expect(driver.get_cell("1.1").locator(".py-stale-notice")).to_be_hidden()

    driver.set_source(dependency["id"], "who = 'Cat")
    expect(driver.run_cell("1.1")).to_contain_text("SyntaxError")
    driver.get_status("1.1").get_by_role("link", name="an earlier cell").click()
    expect(driver.get_cell(dependency["id"])).to_be_in_viewport()


def test_stored_output_is_marked_stale_after_earlier_edit(driver):
    notices = driver.page.locator(".py-stale-notice")
    driver.set_source("1.1", "x = 1")
    expect(notices).to_have_count(0)
    cells = [cell for cell in driver.cells if cell["category"] == "code"]
    first_cell, edited_cell, *_, last_cell = [
        cell for cell in cells if driver.get_cell(cell["id"]).locator(".cell_output > *").count()
    ]
    driver.set_source(edited_cell["id"], edited_cell["originalSource"] + "\n# edited")
    expect(driver.get_cell(first_cell["id"]).locator(notices)).to_have_count(0)
    driver.get_cell(last_cell["id"]).get_by_role("button", name="Update output").click()
    expect(driver.wait_for_output(last_cell["id"])).to_be_visible()
    expect(driver.get_cell(last_cell["id"]).locator(notices)).to_have_count(0)


def test_double_click_runs_cell(driver):
    driver.set_source("1.1", "import time; time.sleep(0.5); 6 * 7")
    driver.get_cell("1.1").get_by_role("button", name="Run").dblclick()
    expect(driver.wait_for_output("1.1")).to_have_text("42")


@pytest.mark.parametrize("statement", ["print(index)", "display(pd.DataFrame(np.eye(3)))"])
def test_long_output_scrolls(driver, statement):
    loop_count = 10_000 if "print" in statement else 60
    output = driver.run_cell("1.1", f"for index in range({loop_count}): {statement}")
    assert 300 < output.bounding_box()["height"] < 3000


def test_printed_table_scrolls_and_prose_wraps(driver):
    source = "print(pd.DataFrame(-np.ones((3, 8)) / 3).to_string()); print('A hint. ' * 20)"
    listing = driver.run_cell("1.1", source).locator("pre")
    count_lines_script = """node => {
        const range = new Range();
        range.selectNodeContents(node);
        return new Set([...range.getClientRects()].map(rect => rect.top)).size;
    }"""
    assert listing.locator(".py-table-rows").evaluate(count_lines_script) == 4
    assert listing.evaluate(count_lines_script) > 6


def test_run_all_updates_outputs_and_links_error(driver):
    driver.set_source("1.2", "1 / 0")
    driver.page.get_by_role("button", name="Run all").click()
    panel = driver.page.locator(".py-work")
    expect(panel).to_contain_text("error in your answer to exercise 1.2", timeout=TIMEOUT_MS)
    expected_cells = [
        cell for cell in driver.cells if cell["category"] not in ("solution", "chart")
    ]
    expect(driver.page.locator(".cell.py-executed")).to_have_count(len(expected_cells))


def test_toolbar_download_includes_edits_and_changes_filename(driver):
    driver.set_source("1.1", "mine = 1")
    driver.page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    driver.page.locator(".dropdown-download-buttons > button").tap()
    with driver.page.expect_download(timeout=TIMEOUT_MS) as download:
        driver.page.locator(".dropdown-download-buttons a[href$='.ipynb']").tap()
    assert download.value.suggested_filename == f"{CHAPTER}-my-work.ipynb"
    assert "mine = 1" in download.value.path().read_text(encoding="utf-8")


def test_download_has_current_outputs(driver):
    original = driver.download_notebook()
    driver.run_cell("1.1", 'check("1.1", 0.25)')
    driver.set_source("1.1", CORRECT_ANSWER)
    driver.set_source("1.2", "print('é'); 1 / 0")
    driver.run_cell("1.3", "6 * 7")
    downloaded = driver.download_notebook()

    solved_cell, failed_cell, value_cell = (
        downloaded.cells[driver.get_cell_index(number)] for number in ("1.1", "1.2", "1.3")
    )
    assert solved_cell.source == CORRECT_ANSWER
    assert [output.text for output in solved_cell.outputs] == ["Right.\n"]
    assert failed_cell.outputs[0].text == "é\n"
    assert failed_cell.outputs[1].ename == "ZeroDivisionError"
    assert value_cell.outputs[0].data == {"text/plain": "42"}
    assert value_cell.outputs[0].execution_count == value_cell.execution_count
    changed_cells = [cell for cell in downloaded.cells if cell not in original.cells]
    assert changed_cells == [solved_cell, failed_cell, value_cell]


def test_cell_reads_added_file(driver):
    for content, heads in [(b"H\nT\nH\n", "2"), (b"H\nT\nH\nH\n", "3")]:
        driver.add_file("my flips.csv", content)
        expect(driver.page.locator(".py-work")).to_contain_text("can read “my flips.csv”")
        expect(driver.run_cell("1.1", "lib.read_flips('my flips.csv').heads")).to_have_text(heads)
