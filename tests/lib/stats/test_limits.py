"""One-sided tests of a proportion against a limit, such as "at most 2% defective"."""

import pytest

from lib.stats.limits import compute_one_sided_bounds, decide_limit_verdict


@pytest.mark.parametrize("flips", [148, 149, 5000])
def test_upper_bound_matches_closed_form_for_zero_events(flips):
    assert compute_one_sided_bounds(0, flips) == (0, pytest.approx(1 - 0.05 ** (1 / flips)))


@pytest.mark.parametrize(
    ("defects", "parts", "expected"),
    [
        (0, 149, "meets"),
        (98, 20_000, "meets"),
        (2140, 100_000, "fails"),
        (0, 148, "undecided"),
        (25, 1000, "undecided"),
    ],
)
def test_limit_verdict_is_symmetric(defects, parts, expected):
    assert decide_limit_verdict(defects, parts, at_most=0.02) == expected
    assert decide_limit_verdict(parts - defects, parts, at_least=0.98) == expected
