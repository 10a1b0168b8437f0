"""Matching saved grades of written (free-text) answers to submissions.

Scores are keyed by problem number. `lms_id` is a student's id in a learning management system.
"""

import pytest

from teaching.marks.submission import Submission
from teaching.marks.written import apply_written_grades, list_written_answers
from tests.teaching.helpers import MINIMAL_SHEET, write_grades_file


def build_submission(student_id, text, **fields):
    fields = {"filename": "homework.ipynb", "scores": {1: 2}} | fields
    return Submission(student_id=student_id, written_answers={2: text}, **fields)


def save_grade(grades_path, submission, **fields):
    """Save half credit and the comment "Say why." under one of the written answer's lookup ids.

    `fields` override those of the JSON file, in which "written_grades" is the format version.
    """
    ((_, answer),) = list_written_answers([submission])
    write_grades_file(grades_path, MINIMAL_SHEET.title, answer.grade_ids[:1], **fields)


@pytest.fixture
def grades_path(tmp_path):
    return tmp_path / "homework-1-written.json"


@pytest.mark.parametrize(
    ("student_id", "text", "fields", "total", "statuses"),
    [
        ("ada", "Luck alone.", {"filename": "late.ipynb"}, 3, []),
        ("Ada", "Luck\n alone. ", {}, 3, []),
        ("ada", "Luck alone.", {"lms_id": "17"}, 3, []),
        ("ada", "Skill.", {}, 3, ["answer changed"]),
        ("adam", "Luck alone.", {}, 2, []),
        ("ada", "Luck alone.", {"scores": {}}, None, []),
    ],
)
def test_saved_grade_is_matched_by_student_and_text(
    grades_path, student_id, text, fields, total, statuses
):
    save_grade(grades_path, build_submission("ada", "Luck alone."))
    submission = build_submission(student_id, text, **fields)
    apply_written_grades([submission], MINIMAL_SHEET, grades_path)
    assert (submission.total, list(submission.statuses)) == (total, statuses)


@pytest.mark.parametrize(("owner_id", "classmate_id"), [("", ""), ("17", "18")])
def test_grade_ignores_classmate_with_same_typed_id(grades_path, owner_id, classmate_id):
    owner = build_submission("ada", "Luck.", lms_id=owner_id)
    classmate = build_submission("ada", "Skill.", lms_id=classmate_id)
    save_grade(grades_path, owner)
    apply_written_grades([classmate, owner], MINIMAL_SHEET, grades_path)
    assert (owner.scores, owner.comments) == ({1: 2, 2: 1}, {2: "Say why."})
    assert (classmate.scores, classmate.comments) == ({1: 2}, {})


def test_grade_comes_from_latest_edit_in_any_copy(grades_path):
    submission = build_submission("ada", "Luck.")
    for suffix, credit, time in [("", 0, 1), (" (1)", 0.25, 3), (" (2)", 1, 2)]:
        copy_path = grades_path.with_stem(grades_path.stem + suffix)
        save_grade(copy_path, submission, credit=credit, time=time)
    apply_written_grades([submission], MINIMAL_SHEET, grades_path)
    assert submission.scores[2] == 0.5


def test_missing_file_scores_only_blank_answers(grades_path):
    submissions = [build_submission("ada", ""), build_submission("bo", "Luck.")]
    apply_written_grades(submissions, MINIMAL_SHEET, grades_path)
    assert [submission.scores.get(2) for submission in submissions] == [0, None]


@pytest.mark.parametrize(
    "fields", [{"credit": 2}, {"sheet": "dice"}, {"written_grades": 2}, {"grades": []}]
)
def test_invalid_file_raises_error_with_filename(grades_path, fields):
    save_grade(grades_path, build_submission("ada", "Luck."), **fields)
    with pytest.raises(SystemExit, match=grades_path.name):
        apply_written_grades([], MINIMAL_SHEET, grades_path)
