"""The grader's checks of ids and sampled parameters, its scores, and parsing of written answers.

An InWords problem has a written (free-text) answer. `lms_id` is from a learning management system.
The example parameters are those that an empty student id seeds.
A Problem's `numbers` is its parameter space, and `cases` has one per call of a student's function.
"""

import json
from dataclasses import replace
from functools import partial

import pytest
from nbformat.v4 import new_markdown_cell, new_raw_cell

from teaching.draws import OneOf
from teaching.homework.problem import Answer, InWords, Problem, Sheet
from teaching.homework.sheet_files import DEFAULT_SEED_WORD
from teaching.marks.files import SubmittedFile
from teaching.marks.grader import Grader
from teaching.marks.id_checks import flag_ids
from teaching.marks.parameter_spaces import parse_parameter_spaces
from teaching.marks.results import format_feedback, write_results
from teaching.marks.submission import Submission, parse_record, parse_submission
from tests.teaching.helpers import FREE_TEXT_PROBLEM, SHEETS, Student

VALUE_PROBLEM = Problem(
    title="ratio",
    statement="Divide.",
    answers=[
        Answer("ratio", "number", lambda params: params.a / params.b),
        Answer("total", "whole number", lambda params: params.a + params.b),
    ],
    numbers={"a": range(100, 900), "b": OneOf(7, 11, 13)},
    solution="ratio = a / b\ntotal = a + b",
    points=3,
)
FUNCTION_PROBLEM = Problem(
    title="halve",
    statement="Halve.",
    answers=[Answer("halve", "number", lambda params: params.value / 2)],
    cases=[{"value": range(10, 99)}],
    solution="def halve(value):\n    return value / 2",
)
SHEET = Sheet(
    "sums", introduction="", problems=[VALUE_PROBLEM, FUNCTION_PROBLEM, FREE_TEXT_PROBLEM]
)
SHEET_NUMBER = 1
FULL_SCORES = {1: 3, 2: 1}  # points by problem number
build_grader = partial(Grader, sheet_number=SHEET_NUMBER, seed_word=DEFAULT_SEED_WORD)


def replace_parameter_space(**numbers):
    return replace(SHEET, problems=[replace(VALUE_PROBLEM, numbers=numbers), *SHEET.problems[1:]])


def parse_student_file(student, **fields):
    return replace(parse_submission(SubmittedFile("homework-1.ipynb", bytes(student))), **fields)


def grade_all(submissions, sheet=SHEET):
    build_grader(sheet).grade_all(submissions)
    return [(list(submission.statuses), submission.scores) for submission in submissions]


def build_submission(student_id, sheet=SHEET, **fields):
    return parse_student_file(Student(student_id, sheet=sheet).run(), **fields)


def test_grader_credits_submitter_of_classmate_id():
    submissions = [
        build_submission("Ann", lms_id="1", roster_ids=["ann", "1001"]),
        build_submission("ann", lms_id="2", roster_ids=["bob"]),
        build_submission("cy", lms_id="3", roster_ids=["CY"]),
        build_submission("cy", lms_id="3", roster_ids=["CY"]),
        build_submission("", lms_id="4", roster_ids=["di"]),
    ]
    statuses = [["shared id"], ["shared id", "id mismatch"], [], [], ["no id"]]
    assert grade_all(submissions) == [(status, FULL_SCORES) for status in statuses]


def test_grader_credits_known_submitter_who_corrected_id():
    student = Student("bbo", sheet=SHEET).run().edit_cell("'bbo'", "'bob'")
    submission = parse_student_file(student, lms_id="2", roster_ids=["bob"])
    assert grade_all([submission]) == [(["id mismatch"], FULL_SCORES)]


def test_flag_ids_ignores_roster_with_another_id_type():
    submissions = [
        Submission("a", student_id=f"900{digit}", lms_id=digit, roster_ids=[f"u{digit}"])
        for digit in "012345"
    ]
    submissions[0].student_id = "u1"
    flag_ids(submissions)
    statuses = [list(submission.statuses) for submission in submissions]
    assert statuses == [["id mismatch"], [], [], [], [], []]


