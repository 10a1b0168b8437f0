"""Parse the gradebook exports and submission filenames of learning management systems (LMSs).

In error messages, ROSTER (the export's path), COLUMN and DUE (the deadline) are make variables.
"""

import csv
import io
import mimetypes
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

import nbformat

from teaching.marks.export import Cell, GradebookExport

NUMBER_PATTERN = re.compile(r"\d+(?:[.,](?P<decimals>\d+))?")


class Column(NamedTuple):
    """An assignment's column. `max_grade` is the text as exported, or empty."""

    column_index: int
    title: str
    id: str
    max_grade: str


class Student(NamedTuple):
    """`roster_ids` are the identifiers in their row, such as a login and an email address."""

    id: str
    name: str
    roster_ids: tuple[str, ...]
    grade_cell: Cell
    late_note: str = ""


class Upload(NamedTuple):
    """A parsed filename. `lms_id` is the student's; `sequence_number` rises with each attempt.

    `name` is the parsed path component, or for Moodle its part before "_assignsubmission_".
    """

    lms_id: str
    name: str
    sequence_number: int = 0
    late_note: str = ""


class LMS(ABC):
    """A gradebook export, with its assignment column and its students by LMS id."""

    def __init__(self, export: GradebookExport) -> None:
        self.export = export
        self.header = [cell.value for cell in export.rows[0]]
        self.rows = export.rows[1:]
        self.students: dict[str, Student] = {}

    @abstractmethod
    def find_grade_columns(self) -> list[Column]:
        """Return the columns that can hold an assignment's grades."""

    @abstractmethod
    def is_default_column(self, column: Column, sheet_number: int, filenames: list[str]) -> bool:
        """Return whether `column` appears to be for this homework, by its number or `filenames`."""

    @abstractmethod
    def read_students(self, grade_index: int) -> Iterator[Student]: ...

    @abstractmethod
    def parse_filename(self, name: str) -> Upload | None:
        """Parse one component of a path. Return None if the LMS did not generate it."""

    @abstractmethod
    def build_feedback_file(self, upload: Upload, text: str) -> tuple[str, bytes] | None:
        """Return the name and content of the file that returns `text` to the student."""

    def is_placeholder(self, grade: str) -> bool:
        """Return whether the exported cell `grade` means no grade, unlike Canvas's EX (excused)."""
        return not grade

    def select_column(self, name: str, sheet_number: int, filenames: list[str]) -> None:
        """Set `grade_column` and `students`. `name` is a title, an id, or empty for the default."""
        columns = self.find_grade_columns()
        if name:
            matches = [column for column in columns if name in (column.title, column.id)]
        else:
            matches = [
                column
                for column in columns
                if self.is_default_column(column, sheet_number, filenames)
            ]
        if not columns:
            raise SystemExit(f"{self.export.path} has no assignment that is graded in points.")
        if len(matches) != 1:
            subject = f"COLUMN={name}" if name else f"homework {sheet_number}"
            suggestions = "".join(f"\n  COLUMN={column.id}  ({column.title})" for column in columns)
            raise SystemExit(
                f"{len(matches)} columns of {self.export.path} match {subject}. "
                f"Add one of these:{suggestions}"
            )
        self.grade_column = matches[0]
        max_grade = self.grade_column.max_grade
        if max_grade and not NUMBER_PATTERN.fullmatch(max_grade):
            raise SystemExit(f"The maximum grade {max_grade!r} is not a number.")
        for student in self.read_students(self.grade_column.column_index):
            if self.students.setdefault(student.id, student) is not student:
                raise SystemExit(f"{self.export.path} has two rows with the id {student.id!r}.")

    def find_upload(self, path: str) -> Upload | None:
        """Parse the outermost component of `path` that names a student in the export."""
        uploads = filter(None, map(self.parse_filename, path.split("/")))
        return next((upload for upload in uploads if upload.lms_id in self.students), None)


