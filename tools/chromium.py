"""Launch the system's Chromium, so that Playwright need not download a browser."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

INSTALL_HELP = """Chromium was not found. Install it, or name another copy of Chromium or Chrome:
  Debian    sudo apt-get install chromium
  macOS     install Google Chrome, then
            export CHROMIUM="/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
  Others    set the environment variable CHROMIUM to the path of Chromium, Chrome or Edge"""


def find_chromium() -> str:
    path = shutil.which(os.getenv("CHROMIUM") or "chromium")
    if path is None:
        raise SystemExit(INSTALL_HELP)
    return path


def launch_browser(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium())
