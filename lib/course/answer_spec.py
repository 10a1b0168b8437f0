"""The specification and grading of an answer, for exercises, homework, quizzes and practice."""

import reprlib
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from lib.course.hints import find_fallback_hint, find_format_hint, find_type_hint
from lib.course.matching import flatten_answer, is_close, is_rounded


class GradeStatus(Enum):
    CORRECT = auto()
    INCORRECT = auto()
    UNANSWERED = auto()


@dataclass(frozen=True)
class Grade:
    """A status and its hint. If `is_known_mistake`, the hint is from `AnswerSpec.mistakes`."""

    status: GradeStatus
    hint: str = ""
    is_known_mistake: bool = False

    @property
    def is_correct(self) -> bool:
        return self.status is GradeStatus.CORRECT


@dataclass(frozen=True)
class AnswerSpec:
    """An expected value, its tolerance, and the known mistakes, keyed by their hints.

    `expected` and each mistake are a value, or a function that computes it on demand.
    `tolerance` is relative; integers and strings must match exactly. If there are `test_cases`
    (tuples of arguments), the answer must be a function, which is called with each.

    >>> spec = AnswerSpec(0.25, {"That is the complement.": 0.75})
    >>> spec.grade_answer(1 / 4).is_correct
    True
    >>> spec.grade_answer(0.75).hint
    'That is the complement.'
    """

    expected: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    tolerance: float = 1e-3
    test_cases: Sequence[tuple[Any, ...]] = ()

    def compute_values(self, answer: Any) -> list[Any]:
        """Return a flat list of a value or, for a function, of its results on the test cases."""
        if not callable(answer) or hasattr(answer, "__array__"):  # A Pmf is a callable value.
            return flatten_answer(answer)
        results = []
        for arguments in self.test_cases or [()]:
            try:
                # Some known mistakes underflow or divide 0 by 0 on purpose.
                with np.errstate(all="ignore"):
                    results.append(answer(*deepcopy(arguments)))
            except Exception as error:
                argument_text = ", ".join(map(reprlib.repr, arguments))
                error.add_note(f"The check called it with ({argument_text}).")
                raise
        return flatten_answer(results)

    def grade_answer(self, answer: Any) -> Grade:
        """Grade a value, or a function if there are test cases."""
        if not self.test_cases or answer is ...:
            return self.grade_values(answer)
        if not callable(answer):
            return Grade(GradeStatus.INCORRECT, "Pass the function itself, without calling it.")
        try:
            values = self.compute_values(answer)
        except (ZeroDivisionError, OverflowError) as error:
            hint = (
                f"Your function stops with {type(error).__name__}. {error.__notes__[-1]} "
                "Powers of many flips can underflow to 0, or overflow; logarithms do not."
            )
            return Grade(GradeStatus.INCORRECT, hint)
        return self.grade_values(values)

    def grade_values(self, values: Any) -> Grade:
        """Grade values that are already computed, such as a function's result per test case."""
        actual = flatten_answer(values)
        is_function = bool(self.test_cases)
        if any(value is None or value is ... for value in actual):
            action = "Make the function return its result" if is_function else "Replace each ..."
            return Grade(GradeStatus.UNANSWERED, f"{action} and run the cell again.")
        expected = self.compute_values(self.expected)
        if is_close(actual, expected, self.tolerance):
            return Grade(GradeStatus.CORRECT)
        return self._diagnose_error(actual, expected)

    def _diagnose_error(self, actual: list[Any], expected: list[Any]) -> Grade:
        """Return the grade of an incorrect answer, with the most specific hint that applies."""
        mistakes = {hint: self.compute_values(answer) for hint, answer in self.mistakes.items()}
        for hint, values in mistakes.items():
            if is_close(actual, values, self.tolerance):
                return Grade(GradeStatus.INCORRECT, hint, is_known_mistake=True)
        if self.test_cases and len(actual) != len(expected):
            return Grade(GradeStatus.INCORRECT, "The function returns too many or too few values.")
        if type_hint := find_type_hint(actual, expected):
            return Grade(GradeStatus.INCORRECT, type_hint)
        if format_hint := find_format_hint(actual, expected, self.tolerance):
            return Grade(GradeStatus.INCORRECT, format_hint)
        for hint, values in mistakes.items():
            if is_rounded(actual, values):
                return Grade(GradeStatus.INCORRECT, hint, is_known_mistake=True)
        hint = find_fallback_hint(actual, expected, is_function=bool(self.test_cases))
        return Grade(GradeStatus.INCORRECT, hint)
