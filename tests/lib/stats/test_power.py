from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

import lib
from lib.numerics.critical_values import find_critical_values
from tests.oracle.exact import compute_pmf, compute_pvalues


def test_power_and_sample_size_match_known_values():
    assert lib.power(flips=250, p=0.55) == approx(0.352, abs=5e-4)
    assert lib.power(flips=250, p=0.56) == approx(0.4757, abs=5e-5)
    flips = np.arange(1, 600)
    assert flips[lib.power(flips, 0.56) >= 0.8][0] == 547
    assert lib.flips_needed([0.56, 0.44]).tolist() == [566, 566]


@pytest.mark.parametrize("p0", list(map(Fraction, ["1/2", "1/6", "1/20", "9/10"])))
@pytest.mark.parametrize("alpha", list(map(Fraction, ["1/20", "1/16", "9/10"])))
def test_power_matches_exact_fractions(p0, alpha):
    for flips in (1, 2, 5, 13, 30):
        is_rejected = np.array(compute_pvalues(flips, p0)) <= alpha
        true_probabilities = [Fraction(0), p0, Fraction(2, 3), Fraction(1)]
        expected = [float(np.dot(compute_pmf(flips, p), is_rejected)) for p in true_probabilities]
        actual = lib.power(flips, true_probabilities, p0, alpha)
        np.testing.assert_allclose(actual, expected, rtol=1e-12)


@pytest.mark.parametrize("seed", range(25))
def test_flips_needed_matches_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    p0 = rng.choice([0.5, 0.02, 0.97, rng.uniform(0.05, 0.95)])
    effect_size = rng.choice([-1, 1]) * rng.uniform(0.1, 0.4)
    p = np.clip(p0 + effect_size * np.sqrt(p0 * (1 - p0)), 0, 1)
    alpha, target_power = rng.choice([0.01, 0.05, 0.3]), rng.choice([0.31, 0.5, 0.8, 0.95])
    sample_size = lib.flips_needed(p, p0, alpha, target_power)
    flips = np.arange(1, 2 * sample_size + 1000)
    assert sample_size == flips[lib.power(flips, p, p0, alpha) < target_power].max(initial=0) + 1


@pytest.mark.parametrize("p0", [0.001, 0.02, 0.3, 0.5])
@pytest.mark.parametrize("alpha", [0.01, 0.05, 0.5])
def test_critical_values_satisfy_search_invariants(p0, alpha):
    # The sample size search assumes that `high` never decreases with flips, that `low` drops by at
    # most 1, and that `low` does not recover from a drop until `high` changes.
    low, high = find_critical_values(np.arange(1.0, 5000), p0, alpha)
    assert (np.diff(high) >= 0).all()
    assert (low >= np.maximum.accumulate(low) - 1).all()
    for high_value in np.unique(high):
        low_values = low[high == high_value]
        assert low_values.min() == low_values[0] or low_values[-1] < low_values[0]


def test_flips_needed_matches_normal_approximation_for_small_effect():
    sample_size = lib.flips_needed(0.501)
    z_sum = 2.801585  # The normal quantiles of 1 - alpha / 2 and of the power.
    assert sample_size == approx(z_sum**2 / 4 / 0.001**2, rel=2e-3)
    powers = lib.power(sample_size + np.arange(-1, 6000), 0.501)
    assert powers[0] < 0.8 <= powers[1:].min()


def test_flips_needed_scales_as_poisson_for_rare_events():
    assert lib.flips_needed(2e-10, 1e-10) == approx(1e4 * lib.flips_needed(2e-6, 1e-6), rel=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"p": 0.5}, "p must be different from p0"),
        ({"p": 0.5000001}, "1e12 flips, not 0.5000001"),
        ({"p": 2e-12, "p0": 1e-12}, "1e12 flips"),
        ({"p": 0.6, "power": 1}, "power must be"),
        ({"p": 0.6, "power": 80}, "write 0.8"),
        ({"p": 0.6, "power": 0.05}, "power must be above alpha"),
    ],
)
def test_flips_needed_rejects_unreachable_targets(arguments, message):
    with pytest.raises(ValueError, match=message):
        lib.flips_needed(**arguments)
