"""A page with its own Python worker: downloads, Stop, and a valid, stale, damaged or full cache.

The tests share the page, because each start of Python is slow. The first needs an empty cache.
runtime.json is the manifest that gives Pyodide's directory. In a background start, the page starts
a cached Python as it loads. `.py-work` is the panel from which readers download their notebook.
"""

import io
import json
import re
import threading
import zipfile
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.runner.notebook_driver import CORRECT_ANSWER, open_driver
from tests.browser.runner.server import (
    RecordingServer,
    read_requested_file,
    send_404,
    send_content,
    send_corrupt,
    send_headers,
    send_truncated,
)
from tools.runner import runtime
from tools.runner.testing.driver import TIMEOUT_MS, run_in_thread
from tools.runner.testing.release import fetch_release

# Stores the bytecode and each of Pyodide's files with bytes that do not match the digest.
# The bytecode's digest is empty, so that `wait_for_cache` waits for its replacement.
WRITE_DAMAGED_CACHE_SCRIPT = """async fileNames => {
    const manifestUrl = new URL("../_static/python/runtime.json", location);
    const { pyodide } = await (await fetch(manifestUrl)).json();
    const cache = await caches.open(`python:${manifestUrl.pathname}`);
    for (const fileName of [...fileNames, "bytecode"]) {
        const digest = fileName === "bytecode" ? "" : Array(32).fill(1).join();
        const response = new Response("damaged", { headers: { "Content-SHA-256": digest } });
        await cache.put(new URL(pyodide + fileName, manifestUrl), response);
    }
}"""
WRITE_TEST_ENTRY_SCRIPT = (
    "caches.open('test').then(cache => cache.put('a', new Response('a'))).catch(String)"
)


@pytest.fixture(scope="module")
def server(site):
    with run_in_thread(RecordingServer(site.directory)) as server:
        yield server


@pytest.fixture(scope="module")
def driver(browser, server):
    with open_driver(browser, server, "01-bayes-table") as driver:
        yield driver


@pytest.fixture(scope="module")
def filled_cache(server, driver):
    server.overrides = {}
    driver.script_errors.clear()  # The mocked download failures cause errors in the worker.
    expect(driver.run_cell("1.1", CORRECT_ANSWER)).to_contain_text("Right.")
    driver.wait_for_cache()


def reload_page(server, driver, contents):
    """Reload with an empty HTTP cache. `contents` maps a file name to its mock content."""
    server.overrides = {
        filename: partial(send_content, content=content) for filename, content in contents.items()
    }
    server.requests.clear()
    driver.page.context.new_cdp_session(driver.page).send("Network.clearBrowserCache")
    with driver.page.expect_request_finished(lambda request: "runtime.json" in request.url):
        driver.page.reload()


def test_failed_download_is_reported_and_retry_bypasses_damaged_caches(server, driver):
    for name, send_response in [
        ("worker.js", send_404),
        ("pyodide.mjs", send_404),
        ("pyodide.asm.wasm", send_truncated),
        ("pyodide.asm.wasm", send_corrupt),
        ("pyodide-lock.json", send_corrupt),
        ("python_stdlib.zip", send_404),
        ("course.zip", send_corrupt),
        ("scipy", send_truncated),
        ("numpy", send_corrupt),
    ]:
        server.overrides = {name: send_response}
        driver.page.context.new_cdp_session(driver.page).send("Network.clearBrowserCache")
        driver.run_cell("1.1")
        expect(driver.get_status("1.1"), name).to_contain_text("could not be loaded")
        if send_response is send_corrupt:
            expect(driver.get_status("1.1"), name).to_contain_text("is corrupt")

    # The corrupt file is now in the HTTP cache. Damage Cache Storage too, and pause one download.
    file_names = [path.name for path in runtime.validate_release(fetch_release())]
    driver.page.evaluate(WRITE_DAMAGED_CACHE_SCRIPT, file_names)
    resume_event = threading.Event()

    def send_with_pause(request):
        content = read_requested_file(request)
        send_headers(request, len(content))
        request.wfile.write(content[:7_000_000])
        resume_event.wait(TIMEOUT_MS / 1000)
        request.wfile.write(content[7_000_000:])

    server.overrides = {"scipy": send_with_pause}
    server.requests.clear()
    driver.start_run("1.1")
    expect(driver.get_status("1.1")).to_contain_text(
        f"Downloading Python ({runtime.DOWNLOAD_MEGABYTES} MB"
    )
    progress_bar = driver.get_cell("1.1").get_by_role("progressbar")
    expect(progress_bar).to_have_attribute("value", re.compile(r"^0\.[7-9]"), timeout=TIMEOUT_MS)
    resume_event.set()
    expect(driver.wait_for_output("1.1")).to_contain_text("Not yet answered")
    assert [path for path in server.requests if path.endswith(".whl")]


def test_stop_terminates_infinite_loop(driver, filled_cache):
    driver.start_run("1.1", "print('started')\nwhile True: pass")
    expect(driver.get_cell("1.1").locator(".py-output")).to_have_text("started", timeout=TIMEOUT_MS)
    driver.get_cell("1.1").get_by_role("button", name="Stop").click()
    expect(driver.get_status("1.1")).to_have_text("Stopped.")
    expect(driver.run_cell("1.2", "6 * 7")).to_have_text("42")

    # The download runs the loop again. Stopping that still saves the code.
    with driver.page.expect_download() as download:
        driver.page.get_by_role("button", name="Download my notebook").click()
        expect(driver.get_status("1.1")).to_have_text("Running…")
        driver.page.locator(".py-work").get_by_role("button", name="Stop").click()
    assert "while True" in download.value.path().read_text(encoding="utf-8")
    expect(driver.page.locator(".py-work")).to_contain_text("without the output of 1 cell")


def test_background_start_skips_new_pyodide_version(server, driver, filled_cache):
    reload_page(server, driver, {"runtime.json": json.dumps({"pyodide": "pyodide-1/"}).encode()})
    driver.page.wait_for_load_state("networkidle")
    assert not [path for path in server.requests if "worker.js" in path]


def test_background_start_uses_full_cache_and_recompiles_stale_module(server, driver, filled_cache):
    modified_zip = io.BytesIO()
    with (
        zipfile.ZipFile(server.directory / "_static/python/course.zip") as original,
        zipfile.ZipFile(modified_zip, "w") as archive,
    ):
        for entry in original.infolist():  # The sizes and modification times stay the same.
            archive.writestr(entry, original.read(entry).replace(b'"Right."', b'"Valid."'))
    devtools = driver.page.context.new_cdp_session(driver.page)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": server.url, "quotaSize": 1})
    assert "QuotaExceededError" in driver.page.evaluate(WRITE_TEST_ENTRY_SCRIPT)

    with driver.page.expect_worker():
        reload_page(server, driver, {"course.zip": modified_zip.getvalue()})
    expect(driver.run_cell("1.1", CORRECT_ANSWER)).to_contain_text("Valid.")
    assert not [path for path in server.requests if path.endswith((".whl", ".wasm", "stdlib.zip"))]

    # After 0.5 s without a request the worker fails to store the new bytecode, and must continue.
    (worker,) = driver.page.workers
    worker.evaluate("new Promise(resolve => setTimeout(resolve, 1000))")
    incorrect_answer = CORRECT_ANSWER.replace("0.9", "0.5")
    expect(driver.run_cell("1.1", incorrect_answer)).to_contain_text("Not right yet.")
    assert driver.page.workers == [worker]
    assert driver.script_errors == []
