import pytest
from playwright.sync_api import expect

from tests.browser.book import open_page
from tools.labs.gallery import build_all_labs, write_gallery

# Only a failing assertion reaches this timeout.
expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def labs():
    return build_all_labs()


@pytest.fixture(scope="session")
def gallery(browser, labs, tmp_path_factory):
    """A page with every lab, built from the current source."""
    with open_page(browser, write_gallery(tmp_path_factory.mktemp("labs"), labs)) as monitored:
        yield monitored.page
        assert monitored.script_errors == []
