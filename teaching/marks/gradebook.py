"""Match submissions to the students of a learning management system (LMS), and export grades.

A sheet is a homework problem set. A written answer is free text, which is graded manually.
`roster_ids` are a student's identifiers in the LMS export, such as a login and an email address.
"""

import zipfile
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from teaching.homework.problem import Sheet
from teaching.marks.lms import LMS, NUMBER_PATTERN, Student, Upload
from teaching.marks.results import escape_cell, format_feedback, write_csv
from teaching.marks.submission import Submission

# The statuses of students.csv, in the order in which they are printed.
STATUS_HEADINGS = {
    "missing": "No submission; cell unchanged",
    "not graded": "No file could be graded; cell unchanged",
    "awaiting written": "Written answer not graded yet; cell unchanged",
    "kept": "The export has another grade, which is kept (OVERWRITE=id,id replaces it)",
    "late": "Late; no penalty applied",
    "resubmitted": "Several files; the latest that can be graded counts",
    "check": "Graded, with a note",
    "not in roster": "Files that match no student; not in the gradebook",
}
MAX_UNGRADED_NAMES = 10  # Beyond this, only the number of ungraded written answers is printed.
# With these statuses, a score of 0 or none may not reflect the student's answers. The last two
# mean that the problems' parameters came from another seed word, or do not match the typed id.
UNGRADABLE_STATUSES = {"damaged", "never run", "another sheet", "another word", "wrong numbers"}


def is_gradable(submission: Submission) -> bool:
    """Return whether the automatic scores can go to the gradebook without a review."""
    # Automatic grading ran, since there is feedback, but it found no answer to grade.
    has_no_answers = bool(submission.feedback) and not submission.answer_grades
    is_rejected = has_no_answers or not UNGRADABLE_STATUSES.isdisjoint(submission.statuses)
    return submission.is_readable and not is_rejected


class Attempt(NamedTuple):
    upload: Upload
    submission: Submission

    @property
    def sort_key(self) -> tuple[bool, int, float]:
        """Sort by gradability, upload order and last run. The last attempt counts."""
        run_times = [record.timestamp for record in self.submission.records.values()]
        return is_gradable(self.submission), self.upload.sequence_number, max(run_times, default=0)


@dataclass
class StudentResult:
    """A row of students.csv. `new_grade` is empty if the gradebook cell stays unchanged."""

    id: str
    name: str
    statuses: dict[str, str] = field(default_factory=dict)
    new_grade: str = ""
    feedback_file: tuple[str, bytes] | None = None