class Canvas(LMS):
    HEADING_PATTERN = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")
    # As in "doejane_LATE_5025_7001_homework.ipynb": a user id, then a file id.
    FILENAME_PATTERN = re.compile(
        r"(?!(LATE_)?anon_)(?P<prefix>.*?(?P<late>_LATE)?_(?P<id>\d+))"
        r"_(?:(?P<file_id>\d+)_.*|(text|link)\.html)"
    )

    def find_grade_columns(self) -> list[Column]:
        points_row = next((row for row in self.rows if row[0].value == "Points Possible"), None)
        return [
            Column(
                index, match["title"], match["id"], points_row[index].value if points_row else ""
            )
            for index, heading in enumerate(self.header)
            # A total's heading can end in a grading period, as in "Final Score (2027)".
            if (match := self.HEADING_PATTERN.fullmatch(heading))
            and not re.search("(Current|Final|Override) (Score|Points|Grade)", heading)
        ]

    def is_default_column(self, column: Column, sheet_number: int, filenames: list[str]) -> bool:
        return bool(re.search(rf"\b(homework|hw)\W*0*{sheet_number}\b", column.title, re.I))

    def read_students(self, grade_index: int) -> Iterator[Student]:
        id_index = self.header.index("ID")
        roster_id_indices = [index for index, name in enumerate(self.header) if name.endswith("ID")]
        for row in self.rows:
            if row[id_index].value:
                name = ", ".join(cell.value for cell in row[:id_index])
                roster_ids = tuple(row[index].value for index in roster_id_indices)
                yield Student(row[id_index].value, name, roster_ids, row[grade_index])

    def parse_filename(self, name: str) -> Upload | None:
        if not (match := self.FILENAME_PATTERN.fullmatch(name)):
            return None
        late_note = "Canvas marks it late." if match["late"] else ""
        return Upload(match["id"], name, int(match["file_id"] or 0), late_note)

    def build_feedback_file(self, upload: Upload, text: str) -> tuple[str, bytes] | None:
        # Canvas renames the file to the student's own filename, so the format must match that.
        match = self.FILENAME_PATTERN.fullmatch(upload.name)
        if not match or not match["file_id"]:
            return None
        suffix = Path(upload.name).suffix.lower()
        name = f"{match['prefix']}_{match['file_id']}_feedback{suffix}"
        if suffix == ".ipynb":
            cell = nbformat.v4.new_markdown_cell(indent(text, "    "))
            return name, nbformat.writes(nbformat.v4.new_notebook(cells=[cell])).encode()
        if suffix == ".zip":
            content = io.BytesIO()
            with zipfile.ZipFile(content, "w") as archive:
                archive.writestr("feedback.txt", text)
            return name, content.getvalue()
        is_text = mimetypes.guess_file_type(name)[0] in (None, "text/plain", "application/json")
        return (name, text.encode()) if is_text else None


class Moodle(LMS):
    """Headings are in the user's language, so columns are found by position and content."""

    IDENTIFIER_PATTERN = re.compile(r"\D+\d+")  # as in "Participant 12"
    FILENAME_PATTERN = re.compile(r"(?P<prefix>[^_]*_(?P<id>\d+))_assignsubmission_.*")
    # A status has parts joined by " - ". Only one such as "2 hours late" has a number but no year.
    LATENESS_PATTERN = re.compile(r"(?!.*\d{4}).*\d ?[^\W\d].*")

    def find_grade_columns(self) -> list[Column]:
        """Find each column of grades, which is followed by a constant maximum and then text."""
        value_sets = [{row[index].value for row in self.rows} for index in range(len(self.header))]
        columns = []
        for index in range(1, len(value_sets) - 2):
            grades, max_grades, next_values = value_sets[index : index + 3]
            if (
                len(max_grades) == 1
                and all(NUMBER_PATTERN.fullmatch(value) for value in (grades - {""}) | max_grades)
                and not any(NUMBER_PATTERN.fullmatch(value) for value in next_values)
            ):
                column_id = str(index + 1)
                columns.append(Column(index, self.header[index], column_id, min(max_grades)))
        return columns

    def is_default_column(self, column: Column, sheet_number: int, filenames: list[str]) -> bool:
        return True

    def read_students(self, grade_index: int) -> Iterator[Student]:
        for row in self.rows:
            identifier, name, *details = [cell.value for cell in row[:grade_index]] + [""]
            statuses = [status for value in details for status in value.split(" - ")[1:]]
            lateness = next(filter(self.LATENESS_PATTERN.fullmatch, statuses), "")
            late_note = f"{lateness}." if lateness else ""
            roster_ids = tuple(value for value in details if " " not in value)
            participant_id = re.sub(r"\D", "", identifier)
            yield Student(participant_id, name, roster_ids, row[grade_index], late_note)

    def parse_filename(self, name: str) -> Upload | None:
        match = self.FILENAME_PATTERN.fullmatch(name)
        return Upload(match["id"], match["prefix"]) if match else None

    def build_feedback_file(self, upload: Upload, text: str) -> tuple[str, bytes]:
        # Moodle imports this name, with no directory, both before and after version 4.1.
        return f"{upload.name}_assignsubmission_file_feedback.txt", text.encode()


