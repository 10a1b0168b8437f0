"""No answer key of the homework or the quizzes is in the site, in its archive or in the wheel."""

import io
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from teaching.bank import (
    CONTENT_DIRECTORY,
    PRIVATE_DIRECTORY,
    ROOT,
    find_content_files,
    load_content,
)
from teaching.homework.notebook import build_notebook
from teaching.homework.problem import InWords

SHEETS_DIRECTORY = CONTENT_DIRECTORY / "sheets"
SEED_WORD = "euro"  # Any word: it seeds the random parameters of the problems.


def normalize_text(text):
    """Keep only the letters, which JSON quoting, wrapping and highlighting preserve."""
    return re.sub(r"\\n|<[^<>]{1,80}>|&\w+;|[^a-z]", "", text.lower())


@pytest.fixture(scope="module")
def secrets():
    """The normalised text of each rubric, solution and hint (a key of `mistakes`)."""
    texts = []
    for path in find_content_files("sheet", PRIVATE_DIRECTORY).values():
        for problem in load_content(path, "SHEET").problems:
            if isinstance(problem, InWords):  # a free-response question, with its rubric
                texts.append(problem.look_for)
            else:
                texts.append(problem.solution)
                texts += [hint for answer in problem.answers for hint in answer.mistakes]
    for path in find_content_files("quiz", PRIVATE_DIRECTORY).values():
        for question in load_content(path, "QUIZ").questions:
            texts += question.mistakes
    # A short hint can also occur in a public chapter by coincidence.
    return [secret for secret in map(normalize_text, texts) if len(secret) > 40]


def find_leaks(name, content, secrets):
    if name.endswith((".zip", ".whl")):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from find_leaks(f"{name}/{member}", archive.read(member), secrets)
    elif re.search(r"teaching/(homework|quizzes|content/(sheets|quizzes))|(^|/)private/", name):
        yield name
    elif name.endswith((".html", ".ipynb", ".py", ".js", ".json", ".md", ".txt")):
        text = normalize_text(content.decode(errors="ignore"))
        yield from (f"{name}: {secret}" for secret in secrets if secret in text)


def test_find_leaks_detects_solved_notebook(secrets):
    sheet = load_content(SHEETS_DIRECTORY / "sheet1.py", "SHEET")
    notebook = build_notebook(sheet, sheet_number=1, seed_word=SEED_WORD, with_solutions=True)
    assert len(list(find_leaks("a.ipynb", nbformat.writes(notebook).encode(), secrets))) >= 5


def test_site_and_archive_contain_no_answer_keys(secrets):
    site = ROOT / "_build" / "html"
    files = {path.relative_to(site).as_posix(): path for path in site.rglob("*") if path.is_file()}
    assert any(name.endswith(".zip") for name in files)
    for name, path in files.items():
        assert list(find_leaks(name, path.read_bytes(), secrets)) == []


def test_wheel_contains_no_answer_keys(secrets, tmp_path):
    ignore_hidden_and_build = shutil.ignore_patterns(".*", "_b*")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=ignore_hidden_and_build)
    shutil.copytree(SHEETS_DIRECTORY, source / "private", dirs_exist_ok=True)
    command = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", source]
    subprocess.run(command, cwd=tmp_path, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert list(find_leaks(wheel.name, wheel.read_bytes(), secrets)) == []
