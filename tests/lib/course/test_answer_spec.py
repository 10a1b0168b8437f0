from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from empiricaldist import Pmf

from lib import Beta, report
from lib.course.answer_spec import AnswerSpec, Grade, GradeStatus

COMPLEMENT_HINT = "That is the complement."
FALLBACK_HINT = "Read the statement again"
ODDS_HINT = "That divides by tails."
VALUE_SPEC = AnswerSpec(expected=0.25, mistakes={COMPLEMENT_HINT: 0.75})
FUNCTION_SPEC = AnswerSpec(
    expected=lambda heads, flips: heads / flips,
    mistakes={ODDS_HINT: lambda heads, flips: heads / (flips - heads)},
    test_cases=[(1, 4), (7, 10)],
)


@pytest.mark.parametrize(
    "answer", [0.25, 0.25001, Fraction(1, 4), np.float32(0.25), np.array([0.25]), pd.Series([0.25])]
)
def test_grade_answer_accepts_any_numeric_type(answer):
    assert VALUE_SPEC.grade_answer(answer) == Grade(GradeStatus.CORRECT)


@pytest.mark.parametrize(
    ("expected", "correct", "incorrect"),
    [
        (17, 17.0, 17.001),
        (100_000, np.int32(100_000), 100_001),
        (1e-20, 1.0001e-20, 0.0),
        ("fair", " Fair ", "biased"),
        (True, np.True_, False),
        ((0.1, 0.2), [0.1, 0.2], (0.2, 0.1)),
        ((1e-20, 0.5), (1e-20, 0.5), (1e-20, 0.6)),
        (("fair", 0.5), ("fair", 0.5), (0.5, "fair")),
        (Beta(8, 4), Beta().update(7, 10), Beta(7, 3)),
        (np.array([1e-200, 0.4, 0.6]), Pmf([0, 0.4, 0.6]), Pmf([0, 0.6, 0.4])),
        (Pmf([0.4, 0.6]), [0.4, 0.6], [0.6, 0.4]),
    ],
)
def test_grade_answer_distinguishes_similar_values(expected, correct, incorrect):
    for spec in AnswerSpec(expected), AnswerSpec(lambda: expected):
        assert spec.grade_answer(correct).status is GradeStatus.CORRECT
        assert spec.grade_answer(incorrect).status is GradeStatus.INCORRECT


@pytest.mark.parametrize("answer", [..., None, (..., ...), (0.25, ...)])
def test_grade_answer_reports_placeholder_as_unanswered(answer):
    assert VALUE_SPEC.grade_answer(answer).status is GradeStatus.UNANSWERED


@pytest.mark.parametrize("answer", [2 / 3, 0.67])
def test_grade_answer_matches_exact_or_rounded_mistake(answer):
    grade = AnswerSpec(1 / 3, {COMPLEMENT_HINT: 2 / 3}).grade_answer(answer)
    assert grade == Grade(GradeStatus.INCORRECT, COMPLEMENT_HINT, is_known_mistake=True)


def test_grade_answer_does_not_compute_mistakes_for_correct_answer():
    spec = AnswerSpec(0.25, {COMPLEMENT_HINT: lambda: pytest.fail("a mistake was computed")})
    assert spec.grade_answer(0.25).is_correct


@pytest.mark.parametrize(
    ("answer", "hint_fragment"),
    [
        (25, "percentage"),
        (0.253, "close"),
        (float("nan"), "nan"),
        ((0.25, 0.75), "1 value"),
        ("0.25", "numbers"),
        ({"answer": 0.25}, "numbers"),
        (lambda: 0.25, "numbers"),
        (10**400, FALLBACK_HINT),
        (0.9, FALLBACK_HINT),
        (report(heads=1, flips=4), "numbers"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_generic_hint_does_not_reveal_expected_value(answer, hint_fragment):
    grade = VALUE_SPEC.grade_answer(answer)
    assert grade.status is GradeStatus.INCORRECT
    assert not grade.is_known_mistake
    assert hint_fragment in grade.hint
    assert "0.25" not in grade.hint


@pytest.mark.parametrize(
    ("expected", "answer", "hint_fragment"),
    [
        (8 / 17, 47, "percentage"),
        (8 / 17, 47.1, "percentage"),
        (0.05766, 5.8, "percentage"),
        (0.05766, 6, "percentage"),
        (0.05766, 5, "percentage"),
        (0.05766, 7, FALLBACK_HINT),
        (0.012, 1, FALLBACK_HINT),
        ((1.897, 0.05766), (1.897, 6), "percentage"),
        (0.05766, 0.06, "rounded"),
        (0.05766, 0.05, "rounded"),
        (0.05766, 0.07, FALLBACK_HINT),
        (0.05766, -0.06, FALLBACK_HINT),
        (8 / 17, 0.5, FALLBACK_HINT),
        (8 / 17, float("inf"), FALLBACK_HINT),
        ((8, 0.00979), (8, 0.01), "rounded"),
        ((8, 0.00979), (8, 0.98), "percentage"),
        (17, 16.59, "Round up"),
        (17, 3.5, "whole number"),
        ("undecided", "undecidded", "Choose from 'biased', 'slightly biased', 'fair', 'undecided'"),
        (("fair", "biased"), ("fair", 1), "1 is not a verdict"),
        ("undecided", "fair", FALLBACK_HINT),
        ("undecided", report(heads=1, flips=4), "only its .verdict"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_generic_hint_names_required_format(expected, answer, hint_fragment):
    grade = AnswerSpec(expected).grade_answer(answer)
    assert grade.status is GradeStatus.INCORRECT
    assert hint_fragment in grade.hint


def test_grade_answer_reports_arguments_of_failing_call():
    grade = FUNCTION_SPEC.grade_answer(lambda heads, flips: 1 / 0.5 ** (200 * flips))
    assert grade.status is GradeStatus.INCORRECT
    assert "(7, 10)" in grade.hint
    assert "underflow" in grade.hint
    with pytest.raises(IndexError, match=r"called it with \(1, 4\)"):
        FUNCTION_SPEC.grade_answer(lambda heads, flips: [][heads])


def test_grade_answer_calls_function_on_every_test_case():
    grade_answer = FUNCTION_SPEC.grade_answer
    assert grade_answer(lambda heads, flips: heads / flips).status is GradeStatus.CORRECT
    assert grade_answer(lambda heads, flips: 0.25).status is GradeStatus.INCORRECT
    assert grade_answer(lambda heads, flips: ...).status is GradeStatus.UNANSWERED
    assert grade_answer(...).status is GradeStatus.UNANSWERED
    assert grade_answer(lambda heads, flips: heads / (flips - heads)).hint == ODDS_HINT
    assert "function itself" in grade_answer(0.25).hint


def test_grade_values_accepts_recorded_function_results():
    assert FUNCTION_SPEC.grade_values([0.25, 0.7]).is_correct
    assert FUNCTION_SPEC.grade_values([1 / 3, 7 / 3]).hint == ODDS_HINT
    assert FUNCTION_SPEC.grade_values([0.25]).status is GradeStatus.INCORRECT


def test_grade_answer_copies_arguments_before_each_call():
    spec = AnswerSpec(lambda values: values.sum(), test_cases=[(np.array([1.0, 2.0]),)])

    def overwrite_with_zeros(values):
        values[:] = 0
        return 0.0

    assert spec.grade_answer(overwrite_with_zeros).status is GradeStatus.INCORRECT
    assert spec.grade_answer(lambda values: 3.0).is_correct
