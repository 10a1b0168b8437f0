"""Run JupyterLab on 127.0.0.1, with isolated settings."""

import os
import re
import secrets
import subprocess
import sys
from contextlib import contextmanager

OPTIONS = [
    *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--ServerApp.port=0"),
    # By default JupyterLab queries the internet for updates and extensions.
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
TOKEN = secrets.token_hex()
# JupyterLab renders only the cells in the viewport.
TALL_VIEWPORT = {"width": 1200, "height": 9000}


@contextmanager
def start_jupyterlab(directory):
    """Serve `directory`, and yield the server's URL."""
    directory_names = ("CONFIG", "DATA", "RUNTIME")
    variables = {f"JUPYTER_{name}_DIR": str(directory / name) for name in directory_names}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *OPTIONS],
        cwd=directory,
        env=os.environ | variables | {"JUPYTER_TOKEN": TOKEN},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            matches = (re.search(r"http://127\.0\.0\.1:[1-9]\d*", line) for line in server.stderr)
            yield next(filter(None, matches))[0]
        finally:
            server.terminate()


@contextmanager
def open_notebook(browser, server_url, filename, viewport=TALL_VIEWPORT):
    """Yield a page that shows the notebook in a new workspace, once its kernel is idle."""
    with browser.new_page(viewport=viewport) as page:
        workspace = secrets.token_hex(4)
        page.goto(f"{server_url}/lab/workspaces/{workspace}/tree/{filename}?token={TOKEN}")
        page.get_by_role("button", name=re.compile(r"\| Idle")).wait_for(timeout=90_000)
        yield page


@contextmanager
def open_in_jupyterlab(browser, path):
    """Start a server for one notebook, and yield its page."""
    with start_jupyterlab(path.parent) as url, open_notebook(browser, url, path.name) as page:
        yield page


def run_all_cells(page):
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
