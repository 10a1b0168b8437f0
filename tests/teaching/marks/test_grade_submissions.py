"""Grading, from submitted notebooks to marks.csv (the grades) and feedback.

The default sheet (problem set) is teaching/content/sheets/sheet1.py, whose code the tests edit.
`homework.sign` sets a student's id. A record is the JSON output that stores one problem's answers.
The id and the sheet's seed word seed the student's parameters, or "numbers".
"""

import json
from dataclasses import replace
from functools import partial

import nbformat
import pytest

from lib.course.answer_spec import Grade, GradeStatus
from teaching.bank import ROOT, load_content
from teaching.draws import sample_params
from teaching.homework.problem import Problem
from teaching.marks.grader import grade_recorded_values
from tests.teaching.helpers import (
    NON_DEFAULT_SEED_WORD,
    SHEETS,
    Student,
    build_zip,
    grade_in_isolation,
    read_csv,
    read_documented_example,
    write_notebook,
)

FULL_SCORES = ["1", "1", "1", "1"]
ZERO_SCORES = ["0", "0", "0", "0"]
NO_SCORES = ["", "", "", ""]


class GradingRun:
    """Writes `files` to disk, grades them and reads the results. A single file is "a.ipynb"."""

    def __init__(self, directory, files, **options):
        for name, content in (files if isinstance(files, dict) else {"a.ipynb": files}).items():
            path = directory / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(bytes(content))
        self.output_directory = grade_in_isolation(directory / "in", **options)
        self.rows = {row["file"]: row for row in read_csv(self.output_directory / "marks.csv")}

    def get_row(self, name="a.ipynb"):
        """Return the student id, the status and the scores of problems 1 to 4."""
        row = self.rows[name]
        return row["id"], row["status"], [row[f"problem {number}"] for number in range(1, 5)]

    def read_feedback(self, name="a.ipynb"):
        path = self.output_directory / "feedback" / self.rows[name]["feedback"]
        return " ".join(path.read_text(encoding="utf-8").split())


@pytest.fixture
def grade_files(tmp_path):
    return partial(GradingRun, tmp_path)


@pytest.mark.parametrize("sheet_number", SHEETS)
def test_grading_scores_solved_and_blank_sheets(grade_files, sheet_number):
    solved, blank = Student("s1", sheet_number), Student("s2", sheet_number, with_solutions=False)
    grading = grade_files({"a.ipynb": solved.run(), "b.ipynb": blank.run()})
    assert grading.get_row("a.ipynb") == ("s1", "marked", FULL_SCORES)
    assert grading.get_row("b.ipynb") == ("s2", "marked", ZERO_SCORES)
    assert [row["total of 4"] for row in grading.rows.values()] == ["4", "0"]


@pytest.mark.parametrize("sheet_number", SHEETS)
def test_grade_recorded_values_identifies_each_known_mistake(sheet_number):
    for problem in SHEETS[sheet_number].get_problems_by_number(Problem).values():
        expects_function = problem.expects_function
        for answer in problem.answers:
            for hint, mistake in answer.mistakes.items():
                grades, expected = set(), Grade(GradeStatus.INCORRECT, hint, is_known_mistake=True)
                # For some seeds two mistakes coincide, and the first one's hint is given.
                for seed in range(30):
                    param_sets = sample_params(problem.parameter_spaces, seed)
                    values = [answer.evaluate_formula(mistake, params) for params in param_sets]
                    grades.add(grade_recorded_values(answer, param_sets, values, expects_function))
                    if seed >= 2 and expected in grades:
                        break
                assert expected in grades
                assert not any(grade.is_correct for grade in grades)


def test_grading_gives_partial_credit_and_hints(grade_files):
    student = Student("s1").edit_cell("prob_gt", "prob_ge")
    student.edit_cell("left[first] * second + left[second] * first", "(first + second) / 2")
    student.edit_cell('table["unnormalized"].sum()', '100 * table["unnormalized"].sum()')
    grading = grade_files(student.run())
    assert grading.get_row() == ("s1", "marked", ["0.5", "0.5", "1", "0"])
    for hint in ["percentage", "includes the row for 0.5", "That ignores the flips"]:
        assert hint in grading.read_feedback()


def test_grading_accepts_four_significant_figures(grade_files):
    student = Student("s1")
    student.edit_cell("posterior.prob_gt(0.5)", "float(f'{posterior.prob_gt(0.5):.4g}')")
    assert grade_files(student.run()).get_row() == ("s1", "marked", FULL_SCORES)


def test_grading_rejects_copied_values_but_accepts_copied_code(grade_files):
    original = Student("s1").run()
    with_copied_values = Student("s2", with_solutions=False)
    for name in ["from_old", "chance_of_data"]:  # The answer variables of problem 1.
        with_copied_values.edit_cell(f"{name} = ...", f"{name} = {original.namespace[name]}")
    with_copied_code = original.edit_cell("'s1'", "'s3'").run()
    grading = grade_files({"a.ipynb": with_copied_values.run(), "b.ipynb": with_copied_code})
    assert grading.get_row("a.ipynb") == ("s2", "marked", ZERO_SCORES)
    assert grading.get_row("b.ipynb") == ("s3", "marked", FULL_SCORES)


