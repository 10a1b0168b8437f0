"""Build a one-notebook book with the real configuration and extensions."""

import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.javascript import INSTALL_DIRECTORY, install_packages
from tools.notebooks import ROOT
from tools.rerun import NOTEBOOK_METADATA

# Builds once for each line of input, which is a repository URL. All builds share one interpreter
# and the project's npm packages, since importing and installing take longer than building.
BUILD_LOOP_SCRIPT = f"""
import json, pathlib, sys, traceback, tools.javascript
from click.testing import CliRunner
from jupyter_book.cli.main import main
tools.javascript.INSTALL_DIRECTORY = pathlib.Path({str(INSTALL_DIRECTORY)!r})
for url in sys.stdin:
    result = CliRunner().invoke(main, "build . --warningiserror", env=dict(BOOK_REPOSITORY=url))
    stderr = result.stderr + "".join(traceback.format_exception(result.exception))
    print(json.dumps([result.exit_code, stderr]), flush=True)
"""


@pytest.fixture(scope="module")
def book_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("book")
    for name in ("lib", "teaching", "tools"):
        shutil.copytree(ROOT / name, directory / name)
    for name in ("_config.yml", "conftest.py"):
        shutil.copy(ROOT / name, directory)
    (directory / "_toc.yml").write_text("format: jb-book\nroot: page\n")
    return directory


@pytest.fixture(scope="module")
def run_build(book_directory):
    """A function that builds the book, and returns the exit code and stderr."""
    install_packages()  # Inside a build, npm would write to the pipe that returns the results.
    command = [sys.executable, "-c", BUILD_LOOP_SCRIPT]
    environment = os.environ | {"PYTHONPATH": str(book_directory)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=book_directory, env=environment, **pipes) as process:

        def request_build(repository_url=""):
            print(repository_url, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield request_build


def write_page(directory, code):
    cells = [new_markdown_cell("# Page"), new_code_cell(code)]
    nbformat.write(new_notebook(cells=cells, metadata=NOTEBOOK_METADATA), directory / "page.ipynb")


@pytest.fixture
def build_page(book_directory, run_build):
    def build_and_read_page(repository_url=""):
        exit_code, stderr = run_build(repository_url)
        assert exit_code == 0, stderr
        return (book_directory / "_build/html/page.html").read_text(encoding="utf-8")

    return build_and_read_page


def test_rebuild_applies_lib_change_and_repository_url(book_directory, build_page):
    write_page(book_directory, "from lib.word import WORD; print(WORD.upper())")
    (book_directory / "lib/word.py").write_text("WORD = 'before'")
    html = build_page()
    assert "BEFORE" in html
    assert "mybinder.org" not in html
    assert "btn-source-repository-button" not in html

    (book_directory / "lib/word.py").write_text("WORD = 'after'")
    html = build_page("https://github.com/owner/course.git")
    assert "AFTER" in html
    assert "mybinder.org/v2/gh/owner/course/main?urlpath=lab/tree/page.ipynb" in html
    assert "btn-source-repository-button" in html


def test_build_reuses_nbval_outputs_until_an_input_changes(book_directory, build_page):
    code = "import os; print('RUN_BY_' + os.getenv('STARTED_BY', 'SPHINX'))"
    write_page(book_directory, code)
    command = [sys.executable, "-m", "pytest", "--nbval", "page.ipynb"]
    environment = os.environ | {"PYTHONPATH": str(book_directory), "STARTED_BY": "NBVAL"}
    notebook = (book_directory / "page.ipynb").read_bytes()
    subprocess.run(command, cwd=book_directory, env=environment, check=True)
    assert "RUN_BY_NBVAL" in build_page()

    write_page(book_directory, f"{code}  # edited")
    assert "RUN_BY_SPHINX" in build_page()

    (book_directory / "page.ipynb").write_bytes(notebook)
    (book_directory / "chapters").mkdir()
    (book_directory / "chapters/flips.xlsx").touch()
    assert "RUN_BY_SPHINX" in build_page()


@pytest.mark.parametrize(
    ("code", "expected_error"),
    [("1 / 0", "ZeroDivisionError"), ("import warnings; warnings.warn('stale')", "stderr")],
)
def test_build_fails_on_cell_error_or_warning(book_directory, run_build, code, expected_error):
    write_page(book_directory, code)
    exit_code, stderr = run_build()
    assert exit_code != 0
    assert expected_error in stderr
