"""The stopping rules of chapter 8's chart. They test after each flip from the 10th."""

from itertools import accumulate, product

import numpy as np
import pytest

import lib
from lib.course.labs.stopping_rules import (
    MIN_FLIPS,
    SAMPLE_SIZES,
    compute_boundary,
    compute_false_positive_rates,
    find_first_crossings,
)


def interval_excludes_half(heads, flips):
    low, high = lib.Beta().update(heads, flips).credible_interval()
    return (low > 0.5) | (high < 0.5)


REJECTION_RULES = {
    "z": lambda heads, flips: lib.z_test(heads, flips).pvalue < 0.05,
    "credible": interval_excludes_half,
    "bayes": lambda heads, flips: lib.log_bayes_factor(heads, flips) >= np.log(20),
}


@pytest.mark.parametrize("rule", REJECTION_RULES)
def test_boundary_classifies_counts_like_rule(rule):
    boundary = compute_boundary(rule)  # The |heads - tails| above which each test rejects.
    for flips in [*range(10, 60), *range(60, 1001, 47)]:
        heads = np.arange(flips + 1)
        has_crossed = abs(2 * heads - flips) > boundary[flips - MIN_FLIPS]
        assert list(has_crossed) == list(REJECTION_RULES[rule](heads, flips)), flips


@pytest.mark.parametrize(("rule", "rate"), [("z", 0.4655), ("credible", 0.4578), ("bayes", 0.0314)])
def test_false_positive_rates_at_max_flips(rule, rate):
    rates = compute_false_positive_rates(compute_boundary(rule))
    assert rates[-1] == pytest.approx(rate, abs=5e-5)


def test_false_positive_rates_match_enumeration():
    def is_rejected(steps):
        walk = list(accumulate(steps))  # heads minus tails
        return any(walk[flips - 1] ** 2 > 1.959964**2 * flips for flips in range(10, 15))

    expected = sum(map(is_rejected, product([1, -1], repeat=14))) / 2**14
    rates = compute_false_positive_rates(compute_boundary("z"))
    assert rates[14 - MIN_FLIPS] == pytest.approx(expected)


def test_find_first_crossings_checks_both_sides():
    walks = np.zeros((3, len(SAMPLE_SIZES)))
    walks[0, [5, 9]] = 4  # Heads minus tails at flips 15 and 19.
    walks[1, -1] = -4  # The third coin never crosses, which is reported as 1001.
    assert list(find_first_crossings(walks, np.full(len(SAMPLE_SIZES), 3))) == [15, 1000, 1001]
