"""The round trip from a learning management system's (LMS) downloads to the files that it imports.

Each Course class imitates one LMS's formats. Student `index` has the login `s_{index}`.
A written answer is free text, graded manually. "EX" is Canvas's grade for "excused".
The status "check" means graded with a note, and "kept" that the export's grade was not overwritten.
`grade_in_isolation` reads only the download's directory, and returns the output directory.
"""

import csv
import io
import json
import zipfile
from datetime import datetime
from functools import cache
from typing import ClassVar

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from teaching.marks.export import GradebookExport
from teaching.marks.gradebook import is_same_grade, scale_grade
from teaching.marks.lms import Upload, load_lms
from tests.teaching.helpers import (
    Student,
    build_zip,
    grade_in_isolation,
    read_csv,
    write_grades_file,
)


class CanvasCourse:
    """The LMS id is `100 + index`."""

    encoding, due = "utf-8-sig", None
    dialect: ClassVar = {"lineterminator": "\n"}

    def build_rows(self, grades):
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 10 (76)"]
        return [
            [*header, "Homework 1 (77)", "Final Score (2027)"],
            ["", "", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", "", "", "", "", "5.00", "10.00", "(read only)"],
        ] + [
            ['Ó Sé, Zoë "Z"', 100 + index, f"00{index}", f"s_{index}", "A", "EX", grade, "91.50"]
            for index, grade in enumerate(grades)
        ]

    def build_filename(self, index, attempt, name, is_late):
        file_id = 998 + attempt
        return f"ósézoëz{'_LATE' * is_late}_{100 + index}_{file_id}_{name}"

    def parse_recipient(self, filename):
        user_id, _file_id = [field for field in filename.split("_") if field.isdigit()][:2]
        return int(user_id) - 100


class MoodleCourse:
    encoding, due = "utf-8-sig", None
    dialect: ClassVar = {"lineterminator": "\r\n"}

    def build_rows(self, grades):
        header = ["ID", "Vollständiger Name", "ID-Nummer", "E-Mail-Adresse", "Status", "Bewertung"]
        rows = [[*header, "Bestwertung", "Änderbar", "Zuletzt geändert (Bewertung)", "Kommentar"]]
        suffixes = {1: " - 2 Stunden 5 Minuten zu spät", 2: " - Verlängert bis 15. Januar 2027"}
        for index, grade in enumerate(grades):
            identity = [f"Teilnehmer/in{100 + index}", "Zoë Ó Sé", index, f"s_{index}@example.org"]
            status = "Zur Bewertung abgegeben" + suffixes.get(index, "")
            rows.append([*identity, status, grade, "10,00", "Ja", "-", 'Zeile "1",\nZeile 2'])
        return rows

    def build_filename(self, index, attempt, name, is_late):
        return f"Zoë Ó Sé_{100 + index}_assignsubmission_file/{attempt}{name}"

    def parse_recipient(self, filename):
        _, participant_id, *plugin, _ = filename.split("_", 4)
        assert plugin == ["assignsubmission", "file"]
        return int(participant_id) - 100


class BlackboardCourse:
    encoding = "utf-16"
    due = datetime(2027, 1, 15, 23, 59)
    dialect: ClassVar = {"delimiter": "\t", "quoting": csv.QUOTE_ALL}

    def build_rows(self, grades):
        header = ["Last Name", "First Name", "Username", "Student ID"]
        header += ["Total [Total Pts: up to 10 Score] |6", "Week_1 [Total Pts: 10 Score] |7"]
        rows = [["Ó Sé", "Zoë", f"s_{index}", "", "", grade] for index, grade in enumerate(grades)]
        return [header, *rows]

    def build_filename(self, index, attempt, name, is_late):
        time = f"2027-01-{16 if is_late else 15}-23-59-{attempt:02}"
        return f"Week_1_s_{index}_attempt_{time}_{name}"

    def parse_recipient(self, filename):
        return int(filename.split("_")[1])


COURSES = [CanvasCourse(), MoodleCourse(), BlackboardCourse()]
CANVAS, MOODLE, BLACKBOARD = COURSES


def encode_export(course, grades):
    text = io.StringIO()
    csv.writer(text, **course.dialect).writerows(course.build_rows(grades))
    return text.getvalue().encode(course.encoding)


@cache
def build_student_file(index, written_answer="Because.", with_solutions=True):
    student = Student(f"s_{index}", with_solutions=with_solutions)
    return bytes(student.type_written_answer(written_answer).run())


def build_download(course, uploads):
    """Zip `uploads`, which are tuples (student index, filename, content). Student 1 is late."""
    files = {}
    for attempt, (index, name, content) in enumerate(uploads):
        filename = course.build_filename(index, attempt % 60, name, is_late=index == 1)
        files[filename] = content
        if course is BLACKBOARD:
            files[filename.removesuffix(f"_{name}") + ".txt"] = b"Name: Zoe"
    return build_zip(files)


class RoundTrip:
    """Grades a download with an export that has `grades`, and reads the results."""

    def __init__(self, directory, course, uploads, grades, name="download.zip", **options):
        (directory / name).write_bytes(build_download(course, uploads))
        roster = directory / "export.csv"
        roster.write_bytes(encode_export(course, grades))
        self.output_directory = grade_in_isolation(
            directory / name, roster=roster, due=course.due, **options
        )
        self.gradebook = (self.output_directory / "gradebook.csv").read_bytes()
        self.statuses = [row["status"] for row in read_csv(self.output_directory / "students.csv")]
        with zipfile.ZipFile(self.output_directory / "feedback.zip") as archive:
            names = archive.namelist()
            self.feedback = {course.parse_recipient(name): archive.read(name) for name in names}

    def save_written_grades(self, credit):
        """Give each answer the comment "Say why." and the fraction `credit` of its points."""
        page = BeautifulSoup((self.output_directory / "written.html").read_bytes(), "html.parser")
        page_data = json.loads(page.select_one("#page-data").string)
        grade_ids = [answer["grade_ids"][0] for answer in page_data["answers"] if answer["text"]]
        path = self.output_directory.parent / page_data["filename"]
        write_grades_file(path, page_data["sheet"], grade_ids, credit)


@pytest.mark.parametrize("course", COURSES, ids=["canvas", "moodle", "blackboard"])
def test_round_trip_handles_regrading_and_late_work(tmp_path, course):
    def localize_grades(grades):
        return [grade.replace(".", ",") if course is MOODLE else grade for grade in grades]

    uploads = [
        (0, "hw_101_7_link.ipynb", build_student_file(0)),
        (2, "hw.ipynb", build_student_file(2, with_solutions=False)),
        (2, "hw.ipynb", build_student_file(2)),
        (2, "hw.pdf", b"%PDF"),
        (3, "hw.ipynb", build_student_file(3)[:999]),
        (5, "hw.zip", build_zip({"hw.ipynb": build_student_file(5)})),
        (6, "hw.ipynb", build_student_file(0, written_answer="", with_solutions=False)),
        (7, "hw.ipynb", build_student_file(7)),
        (8, "hw.ipynb", build_student_file(8)),
        (99, "hw.ipynb", build_student_file(99)),
    ]
    exported = localize_grades(["", "", "", "", "3.00", "", "", "1.50", ""])
    first_run = RoundTrip(tmp_path, course, uploads, exported)
    expected = localize_grades(["", "", "", "", "3.00", "", "0.00", "1.50", ""])
    assert first_run.gradebook == encode_export(course, expected)
    assert set(first_run.feedback) == {3, 6}
    assert len(read_csv(first_run.output_directory / "marks.csv")) == len(uploads)

    first_run.save_written_grades(credit=0.5)
    second_run = RoundTrip(tmp_path, course, uploads, exported)
    imported = localize_grades(["9.00", "", "9.00", "", "3.00", "9.00", "0.00", "1.50", "9.00"])
    assert second_run.gradebook == encode_export(course, imported)
    assert second_run.statuses == [
        *["check", "missing", "resubmitted", "not graded", "missing", ""],
        *["check", "kept", "", "not in roster"],
    ]
    students_csv = (second_run.output_directory / "students.csv").read_text(encoding="utf-8")
    assert "roster does not list the id 's_0'" in students_csv
    assert set(second_run.feedback) == {0, 2, 3, 5, 6, 8}
    assert b"Say why." in second_run.feedback[8]
    assert b"s_8" in second_run.feedback[8]

    uploads += [
        (1, "hw.ipynb", build_student_file(1, written_answer="")),
        (8, "hw.ipynb", build_student_file(8, written_answer="New.")),
    ]
    third_run = RoundTrip(tmp_path, course, uploads, imported, "download (1).zip")
    imported[1:2] = localize_grades(["8.00"])
    assert third_run.gradebook == encode_export(course, imported)
    assert third_run.statuses[1] == "late"
    assert third_run.statuses[8] == "resubmitted, awaiting written"
    assert set(third_run.feedback) == {1, 3}

    imported[5:6] = localize_grades(["2.00"])
    lms_id = "s_7" if course is BLACKBOARD else "107"
    fourth_run = RoundTrip(tmp_path, course, uploads[5:], imported, overwrite_ids=[lms_id])
    imported[7:8] = localize_grades(["9.00"])
    assert fourth_run.gradebook == encode_export(course, imported)


@pytest.mark.parametrize(
    ("course", "exported", "expected"),
    [(CANVAS, "EX", "EX"), (CANVAS, "N/A", "N/A"), (BLACKBOARD, "Needs Grading", "8.00")],
)
def test_gradebook_interprets_text_cell(tmp_path, course, exported, expected):
    uploads = [(0, "hw.ipynb", build_student_file(0, written_answer=""))]
    round_trip = RoundTrip(tmp_path, course, uploads, [exported], overwrite_ids=["all"])
    assert round_trip.gradebook == encode_export(course, [expected])


def test_gradebook_omits_scores_of_ungraded_records(tmp_path):
    id_only = Student("s_0")
    id_only.execute_source(id_only.code_cells[0].source)
    corrupt = build_student_file(2, written_answer="").replace(b'\\"answers\\": {', b"{", 2)
    id_only.run("sign")  # The cell that calls homework.sign, which sets the student's id.
    uploads = [(0, "a.ipynb", id_only), (2, "a.ipynb", corrupt)]
    round_trip = RoundTrip(tmp_path, CANVAS, uploads, ["", "", ""])
    assert round_trip.gradebook == encode_export(CANVAS, ["", "", ""])
    assert round_trip.statuses == ["not graded", "missing", "not graded"]


def load_export(directory, text, column_name=""):
    (directory / "export.csv").write_text(text)
    lms = load_lms(directory / "export.csv")
    lms.select_column(column_name, sheet_number=1, filenames=[])
    return lms


def test_canvas_feedback_has_format_of_submitted_file(tmp_path):
    lms = load_export(tmp_path, "Student,ID,Section,HW1 (7)\nAda,12,A,")

    def build_file(name):
        return lms.build_feedback_file(Upload("12", f"ada_12_34_{name}"), "Marks: 4")

    name, content = build_file("my_link.ipynb")
    assert name == "ada_12_34_feedback.ipynb"
    assert nbformat.reads(content, as_version=4).cells[0].source.strip() == "Marks: 4"
    assert zipfile.ZipFile(io.BytesIO(build_file("a.zip")[1])).read("feedback.txt") == b"Marks: 4"
    assert build_file("a.ipynb.txt")[1] == b"Marks: 4"
    assert build_file("a.pdf") is None


def test_select_column_requires_unique_match(tmp_path):
    text = "Student;ID;Section;Homework 1 (7);Homework 1 redo (8)\nAda;12;A;;"
    with pytest.raises(SystemExit, match=r"COLUMN=8 +\(Homework 1 redo\)"):
        load_export(tmp_path, text)
    assert load_export(tmp_path, text, column_name="8").grade_column.column_index == 4
    assert load_export(tmp_path, text, column_name="Homework 1").grade_column.column_index == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a complete"),
        ("name,email,id,grade\nAda,ada@example.org,1,", "not a complete"),
        ("Student,ID,Section,HW1 (7)\nAda,12", "not a complete"),
        ("Student,ID,Section,HW2 (7)\nAda,12,A,", "0 columns"),
        ("Student,ID,Section,HW1 (7)\nAda,12,A,\nBo,12,A,", "two rows"),
        ('Identifier,Grade,Scale,Changed\nParticipant 3,,"Fail\nPass",-', "graded in points"),
    ],
)
def test_load_lms_rejects_unusable_export(tmp_path, text, message):
    with pytest.raises(SystemExit, match=message):
        load_export(tmp_path, text)


