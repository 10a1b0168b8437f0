"""Write marks.csv (the grades, escaped for spreadsheets) and each student's feedback file.

A sheet is a homework problem set. An InWords problem has a written answer, graded manually.
"""

import csv
import re
from collections.abc import Collection
from itertools import count
from pathlib import Path
from textwrap import TextWrapper

from teaching.homework.problem import InWords, Problem, Sheet
from teaching.marks.submission import Submission

# Text that a spreadsheet converts to a formula, an error, a boolean, a number, a date or a time.
FORMULA_PREFIX = r"[=+\-@]"
MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?)"
)
NUMBER_OR_TIME = r"[\W\d]+(\de[+-]?\d{1,3}|[ap]m)?|\de[+-]?\d{1,3}"
DATE = rf"(\d\d?\W*)?{MONTH}(\W*(\d\d?|\d{{4}}))?(\W+\d+)?"
CONVERTIBLE_PATTERN = re.compile(rf"#.*|true|false|(?=.*\d)({NUMBER_OR_TIME}|{DATE})", re.I)
MAX_CONVERTIBLE_LENGTH = 39  # Longer text is not matched, which bounds the pattern's backtracking.
MAX_CELL_LENGTH = 32_000  # Excel's limit is 32,767 characters.
SAFE_INTEGER_PATTERN = re.compile(r"[1-9][0-9]{0,10}")  # Excel shows 12 digits as 1.2E+11.
# Breaking a long word takes time quadratic in its length.
LINE_WRAPPER = TextWrapper(
    80, subsequent_indent="      ", break_long_words=False, break_on_hyphens=False
)


def escape_cell(value: str) -> str:
    """Prefix `value` with an apostrophe if a spreadsheet would evaluate or convert it."""
    if len(value) > MAX_CELL_LENGTH:
        value = f"{value[:MAX_CELL_LENGTH]} [truncated]"
    text = " ".join("".join(char if char.isprintable() else " " for char in value).split())
    # In some locales a semicolon starts a new cell, even inside quotes.
    text = re.sub(rf';(?=[ "]*{FORMULA_PREFIX})', ";'", text)
    is_convertible = len(text) <= MAX_CONVERTIBLE_LENGTH and CONVERTIBLE_PATTERN.fullmatch(text)
    is_altered = is_convertible and not SAFE_INTEGER_PATTERN.fullmatch(text)
    return f"'{text}" if is_altered or re.match(FORMULA_PREFIX, text) else text


def write_csv(path: Path, rows: list[list[str]]) -> None:
    # Excel needs the byte order mark to detect UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def choose_output_directory(source: Path) -> Path:
    """Return an unused path beside `source`. Earlier results may contain manual edits."""
    stem = source.stem if source.is_file() else source.name
    names = (f"{stem}-marks-{suffix}" if suffix > 1 else f"{stem}-marks" for suffix in count(1))
    return next(source.parent / name for name in names if not (source.parent / name).exists())


def write_results(
    output_directory: Path, sheet: Sheet, sheet_number: int, submissions: list[Submission]
) -> None:
    (output_directory / "feedback").mkdir(parents=True)
    header = ["id", "status", *[f"problem {number}" for number in sheet.get_problems_by_number()]]
    # The written problems that the instructor has begun to grade. An automatic 0 does not count.
    graded_numbers = {
        number
        for submission in submissions
        for number, text in submission.written_answers.items()
        if number in submission.scores and (text or submission.scores[number])
    }
    header += [f"total of {compute_max_total(sheet, graded_numbers):g}", "note", "file", "feedback"]
    rows = [header + [f"answer {number}" for number in sheet.get_problems_by_number(InWords)]]
    for row_number, submission in enumerate(submissions, start=1):
        safe_id = re.sub(r"[^\w-]+", "-", submission.student_id)[:40].strip("-")
        feedback_path = (
            output_directory / "feedback" / f"{safe_id or 'unknown'}-{row_number:03}.txt"
        )
        feedback = format_feedback(sheet, sheet_number, submission)
        feedback_path.write_text(feedback, encoding="utf-8", errors="replace")
        rows.append(build_row(sheet, submission, feedback_path.name))
    write_csv(output_directory / "marks.csv", rows)


def build_row(sheet: Sheet, submission: Submission, feedback_filename: str) -> list[str]:
    scores = [submission.scores.get(number) for number in sheet.get_problems_by_number()]
    scores.append(submission.total)
    score_cells = ["" if score is None else f"{score:g}" for score in scores]
    status_notes = " ".join(submission.statuses.values())
    texts = [status_notes, submission.filename, feedback_filename]
    for number in sheet.get_problems_by_number(InWords):
        texts.append(submission.written_answers.get(number, ""))
    status = ", ".join(submission.statuses) or "marked"
    return [escape_cell(submission.student_id), status, *score_cells, *map(escape_cell, texts)]


def compute_max_total(sheet: Sheet, graded_numbers: Collection[int]) -> float:
    """Sum the points of the automatic problems, and of the written ones in `graded_numbers`."""
    return sum(
        problem.points
        for number, problem in sheet.get_problems_by_number().items()
        if isinstance(problem, Problem) or number in graded_numbers
    )


def format_feedback(sheet: Sheet, sheet_number: int, submission: Submission) -> str:
    lines = [f"Homework {sheet_number}: {sheet.title}", f"Id: {submission.student_id or 'none'}"]
    if submission.total is None:
        reasons = ", ".join(submission.statuses)
        return "\n".join([*lines, "", f"{submission.filename} could not be marked: {reasons}.", ""])
    lines.append(f"Marks: {submission.total:g} of {compute_max_total(sheet, submission.scores):g}")
    for number, problem in sheet.get_problems_by_number().items():
        details = submission.feedback.get(number, []).copy()
        if number in submission.scores:
            details.insert(0, f"Mark: {submission.scores[number]:g} of {problem.points:g}")
        if submission.written_answers.get(number) == "":
            details.append("Not answered.")
        elif number not in submission.scores:
            details.append("Your instructor marks this.")
        if comment := submission.comments.get(number):
            details += f"Comment: {comment}".splitlines()
        lines += ["", f"Problem {number}: {problem.title}", *[f"  {line}" for line in details]]
    return "\n".join(map(LINE_WRAPPER.fill, lines)) + "\n"
