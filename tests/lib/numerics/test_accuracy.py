"""Accuracy against mpmath, on a seeded subset of ``python -m tests.oracle.errors``."""

import pytest

from tests.oracle import reference
from tests.oracle.error_measures import ERROR_MEASURES
from tests.oracle.errors import FLIP_RANGES, find_max_error

# The reference values of these functions are slow to compute.
REDUCED_SAMPLE_COUNTS = {
    "coverage": 3,
    "power": 2,
    "flips_needed": 1,
    "prob_greater": 4,
    "update, bayes_table": 3,
}


@pytest.mark.parametrize(("min_flips", "max_flips", "tolerance"), FLIP_RANGES)
@pytest.mark.parametrize("function_name", ERROR_MEASURES)
def test_function_matches_mpmath(function_name, min_flips, max_flips, tolerance):
    sample_count = REDUCED_SAMPLE_COUNTS.get(function_name, 8)
    max_error, worst_call = find_max_error(
        function_name, min_flips, max_flips, sample_count, seed=1
    )
    assert max_error <= tolerance, worst_call


def test_reference_tails_match_betainc():
    mp = reference.mp
    assert mp.almosteq(reference.beta_cdf(3.5, 20, 0.3), mp.betainc(3.5, 20, 0, 0.3, True), 1e-30)
    assert mp.almosteq(reference.beta_cdf(1e12, 1e12, 0.5), 0.5, 1e-20)
