"""Generic hints for incorrect answers. No hint reveals the expected value."""

from math import ceil, floor
from numbers import Integral
from typing import Any

from lib.course.matching import MAX_FRACTIONAL_VALUE, are_numbers, is_close, is_rounded

CLOSE_HINT_TOLERANCE = 0.03  # The relative error up to which the hint is "It is close."
# The possible values of `lib.report(...).verdict`.
FAIRNESS_VERDICTS = ("biased", "slightly biased", "fair", "undecided")
VERDICTS = (*FAIRNESS_VERDICTS, "meets", "fails", "not independent", "not steady", "groups differ")


def find_type_hint(actual: list[Any], expected: list[Any]) -> str | None:
    """Return a hint if `actual` has the wrong type or length."""
    expects_verdicts = all(value in VERDICTS for value in expected)
    if any(hasattr(value, "verdict") for value in actual):
        required = "only its .verdict" if expects_verdicts else "the numbers that are asked for"
        return f"That is a whole report. Give {required}."
    if len(actual) != len(expected):
        expected_count = "1 value" if len(expected) == 1 else f"{len(expected):,} values"
        return f"The answer should contain {expected_count}; yours contains {len(actual)}."
    if are_numbers(expected) and not are_numbers(actual):
        return "The answer should contain only numbers."
    invalid_values = [value for value in actual if value not in VERDICTS]
    if expects_verdicts and invalid_values:
        choices = FAIRNESS_VERDICTS if set(expected) <= set(FAIRNESS_VERDICTS) else VERDICTS
        return (
            f"{invalid_values[0]!r} is not a verdict. Choose from {', '.join(map(repr, choices))}."
        )
    return None


def find_format_hint(actual: list[Any], expected: list[Any], tolerance: float) -> str | None:
    """Return a hint if `actual` is rounded, a percentage, or a non-integer count.

    From MAX_FRACTIONAL_VALUE up, a float has no reliable fractional digits to check.
    """
    if not are_numbers(actual + expected):
        return None
    if is_rounded(actual, expected):
        return "It looks rounded. Give more digits, or pass the result without rounding it."
    percentages = list(map(_convert_to_percentage, expected, actual))
    is_percentage = is_close(actual, percentages, tolerance) or is_rounded(actual, percentages)
    if percentages != expected and is_percentage:
        return "That looks like a percentage. Give a proportion, between 0 and 1, unrounded."
    for value, expected_value in zip(actual, expected, strict=True):
        if isinstance(expected_value, Integral) and abs(value) < MAX_FRACTIONAL_VALUE and value % 1:
            if ceil(value) == expected_value:
                return "A count is a whole number, and rounding down gives too few. Round up."
            return "The answer must be a whole number."
    return None


def _convert_to_percentage(expected: Any, actual: Any) -> Any:
    """Return a proportion `expected` times 100, or `actual` if that is its rounding or floor."""
    if not 0 < expected < 1:
        return expected
    percentage = 100.0 * expected
    # An `actual` of 0 or 1 is more probably meant as a proportion.
    is_whole_percentage = actual > 1 and actual in (floor(percentage), round(percentage))
    return actual if is_whole_percentage else percentage


def find_fallback_hint(actual: list[Any], expected: list[Any], is_function: bool) -> str:
    """Return the hint for an answer that matches no known mistake."""
    if are_numbers(actual + expected):
        if any(value != value for value in actual):  # Only NaN differs from itself.
            return "It contains nan, which comes from a step such as 0 / 0 or 0 * log(0)."
        if is_close(actual, [float(value) for value in expected], CLOSE_HINT_TOLERANCE):
            return "It is close. Check the details, and do not round intermediate results."
    if is_function:
        return (
            "The function is tested on several inputs. Calculate a small case by hand and compare."
        )
    return "Read the statement again, and print each intermediate result."
