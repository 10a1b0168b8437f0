"""`check` grades a reader's answer, and `solved` asserts and displays the book's own solution."""

import pytest

from lib.course import check, check_results, solved

ANSWER_1_1 = 8 / 17  # The correct answer to exercise 1.1.


@pytest.fixture(autouse=True)
def clear_check_results():
    check_results.clear()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (ANSWER_1_1, "Right."),
        (9 / 17, "Not right yet. That is the row for the fair coins."),
        (..., "Not yet answered. Replace each ... and run the cell again."),
    ],
)
def test_check_prints_outcome_and_hint(capsys, answer, message):
    assert check("1.1", answer) is None
    assert capsys.readouterr().out == message + "\n"


def test_check_appends_result_for_each_call():
    check("1.1", ANSWER_1_1)
    check("1.2", ANSWER_1_1)
    check("1.1", ...)
    results = [(result.number, result.is_correct) for result in check_results]
    assert results == [("1.1", True), ("1.2", False), ("1.1", False)]


def test_check_results_discards_oldest_when_full():
    check("1.2", ...)
    for _ in range(check_results.maxlen):
        check("1.1", ...)
    assert {result.number for result in check_results} == {"1.1"}


@pytest.mark.parametrize("number", ["1.99", "99.1", 1.1, "", "../x"])
def test_check_rejects_unknown_exercise(number):
    with pytest.raises(ValueError, match="no exercise"):
        check(number, 0.5)
    assert not check_results


def test_solved_appends_no_check_result():
    solved("1.1", ANSWER_1_1)
    assert not check_results


def test_solved_raises_for_incorrect_answer():
    with pytest.raises(AssertionError, match=r"exercise 1\.1"):
        solved("1.1", 0.5)


def test_solved_formats_values_and_escapes_html():
    output = solved("1.1", ANSWER_1_1, a_note="<b>")
    assert repr(output) == "answer: 0.4706\na note: <b>"
    assert "<b>" not in output._repr_html_()