@pytest.mark.parametrize(
    ("ids_by_filename", "expected"),
    [
        ({"s1234.ipynb": "s4321"}, ["s4321"]),
        ({"student01.ipynb": "student02"}, ["student02"]),
        ({"ann.ipynb": "bob", "homework-1.ipynb": "ann"}, ["bob"]),
        ({"hw_ann_x.ipynb": "ann", "hw_bob_x.ipynb": "bob", "hw_cy_x.ipynb": "di"}, ["di"]),
        ({"smithjo_11_1": "jsmith", "brownal_12_2": "abrown", "leecy_13_3": "dking"}, ["dking"]),
        ({"Ann.ipynb": "ann", "bob.ipynb": "BOB", "homework-1-my-work (2).ipynb": "cy"}, []),
        ({"leeann_4021_7001_a.ipynb": "1234", "kingbo_4022_7002_a.ipynb": "1235"}, []),
    ],
)
def test_flag_ids_detects_contradicting_filename(ids_by_filename, expected):
    submissions = [
        Submission(filename, student_id=student_id)
        for filename, student_id in ids_by_filename.items()
    ]
    flag_ids(submissions)
    flagged = [submission for submission in submissions if "id mismatch" in submission.statuses]
    assert [submission.student_id for submission in flagged] == expected


def test_grader_trusts_parameter_spaces_common_in_class():
    edited_sheet = replace_parameter_space(a=1, b=1)
    current_sheet = replace_parameter_space(a=range(1000, 2000), b=17)
    current_spaces = [{"value": range(100, 200)}, {"value": 0}]
    current_sheet.problems[1] = replace(FUNCTION_PROBLEM, cases=current_spaces)
    submissions = [build_submission(f"s{index}") for index in range(7)]
    submissions[0].parameter_spaces.clear()
    submissions.append(build_submission("late", current_sheet))
    submissions += [build_submission("x", edited_sheet), build_submission("y", edited_sheet)]
    expected = [([], FULL_SCORES)] * 8 + [(["other ranges"], FULL_SCORES)] * 2
    assert grade_all(submissions, current_sheet) == expected


def test_grader_rejects_params_outside_known_spaces():
    submission = build_submission("s1")
    submission.records[1] = build_submission("s1", replace_parameter_space(a=1, b=1)).records[1]
    assert grade_all([submission]) == [(["wrong numbers"], {1: 0, 2: 1})]


@pytest.mark.parametrize(
    ("numbers", "statuses"),
    [
        ({"a": 10**12, "b": 1}, ["wrong numbers"]),
        ({"a": 1, "b": 0}, ["other ranges", "another sheet"]),
    ],
)
def test_grader_flags_params_outside_domain_of_formula(numbers, statuses):
    student = Student("s1", sheet=replace_parameter_space(**numbers)).edit_cell("/ b", "")
    assert grade_all([parse_student_file(student.run())]) == [(statuses, {1: 0, 2: 1})]


def test_parse_record_rejects_params_that_are_not_a_dict():
    # "homework_record" is the format version, and "word" is the seed word.
    fields = {"homework_record": 1, "sheet": 1, "word": "", "id": "", "problem": 1, "title": ""}
    fields |= {"cases": [1], "answers": {}, "cell": "", "time": 0}
    with pytest.raises(TypeError):
        parse_record(json.dumps(fields), source_hash="")


@pytest.mark.parametrize("cases", ["print(1)", "[range(", "[" * 500, "[OneOf(*x)]"])
def test_parse_parameter_spaces_skips_other_expressions(cases):
    assert parse_parameter_spaces(f"    1: {{'title': 'a', 'cases': {cases}}},") == {}


