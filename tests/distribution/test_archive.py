"""The site's archive, installed by the commands on the page that offers it."""

import os
import re
import subprocess
import sys
import zipfile

from tests.browser.book import BOOK_DIRECTORY
from tools.notebooks import CHAPTERS_DIRECTORY, list_page_names


def test_archive_installs_and_runs_with_documented_commands(tmp_path):
    page = (CHAPTERS_DIRECTORY / "how-to-run.md").read_text(encoding="utf-8")
    (link,) = re.findall(r'href="([^"]+\.zip)"', page)
    with zipfile.ZipFile(BOOK_DIRECTORY / "chapters" / link) as archive:
        archive.extractall(tmp_path)
    (directory,) = tmp_path.iterdir()
    pages = [path for path in (directory / "chapters").iterdir() if path.suffix != ".csv"]
    assert sorted(path.stem for path in pages) == sorted(list_page_names())
    readme = (directory / "README.md").read_text(encoding="utf-8")
    assert all((directory / name).exists() for name in re.findall("`(.+?)`", readme))

    (commands,) = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    commands = commands.replace("python3", f'"{sys.executable}"', 1)
    # Instead of opening JupyterLab, print its version and execute a chapter that has a lab.
    replacement = "jupyter lab --version; jupyter execute chapters/00-start-here.ipynb"
    assert commands.endswith("jupyter lab chapters\n")
    script = commands.replace("jupyter lab chapters", replacement)
    environment = {**os.environ, "PYTHONPATH": "", "PIP_QUIET": "1", "PIP_COMPILE": "false"}
    subprocess.run(["bash", "-e", "-c", script], cwd=directory, env=environment, check=True)
