"""An instructor's own homework sheet (problem set) and quiz, written for the released API."""

from pathlib import Path

from bs4 import BeautifulSoup

from teaching.bank import load_content
from teaching.marks.__main__ import grade_submissions
from teaching.quizzes.__main__ import write_quizzes
from tests.teaching.helpers import NON_DEFAULT_SEED_WORD, Student, read_csv, write_notebook

SAMPLES_DIRECTORY = Path(__file__).with_name("private_samples")
SHEET_NUMBER = 7


def test_private_sheet_is_generated_and_graded(tmp_path):
    write_notebook(SHEET_NUMBER, SAMPLES_DIRECTORY, tmp_path, NON_DEFAULT_SEED_WORD)
    sheet = load_content(SAMPLES_DIRECTORY / "sheet7.py", variable_name="SHEET")
    student = Student("s1", SHEET_NUMBER, seed_word=NON_DEFAULT_SEED_WORD, sheet=sheet)
    submission_path = tmp_path / "submission.ipynb"
    submission_path.write_bytes(bytes(student.run()))
    output_directory = grade_submissions(
        submission_path, private_directory=SAMPLES_DIRECTORY, notebook_directory=tmp_path
    )
    (row,) = read_csv(output_directory / "marks.csv")
    assert (row["id"], row["status"], row["total of 2"]) == ("s1", "marked", "2")


def test_private_quiz_is_printed_with_escaped_text(tmp_path, monkeypatch):
    monkeypatch.setattr("teaching.bank.CONTENT_DIRECTORY", tmp_path)  # omits the public quizzes
    write_quizzes(
        NON_DEFAULT_SEED_WORD,
        version_count=1,
        private_directory=SAMPLES_DIRECTORY,
        output_directory=tmp_path,
    )
    page = BeautifulSoup((tmp_path / "quiz-7-keys.html").read_bytes(), "html.parser")
    assert page.select_one(".questions > li").contents[0].startswith("Is <b> text?")
    correct_letter = page.select_one(".answer-grid td").text
    assert page.find("b", string=correct_letter).next_sibling.strip() == "2.0"
