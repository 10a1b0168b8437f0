"""Serve a copy of the built book with a local Pyodide, and drive its cells with Playwright."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Any

from playwright.sync_api import Locator, Page, expect

from tools.runner.runtime import write_runtime
from tools.runner.testing.release import fetch_release
from tools.serve import BookServer

# A first start of Python can take minutes on a loaded machine.
TIMEOUT_MS = 400_000
REVEAL_CELL_SCRIPT = """cell => {
    for (const details of [cell.closest('details'), cell.querySelector(':scope > details')])
        if (details) details.open = true;
    cell.scrollIntoView({block: 'center', behavior: 'instant'});
}"""
WAIT_FOR_CACHE_SCRIPT = """async timeout => {
    const { href } = new URL("../_static/python/runtime.json", location);
    const { pyodide } = await (await fetch(href)).json();
    const deadline = Date.now() + timeout;
    const bytecodeUrl = new URL(`${pyodide}bytecode`, href);
    while (!(await caches.match(bytecodeUrl))?.headers.get("Content-SHA-256")) {
        if (Date.now() > deadline) throw new Error("The worker stored no bytecode.");
        await new Promise((resolve) => setTimeout(resolve, 200));
    }
}"""


def copy_book(book_directory: Path, output_directory: Path) -> Path:
    """Copy the book, and replace its use of Pyodide's CDN with a local release."""
    shutil.copytree(book_directory, output_directory, dirs_exist_ok=True)
    write_runtime(output_directory / "_static" / "python", fetch_release())
    return output_directory


@contextmanager
def run_in_thread(server: BookServer) -> Iterator[BookServer]:
    with server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class CellDriver:
    """A page object for code cells, which are selected by cell id or exercise number."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @property
    def cells(self) -> list[dict[str, Any]]:
        return json.loads(self.page.locator("#python-settings").text_content() or "")["cells"]

    def get_cell_index(self, id_or_number: str) -> int:
        (cell,) = [
            cell for cell in self.cells if id_or_number in (cell["id"], cell.get("exerciseNumber"))
        ]
        return cell["index"]

    def get_cell(self, id_or_number: str) -> Locator:
        return self.page.locator(f".cell-{self.get_cell_index(id_or_number)}")

    def open_editor(self, id_or_number: str) -> Locator:
        cell = self.get_cell(id_or_number)
        cell.evaluate(REVEAL_CELL_SCRIPT)
        if not cell.locator(".py-run").count():
            cell.locator(".py-edit").click()
        expect(cell.locator(".cm-content")).to_be_visible(timeout=TIMEOUT_MS)
        return cell.locator(".cm-content")

    def set_source(self, id_or_number: str, source: str) -> None:
        self.open_editor(id_or_number).press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def start_run(self, id_or_number: str, source: str | None = None) -> None:
        if source is not None:
            self.set_source(id_or_number, source)
        self.open_editor(id_or_number).press("Shift+Enter")

    def wait_for_output(self, id_or_number: str) -> Locator:
        cell = self.get_cell(id_or_number)
        expect(cell.locator(".py-run")).to_have_text("Run", timeout=TIMEOUT_MS)
        return cell.locator(".py-output")

    def run_cell(self, id_or_number: str, source: str | None = None) -> Locator:
        self.start_run(id_or_number, source)
        return self.wait_for_output(id_or_number)

    def wait_for_cache(self) -> None:
        self.page.evaluate(WAIT_FOR_CACHE_SCRIPT, TIMEOUT_MS)
