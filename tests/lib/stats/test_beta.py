from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from pytest import approx

from lib import Beta


def test_summaries_match_known_values():
    uniform, informative = Beta().update(140, 250), Beta(20, 20).update(140, 250)
    assert (uniform.mean(), uniform.std()) == approx((0.55952, 0.03121), abs=5e-6)
    assert uniform.credible_interval() == approx((0.49796, 0.62020), abs=5e-6)
    assert uniform.hdi() == approx((0.49827, 0.62051), abs=5e-6)
    assert uniform.prob_between([0.5, 0.45], [1, 0.55]) == approx([0.97097, 0.37848], abs=5e-6)
    assert (informative.mean(), informative.std()) == approx((0.55172, 0.02915), abs=5e-6)
    assert informative.hdi() == approx((0.49453, 0.60872), abs=5e-6)


def test_update_adds_counts():
    distribution = Beta().update(7, 10)
    assert distribution == Beta(8, 4)
    probabilities = distribution.prob_between([0.45, 0.65], [0.55, 0.75])
    assert probabilities == approx([0.1302, 0.2878], abs=5e-5)


def test_credible_interval_corrects_scipy_quantile():
    expected = [0.0933537315389, 0.1050128447640]
    assert Beta(1000, 9090).credible_interval() == approx(expected, rel=1e-11)
    low, high = Beta([[8], [1000]], [4, 9090]).credible_interval()
    assert [low[1, 1], high[1, 1]] == approx(expected, rel=1e-11)


def test_std_avoids_integer_overflow():
    shape = np.int32(5_000_001)
    assert Beta(shape, shape).std() == approx(0.000158113859291, rel=1e-11)


def test_hdi_broadcasts_over_boundary_and_interior_modes():
    low, high = Beta([1, 11, 141], [11, 1, 111]).hdi()
    assert low == approx([0, 1 - 0.238404190381, 0.49827], rel=1e-5, abs=0)
    assert high == approx([0.238404190381, 1, 0.62051], rel=1e-5)
    assert Beta(1, 11).hdi() == approx((0, 0.238404190381), rel=1e-11, abs=0)


@pytest.mark.parametrize(("a", "b", "mode"), [(1, 2, 0), (0.5, 1, 0), (1, 0.5, 1), (3, 0.5, 1)])
def test_mode_is_boundary_for_monotonic_density(a, b, mode):
    assert Beta(a, b).mode() == mode


@pytest.mark.parametrize("method", [Beta.mode, Beta.hdi])
@pytest.mark.parametrize(
    ("distribution", "shape_name"),
    [(Beta(), "flat"), (Beta(0.5, 0.5), "U-shaped"), (Beta([2, 1], 1), "flat")],
)
def test_mode_and_hdi_require_unimodal_density(method, distribution, shape_name):
    with pytest.raises(ValueError, match=f"{shape_name}, so it has no single mode or HDI"):
        method(distribution)


def test_pdf_returns_limits_at_boundaries():
    assert Beta([0.5, 1, 2], 7).pdf(0).tolist() == [np.inf, 7, 0]
    assert Beta(7, [0.5, 1, 2]).pdf(1).tolist() == [np.inf, 7, 0]


def test_prob_between_is_accurate_in_tails_and_narrow_intervals():
    assert Beta(1, 100).prob_between(0.5, 1) == approx(0.5**100, rel=1e-12, abs=0)
    assert Beta(100, 1).prob_between(0, 0.5) == approx(0.5**100, rel=1e-12, abs=0)
    assert Beta(2, 2).prob_between(0.5, 0.5 + 2**-50) == approx(1.5 * 2**-50, rel=1e-12, abs=0)
    assert Beta(2, 2).prob_between([0, 0.3, 1], [0, 0.3, 1]).tolist() == [0, 0, 0]


def test_prob_between_rejects_reversed_bounds():
    with pytest.raises(ValueError, match=r"low must be no more than high, not 0\.6"):
        Beta().prob_between(0.6, 0.4)


def test_beta_is_immutable_and_hashable():
    shapes = np.array([1.0, 2.0])
    distribution = Beta(shapes, 3)
    shapes[0] = 9
    assert distribution == Beta([1, 2], 3) != Beta(1, 3)
    assert len({distribution, Beta([1, 2], 3), Beta(), Beta().update(0, 0)}) == 2
    with pytest.raises(FrozenInstanceError):
        distribution.b = 4
    with pytest.raises(ValueError, match="read-only"):
        distribution.a[0] = 4


def test_repr_keeps_all_digits():
    assert repr(Beta(0.5, 1).update(0, 10**12)) == "Beta(a=0.5, b=1000000000001)"


@pytest.mark.parametrize("shape", [0, -1, np.nan, np.inf, 1e13, "1", True, None])
def test_beta_rejects_invalid_shape(shape):
    with pytest.raises((ValueError, TypeError), match=r"^b must be"):
        Beta(1, shape)
