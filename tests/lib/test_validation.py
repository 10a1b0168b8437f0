"""The contract of every public function: clear errors, Python scalars and broadcasting."""

import inspect
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest

import lib
from tests.oracle.input_sampler import INTEGER_TYPES

POSTERIOR = lib.Beta(8, 4)
COUNT_FUNCTIONS = [lib.z_test, lib.exact_test, lib.confidence_interval, lib.verdict]
BETA_METHODS = [POSTERIOR.pdf, POSTERIOR.prob_between, POSTERIOR.credible_interval, POSTERIOR.hdi]
BROADCASTING_FUNCTIONS = [
    *COUNT_FUNCTIONS,
    *(lib.log_bayes_factor, lib.confidence_sequence, lib.coverage, lib.power, lib.flips_needed),
    lib.tolerance_band,
    *BETA_METHODS,
]
GRID_FUNCTIONS = [
    partial(function, lib.uniform_prior()) for function in (lib.update, lib.bayes_table)
]

# Two valid values of each argument.
VALID_VALUES = {
    "heads": (100, 7),
    "flips": (127, 120),
    "p": (0.9, 0.2),
    "p0": (0.5, 0.02),
    "low": (0.4, 0.6),
    "high": (0.7, 0.6),
    "level": (0.95, 0.5),
    "alpha": (0.05, 0.2),
    "power": (0.8, 0.5),
    "tolerance": (0.05, 0.4),
}
ALWAYS_INVALID = [np.nan, np.inf, -1, True, "7", 1j]
INVALID_VALUES = {
    **dict.fromkeys(["heads", "flips"], (*ALWAYS_INVALID, None, 7.5, 10**12 + 1)),
    **dict.fromkeys(["p", "low", "high"], (*ALWAYS_INVALID, None, 1.5)),
    **dict.fromkeys(["p0", "level", "alpha", "power", "tolerance"], (*ALWAYS_INVALID, 0, 1, 95)),
    **dict.fromkeys(["alternative", "method", "continuity", "prior"], ("larger", None, 1)),
}


def build_valid_arguments(function):
    parameters = inspect.signature(function).parameters
    return {name: VALID_VALUES[name][0] for name in parameters if name in VALID_VALUES}


def to_tuple(result):
    return result if isinstance(result, tuple) else (result,)


@pytest.mark.parametrize("function", [*BROADCASTING_FUNCTIONS, *GRID_FUNCTIONS, POSTERIOR.update])
def test_error_names_argument_and_value(function):
    for name in inspect.signature(function).parameters:
        for value in INVALID_VALUES[name]:
            message = f"^{name} must be .*, not {re.escape(repr(value))}$"
            with pytest.raises((ValueError, TypeError), match=message):
                function(**{**build_valid_arguments(function), name: value})


@pytest.mark.parametrize(
    ("heads", "flips", "message"),
    [
        (11, 10, "heads must be no more than flips, not 11"),
        ([1, 11], 10, "heads must be no more than flips, not 11"),
        ([1, True], 10, "heads must be a number, not True"),
        (np.array([True]), 10, "heads must be a number, not True"),
        (pd.Series([1, None], dtype="Int64"), 10, "heads must be"),
        (1, 10**30, r"flips must be a whole number from 0 to 1e12, not 1e\+30"),
        (1, 10**400, "flips is too large"),
        ([1, 2], [3, 4, 5], r"heads has shape \(2,\), flips has shape \(3,\)"),
        (0, 0, "flips must be at least 1, not 0"),
    ],
)
@pytest.mark.parametrize("function", COUNT_FUNCTIONS)
def test_function_rejects_invalid_counts(function, heads, flips, message):
    with pytest.raises((ValueError, TypeError), match=message):
        function(heads, flips)


def test_percentage_error_suggests_fraction():
    with pytest.raises(ValueError, match=r"for 95%, write 0\.95"):
        POSTERIOR.hdi(95)


@pytest.mark.parametrize("function", GRID_FUNCTIONS)
def test_grid_update_rejects_arrays(function):
    with pytest.raises(TypeError, match="heads must be a single number"):
        function([1, 2], 3)


def test_prob_greater_requires_betas():
    with pytest.raises(TypeError, match=r"second must be a Beta, .* not 0\.5"):
        lib.prob_greater(POSTERIOR, 0.5)


@pytest.mark.parametrize("function", BROADCASTING_FUNCTIONS)
def test_function_returns_python_scalars_for_scalars(function):
    expected = {lib.verdict: str, lib.flips_needed: int}.get(function, float)
    result = function(**build_valid_arguments(function))
    assert set(map(type, to_tuple(result))) == {expected}


@pytest.mark.parametrize("function", BROADCASTING_FUNCTIONS)
def test_argument_broadcasts_without_mutation(function):
    arguments = build_valid_arguments(function)
    for name in arguments:
        expected = [to_tuple(function(**arguments | {name: value})) for value in VALID_VALUES[name]]
        for container in (list, np.array, pd.Series):
            values = container(VALID_VALUES[name])
            broadcast_rows = np.transpose(to_tuple(function(**arguments | {name: values})))
            assert tuple(values) == VALID_VALUES[name]
            assert list(map(tuple, broadcast_rows)) == list(map(pytest.approx, expected))


@pytest.mark.parametrize("function", BROADCASTING_FUNCTIONS)
def test_function_returns_empty_result_for_empty_array(function):
    arguments = build_valid_arguments(function)
    for name in arguments:
        assert all(part.shape == (0,) for part in to_tuple(function(**{**arguments, name: []})))


@pytest.mark.parametrize(
    "function", [*COUNT_FUNCTIONS, lib.log_bayes_factor, lib.confidence_sequence]
)
def test_integer_dtypes_do_not_overflow(function):
    for dtype in INTEGER_TYPES:
        flips = min(np.iinfo(dtype).max, 10**12)
        heads = np.array([[0], [flips // 2], [flips]])
        actual = function(heads.astype(dtype), np.array([flips, flips], dtype))
        np.testing.assert_array_equal(actual, function(heads.astype(float), [float(flips)] * 2))
