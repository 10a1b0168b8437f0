"""The notebooks generated from homework sheets (problem sets), and their `homework` object.

`homework.sign` sets the student's id, which with the seed word seeds their parameters.
In homework 1's first problem, `boxes` is a parameter (prior counts for three machines), and
`from_old` an answer (the posterior probability of the old machine).
`Student.run` and `Student.get_output` select a cell by a substring of its source.
"""

import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial

import nbformat
import numpy as np
import pandas as pd
import pytest

from teaching.bank import CHAPTERS_DIRECTORY, CONTENT_DIRECTORY, PRIVATE_DIRECTORY
from teaching.homework.notebook import build_notebook
from teaching.homework.problem import InWords, Problem
from teaching.homework.recorder import normalize_id, serialize_answer
from teaching.homework.sheet_files import (
    DEFAULT_SEED_WORD,
    get_sheet_path,
    load_sheet,
    read_sheet_settings,
)
from tests.teaching.helpers import NON_DEFAULT_SEED_WORD, SHEETS, Student, write_notebook

build_sheet_1 = partial(build_notebook, sheet_number=1, seed_word=DEFAULT_SEED_WORD)


@pytest.mark.parametrize("sheet_number", SHEETS)
def test_committed_notebook_is_up_to_date(sheet_number):
    sheet, settings = SHEETS[sheet_number], read_sheet_settings(sheet_number)
    if settings.get("private"):
        if not (PRIVATE_DIRECTORY / f"sheet{sheet_number}.py").exists():
            pytest.skip("This sheet's private file is not in the default directory.")
        sheet, _ = load_sheet(sheet_number, PRIVATE_DIRECTORY, CHAPTERS_DIRECTORY)
    expected_cells = build_notebook(sheet, sheet_number, settings["word"]).cells
    actual_cells = nbformat.read(get_sheet_path(sheet_number), as_version=4).cells
    assert actual_cells == expected_cells, "Run make homework."


def replace_secret_fields(problem):
    if isinstance(problem, InWords):  # It is answered in prose, and `look_for` is its rubric.
        return replace(problem, look_for="other")
    answers = [replace(answer, key=None, mistakes={}, tolerance=0.5) for answer in problem.answers]
    return replace(problem, answers=answers, solution="other")


@pytest.mark.parametrize("sheet", SHEETS.values(), ids=list(SHEETS))
def test_build_notebook_is_independent_of_secret_fields(sheet):
    altered = replace(
        sheet, problems=[replace_secret_fields(problem) for problem in sheet.problems]
    )
    assert build_sheet_1(altered) == build_sheet_1(sheet)
    assert build_sheet_1(altered, with_solutions=True) != build_sheet_1(sheet, with_solutions=True)


@pytest.mark.parametrize("sheet_number", SHEETS)
def test_blank_notebook_runs_and_records_nothing(sheet_number):
    student = Student("", sheet_number, with_solutions=False).run()
    outputs = [output for cell in student.code_cells for output in cell.outputs]
    assert {output.output_type for output in outputs} == {"display_data"}
    assert "homework_record" not in str(outputs)


def test_bootstrap_cell_needs_only_standard_library(tmp_path):
    source = build_sheet_1(SHEETS[1]).cells[1].source
    script = tmp_path / "sheet.py"
    script.write_text(f"{source}\nhomework.sign('s1')\nhomework.numbers(1)", encoding="utf-8")
    process = subprocess.run([sys.executable, "-I", "-S", script], capture_output=True, text=True)
    assert "Your numbers:\nboxes = [" in process.stdout, process.stderr


def test_numbers_depend_on_id_and_seed_word():
    def sample_numbers(student_id, seed_word=DEFAULT_SEED_WORD):
        student = Student(student_id, with_solutions=False, seed_word=seed_word).run()
        return [student.namespace[name] for name in ["boxes", "struck", "total_flips", "needed"]]

    assert sample_numbers("S 123") == sample_numbers("s123")
    assert (
        sample_numbers("s124")
        != sample_numbers("s123")
        != sample_numbers("s123", seed_word=NON_DEFAULT_SEED_WORD)
    )


@pytest.mark.parametrize("typed_id", [" AB12 ", "ab 12", "ａｂ１２", "ab\u00a012\u200b", "ab12\n"])
def test_normalize_id_ignores_case_and_whitespace(typed_id):
    assert normalize_id(typed_id) == "ab12"


@pytest.mark.parametrize(
    "value",
    [np.float32(0.5), np.array(0.5), pd.Series([0.5]), Fraction(1, 2), Decimal("0.5")],
    ids=type,
)
def test_serialize_answer_accepts_numeric_types(value):
    assert serialize_answer(value) == 0.5


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("31.2", "It should be a probability, from 0 to 1"),
        ("'0.3'", "by itself and with no quotes"),
        ("0.2, 0.3", "by itself"),
        ("np.array([0.2, 0.3])", "by itself"),
        ("lib.uniform_prior()", "by itself"),
        ("np.nan", "wrong form"),
        ("True", "wrong form"),
        ("10**400", "wrong form"),
        ("'<b>'", "&lt;b&gt;"),
    ],
)
def test_record_reports_wrong_form(answer, message):
    student = Student("s1", with_solutions=False)
    student.edit_cell("from_old = ...", f"from_old = {answer}").run()
    assert message in student.get_output("from_old")
    assert "Problem 1: still to do" in student.get_output("summary")


