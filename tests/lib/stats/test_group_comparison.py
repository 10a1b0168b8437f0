"""The statistics of several groups, against exact fractions, mpmath and peers."""

from fractions import Fraction
from math import comb

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from lib import Beta, compare, fisher_test, prob_greater
from lib.stats.group_comparison import adjust_holm, run_homogeneity_test


def build_comparison_table(*counts, **options):
    return compare(pd.DataFrame(counts, columns=["heads", "flips"]), **options).table


@st.composite
def count_pairs(draw, max_flips):
    flips = draw(st.integers(1, max_flips))
    return draw(st.integers(0, flips)), flips


@settings(max_examples=200, derandomize=True, deadline=None)
@given(count_pairs(max_flips=300), count_pairs(max_flips=300), st.booleans())
def test_fisher_test_matches_exact_fractions(counts, other_counts, has_equal_sizes):
    (heads, flips), (other_heads, other_flips) = counts, other_counts
    if has_equal_sizes:  # Equal group sizes give tables with tied probabilities.
        other_heads, other_flips = min(other_heads, flips), flips
    total = heads + other_heads
    table_counts = [comb(flips, k) * comb(other_flips, total - k) for k in range(total + 1)]
    extreme_count = sum(count for count in table_counts if count <= table_counts[heads])
    expected = Fraction(extreme_count, sum(table_counts))
    actual = fisher_test(heads, flips, other_heads, other_flips).pvalue
    assert actual == approx(float(expected), rel=1e-9, abs=0)


def test_fisher_test_handles_rare_events():
    # In the limit of rare events, the first group's part of the 10 heads is Binomial(10, 0.5).
    assert fisher_test(1, 10**12, 9, 10**12).pvalue == approx(22 / 1024, rel=1e-9)


@pytest.mark.parametrize("heads", [(300_000_000, 900_130_000), (300_030_000, 900_000_000)])
def test_fisher_test_converges_to_z_test(heads):
    flips = np.array([1e9, 3e9])
    expected = stats.chi2_contingency([heads, flips - heads], correction=False).pvalue
    assert fisher_test(heads[0], 10**9, heads[1], 3 * 10**9).pvalue == approx(expected, rel=1e-3)
    assert fisher_test(heads[0], 10**9, 3 * heads[0], 3 * 10**9).pvalue == approx(1)


def test_adjust_holm_matches_manual_calculation():
    adjusted = adjust_holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9]))
    assert adjusted == approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_homogeneity_test_matches_chi_squared():
    heads = np.array([5000, 5090, 4910, 5080, 4920, 5095])
    expected = stats.chi2_contingency([heads, 10_000 - heads]).pvalue
    assert run_homogeneity_test(heads, [10_000] * 6).pvalue == approx(2 * expected, rel=1e-2)


def test_homogeneity_test_finds_one_outlier():
    heads = np.append(np.random.default_rng(0).binomial(50, 0.5, 299), 46)
    pvalue, outlier_pvalues = run_homogeneity_test(heads, [50] * 300)
    assert pvalue < 1e-5
    assert np.flatnonzero(outlier_pvalues < 0.01).tolist() == [299]


def test_homogeneity_test_does_not_reject_for_rare_event_in_tiny_group():
    heads, flips = np.array([1, 10, 10]), np.array([5, 10_000, 10_000])
    assert stats.chi2_contingency([heads, flips - heads]).pvalue < 1e-30
    assert run_homogeneity_test(heads, flips).pvalue > 0.01


@pytest.mark.parametrize(
    ("sizes", "p"), [([3000] * 4, 0.009), ([5, 20, 1000, 10_000], 0.002), ([4] * 40, 0.3)]
)
def test_homogeneity_test_controls_type_i_error(sizes, p):
    simulated_heads = np.random.default_rng(1).binomial(sizes, p, (400, len(sizes)))
    pvalues = [run_homogeneity_test(heads, sizes).pvalue for heads in simulated_heads]
    assert np.mean(np.array(pvalues) <= 0.05) <= 0.05


@pytest.mark.parametrize("best", ["highest", "lowest"])
@pytest.mark.parametrize("group_count", [2, 5, 300])
def test_table_matches_closed_form_for_identical_groups(group_count, best):
    # With no heads in 9 flips, each posterior is Beta(1, 10). The minimum of k such variables is
    # Beta(1, 10 k), and their maximum is 1 minus the tenth root of the minimum of k uniforms.
    table = build_comparison_table(*[(0, 9)] * group_count, best=best)
    mean_lowest = 1 / (10 * group_count + 1)
    mean_highest = 1 - group_count * float(mpmath.beta(1.1, group_count))
    assert table["prob_best"].to_numpy() == approx(1 / group_count, rel=1e-9)
    loss = mean_highest - 1 / 11 if best == "highest" else 1 / 11 - mean_lowest
    assert table["expected_loss"].to_numpy() == approx(loss, rel=1e-8)


