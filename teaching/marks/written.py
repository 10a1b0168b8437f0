"""Write the page for manual grading of written answers, and apply the grades that it saves.

A written answer is the free text for an InWords problem, whereas a Problem is graded automatically.
A saved grade's id is a prefix, which encodes the problem and the student, followed by a hash of the
answer's text.
"""

import glob
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from teaching.homework.problem import InWords, Problem, Sheet
from teaching.marks.submission import PARSE_ERRORS, Submission
from teaching.templating import write_page

GRADES_FORMAT_VERSION = 1
GRADES_FILENAME = "homework-{sheet_number}-written.json"


@dataclass(frozen=True)
class SavedGrade:
    """`credit` is a fraction of the problem's points, and `time` is that of the last edit."""

    credit: float | None
    comment: str
    time: float

    def __post_init__(self) -> None:
        if self.credit is not None and not 0 <= self.credit <= 1:
            raise ValueError(f"credit must be from 0 to 1, not {self.credit}")
        if not isinstance(self.comment, str) or not isinstance(self.time, int | float):
            raise TypeError("comment must be a string, and time a number")


@dataclass(frozen=True)
class GradesFile:
    """`comments` are the reusable comments, and `time` is that of their last edit."""

    grades: dict[str, SavedGrade]
    comments: list[str]
    time: float


@dataclass(frozen=True)
class WrittenAnswer:
    """`grade_ids` match grades of this text; the prefixes also match grades of older versions."""

    problem_number: int
    text: str
    grade_ids: list[str]
    grade_id_prefixes: list[str]


def list_written_answers(
    submissions: list[Submission],
) -> Iterator[tuple[Submission, WrittenAnswer]]:
    id_counts = Counter(submission.normalized_id for submission in submissions)
    for submission in submissions:
        student_id = submission.normalized_id
        # The page saves under the first id: the learning management system's ("platform"), if
        # known. The id that the student typed finds grades that were saved before it was known.
        candidates = [("platform", submission.lms_id), ("id", student_id)]
        ids = [(id_type, value) for id_type, value in candidates if value]
        ids = ids or [("file", submission.filename)]
        for number, text in submission.written_answers.items():
            prefixes = {id_type: json.dumps([number, id_type, value]) for id_type, value in ids}
            normalized_text = " ".join(text.split()).encode(errors="replace")
            text_hash = hashlib.sha256(normalized_text).hexdigest()[:12]
            grade_ids = [prefix + text_hash for prefix in prefixes.values()]
            if id_counts[student_id] > 1:  # the prefix could match a classmate's grade
                prefixes.pop("id", None)
            yield submission, WrittenAnswer(number, text, grade_ids, list(prefixes.values()))


def load_grades_file(grades_path: Path, sheet: Sheet) -> GradesFile:
    """Return the latest grades and reusable comments in `grades_path` and its copies.

    A browser saves a second download as "name (1).json", so the first may be out of date.
    """
    entries = []
    comments_by_time: dict[float, list[str]] = {0: []}
    pattern = f"{glob.escape(grades_path.stem)}*{grades_path.suffix}"
    for copy_path in sorted(grades_path.parent.glob(pattern)):
        try:
            fields = json.loads(copy_path.read_bytes())
            if (version := fields["written_grades"]) != GRADES_FORMAT_VERSION:
                raise ValueError(f"its format is {version}, not {GRADES_FORMAT_VERSION}")
            if fields["sheet"] != sheet.title:
                raise ValueError(f"its sheet is {fields['sheet']!r}, not {sheet.title!r}")
            for grade_id, grade_fields in fields["grades"].items():
                entries.append((grade_id, SavedGrade(**grade_fields)))
            comments_by_time[float(fields["time"])] = list(map(str, fields["comments"]))
        except (*PARSE_ERRORS, OSError) as error:
            raise SystemExit(
                f"Cannot load written grades from {copy_path} ({type(error).__name__}: {error}). "
                "Move that file away, and save the grades again from written.html."
            ) from error
    entries.sort(key=lambda entry: entry[1].time)
    latest_time = max(comments_by_time)
    return GradesFile(dict(entries), comments_by_time[latest_time], latest_time)


def find_saved_grade(
    grades: dict[str, SavedGrade], answer: WrittenAnswer
) -> tuple[SavedGrade | None, bool]:
    """Return the latest grade, and whether the text has changed since. written.js does the same."""
    prefixes = tuple(answer.grade_id_prefixes)
    exact_ids = [grade_id for grade_id in answer.grade_ids if grade_id in grades]
    grade_ids = exact_ids or [grade_id for grade_id in grades if grade_id.startswith(prefixes)]
    matches = [grades[grade_id] for grade_id in grade_ids]
    grade = max(matches, key=lambda grade: grade.time, default=None)
    return grade, grade is not None and not exact_ids


def is_manually_gradable(submission: Submission, sheet: Sheet) -> bool:
    """Return False if automatic grading failed, since the total would then be incomplete."""
    return bool(submission.scores) or not sheet.get_problems_by_number(Problem)


def apply_written_grades(submissions: list[Submission], sheet: Sheet, grades_path: Path) -> None:
    """Fill in `scores` and `comments` from the saved grades, if any. A blank answer scores 0."""
    grades = load_grades_file(grades_path, sheet).grades
    problems = sheet.get_problems_by_number(InWords)
    for submission, answer in list_written_answers(submissions):
        if not is_manually_gradable(submission, sheet):
            continue
        number = answer.problem_number
        grade, is_changed = find_saved_grade(grades, answer)
        if grade and grade.comment.strip():
            submission.comments[number] = grade.comment.strip()
        if grade and grade.credit is not None:
            submission.scores[number] = round(grade.credit * problems[number].points, 2)
            if is_changed:
                note = f"Problem {number} changed after it was graded. Check it in written.html."
                submission.add_status("answer changed", note)
        elif not answer.text:
            submission.scores[number] = 0


def write_grading_page(
    output_directory: Path,
    sheet: Sheet,
    sheet_number: int,
    submissions: list[Submission],
    grades_path: Path,
) -> None:
    """Write written.html, with the grades already saved at `grades_path`, if any."""
    problems = sheet.get_problems_by_number(InWords)
    answers: list[dict[str, Any]] = [
        asdict(answer)
        | {
            "studentLabel": submission.student_name or submission.student_id or "No id",
            "filename": submission.filename,
            "statuses": [status for status in submission.statuses if status != "answer changed"],
            "is_manually_gradable": is_manually_gradable(submission, sheet),
            "points": problems[answer.problem_number].points,
        }
        for submission, answer in list_written_answers(submissions)
    ]
    answers.sort(key=lambda answer: answer["problem_number"])
    page_data = {
        "format": GRADES_FORMAT_VERSION,
        "sheet": sheet.title,
        "filename": GRADES_FILENAME.format(sheet_number=sheet_number),
        "answers": answers,
        **asdict(load_grades_file(grades_path, sheet)),
    }
    context = {"problems": problems, "sheet_number": sheet_number, "grades_path": grades_path}
    write_page(output_directory / "written.html", "written.html", page_data=page_data, **context)