def test_record_does_not_reveal_correctness():
    correct = Student("s1").run()
    incorrect = Student("s1").edit_cell("record(1, from_old", "record(1, 0.999").run()
    correct_text = f"{correct.namespace['from_old']:.7g}"
    expected_output = correct.get_output("from_old").replace(correct_text, "0.999")
    assert incorrect.get_output("from_old") == expected_output


def test_record_works_when_student_shadows_builtins():
    names = "len = zip = list = str = float = json = time = sample_params = all = display = 0"
    student = Student("s1", with_solutions=False)
    student.edit_cell("from_old = ...", f"{names}\nfrom_old = 0.5")
    student.edit_cell("chance_of_data = ...", "chance_of_data = 0.5").run()
    assert "Problem 1: recorded" in student.get_output("summary")


def test_sign_with_new_id_invalidates_records():
    student = Student("s1").run().edit_cell("'s1'", "'s2'")
    assert "Problem 4: recorded" in student.get_output("summary")
    student.run("sign", "summary")
    assert "Run every cell below again" in student.get_output("sign")
    assert "recorded" not in student.get_output("summary")
    with pytest.raises(ValueError, match="Your id has changed"):
        student.namespace["homework"].record(1, 0.5, 0.5)


def test_record_accepts_function_under_new_id():
    student = Student("s1").run().edit_cell("'s1'", "'s2'")
    student.run("sign", "record(4", "summary")
    assert "Problem 4: recorded" in student.get_output("summary")


def test_numbers_are_hidden_without_id():
    assert "boxes" not in Student("").run().get_output("numbers(1)")


def test_record_warns_of_values_typed_before_signing():
    student = Student("", with_solutions=False).edit_cell("from_old = ...", "from_old = 0.3")
    student.edit_cell("chance_of_data = ...", "chance_of_data = 0.1  # 2 duds").run()
    student.edit_cell("sign('')", "sign('s1')").run()
    for cell in ["record(1", "summary"]:
        assert "Warning: the cell does not use boxes, struck, duds." in student.get_output(cell)


@pytest.mark.parametrize("sheet_number", SHEETS)
def test_record_gives_no_warning_for_solution(sheet_number):
    summary = Student("s1", sheet_number).run().get_output("summary")
    assert (summary.count("recorded."), summary.count("Warning")) == (4, 0)


@pytest.mark.parametrize(
    ("length", "message"),
    [(10_000, "Recorded for s1"), (10_001, "has 10,001 characters, and the limit is 10,000")],
)
def test_record_limits_text_length(length, message):
    student = Student("s1", with_solutions=False).type_written_answer("a" * length)
    assert message in student.run().get_output("record(5")


def test_build_notebook_states_points_if_any_differ():
    *problems, written = SHEETS[1].problems
    weighted = replace(SHEETS[1], problems=[*problems, replace(written, points=2.5)])
    assert "Points:" not in str(build_sheet_1(SHEETS[1]))
    text = str(build_sheet_1(weighted))
    assert (text.count("Points: 1."), text.count("Points: 2.5.")) == (4, 1)


def test_homework_supports_deepcopy():
    assert deepcopy(Student("s1").run().namespace["homework"]).id == "s1"


def test_write_sheets_keeps_seed_word_by_default(tmp_path, monkeypatch):
    monkeypatch.setattr(Problem, "find_errors", lambda _: [])  # test_problem.py validates them
    for seed_word, expected_word in [("", DEFAULT_SEED_WORD), ("new", "new"), ("", "new")]:
        write_notebook(2, tmp_path, tmp_path, seed_word)
        expected_settings = {"sheet": 2, "word": expected_word, "private": False}
        assert read_sheet_settings(2, tmp_path) == expected_settings


def copy_sheet_6(directory, old_text, new_text):
    source = (CONTENT_DIRECTORY / "sheets" / "sheet6.py").read_text(encoding="utf-8")
    (directory / "sheet6.py").write_text(source.replace(old_text, new_text), encoding="utf-8")


def test_write_sheets_rejects_missing_private_sheet(tmp_path):
    private_directory = tmp_path / "private"
    private_directory.mkdir()
    copy_sheet_6(private_directory, "A coach", "A manager")
    write_notebook(6, private_directory, output_directory=tmp_path)
    with pytest.raises(SystemExit, match="generated from private problems"):
        write_notebook(6, private_directory=tmp_path, output_directory=tmp_path)
    assert "A manager" in get_sheet_path(6, tmp_path).read_text(encoding="utf-8")


def test_write_sheets_writes_nothing_for_invalid_problem(tmp_path):
    # With this range for the parameter `best`, a known mistake fails the problem's validation.
    copy_sheet_6(tmp_path, '"best": range(33, 37)', '"best": range(25, 29)')
    with pytest.raises(SystemExit, match="Homework 6, problem 3: the mistake"):
        write_notebook(6, private_directory=tmp_path, output_directory=tmp_path)
    assert not list(tmp_path.glob("**/*.ipynb"))
