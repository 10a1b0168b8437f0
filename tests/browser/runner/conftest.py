import json
from functools import partial

import pytest

from tests.browser.book import BOOK_DIRECTORY
from tests.browser.runner.server import RecordingServer, send_content
from tests.browser.runner.shared_kernel import SharedKernel
from tools.runner.testing.driver import copy_book, run_in_thread


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A server for a copy of the built book that includes Pyodide."""
    directory = copy_book(BOOK_DIRECTORY, tmp_path_factory.mktemp("book"))
    with run_in_thread(RecordingServer(directory)) as server:
        yield server


@pytest.fixture
def mock_site(site):
    """The same files on a separate server, whose responses a test may override."""
    with run_in_thread(RecordingServer(site.directory)) as server:
        yield server


@pytest.fixture
def site_without_python(mock_site):
    mock_site.overrides["runtime.json"] = lambda request: request.send_error(503)
    return mock_site


@pytest.fixture(scope="session")
def cross_origin_site(site):
    """A server whose manifest loads Pyodide from `site`, as a default build does from the CDN."""
    manifest = json.loads((site.directory / "_static/python/runtime.json").read_bytes())
    manifest["pyodide"] = f"{site.url}_static/python/{manifest['pyodide']}"
    content = json.dumps(manifest).encode()
    with run_in_thread(RecordingServer(site.directory)) as server:
        server.overrides["runtime.json"] = partial(send_content, content=content)
        yield server


@pytest.fixture(scope="session")
def shared_kernel(browser, cross_origin_site):
    with browser.new_context(reduced_motion="reduce", has_touch=True) as context:
        yield SharedKernel(context, cross_origin_site)
