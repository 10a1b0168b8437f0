"""Grade a directory, or a zip archive, of submissions for one homework sheet (problem set).

The roster is the gradebook export of a learning management system (LMS). The seed word is the
string from which, with their id, each student's parameters were drawn.
"""

# Uppercase names in messages, such as SHEET and DUE, are the variables of `make marks`.

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from statistics import multimode

from teaching.bank import CHAPTERS_DIRECTORY, PRIVATE_DIRECTORY
from teaching.homework.sheet_files import load_sheet, read_sheet_settings
from teaching.marks.files import IGNORED_PATH_PATTERN, find_submitted_files
from teaching.marks.gradebook import Gradebook
from teaching.marks.grader import Grader
from teaching.marks.lms import Blackboard, load_lms
from teaching.marks.results import choose_output_directory, write_results
from teaching.marks.submission import Submission, parse_submission
from teaching.marks.summary import write_summary
from teaching.marks.written import GRADES_FILENAME, apply_written_grades, write_grading_page


def load_submissions(source: Path) -> list[Submission]:
    if not source.exists():
        raise SystemExit(f"There is no directory or file at {source}.")
    submissions = []
    for file in find_submitted_files(source):
        if IGNORED_PATH_PATTERN.search(file.name):
            print(f"Ignored checkpoint or system file: {file.name!a}")
        elif not Blackboard.is_metadata_file(file.name):
            submissions.append(parse_submission(file))
    if not submissions:
        raise SystemExit(f"There are no submissions in {source}.")
    return submissions


def infer_sheet_number(submissions: list[Submission]) -> int:
    sheet_numbers = [submission.sheet_number for submission in submissions]
    most_common_sheets = multimode(filter(None, sheet_numbers))
    if len(most_common_sheets) != 1:
        raise SystemExit("Cannot infer the sheet number from the files. Set it, as in SHEET=1.")
    return most_common_sheets[0]


def grade_submissions(
    source: Path,
    sheet_number: int | None = None,
    seed_word: str = "",
    private_directory: Path = PRIVATE_DIRECTORY,
    notebook_directory: Path = CHAPTERS_DIRECTORY,
    *,
    roster: Path | None = None,
    column_name: str = "",
    due: datetime | None = None,
    overwrite_ids: Collection[str] = (),
) -> Path:
    """Write the results to a new directory beside `source`, and return its path."""
    lms = load_lms(roster, due) if roster else None
    submissions = load_submissions(source)
    sheet_number = sheet_number or infer_sheet_number(submissions)
    sheet, _ = load_sheet(sheet_number, private_directory, notebook_directory)
    seed_word = seed_word or read_sheet_settings(sheet_number, notebook_directory)["word"]
    gradebook = None
    if lms:
        filenames = [submission.filename for submission in submissions]
        lms.select_column(column_name, sheet_number, filenames)
        gradebook = Gradebook(lms, submissions, overwrite_ids)

    Grader(sheet, sheet_number, seed_word).grade_all(submissions)
    submissions.sort(
        key=lambda submission: (
            not submission.student_id,
            submission.normalized_id,
            submission.filename,
        )
    )
    final_submissions = gradebook.select_final_submissions() if gradebook else submissions
    # The path omits the name of `source`, so that a run on a newer download reuses the grades.
    grades_path = source.resolve().parent / GRADES_FILENAME.format(sheet_number=sheet_number)
    apply_written_grades(final_submissions, sheet, grades_path)

    output_directory = choose_output_directory(source.resolve())
    write_results(output_directory, sheet, sheet_number, submissions)
    write_grading_page(output_directory, sheet, sheet_number, final_submissions, grades_path)
    write_summary(output_directory, sheet, sheet_number, final_submissions)

    file_counts = Counter(
        status for submission in submissions for status in submission.statuses or ["marked"]
    )
    print(f"Homework {sheet_number}, with the word {seed_word!r}. Files: {len(submissions)}")
    for status, file_count in file_counts.most_common():
        print(f"{file_count:5} {status}")
    if "another word" in file_counts:  # The status of a file that used a different seed word.
        print("If the word changed after this sheet was assigned, set WORD= to the old one.")
    if gradebook:
        print(gradebook.write_files(output_directory, sheet, sheet_number))
    print(f"The results are in {output_directory}")
    if any(submission.has_ungraded_answers for submission in final_submissions):
        print(f"Grade the answers in written.html, save {grades_path}, and run this again.")
    return output_directory


def parse_path(text: str | Path) -> Path:
    return Path(text).expanduser()


def parse_deadline(text: str) -> datetime:
    try:
        return datetime.strptime(text, "%Y-%m-%dT%H:%M")
    except ValueError:
        raise SystemExit(f"DUE must have the form 2027-01-15T23:59, not {text!r}.") from None


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m teaching.marks", description=__doc__)
    parser.add_argument("source", help="directory or zip archive of submissions")
    parser.add_argument("--sheet", type=int, help="default: the most common sheet in the files")
    parser.add_argument("--word", default="", help="default: the sheet's current seed word")
    parser.add_argument("--private", default=PRIVATE_DIRECTORY, help="directory of sheetN.py")
    parser.add_argument("--roster", type=parse_path, help="Canvas, Moodle or Blackboard export")
    parser.add_argument("--column", default="", help="title or id of the assignment's column")
    parser.add_argument("--due", type=parse_deadline, help="for Blackboard: 2027-01-15T23:59")
    parser.add_argument("--overwrite", default="", help="grades to replace: all, or id,id,...")
    args = parser.parse_args()
    if not args.source:
        raise SystemExit("FOLDER is required, as in: make marks FOLDER=~/homework-1")
    if not args.roster and (args.column or args.due or args.overwrite):
        raise SystemExit("COLUMN, DUE and OVERWRITE require ROSTER.")
    grade_submissions(
        parse_path(args.source),
        args.sheet,
        args.word,
        parse_path(args.private),
        roster=args.roster,
        column_name=args.column,
        due=args.due,
        overwrite_ids=args.overwrite.replace(",", " ").split(),
    )