@pytest.mark.parametrize(
    ("ratio_error", "expected"),
    [(0, (["example numbers"], FULL_SCORES)), (0.5, ([], {1: 0, 2: 1}))],
)
def test_grader_credits_values_for_example_params(ratio_error, expected):
    (example,) = build_grader(SHEET).sample_param_sets(
        VALUE_PROBLEM.parameter_spaces, student_id="", problem_number=1
    )
    student = Student("s1", sheet=SHEET)
    student.edit_cell("a / b", "{a} / {b} + {0}".format(ratio_error, **example))
    student.edit_cell("a + b", "{a} + {b}".format(**example))
    assert grade_all([parse_student_file(student.run())]) == [expected]


def test_grader_credits_work_run_before_id():
    student = Student("", sheet=SHEET).run().edit_cell("sign('')", "sign('s1')")
    assert grade_all([parse_student_file(student)]) == [(["example numbers"], FULL_SCORES)]


@pytest.mark.parametrize("new_cell", [new_markdown_cell, new_raw_cell])
@pytest.mark.parametrize("index", [-3, -2, 99])  # -3 is the written answer's cell; 99 appends.
def test_written_answer_is_read_from_added_cell(new_cell, index):
    student = Student("s1", with_solutions=False, sheet=SHEET).run()
    student.notebook.cells.insert(index, new_cell("## Problem 3: mine\nIt is *so*."))
    student.notebook.cells.insert(6, new_cell("A note on problem 1."))
    assert parse_student_file(student).get_written_answer(3) == "## Problem 3: mine\nIt is *so*."


@pytest.mark.parametrize("index", [-4, -3])  # the question's cell and the answer's
def test_written_answer_is_read_from_end_of_sheet_cell(index):
    student = Student("s1", with_solutions=False, sheet=SHEET).run()
    student.notebook.cells[index].source += "\n\nIt is so."
    assert parse_student_file(student).get_written_answer(3) == "It is so."


@pytest.mark.parametrize(
    "source", ["It is so.", 'answer = r"""It is so."""\nhomework.record(3, a)']
)
def test_written_answer_is_read_from_converted_cell(source):
    student = Student("s1", with_solutions=False, sheet=SHEET).run()
    student.notebook.cells[-3] = new_markdown_cell(source)
    assert parse_student_file(student).get_written_answer(3) == "It is so."


@pytest.mark.parametrize("with_solutions", [False, True])
def test_written_answer_excludes_sheet_text(with_solutions):
    for sheet_number, sheet in SHEETS.items():
        submission = parse_student_file(Student("s1", sheet_number, with_solutions))
        assert not any(map(submission.get_written_answer, sheet.get_problems_by_number(InWords)))


@pytest.mark.parametrize("source", ["homework.sign('McA 1')", "me = 'McA1'\nhomework.sign(me)"])
def test_parse_submission_preserves_id_capitals(source):
    student = Student("", sheet=SHEET).edit_cell("homework.sign('')", source)
    submission = parse_student_file(student.run())
    assert grade_all([submission]) == [([], FULL_SCORES)]
    assert submission.student_id == "McA1"


def test_feedback_abbreviates_long_value():
    student = Student("s1", sheet=SHEET).edit_cell("a / b", "'x' * 5000")
    submission = parse_student_file(student.run())
    assert grade_all([submission]) == [([], {1: 1.5, 2: 1})]
    assert len(format_feedback(SHEET, SHEET_NUMBER, submission)) < 1000


def test_results_include_points_and_written_grade(tmp_path):
    submission = build_submission("s1")
    grade_all([submission])
    submission.written_answers[3] = "Because."
    assert "Marks: 4 of 4" in format_feedback(SHEET, SHEET_NUMBER, submission)
    submission.scores[3], submission.comments[3] = 1.5, "Say why."
    write_results(tmp_path, SHEET, SHEET_NUMBER, [submission])
    header, row = (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()
    assert header.split(",")[5] == "total of 6"
    assert row.startswith("s1,marked,3,1,1.5,5.5,")
    feedback = (tmp_path / "feedback" / "s1-001.txt").read_text("utf-8")
    for text in ["Marks: 5.5 of 6", "Mark: 3 of 3", "Mark: 1.5 of 2\n  Comment: Say why."]:
        assert text in feedback
