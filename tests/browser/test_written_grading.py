"""The page for grading written answers, from the keyboard to the totals of a later run."""

from playwright.sync_api import expect

from teaching.homework.problem import InWords, Sheet
from teaching.marks.submission import Submission
from teaching.marks.written import apply_written_grades, write_grading_page
from tests.browser.book import open_page

FREE_TEXT_PROBLEM = InWords(title="why", statement="Why?", look_for="A reason.", points=2)
SHEET = Sheet(title="coins", introduction="", problems=[FREE_TEXT_PROBLEM])
SHEET_NUMBER = 1
MARKUP = "</script><b>Because</b> & <!-- so"


def build_submissions(**text_by_id):
    return [
        Submission(f"{student_id}.ipynb", student_id=student_id, written_answers={1: text})
        for student_id, text in text_by_id.items()
    ]


def test_written_page_keeps_keyboard_grades_across_reload_and_rerun(browser, tmp_path):
    grades_path = tmp_path / "homework-1-written.json"
    submissions = build_submissions(ada=MARKUP, bo="", cy="Luck.")
    write_grading_page(tmp_path, SHEET, SHEET_NUMBER, submissions, grades_path)
    with open_page(browser, tmp_path / "written.html") as monitored:
        page = monitored.page
        expect(page.locator("#answer")).to_have_text(MARKUP)
        page.keyboard.type("3\n")
        expect(page.locator("#warning")).to_contain_text("from 0 to 2")
        page.keyboard.press("Backspace")
        page.keyboard.type("1,5")
        page.keyboard.press("Tab")
        page.keyboard.type("Name the <prior>.\n")
        expect(page.locator("#student")).to_have_text("cy")
        page.keyboard.type("0.5a")  # The score, then the shortcut for the first reusable comment.
        page.reload()
        expect(page.locator("#progress")).to_have_text("3 of 3 graded, 2 not saved to a file")
        with page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(tmp_path / download.value.suggested_filename)
        assert monitored.script_errors == []

    submissions = build_submissions(al="Late.", ada=MARKUP, bo="", cy="A new answer.")
    apply_written_grades(submissions, SHEET, grades_path)
    assert [submission.total for submission in submissions] == [None, 1.5, 0, 0.5]
    assert submissions[3].comments == {1: "Name the <prior>."}
    statuses = [list(submission.statuses) for submission in submissions]
    assert statuses == [[], [], [], ["answer changed"]]

    write_grading_page(tmp_path, SHEET, SHEET_NUMBER, submissions, grades_path)
    with open_page(browser, tmp_path / "written.html") as monitored:  # with empty localStorage
        page = monitored.page
        page.keyboard.type("2a\n")
        expect(page.locator("#warning")).to_contain_text("changed after you graded it")
        page.keyboard.press("Enter")
        with page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(tmp_path / "homework-1-written (1).json")

    submissions = build_submissions(al="Late.", cy="A new answer.")
    apply_written_grades(submissions, SHEET, grades_path)
    grades = [(submission.total, submission.statuses) for submission in submissions]
    assert grades == [(2, {}), (0.5, {})]
    assert submissions[0].comments == {1: "Name the <prior>."}
