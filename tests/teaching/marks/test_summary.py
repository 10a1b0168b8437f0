"""The class summary's counts and labels. In a label, "the key" is the expected value."""

from itertools import starmap

import pytest
from bs4 import BeautifulSoup

from teaching.homework.problem import Problem
from teaching.marks.submission import Record, Submission
from teaching.marks.summary import describe_value, format_section, write_summary
from tests.teaching.helpers import IDENTITY_ANSWER, MINIMAL_SHEET, SHEETS


def build_submission(expected, actual):
    """Answer problem 1 of MINIMAL_SHEET, for 2 points: x must equal the parameter a."""
    param_sets = [{"a": expected}]
    grade = IDENTITY_ANSWER.build_answer_spec(param_sets).grade_values([actual])
    fields = {"sheet_number": 1, "problem_number": 1, "title": "copy", "seed_word": ""}
    fields |= {"student_id": "lovelace", "timestamp": 0, "is_edited": False}
    return Submission(
        "lovelace.ipynb",
        student_id="lovelace",
        records={1: Record(param_sets=param_sets, answers={"x": [actual]}, **fields)},
        scores={1: 2 * grade.is_correct},
        answer_grades={1: {"x": grade}},
    )


def test_summary_counts_each_student_once_and_names_none(tmp_path):
    expected_and_actual = [(0.1, 0.1), (0.2, 0.2), (0.3, 0.09), (0.1, 0.2), (0.2, 0.4), (0.35, 0.7)]
    expected_and_actual += [(0.1, 0.9), (0.2, 0.8), (0.3, "lovelace"), (0.3, None)]
    submissions = [*starmap(build_submission, expected_and_actual), Submission("damaged.ipynb")]
    submissions[0].scores[2] = 0
    write_summary(tmp_path, MINIMAL_SHEET, sheet_number=1, submissions=submissions)
    html = (tmp_path / "summary.html").read_text("utf-8")
    rows = BeautifulSoup(html, "html.parser").select("tr")
    assert dict(tuple(row.stripped_strings) for row in rows) == {
        "1. copy": "0.40 of 2",
        "2. why": "Not yet graded",
        "Correct": "2",
        "That is the square.": "1",
        "Unrecognised: About 2 times the key": "3",
        "Unrecognised: 1 minus the key": "2",
        "Unrecognised: Other answers": "1",
        "No gradable answer": "1",
    }
    assert "lovelace" not in html


@pytest.mark.parametrize(
    ("actual", "expected", "description"),
    [
        (4.0, 0.25, "1 divided by the key"),
        (8.0, 7, "The key plus 1"),
        (0.0, 0.3, "The value 0"),
        (0.5, 0, "The value 0.5"),
        (31.0, 0.31, "About 100 times the key"),
        (0.303, 0.3, "Within 5% of the key"),
    ],
)
def test_describe_value_relates_actual_to_expected(actual, expected, description):
    assert description in describe_value(actual, expected)


def test_format_section_resolves_every_public_link():
    for sheet in SHEETS.values():
        for problem in sheet.get_problems_by_number(Problem).values():
            assert format_section(problem.section).startswith("Chapter "), problem.title


def test_format_section_removes_markdown_from_heading():
    link = "05-is-it-fair.html#fair-as-exactly-a-half"
    assert format_section(link) == "Chapter 5: Fair as exactly a half"