def test_gradebook_rejects_download_from_other_lms(tmp_path):
    uploads = [(0, "hw.ipynb", build_student_file(0))]
    (tmp_path / "a.zip").write_bytes(build_download(MOODLE, uploads))
    (tmp_path / "export.csv").write_bytes(encode_export(CANVAS, [""]))
    with pytest.raises(SystemExit, match="No filename matches"):
        grade_in_isolation(tmp_path / "a.zip", roster=tmp_path / "export.csv")


@pytest.mark.parametrize(
    ("max_grade", "expected"),
    [("10.00", "6.67"), ("100,0", "66,67"), ("", "2.00"), ("0.00", "2.00")],
)
def test_scale_grade_uses_exported_maximum(max_grade, expected):
    assert scale_grade(total=2, sheet_points=3, max_grade=max_grade) == expected


def test_is_same_grade_uses_exported_precision():
    results = [is_same_grade(text, "6.67") for text in ["7", "6,7", "6.67", "6.66", "7.00", "EX"]]
    assert results == [True, True, True, False, False, False]


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(
    values=st.lists(st.text('é,;\t"\r\n a'), min_size=2, max_size=2),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_replace_cells_matches_csv_writer(tmp_path_factory, values, encoding, delimiter, quoting):
    def encode_rows(grade):
        text = io.StringIO()
        rows = [["a", "b", "c", "d"], ["id", values[0], grade, values[1]]]
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
        return text.getvalue().encode(encoding)

    path = tmp_path_factory.getbasetemp() / "export.csv"
    path.write_bytes(encode_rows(""))
    export = GradebookExport(path)
    assert export.replace_cells({export.rows[1][2]: "1,5"}) == encode_rows("1,5")
