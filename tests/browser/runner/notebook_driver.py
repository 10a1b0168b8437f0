"""A page object for the book's pages that have runnable cells."""

from contextlib import contextmanager

import nbformat

from tools.runner.testing.driver import TIMEOUT_MS, CellDriver

CORRECT_ANSWER = 'answer = 0.1 / (0.1 + 0.9 / 8)\ncheck("1.1", answer)'  # To exercise 1.1.


class NotebookDriver(CellDriver):
    """Adds the actions of the "Your work" panel, and records uncaught JavaScript errors."""

    def __init__(self, page):
        super().__init__(page)
        self.script_errors = []
        page.on("pageerror", lambda error: self.script_errors.append(str(error)))

    def get_status(self, id_or_number):
        """Return the status element of the cell with this cell id or exercise number."""
        return self.get_cell(id_or_number).get_by_role("status")

    def add_file(self, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Add a file").click()
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})

    def download_notebook(self):
        """Click "Download my notebook", and return the validated notebook."""
        with self.page.expect_download(timeout=TIMEOUT_MS) as download:
            self.page.get_by_role("button", name="Download my notebook").click()
        notebook = nbformat.read(download.value.path(), as_version=4)
        nbformat.validate(notebook)
        return notebook


@contextmanager
def open_driver(browser, site, name, **context_options):
    """Open chapters/`name`.html in a new browser context, where it starts its own Python."""
    with browser.new_context(reduced_motion="reduce", **context_options) as context:
        driver = NotebookDriver(context.new_page())
        driver.page.goto(f"{site.url}chapters/{name}.html")
        yield driver