class Gradebook:
    """Call `select_final_submissions` after automatic grading, and `write_files` last."""

    def __init__(
        self, lms: LMS, submissions: list[Submission], overwrite_ids: Collection[str]
    ) -> None:
        """Find each submission's student. `overwrite_ids` has LMS ids, or "all"."""
        if unknown_ids := sorted({*overwrite_ids} - {"all", *lms.students}):
            raise SystemExit(f"OVERWRITE must be 'all' or ids in the export, not {unknown_ids}.")
        self.lms = lms
        self.overwrite_ids = lms.students.keys() if "all" in overwrite_ids else overwrite_ids
        self.attempts: dict[str, list[Attempt]] = defaultdict(list)
        self.unmatched: list[Submission] = []
        for submission in submissions:
            if not (upload := lms.find_upload(submission.filename)):
                submission.add_status("not in roster", "Its filename matches no student.")
                self.unmatched.append(submission)
                continue
            student = lms.students[upload.lms_id]
            submission.lms_id, submission.student_name = student.id, student.name
            usernames = [roster_id.partition("@")[0] for roster_id in student.roster_ids]
            submission.roster_ids = {*student.roster_ids, *usernames} - {""}
            self.attempts[student.id].append(Attempt(upload, submission))
        if not self.attempts:
            raise SystemExit(
                f"No filename matches a student in {lms.export.path}, an export from "
                f"{type(lms).__name__}. Use the platform's download of the same assignment, "
                "with its filenames unchanged, and with anonymous and group grading off."
            )

    def select_final_submissions(self) -> list[Submission]:
        """Return the submission that counts for each student, and those that match no student."""
        for attempts in self.attempts.values():
            attempts.sort(key=lambda attempt: attempt.sort_key)
            note = f"{attempts[-1].submission.filename} counts instead."
            for attempt in attempts[:-1]:
                attempt.submission.add_status("superseded", note)
            # Two downloads of one assignment contain the same attempt twice.
            distinct = {(attempt.upload.name, attempt.sort_key): attempt for attempt in attempts}
            attempts[:] = distinct.values()
        return [attempts[-1].submission for attempts in self.attempts.values()] + self.unmatched

    def build_result(self, student: Student, sheet: Sheet, sheet_number: int) -> StudentResult:
        result = StudentResult(student.id, student.name)
        exported_grade = student.grade_cell.value
        if student.id not in self.attempts:
            result.statuses["missing"] = exported_grade and f"The export has {exported_grade}."
            return result
        *superseded, final_attempt = self.attempts[student.id]
        submission, upload = final_attempt.submission, final_attempt.upload
        if late_note := upload.late_note or student.late_note:
            result.statuses["late"] = late_note
        if superseded:
            descriptions = "; ".join(
                describe_submission(attempt.submission) for attempt in superseded
            )
            result.statuses["resubmitted"] = f"Counted: {submission.filename}. Not: {descriptions}."
        notes = " ".join(submission.statuses.values())
        feedback = format_feedback(sheet, sheet_number, submission)
        feedback = feedback.encode(errors="replace").decode()  # replaces lone surrogates

        problems = sheet.get_problems_by_number()
        if not is_gradable(submission):
            result.statuses["not graded"] = notes
            if submission.total is None:
                result.feedback_file = self.lms.build_feedback_file(upload, feedback)
            return result
        unscored_numbers = problems.keys() - submission.scores.keys()
        is_pending = any(problems[number].points for number in unscored_numbers)
        if is_pending or "answer changed" in submission.statuses:
            result.statuses["awaiting written"] = notes
            return result

        if notes:
            result.statuses["check"] = notes
        sheet_points = sum(problem.points for problem in problems.values())
        max_grade = self.lms.grade_column.max_grade
        grade = scale_grade(sum(submission.scores.values()), sheet_points, max_grade)
        is_replaceable = student.id in self.overwrite_ids and NUMBER_PATTERN.search(exported_grade)
        if self.lms.is_placeholder(exported_grade) or is_replaceable:
            result.new_grade = grade
            if max_grade:
                feedback += f"\nIn the gradebook: {grade} of {max_grade}\n"
            result.feedback_file = self.lms.build_feedback_file(upload, feedback)
        elif not is_same_grade(exported_grade, grade):
            result.statuses["kept"] = f"The export has {exported_grade}; this run gives {grade}."
        return result

    def write_files(self, output_directory: Path, sheet: Sheet, sheet_number: int) -> str:
        """Write the export with new grades, feedback.zip and students.csv, and return a report."""
        export, students = self.lms.export, self.lms.students
        results = [self.build_result(student, sheet, sheet_number) for student in students.values()]
        graded = [result for result in results if result.new_grade]
        grades = {students[result.id].grade_cell: result.new_grade for result in graded}
        # Blackboard names a tab-separated export .xls.
        filename = "gradebook.xls" if export.path.suffix.lower() == ".xls" else "gradebook.csv"
        (output_directory / filename).write_bytes(export.replace_cells(grades))
        with zipfile.ZipFile(
            output_directory / "feedback.zip", "w", zipfile.ZIP_DEFLATED
        ) as archive:
            for result in results:
                if result.feedback_file:
                    archive.writestr(*result.feedback_file)

        for submission in self.unmatched:
            name = submission.student_id or "No id"
            statuses = {"not in roster": describe_submission(submission)}
            results.append(StudentResult(id="", name=name, statuses=statuses))
        header = ["platform id", "name", "new grade", "status", "note"]
        write_csv(output_directory / "students.csv", [header, *map(format_row, results)])
        column = self.lms.grade_column
        heading = (
            f"{filename}: {len(grades)} new grades for {len(students)} students, in the column "
            f"{column.title!r} (maximum {column.max_grade or 'not given'})"
        )
        return "\n".join([heading, *format_status_lists(results)])


def format_row(result: StudentResult) -> list[str]:
    status, note = ", ".join(result.statuses), " ".join(result.statuses.values())
    identity = map(escape_cell, [result.id, result.name])
    return [*identity, result.new_grade, status, escape_cell(note)]


def describe_submission(submission: Submission) -> str:
    outcome = f"score {sum(submission.scores.values()):g}" if submission.scores else "not gradable"
    return f"{submission.filename} ({outcome})"


def parse_number(text: str) -> float:
    return float(text.replace(",", "."))


def scale_grade(total: float, sheet_points: float, max_grade: str) -> str:
    """Scale `total` to the exported `max_grade`, and use its decimal separator."""
    if max_grade and parse_number(max_grade) and sheet_points:
        total = total / sheet_points * parse_number(max_grade)
    return f"{total:.2f}".replace(".", "," if "," in max_grade else ".")


def is_same_grade(exported_grade: str, grade: str) -> bool:
    """Compare at the precision of `exported_grade`, which may have fewer decimals."""
    if not (match := NUMBER_PATTERN.fullmatch(exported_grade)):
        return False
    difference = abs(parse_number(exported_grade) - parse_number(grade))
    return round(difference, 6) <= 0.5 / 10.0 ** len(match["decimals"] or "")


def format_status_lists(results: list[StudentResult]) -> list[str]:
    """Return lines that list the students under each status that occurs."""
    lines_by_status = defaultdict(list)
    for result in results:
        for status, note in result.statuses.items():
            id_suffix = f" ({result.id})" if result.id else ""
            line = f"  {result.name}{id_suffix}  {note}".rstrip()
            lines_by_status[status].append("".join(filter(str.isprintable, line)))
    lines = []
    for status, heading in STATUS_HEADINGS.items():
        if student_lines := lines_by_status[status]:
            lines.append(f"{heading}: {len(student_lines)}")
            if status != "awaiting written" or len(student_lines) <= MAX_UNGRADED_NAMES:
                lines += student_lines
    return lines
