import pytest
from pytest import approx

import lib


@pytest.mark.parametrize(
    ("heads", "flips", "options", "expected"),
    [
        (325, 500, {}, "biased"),
        (175, 500, {}, "biased"),
        (0, 10**12, {}, "biased"),
        (178_079, 350_757, {}, "slightly biased"),
        (106_602, 315_672, {"p0": 1 / 3}, "slightly biased"),
        (490, 1000, {}, "fair"),
        (20_000, 1_000_000, {"p0": 0.02}, "fair"),
        (140, 250, {"tolerance": 0.15}, "fair"),
        (140, 250, {"tolerance": 0.15, "level": 0.8}, "slightly biased"),
        (140, 250, {}, "undecided"),
        (5, 5, {}, "undecided"),
        (1, 1, {"p0": 1 / 6}, "undecided"),
        (550, 1000, {}, "undecided"),
    ],
)
def test_verdict_matches_known_values(heads, flips, options, expected):
    assert lib.verdict(heads, flips, **options) == expected


def test_verdict_is_not_decided_by_prior_alone():
    assert lib.verdict(20, 20, prior=lib.Beta(10_000, 10_000)) == "undecided"
    assert lib.verdict(20, 20, prior=lib.Beta(100, 10_000)) == "undecided"


def test_slightly_biased_requires_both_intervals_to_exclude_p0():
    assert lib.verdict(5110, 10_000) == "slightly biased"
    assert lib.verdict(5110, 10_000, prior=lib.Beta(10_000, 10_000)) == "fair"


def test_tolerance_band_scales_with_p0_and_is_clipped():
    assert lib.tolerance_band(p0=0.02) == approx((0.018, 0.022))
    assert lib.tolerance_band(p0=0.98) == approx((0.978, 0.982))
    assert lib.tolerance_band(p0=0.02, tolerance=0.05) == approx((0, 0.07))
