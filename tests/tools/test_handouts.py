"""Handouts, the notebooks without solutions. tests/book/handout_cells.py executes them."""

import re
import sys

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tools import handouts
from tools.handouts import unlink_missing_files, write_handouts
from tools.notebooks import (
    has_tag,
    list_code_cells,
    list_notebook_paths,
    read_markdown,
    read_notebook,
)

# Broader than the pattern in tools/handouts.py, to detect a reference with new wording.
SOLUTION_REFERENCE_PATTERN = re.compile(r"\bsolutions?\b|open (it|the answer) to", re.IGNORECASE)


@pytest.fixture(scope="module")
def handout_directory(tmp_path_factory):
    path = tmp_path_factory.mktemp("handouts")
    write_handouts(path, list_notebook_paths())
    return path


def render_markdown(markdown):
    return BeautifulSoup(MarkdownIt().render(markdown), "html.parser")


def list_linked_files(directory):
    links = []
    for page in [*directory.glob("*.ipynb"), *directory.glob("*.md")]:
        links += [link["href"] for link in render_markdown(read_markdown(page)).select("a[href]")]
    return {link.partition("#")[0] for link in links if not link.startswith(("http", "#"))}


def run_main(monkeypatch, build_directory, *chapters):
    monkeypatch.setattr(handouts, "BUILD_DIRECTORY", build_directory)
    monkeypatch.setattr(sys, "argv", ["handouts", *chapters])
    handouts.main()


@pytest.mark.parametrize("path", list_notebook_paths(), ids=lambda path: path.stem)
def test_handout_has_no_solution_answer_or_output(handout_directory, path):
    text = (handout_directory / path.name).read_text(encoding="utf-8")
    # A solution cell calls solved(). "Yes." or "No." starts a multiple-choice option's feedback.
    for marker in ["<details", "solved(", "# Solution", "**Yes.**", "**No.**", "output_type"]:
        assert marker not in text


@pytest.mark.parametrize("path", list_notebook_paths(), ids=lambda path: path.stem)
def test_handout_has_all_code_except_solutions_in_order(handout_directory, path):
    handout_cells = list_code_cells(read_notebook(handout_directory / path.name))
    chapter_cells = list_code_cells(read_notebook(path))
    expected = [cell.source for cell in chapter_cells if not has_tag(cell, "solution")]
    assert [cell.source for cell in handout_cells] == expected


@pytest.mark.parametrize("path", list_notebook_paths(), ids=lambda path: path.stem)
def test_handout_keeps_prose_and_questions(handout_directory, path):
    sources = {cell.id: cell.source for cell in read_notebook(handout_directory / path.name).cells}
    for cell in read_notebook(path).cells:
        if cell.source.startswith("**Question"):
            assert sources[cell.id].count("\n- ") >= cell.source.count("<summary>") >= 3
        elif cell.cell_type == "markdown" and 'class="solution"' not in cell.source:
            source = re.sub(r'(?s)<details class="answer">.*?</details>', "", cell.source)
            handout_text = render_markdown(sources.get(cell.id, "")).get_text()
            for sentence in re.split(r"(?<=[.?!]) |\n", render_markdown(source).get_text()):
                assert sentence in handout_text or SOLUTION_REFERENCE_PATTERN.search(sentence)


@pytest.mark.parametrize("path", list_notebook_paths(), ids=lambda path: path.stem)
def test_handout_does_not_refer_to_solutions(handout_directory, path):
    assert not SOLUTION_REFERENCE_PATTERN.search(read_markdown(handout_directory / path.name))


def test_handout_links_resolve_within_directory(handout_directory):
    linked = list_linked_files(handout_directory)
    expected = {"glossary.md", "how-to-run.md", "02-pmf.ipynb"}
    assert expected <= linked <= {path.name for path in handout_directory.iterdir()}


@pytest.mark.parametrize("path", list_notebook_paths(), ids=lambda path: path.stem)
def test_handout_has_balanced_delimiters(handout_directory, path):
    text = read_markdown(handout_directory / path.name)
    for opening, closing in ["()", "[]", ("<span", "</span>")]:
        assert text.count(opening) == text.count(closing)


def test_unlink_missing_files_keeps_other_links():
    text = "[a](a.md#top), [**b**](b.ipynb#a-(b)), [c](https://example.org/c), [d](#d), `x[0]`"
    assert unlink_missing_files(text, {"a.md"}) == text.replace("[**b**](b.ipynb#a-(b))", "**b**")


def test_main_writes_selected_chapters(monkeypatch, tmp_path):
    run_main(monkeypatch, tmp_path, "4", "3")
    directory = tmp_path / "handouts-3-4"
    notebooks = {path.name for path in directory.glob("*.ipynb")}
    assert notebooks == {"03-conjugate-beta.ipynb", "04-z-test.ipynb"}
    assert notebooks <= list_linked_files(directory) <= {path.name for path in directory.iterdir()}


def test_main_rejects_unknown_chapter(monkeypatch, tmp_path, capsys):
    with pytest.raises(SystemExit):
        run_main(monkeypatch, tmp_path, "3", "13")
    assert "no chapter 13" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_write_handouts_deletes_only_excluded_chapters(tmp_path):
    kept_path, excluded_path = list_notebook_paths()[1:3]
    write_handouts(tmp_path, [kept_path, excluded_path])
    (tmp_path / "notes.ipynb").write_text("the instructor's own")
    write_handouts(tmp_path, [kept_path])
    assert {path.name for path in tmp_path.glob("*.ipynb")} == {kept_path.name, "notes.ipynb"}
