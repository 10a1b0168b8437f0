"""The browser that the tests share, and the order and grouping of the tests."""

from itertools import groupby

import pytest
from nbval.plugin import IPyNbFile

from tests.book.handout_cells import insert_handout_cells
from tools.notebooks import list_notebook_paths

# Fixtures of tests/browser: a running Pyodide kernel, and all the interactive charts.
SLOW_FIXTURES = ["shared_kernel", "labs"]
# These fixtures and files run first, to balance the load of the pytest-xdist workers.
SLOWEST_GROUPS = [
    "11-many-flippers",
    "06-pymc",
    "test_build",
    "shared_kernel",
    "test_worker_lifecycle",
    "test_every_page",
    "test_pdf",
    "test_archive",
    "test_install",
]


@pytest.fixture(scope="session")
def browser():
    # Imported here, because `make test` runs without Playwright.
    from playwright.sync_api import sync_playwright

    from tools.chromium import launch_browser

    with sync_playwright() as playwright:
        yield launch_browser(playwright)


def get_group_name(item):
    """Return the slow fixture that `item` uses, which is then set up once, or else its file."""
    fixture_names = getattr(item, "fixturenames", [])
    return next((name for name in SLOW_FIXTURES if name in fixture_names), item.path.stem)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    chapter_paths, extended_items = list_notebook_paths(), []
    for parent, group in groupby(items, key=lambda item: item.parent):
        siblings = list(group)
        is_chapter = isinstance(parent, IPyNbFile) and parent.path in chapter_paths
        extended_items += insert_handout_cells(siblings) if is_chapter else siblings
    items[:] = sorted(extended_items, key=lambda item: get_group_name(item) not in SLOWEST_GROUPS)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(get_group_name(item)))