class Blackboard(LMS):
    """The first columns are the last name, first name, username and student id."""

    # As in "Week 1 [Total Pts: 10 Score] |7" and "Week 1_jdoe_attempt_2027-01-15-23-59-00_a.ipynb".
    HEADING_PATTERN = re.compile(
        r"(?P<title>.*) \[[^\[]*: (?P<points>[\d.,]+) ?(?P<grade_type>[^\[]*)\] ?\|(?P<id>\d+)"
    )
    FILENAME_PATTERN = re.compile(
        r"(?P<prefix>.+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})(_.*|(?P<metadata>\.txt))"
    )

    def __init__(self, export: GradebookExport, due: datetime | None) -> None:
        super().__init__(export)
        self.due = due

    def find_grade_columns(self) -> list[Column]:
        return [
            Column(index, match["title"], match["id"], match["points"])
            for index, heading in enumerate(self.header)
            if (match := self.HEADING_PATTERN.fullmatch(heading))
            and not re.match("Percentage|Letter|Text|Complete", match["grade_type"])
        ]

    def is_default_column(self, column: Column, sheet_number: int, filenames: list[str]) -> bool:
        return any(f"/{column.title}_" in f"/{path}" for path in filenames)

    def read_students(self, grade_index: int) -> Iterator[Student]:
        for row in self.rows:
            last_name, first_name, username, student_id = (cell.value for cell in row[:4])
            roster_ids = (username, student_id) if grade_index > 3 else (username,)
            name = f"{last_name}, {first_name}"
            yield Student(username, name, roster_ids, row[grade_index])

    def parse_filename(self, name: str) -> Upload | None:
        if not (match := self.FILENAME_PATTERN.fullmatch(name)):
            return None
        username = match["prefix"].removeprefix(f"{self.grade_column.title}_")
        if username == match["prefix"]:
            # The filename has another assignment title. Titles and usernames may contain "_".
            usernames = [lms_id for lms_id in self.students if username.endswith(f"_{lms_id}")]
            username = max(usernames, key=len, default="")
        is_late = self.due and match["time"] > f"{self.due:%Y-%m-%d-%H-%M}-59"
        late_note = f"It was submitted at {match['time']}." if is_late else ""
        return Upload(username, name, int(match["time"].replace("-", "")), late_note)

    def build_feedback_file(self, upload: Upload, text: str) -> tuple[str, bytes]:
        return f"{upload.lms_id}_feedback.txt", text.encode()

    @classmethod
    def is_metadata_file(cls, path: str) -> bool:
        """Return whether `path` is the metadata file that Blackboard adds to each attempt."""
        match = cls.FILENAME_PATTERN.fullmatch(path.rpartition("/")[2])
        return bool(match and match["metadata"])

    def is_placeholder(self, grade: str) -> bool:
        # An attempt that awaits a grade is exported as "Needs Grading", in the user's language.
        return not NUMBER_PATTERN.search(grade)


def load_lms(path: Path, due: datetime | None = None) -> LMS:
    """Read the export at `path`, and identify the LMS that wrote it."""
    try:
        export = GradebookExport(path)
    except (OSError, UnicodeError, csv.Error) as error:
        raise SystemExit(f"ROSTER={path} cannot be read: {error}") from error
    rows = [[cell.value for cell in row] for row in export.rows]
    if len(rows) > 1 and all(len(row) >= len(rows[0]) >= 4 for row in rows):
        header, *student_rows = rows
        if any(re.search(r"\] ?\|\d+$", heading) for heading in header):
            return Blackboard(export, due)
        if due:
            raise SystemExit("DUE is only for Blackboard. Canvas and Moodle report late work.")
        if header[0] in ("Student", "LastName") and "ID" in header:
            return Canvas(export)
        if all(Moodle.IDENTIFIER_PATTERN.fullmatch(row[0]) for row in student_rows):
            return Moodle(export)
    raise SystemExit(
        f"ROSTER={path} is not a complete Canvas gradebook export, Moodle grading worksheet or "
        "Blackboard Grade Center download. Download it again, and do not edit it."
    )
