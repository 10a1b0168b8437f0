from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.proportion import proportions_ztest

import lib
from tests.oracle import reference
from tests.oracle.exact import compute_pvalues


@pytest.mark.parametrize(
    ("heads", "flips", "options", "expected", "rtol"),
    [
        (140, 250, {}, 0.06642, 1e-4),
        (550, 1000, {"alternative": "greater"}, 0.000865, 1e-3),
        (106_602, 315_672, {"p0": 1 / 3}, 2.02e-7, 3e-3),
        (1037, 1075, {}, 7.89944338496e-254, 1e-11),
        (38, 1075, {}, 7.89944338496e-254, 1e-11),
        (0, 5, {}, 0.0625, 0),
        (10, 10, {"alternative": "greater"}, 1 / 1024, 0),
        (500_000_003, 10**9, {}, 0.99987384, 1e-8),
        (2, 9, {"p0": 0.1}, 0.225159022, 1e-8),
        (10**9, 2 * 10**9, {"alternative": "greater"}, 0.50000892062058, 1e-11),
        (9998, 9999, {"p0": 0.9999}, 1, 0),
        (9999, 9999, {"p0": 0.9999}, 1, 0),
        (0, 10**12, {}, 0, 0),
    ],
)
def test_exact_test_matches_known_pvalues(heads, flips, options, expected, rtol):
    assert lib.exact_test(heads, flips, **options).pvalue == approx(expected, rel=rtol, abs=0)


@pytest.mark.parametrize("p0", list(map(Fraction, ["1/2", "1/3", "1/6", "3/10", "9/10", "1/100"])))
def test_exact_test_matches_fractions_including_ties(p0):
    for flips in range(1, 36):
        actual = lib.exact_test(np.arange(flips + 1), flips, p0).pvalue
        np.testing.assert_allclose(actual, np.array(compute_pvalues(flips, p0), float), rtol=1e-12)


@pytest.mark.parametrize(
    ("heads", "flips", "p0"),
    [(24, 825_762_212, 3.15e-8), (28, 60, 1e-11), (1000, 1038, 0.49), (40, 78, 1e-8)],
)
def test_exact_test_corrects_scipy_tails(heads, flips, p0):
    expected = float(reference.sum_upper_tail(heads, flips, p0))
    assert lib.exact_test(heads, flips, p0, "greater").pvalue == approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize(
    ("flips", "p0"),
    [(10**8 + 1, 0.25), (10**9 - 2, 1 / 6), (591_477_293_024, 1 / 6), (10**12 - 1, 0.7)],
)
def test_exact_test_resolves_near_ties(flips, p0):
    # At these sizes, each count's reflection about the mode is almost equally probable.
    heads = [int(flips * p0) + shift for shift in (-1454, -9, -1, 0, 1, 2, 9, 1454)]
    expected = [float(reference.compute_two_sided_pvalue(count, flips, p0)) for count in heads]
    assert lib.exact_test(heads, flips, p0).pvalue == approx(expected, rel=1e-9)
    assert lib.exact_test(heads[-2], flips, p0).pvalue == approx(expected[-2], rel=1e-9)


def test_z_test_matches_known_pvalues():
    assert lib.z_test(140, 250).pvalue == approx(0.05778, abs=5e-6)
    assert lib.z_test(140, 250, continuity=True).pvalue == approx(0.06664, abs=5e-6)
    assert lib.z_test(550, 1000, alternative="greater").pvalue == approx(0.000783, abs=5e-7)
    assert lib.z_test(9, 10).pvalue == approx(0.0114120364, abs=5e-11)


@pytest.mark.parametrize("p0", [0.3, 0.8])
@pytest.mark.parametrize(
    ("alternative", "peer_alternative"),
    [("two-sided", "two-sided"), ("greater", "larger"), ("less", "smaller")],
)
def test_z_test_matches_statsmodels(p0, alternative, peer_alternative):
    expected = proportions_ztest(31, 70, p0, peer_alternative, prop_var=p0)
    assert lib.z_test(31, 70, p0, alternative) == approx(expected, rel=1e-12)


def test_continuity_correction_is_clipped_at_zero():
    assert lib.z_test(3, 10, p0=0.32, continuity=True) == (0, 1)