@pytest.mark.parametrize("reruns_sign", [False, True])
def test_grading_flags_id_changed_after_answering(grade_files, reruns_sign):
    student = Student("s1").run().edit_cell("'s1'", "'s2'")
    if reruns_sign:
        student.run("sign")  # Executes only the cell that contains "sign".
    grading = grade_files(student)
    assert grading.get_row() == ("s2", "wrong numbers", ZERO_SCORES)
    assert "Problem 1 was run with the id 's1', and scores 1" in grading.rows["a.ipynb"]["note"]
    assert "s1" not in grading.read_feedback()


@pytest.mark.parametrize(
    "sign_source",
    [
        """homework.sign("s1")  # not sign("s2")""",
        """homework.sign('s1'); print('signed')""",
        """homework.sign("s" + "1")""",
        """me = "s1"\nhomework.sign(me)""",
    ],
)
def test_grading_uses_recorded_id_for_any_sign_call(grade_files, sign_source):
    student = Student("s1").edit_cell("homework.sign('s1')", sign_source)
    assert grade_files(student.run()).get_row() == ("s1", "marked", FULL_SCORES)


def test_grading_flags_altered_record_id(grade_files):
    altered = bytes(Student("s1").run()).replace(b"s1", b"s2")
    assert grade_files(altered).get_row() == ("s2", "wrong numbers", ZERO_SCORES)


def test_grading_keeps_each_file_with_shared_id(grade_files):
    solved, blank = Student("s1"), Student("S 1", with_solutions=False)
    grading = grade_files({"a.ipynb": solved.run(), "b.ipynb": blank.run()})
    assert grading.get_row("a.ipynb") == ("s1", "shared id", FULL_SCORES)
    assert grading.get_row("b.ipynb") == ("S1", "shared id", ZERO_SCORES)
    assert grading.read_feedback("a.ipynb") != grading.read_feedback("b.ipynb")


def test_grading_uses_last_run_of_edited_cell(grade_files):
    grading = grade_files(Student("s1").run().edit_cell("prob_gt", "prob_ge"))
    assert grading.get_row() == ("s1", "edited", FULL_SCORES)


def test_written_answer_uses_latest_source(grade_files):
    student = Student("s1").type_written_answer("First thoughts.").run()
    student.edit_cell("First", "Second")
    assert grade_files(student).rows["a.ipynb"]["answer 5"] == "Second thoughts."


def test_grading_uses_latest_of_duplicate_cells(grade_files):
    student = Student("s1")
    draft_source = student.find_cell("prob_gt").source.replace("prob_gt", "prob_ge")
    student.notebook.cells.append(nbformat.v4.new_code_cell(draft_source))
    student.run().run("prob_gt")
    assert grade_files(student).get_row() == ("s1", "marked", FULL_SCORES)


def test_grading_flags_failed_and_unexecuted_cells(grade_files):
    student = Student("s1").edit_cell("left[first] * second", "1 / 0").run()
    student.find_cell("record(2").outputs = []
    grading = grade_files(student)
    assert grading.get_row() == ("s1", "partly run, stopped", ["1", "0", "1", "0"])
    assert "stopped with ZeroDivisionError" in grading.read_feedback()


def test_grading_reports_every_ungradable_file(grade_files):
    correct = bytes(Student("s1").run())
    chapter = nbformat.writes(nbformat.v4.new_notebook()).encode()
    format_2_notebook = correct.replace(b'record\\": 1', b'record\\": 2')
    submissions = {
        "truncated.ipynb": (correct[:5000], "", "damaged"),
        "empty.ipynb": (b"", "", "damaged"),
        "list.ipynb": (b"[1]", "", "damaged"),
        "invalid-cell.ipynb": (b'{"cells": [{"source": 3}]}', "", "damaged"),
        "binary.ipynb": (bytes(range(256)), "", "damaged"),
        "broken.zip": (build_zip({"a.ipynb": correct})[:200], "", "damaged"),
        "empty.zip": (build_zip({}), "", "damaged"),
        "page.html": (b"<html>", "", "not a notebook"),
        "chapter.ipynb": (chapter, "", "another sheet"),
        "second.ipynb": (Student("s2", sheet_number=2).run(), "s2", "another sheet"),
        "unrun.ipynb": (Student("s3"), "s3", "never run"),
        "untouched.ipynb": (Student("", with_solutions=False).run(), "", "never run, no id"),
        "no-id.ipynb": (Student("").run(), "", "no id"),
        "old.ipynb": (Student("s4", seed_word=NON_DEFAULT_SEED_WORD).run(), "s4", "another word"),
        "future.ipynb": (format_2_notebook, "", "newer format"),
    }
    grading = grade_files({name: content for name, (content, _, _) in submissions.items()})
    assert grading.rows.keys() == submissions.keys()
    for name, (_, student_id, status) in submissions.items():
        assert grading.get_row(name) == (student_id, status, NO_SCORES), name
    assert all(row["note"] and not row["total of 4"] for row in grading.rows.values())


