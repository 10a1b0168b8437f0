"""Escaping of text that a spreadsheet would evaluate or convert."""

import pytest

from teaching.marks.results import escape_cell

FORMULAS = ["=a1", "+1", "-a", "@a", "=HYPERLINK(1)" * 9]
LITERALS = ["007", "1e5", "1.5E-3", "1" * 16, "5%", "true"]
DATES_AND_TIMES = ["1-2", "12/3", "mar1", "June5", "12-dec-2027", "sept 2027", "3pm"]
PLAIN_TEXTS = ["s123", "20271234", "ab@example.org", "It is 0.5."]
IDS_LIKE_EXPONENTS = ["e1234567", "E12", "12e34567", "ee123"]
IDS_LIKE_DATES = ["mark", "julia99", "marco7", "jan123456", "decker1", "am1234", "2020am12"]


@pytest.mark.parametrize("text", FORMULAS + LITERALS + DATES_AND_TIMES)
def test_escape_cell_prefixes_convertible_text(text):
    assert escape_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", PLAIN_TEXTS + IDS_LIKE_EXPONENTS + IDS_LIKE_DATES)
def test_escape_cell_preserves_plain_text(text):
    assert escape_cell(text) == text


def test_escape_cell_handles_newline_and_semicolon():
    assert escape_cell("\t=a1\nb;=a2") == "'=a1 b;'=a2"