def test_table_matches_exact_fractions():
    # The densities are 2p, 3p^2 and 4p^3, so the highest has the density 9p^8.
    table = build_comparison_table((1, 1), (2, 2), (3, 3))
    assert table["prob_best"].tolist() == approx([2 / 9, 3 / 9, 4 / 9], rel=1e-10)
    assert table["expected_loss"].tolist() == approx([0.9 - 2 / 3, 0.9 - 3 / 4, 0.1], rel=1e-10)


@pytest.mark.parametrize(
    ("counts_a", "counts_b", "prior_shape"),
    [((3, 10), (6, 9), 1), ((0, 20), (0, 20), 1), ((0, 5), (7, 7), 1), ((0, 8), (2, 30), 0.5)],
)
def test_difference_interval_matches_mpmath(counts_a, counts_b, prior_shape):
    (a, b), (c, d) = (
        (heads + prior_shape, flips - heads + prior_shape) for heads, flips in (counts_a, counts_b)
    )

    def compute_cdf(difference):
        def compute_integrand(p):
            cdf = mpmath.betainc(c, d, 0, min(max(p + difference, 0), 1), regularized=True)
            return p ** (a - 1) * (1 - p) ** (b - 1) / mpmath.beta(a, b) * cdf

        return float(mpmath.quad(compute_integrand, [0, -difference % 1, 1]))

    prior = Beta(prior_shape, prior_shape)
    row = build_comparison_table(counts_a, counts_b, level=0.9, prior=prior).iloc[1]
    assert compute_cdf(row.difference_low) == approx(0.05)
    assert compute_cdf(row.difference_high) == approx(0.95)


def test_difference_interval_handles_zero_heads():
    # Each posterior is nearly exponential, so their difference has a Laplace distribution.
    row = build_comparison_table((0, 10**9), (0, 10**9)).iloc[1]
    assert row.difference_high == approx(np.log(20) * 1e-9, rel=1e-6)
    assert row.expected_loss == approx(0.5e-9, rel=1e-6, abs=0)


def test_difference_interval_handles_extreme_posteriors():
    row = build_comparison_table((0, 600), (900, 900), prior=Beta(0.001, 0.001)).iloc[1]
    assert [row.difference_low, row.difference_high] == approx([1, 1], abs=1e-6)


FLIPS = st.sampled_from([1, 7, 1000, 10**9, 10**12])
PROPORTIONS = st.sampled_from([0, 3e-9, 0.3, 1])
PRIORS = st.sampled_from([Beta(), Beta(0.5, 0.5), Beta(9, 991)])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(FLIPS, PROPORTIONS, FLIPS, PROPORTIONS, PRIORS)
def test_table_agrees_with_prob_greater(flips, p, other_flips, other_p, prior):
    groups = (round(p * flips), flips), (round(other_p * other_flips), other_flips)
    table = build_comparison_table(*groups, prior=prior)
    posterior_a, posterior_b = (prior.update(*counts) for counts in groups)
    assert table.prob_best[1] == approx(prob_greater(posterior_b, posterior_a), abs=1e-8)
    difference = posterior_b.mean() - posterior_a.mean()
    assert table.difference_low[1] <= difference <= table.difference_high[1]
    assert table.expected_loss[0] - table.expected_loss[1] == approx(difference, abs=1e-12)


def test_prob_greater_matches_known_value():
    posterior_a, posterior_b = Beta().update(10_231, 20_000), Beta().update(10_014, 20_000)
    assert prob_greater(posterior_a, posterior_b) == approx(0.9850, abs=5e-5)


def test_prob_greater_handles_narrow_posteriors():
    posterior_a, posterior_b = Beta().update(3054, 100_000), Beta().update(3000, 100_000)
    assert prob_greater(posterior_a, posterior_b) == approx(0.759504160418, rel=1e-11)


@pytest.mark.parametrize("a", [1e-6, 0.01, 3, 1e12])
@pytest.mark.parametrize("b", [1e-6, 0.02, 1e12])
def test_prob_greater_matches_closed_forms(a, b):
    expected = approx(a / (a + b), rel=1e-9, abs=0)
    assert prob_greater(Beta(a, b), Beta()) == expected
    assert prob_greater(Beta(a, 1), Beta(b, 1)) == expected
    assert prob_greater(Beta(1, b), Beta(1, a)) == expected


def test_prob_greater_keeps_relative_precision():
    assert prob_greater(Beta(1, 400), Beta(400, 1)) == approx(1 / comb(800, 400), rel=1e-10, abs=0)
    assert prob_greater(Beta(1, 1e12), Beta(1e12, 1)) == 0
