"""The structure of the exercises' cells. The pytest plugin nbval runs their solutions.

A starter is the code cell that the reader completes.
"""

import ast
import json
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from lib.course.answer_keys import find_exercise, load_chapter_exercises
from tests.book.prose_numbers import get_output_text
from tools.concept_questions import list_questions
from tools.notebooks import CHAPTERS_DIRECTORY, has_tag, list_notebook_paths, read_notebook
from tools.runner.cells import describe_cells

CHAPTER_PATHS = [path for path in list_notebook_paths() if not path.name.startswith("00")]
EXERCISE_HEADING_PATTERN = re.compile(r"^### Exercise (\d+\.\d+)", re.MULTILINE)
REVISED_EXERCISES = {"12.2"}  # Their answers differ from those in release 0.2.0.


@pytest.fixture(scope="module", params=CHAPTER_PATHS, ids=lambda path: path.stem)
def notebook_path(request):
    return request.param


def test_chapter_has_at_least_four_consecutive_exercises(notebook_path, prose):
    chapter = str(int(notebook_path.name[:2]))
    numbers = EXERCISE_HEADING_PATTERN.findall(prose)
    assert len(numbers) >= 4
    assert numbers == [f"{chapter}.{index}" for index in range(1, len(numbers) + 1)]
    assert numbers == list(load_chapter_exercises(chapter))


def test_exercise_has_starter_and_hidden_solution(notebook):
    for index, cell in enumerate(notebook.cells):
        for number in EXERCISE_HEADING_PATTERN.findall(cell.source):
            starter, explanation, solution = notebook.cells[index + 1 : index + 4]
            assert has_tag(starter, "starter")
            assert starter.source.splitlines()[-1].startswith(f'check("{number}", ')
            assert starter.outputs[-1].text.startswith("Not yet answered")

            assert explanation.source.startswith('<details class="solution"><summary>')
            assert explanation.source.endswith("\n\n</details>")

            assert has_tag(solution, "solution")
            assert solution.metadata.jupyter.source_hidden
            # JupyterLab shows the first line of a collapsed cell.
            assert solution.source.startswith(f"# Solution {number}\n")
            # `solved(number, answer)` asserts that the answer is correct, and displays it.
            assert re.search(rf'return solved\(\s*"{number}",', solution.source)
            # One function and its call, so that it overwrites none of the reader's variables.
            import_statement, function, call = ast.parse(solution.source).body
            assert ast.unparse(import_statement) == "from lib.course import run_solution"
            assert function.name == f"solution_{number.replace('.', '_')}"
            assert ast.unparse(call) == f"run_solution({function.name})"
            (output,) = solution.outputs
            assert output.data["text/html"].startswith('<details class="result">')


def test_chapter_snapshots_globals_before_first_exercise(notebook):
    index = next(index for index, cell in enumerate(notebook.cells) if has_tag(cell, "starter"))
    cell = notebook.cells[index - 2]
    assert cell.source.endswith("save_chapter_names(globals())")
    assert has_tag(cell, "remove-cell")


def test_answer_key_accepts_stored_solution_output(notebook):
    """Solutions that are functions store no value, so only nbval checks them."""
    compared_count = 0
    for cell in filter(lambda cell: has_tag(cell, "solution"), notebook.cells):
        exercise_number = cell.source.split()[2]  # The cell starts with "# Solution 1.2".
        answer_spec = find_exercise(exercise_number)
        if match := re.match(r"answer: \(?(.+?)\)?$", get_output_text(cell), re.MULTILINE):
            tokens = re.sub(r"(?<=\d),(?=\d)", "", match[1]).split(", ")
            answer = [float(token) if re.match(r"-?\d", token) else token for token in tokens]
            assert answer_spec.grade_answer(answer).is_correct, cell.source
            compared_count += 1
    assert compared_count


def test_chapter_has_at_least_three_well_formed_questions(notebook):
    questions = list_questions(notebook)
    assert len(questions) >= 3
    for question in questions:
        options = question.options
        assert len(options) >= 3, question.number
        assert sum(option.is_correct for option in options) == 1, question.number
        assert [option.letter for option in options] == list("ABCDE"[: len(options)])
        assert all(len(option.feedback.split()) >= 8 for option in options), question.number


def test_correct_letters_are_not_predictable():
    letters = [
        option.letter
        for path in CHAPTER_PATHS
        for question in list_questions(read_notebook(path))
        for option in question.options
        if option.is_correct
    ]
    # How far each correct letter is from the previous one, in the cycle A, B, C.
    offsets = Counter((ord(after) - ord(before)) % 3 for before, after in pairwise(letters))
    assert len(letters) >= 36
    assert max(Counter(letters).values()) < len(letters) / 2
    assert max(offsets.values()) < len(letters) / 2


def test_chapter_12_snippet_saves_report_of_readers_file(tmp_path, monkeypatch):
    cells = read_notebook(CHAPTERS_DIRECTORY / "12-your-own-coin.ipynb").cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    [snippet] = [code for code in re.findall("```python(.*?)```", prose, re.S) if ".save(" in code]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "flips.csv").write_text("side\nH\nT\nH\nH\nT\n")
    namespace = {}
    exec(snippet, namespace)

    assert "3 heads in 5 flips" in (tmp_path / "my-report.html").read_text(encoding="utf-8")
    chapter_code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert namespace.keys() & set(re.findall(r"\w+", chapter_code)) == {"lib"}


def test_answer_versions_change_only_with_answers(notebook):
    """The browser saves each solved exercise's `answerVersion`, and a new one resets it."""
    released_versions = json.loads(Path(__file__).with_name("answer-ids-0.2.0.json").read_text())
    for cell in describe_cells(notebook):
        if number := cell.get("exerciseNumber"):
            has_changed = cell["answerVersion"] != released_versions[number]
            assert has_changed == (number in REVISED_EXERCISES), number
