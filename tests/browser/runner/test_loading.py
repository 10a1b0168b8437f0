"""Lazy loading, and pages on which Python cannot start. "1.1" selects exercise 1.1's cell."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.book import DESKTOP, open_page
from tests.browser.runner.notebook_driver import NotebookDriver, open_driver
from tests.browser.runner.server import send_headers
from tools.notebooks import CHAPTERS_DIRECTORY
from tools.runner import runtime
from tools.runner.testing.release import fetch_release

CHAPTER = "01-bayes-table"


def get_requested_assets(site):
    paths = [path.partition("?")[0] for path in site.requests if "/python/" in path]
    return {Path(path).name for path in paths}


def test_editor_and_python_load_on_demand(browser, site_without_python):
    with open_driver(browser, site_without_python, CHAPTER, **DESKTOP) as driver:
        assert get_requested_assets(site_without_python) == {"chapter.js", "python.css"}
        driver.open_editor("1.1").click()
        expect(driver.get_cell("1.1")).to_contain_text(f"{runtime.DOWNLOAD_MEGABYTES} MB")
        assert get_requested_assets(site_without_python) == {
            "chapter.js",
            "python.css",
            "editor.js",
        }
        driver.page.keyboard.type("1")
        expect(driver.get_status("1.1")).to_contain_text("could not be loaded")
        assert "worker.js" in get_requested_assets(site_without_python)


def test_editor_does_not_trap_keyboard_focus(browser, site_without_python):
    with open_driver(browser, site_without_python, CHAPTER, **DESKTOP) as driver:
        editor, keyboard = driver.open_editor("1.1"), driver.page.keyboard
        run_button = driver.get_cell("1.1").get_by_role("button", name="Run")
        run_button.focus()
        keyboard.press("Shift+Tab")
        expect(editor).to_be_focused()
        keyboard.press("Tab")
        expect(run_button).to_be_focused()

        for key in ("Shift+Tab", "Home", "Tab", "Escape", "Tab"):
            keyboard.press(key)
        expect(run_button).to_be_focused()
        assert editor.inner_text().startswith("    answer")

        other_cell = driver.get_cell(driver.cells[1]["id"])
        other_cell.get_by_role("button", name="Edit").press("Enter")
        expect(other_cell.locator(".cm-content")).to_be_focused()


def test_unsupported_wasm_is_reported(browser, mock_site):
    def send_unsupported_wasm(request):
        send_headers(request, length=8)
        request.wfile.write(b"\0asm\x09\0\0\0")

    mock_site.overrides = {"pyodide.asm.wasm": send_unsupported_wasm}
    with open_driver(browser, mock_site, CHAPTER) as driver:
        driver.start_run("1.1")
        expect(driver.get_status("1.1")).to_contain_text("This browser could not start Python")


def test_size_and_cdn_url_match_release(site):
    course_zip = site.directory / "_static/python/course.zip"
    files = [*runtime.validate_release(fetch_release()), course_zip]
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    assert megabytes == pytest.approx(runtime.DOWNLOAD_MEGABYTES, abs=1)
    assert f"{runtime.DOWNLOAD_MEGABYTES} MB" in (CHAPTERS_DIRECTORY / "how-to-run.md").read_text(
        encoding="utf-8"
    )
    loader = (fetch_release() / "pyodide.mjs").read_text(encoding="utf-8")
    (url,) = re.findall(r"https://cdn[^`]+", loader)
    assert re.sub(r"\$\{\w+\}", runtime.PYODIDE_VERSION, url) == runtime.CDN_URL


def test_file_protocol_reports_error_and_clears_stale_outputs(browser):
    with open_page(browser, f"chapters/{CHAPTER}.html", **DESKTOP) as monitored:
        driver = NotebookDriver(monitored.page)
        cell = driver.cells[1]
        driver.run_cell(cell["id"], "changed = 1")
        expect(driver.get_status(cell["id"])).to_contain_text("make serve")
        downloaded = driver.download_notebook().cells
        assert downloaded[cell["index"]].source == "changed = 1"
        assert not any(later.get("outputs") for later in downloaded[cell["index"] :])
        notebook_panel = monitored.page.locator(".py-work")  # It has the download button.
        expect(notebook_panel).to_contain_text("without the output of")
        assert monitored.script_errors == monitored.failed_requests == []
