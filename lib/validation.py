"""Validate arguments and convert them to floats, so that arithmetic on counts cannot overflow."""

import reprlib
from collections.abc import Sequence
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lib.numerics.arrays import Booleans, Floats, all_true

# The types that a caller may pass. Validation converts them to Floats.
type Numbers = float | Sequence[float] | NDArray[np.number] | pd.Series

MAX_COUNT = 1e12


def require_all(is_valid: Booleans, name: str, value: Numbers, requirement: str) -> None:
    """Raise a ValueError that shows the first element of ``value`` that is not valid."""
    if not all_true(is_valid):
        invalid_value = float(np.broadcast_to(value, np.shape(is_valid)).flat[np.argmin(is_valid)])
        value_text = str(invalid_value).removesuffix(".0")
        raise ValueError(f"{name} must be {requirement}, not {value_text}")


def validate_numbers(name: str, value: Numbers) -> Floats:
    """Return ``value`` as a float or a float array."""
    # NumPy would silently convert True in a list to 1, so the elements keep their types.
    array = np.asarray(value, dtype=object if isinstance(value, list | tuple) else None)
    if array.dtype.kind not in "iuf":  # Signed integer, unsigned integer or float.
        for element in array.astype(object).flat:
            if isinstance(element, bool) or not isinstance(element, Real):
                raise TypeError(f"{name} must be a number, not {reprlib.repr(element)}")
    try:
        return array.astype(float, copy=False)[()]
    except OverflowError:
        raise ValueError(f"{name} is too large: {reprlib.repr(value)}") from None


def validate_scalar(**arguments: Numbers | None) -> None:
    """Raise a TypeError if any argument is an array."""
    for name, value in arguments.items():
        if value is not None and np.ndim(value):
            raise TypeError(f"{name} must be a single number, not {reprlib.repr(value)}")


def validate_broadcastable(**arguments: Numbers) -> None:
    """Raise a ValueError unless the arguments broadcast together."""
    try:
        np.broadcast(*arguments.values())
    except ValueError:
        shapes = {name: np.shape(value) for name, value in arguments.items()}
        details = ", ".join(f"{name} has shape {shape}" for name, shape in shapes.items() if shape)
        raise ValueError(f"the arrays do not match: {details}") from None


def validate_count(name: str, value: Numbers, minimum: int = 0) -> Floats:
    """Validate an integer from ``minimum`` to ``MAX_COUNT``."""
    value = validate_numbers(name, value)
    is_valid = (value >= 0) & (value <= MAX_COUNT) & (value == np.floor(value))
    require_all(is_valid, name, value, "a whole number from 0 to 1e12")
    require_all(value >= minimum, name, value, f"at least {minimum}")
    return value


def validate_counts(heads: Numbers, flips: Numbers, minimum: int = 0) -> tuple[Floats, Floats]:
    """Validate ``heads <= flips`` and ``flips >= minimum``."""
    heads, flips = validate_count("heads", heads), validate_count("flips", flips, minimum)
    validate_broadcastable(heads=heads, flips=flips)
    require_all(heads <= flips, "heads", heads, "no more than flips")
    return heads, flips


def validate_probability(name: str, value: Numbers) -> Floats:
    """Validate a number in the closed interval [0, 1]."""
    value = validate_numbers(name, value)
    _require_probability((value >= 0) & (value <= 1), name, value, "from 0 to 1")
    return value


def validate_open_probability(name: str, value: Numbers) -> Floats:
    """Validate a number in the open interval (0, 1)."""
    value = validate_numbers(name, value)
    _require_probability((value > 0) & (value < 1), name, value, "above 0 and below 1")
    return value


def _require_probability(is_valid: Booleans, name: str, value: Numbers, requirement: str) -> None:
    """Like ``require_all``, with a hint if the invalid value looks like a percentage."""
    if not all_true(is_valid):
        invalid_value = np.ravel(value)[np.argmin(is_valid)]
        if 1 < invalid_value < 100:
            requirement += f" (for {invalid_value:g}%, write {invalid_value / 100:g})"
        require_all(is_valid, name, value, requirement)


def validate_choice(name: str, value: str, options: tuple[str, ...]) -> None:
    """Raise a ValueError unless ``value`` is one of ``options``."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")
