import numpy as np
import pytest
from pytest import approx

import lib
from lib import Beta


def test_bayes_factor_matches_known_values_under_four_priors():
    shapes = [1, 20, 50, 1000]
    factors = np.exp(lib.log_bayes_factor(140, 250, prior=Beta(shapes, shapes)))
    assert factors == approx([0.477, 1.758, 1.940, 1.152], abs=5e-4)


def test_bayes_factor_matches_published_values():
    assert np.exp(-lib.log_bayes_factor(52_263_471, 104_490_000)) == approx(11.9, abs=0.05)
    log_factor = lib.log_bayes_factor(175_421, 350_757, prior=Beta(5000, 5000))
    assert np.exp(log_factor) == approx(0.168, abs=5e-4)


@pytest.mark.parametrize(
    ("heads", "flips", "prior", "expected"),
    [
        (500_001_000_000, 10**12, Beta(), np.log(9.26080847e-6)),
        (1035, 1035, Beta(), 710.464209457),
        (0, 2000, Beta(9999, 1), -4015.62955168),
        (1, 1, Beta(3e11, 1e11), np.log(1.5)),
    ],
)
def test_bayes_factor_is_accurate_at_extremes(heads, flips, prior, expected):
    assert lib.log_bayes_factor(heads, flips, prior=prior) == approx(expected, rel=1e-10)


def test_bayes_factor_is_one_without_data():
    assert lib.log_bayes_factor(heads=0, flips=0, p0=0.3, prior=Beta(2, 5)) == 0
