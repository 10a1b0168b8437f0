import numpy as np
import pytest
from pytest import approx

import lib


def test_confidence_sequence_is_unit_interval_without_data():
    assert lib.confidence_sequence(0, 0) == (0, 1)


def test_confidence_sequence_matches_known_values():
    assert lib.confidence_sequence(140, 250) == approx((0.45488, 0.66162), abs=5e-6)


@pytest.mark.parametrize("flips", [1, 10, 10**12])
def test_confidence_sequence_matches_closed_form_for_one_outcome(flips):
    # The Bayes factor is then 1 / ((flips + 1) * (1 - p0)**flips).
    # At the endpoint it equals 1 / (1 - level), which is 20 at the default level of 0.95.
    endpoint = -np.expm1(-np.log(20 * (flips + 1)) / flips)
    assert lib.confidence_sequence(0, flips) == approx((0, endpoint), rel=1e-11, abs=0)
    assert lib.confidence_sequence(flips, flips) == approx((1 - endpoint, 1), rel=1e-11)
