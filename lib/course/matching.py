"""Flatten answers to lists of numbers and strings, and compare such lists."""

from math import floor, isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from lib.stats.beta import Beta

# Larger values have no reliable decimal digits in a float.
MAX_FRACTIONAL_VALUE = 1e15


def flatten_answer(answer: Any) -> list[Any]:
    """Return the numbers and lowercased strings in a scalar, sequence, array, Pmf or Beta."""
    if isinstance(answer, str):
        return [answer.strip().lower()]
    if isinstance(answer, Beta):
        answer = (answer.a, answer.b)
    elif hasattr(answer, "__array__"):
        answer = np.asarray(answer).tolist()
    if isinstance(answer, list | tuple):
        return [value for element in answer for value in flatten_answer(element)]
    return [answer]


def are_numbers(values: list[Any]) -> bool:
    return all(isinstance(value, Real) for value in values)


def is_close(actual: list[Any], expected: list[Any], tolerance: float) -> bool:
    """Compare flat lists: floats within the relative `tolerance`, all other values exactly."""
    # In a posterior's far tail, one correct method gives 1e-200 where another gives 0.
    magnitudes = [abs(value) for value in expected if isinstance(value, float) and isfinite(value)]
    absolute_tolerance = 1e-12 * max(magnitudes, default=0)

    def is_match(value: Any, expected_value: Any) -> bool:
        are_both_nan = value != value and expected_value != expected_value
        if value == expected_value or are_both_nan:
            return True
        if not are_numbers([value, expected_value]) or isinstance(expected_value, Integral):
            return False
        max_error = tolerance * abs(expected_value) + absolute_tolerance
        low, high = expected_value - max_error, expected_value + max_error
        return low <= value <= high and isfinite(max_error)

    return len(actual) == len(expected) and all(map(is_match, actual, expected))


def is_rounded(actual: list[Any], expected: list[Any]) -> bool:
    """Return whether `actual` is `expected`, rounded or truncated."""

    def is_match(value: Any, expected_value: Any) -> bool:
        is_exact = isinstance(expected_value, Integral) or not are_numbers([value, expected_value])
        if is_exact or value == expected_value:
            return value == expected_value
        if not (0 < abs(value) < MAX_FRACTIONAL_VALUE and isfinite(expected_value)):
            return False
        digits = np.format_float_positional(abs(float(value)), trim="-")
        integer_digits, _, decimals = digits.partition(".")
        # A single digit, such as 0.5 or 3, would match too many expected values.
        if len(integer_digits.lstrip("0") + decimals) < 2:
            return False
        scale = 10.0 ** min(len(decimals), 300)  # A higher power could overflow.
        candidates = floor(abs(expected_value) * scale), round(abs(expected_value) * scale)
        return value * expected_value > 0 and round(abs(value) * scale) in candidates

    return len(actual) == len(expected) and all(map(is_match, actual, expected))
