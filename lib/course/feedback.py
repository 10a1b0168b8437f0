"""Grade the answer to a chapter's exercise, and display the feedback or the solution's values."""

import html
from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lib.course.answer_keys import find_exercise
from lib.course.answer_spec import Grade, GradeStatus

GRADE_MESSAGES = {
    GradeStatus.CORRECT: "Right.",
    GradeStatus.INCORRECT: "Not right yet.",
    GradeStatus.UNANSWERED: "Not yet answered.",
}


class CheckResult(NamedTuple):
    number: str  # of the exercise, such as "1.2"
    is_correct: bool


# The web page's code runner clears this before each cell, then reads it. Jupyter never clears it.
check_results: deque[CheckResult] = deque(maxlen=1000)


def check(number: str, answer: Any) -> None:
    """Print whether `answer` solves exercise `number`, with a hint if it does not."""
    grade = find_exercise(number).grade_answer(answer)
    check_results.append(CheckResult(number, grade.is_correct))
    print(format_grade(grade))


@dataclass(frozen=True, repr=False)
class CollapsedOutput:
    """A solution's output, in a <details> element because "Run all" expands ordinary outputs."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return (
            '<details class="result"><summary>What the solution gives</summary>'
            f"<pre>{html.escape(self.text)}</pre></details>"
        )


def solved(number: str, answer: Any, /, **extra_values: Any) -> CollapsedOutput:
    """Assert that `answer` solves exercise `number`, and display it with `extra_values`."""
    grade = find_exercise(number).grade_answer(answer)
    if not grade.is_correct:
        raise AssertionError(f"The solution of exercise {number} fails: {format_grade(grade)}")
    values = extra_values if callable(answer) else {"answer": answer, **extra_values}
    lines = [f"{name.replace('_', ' ')}: {format_value(value)}" for name, value in values.items()]
    return CollapsedOutput("\n".join(lines) or format_grade(grade))


def format_grade(grade: Grade) -> str:
    return f"{GRADE_MESSAGES[grade.status]} {grade.hint}".rstrip()


def format_value(value: Any) -> str:
    """Format a scalar, sequence or table, with floats to four significant digits."""
    if isinstance(value, pd.Series | pd.DataFrame):
        return "\n" + value.to_string(float_format=format_value, max_rows=20)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return "(" + ", ".join(map(format_value, value)) + ")"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e13 else f"{value:.4g}"
    return str(value)