def test_corrupt_record_affects_only_its_problem(grade_files):
    corrupted = bytes(Student("s1").run()).replace(b'\\"from_old\\": [', b'\\"from_old\\": [[')
    result = grade_files(corrupted).get_row()
    assert result == ("s1", "damaged, partly run", ["0", "1", "1", "1"])


def test_grading_flags_mismatched_problem(grade_files):
    first_problem, *remaining = SHEETS[1].problems
    renamed = replace(SHEETS[1], problems=[replace(first_problem, title="another"), *remaining])
    result = grade_files(Student("s1", sheet=renamed).run()).get_row()
    assert result == ("s1", "another sheet", ["0", "1", "1", "1"])


def test_grading_searches_nested_directories_and_archives(grade_files, capsys):
    inner_zip = build_zip({"work/hw.ipynb": Student("s2").run(), "__MACOSX/._hw.ipynb": b"x"})
    names = ["Zoë Ó_12_assignsubmission_file/hw (1).ipynb.txt", ".ipynb_checkpoints/draft.ipynb"]
    files = dict.fromkeys(names, Student("s1").run())
    grading = grade_files(files | {"all.ZIP": build_zip({"s2.zip": inner_zip})})
    expected = [("s1", "marked", FULL_SCORES), ("s2", "marked", FULL_SCORES)]
    assert [grading.get_row(name) for name in grading.rows] == expected
    assert "all.ZIP/s2.zip/work/hw.ipynb" in grading.rows
    assert "draft.ipynb" in capsys.readouterr().out


def test_grading_reports_oversized_file(grade_files, monkeypatch):
    monkeypatch.setattr("teaching.marks.files.MAX_FILE_BYTES", 1000)
    grading = grade_files({"a.zip": build_zip({"a.ipynb": b" " * 1001})}, sheet_number=1)
    assert "larger than" in grading.rows["a.zip/a.ipynb"]["note"]


def test_grading_executes_no_student_code(grade_files, tmp_path):
    sentinel = tmp_path / "ran"
    student = Student("s1").run().edit_cell("homework.summary()", f"open({str(sentinel)!r}, 'w')")
    assert grade_files(student).get_row() == ("s1", "marked", FULL_SCORES)
    assert not sentinel.exists()


def test_regrading_preserves_earlier_results(grade_files):
    first_run = grade_files(Student("s1").run())
    (first_run.output_directory / "marks.csv").write_text("typed in")
    assert grade_files({}).output_directory != first_run.output_directory
    assert (first_run.output_directory / "marks.csv").read_text() == "typed in"


def test_grading_requires_sheet_number_on_tie(grade_files):
    with pytest.raises(SystemExit, match="SHEET=1"):
        grade_files(
            {"a.ipynb": Student("s1").run(), "b.ipynb": Student("s1", sheet_number=2).run()}
        )
    assert grade_files({}, sheet_number=2).get_row("b.ipynb") == ("s1", "marked", FULL_SCORES)


def test_results_escape_student_text(grade_files):
    text = "=1+1, <b>bold</b> & 7 €"
    grading = grade_files(Student("../=a1").type_written_answer(text).run())
    assert grading.rows["a.ipynb"]["answer 5"] == f"'{text}"
    assert "<b>bold" not in (grading.output_directory / "written.html").read_text("utf-8")
    assert "Marks: 4 of 4" in grading.read_feedback()


def test_grading_reads_format_1_sample(grade_files):
    sample = (ROOT / "tests" / "teaching" / "handed-in-format-1.json").read_bytes()
    assert "homework_record" in str(json.loads(sample))
    grading = grade_files(sample)
    # Its parameter spaces are older than sheet1.py's, and no other submission has them.
    assert grading.get_row() == ("lab-2", "other ranges", ["1", "0.5", "1", "1"])
    assert grading.rows["a.ipynb"]["answer 5"] == "With many flips, they agree."


def test_documented_sheet_can_be_generated_and_graded(grade_files, tmp_path):
    (tmp_path / "sheet1.py").write_text(read_documented_example("grading.md"))
    write_notebook(
        1, private_directory=tmp_path, output_directory=tmp_path, seed_word=NON_DEFAULT_SEED_WORD
    )
    student = Student(
        "s1", seed_word=NON_DEFAULT_SEED_WORD, sheet=load_content(tmp_path / "sheet1.py", "SHEET")
    )
    student.edit_cell("= ...", "= lib.Beta(1, b).update(lost, lost + kept).mean()")
    row = grade_files(student.run()).rows["a.ipynb"]
    assert (row["status"], row["total of 1"]) == ("marked", "1")
