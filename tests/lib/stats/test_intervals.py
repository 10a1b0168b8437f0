import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import lib


@pytest.mark.parametrize(
    ("heads", "flips", "method", "expected"),
    [
        (15, 148, "wilson", approx((0.0624, 0.1605), abs=5e-5)),
        (15, 148, "exact", approx((0.0578, 0.1617), abs=5e-5)),
        (0, 20, "wilson", approx((0, 0.1611), abs=5e-5)),
        (0, 20, "exact", approx((0, 0.1684), abs=5e-5)),
        (0, 10, "exact", approx((0, 0.308497107819), rel=1e-11, abs=0)),
        (1000, 10**9, "exact", approx((9.38973046590e-7, 1.06395210200e-6), rel=1e-11, abs=0)),
    ],
)
def test_confidence_interval_matches_known_values(heads, flips, method, expected):
    assert lib.confidence_interval(heads, flips, method=method) == expected


@pytest.mark.parametrize(
    ("method", "peer_method"), [("wilson", "wilson"), ("wald", "normal"), ("exact", "beta")]
)
def test_intervals_match_statsmodels(method, peer_method):
    heads = np.arange(41)
    actual = lib.confidence_interval(heads, flips=40, level=0.9, method=method)
    expected = proportion_confint(heads, nobs=40, alpha=0.1, method=peer_method)
    np.testing.assert_allclose(actual, expected, atol=1e-13)
    assert (actual[0][0], actual[1][-1]) == (0, 1)


def test_wald_coverage_matches_published_oscillation():
    actual = lib.coverage(flips=[17, 18, 40, 591, 592], p=[0.5] * 3 + [0.005] * 2, method="wald")
    assert actual == approx([0.9510, 0.9037, 0.9193, 0.9449, 0.7922], abs=5e-5)


@pytest.mark.parametrize("method", ["wilson", "wald", "exact", "credible"])
@pytest.mark.parametrize("level", [0.01, 0.95])
@pytest.mark.parametrize("flips", [1, 2, 7, 100])
def test_coverage_matches_enumeration(flips, level, method):
    heads, p = np.arange(flips + 1)[:, None], np.append(np.arange(98) / 97, [1e-9, 1 - 1e-9])
    if method == "credible":
        low, high = stats.beta.interval(level, heads + 1, flips - heads + 1)
    else:
        low, high = lib.confidence_interval(heads, flips, level, method)
    expected = (stats.binom.pmf(heads, flips, p) * ((low <= p) & (p <= high))).sum(axis=0)
    np.testing.assert_allclose(lib.coverage(flips, p, level, method), expected, rtol=1e-10)
