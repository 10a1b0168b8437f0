"""Property-based tests of invariants that hold for any input."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import lib

deterministic_settings = settings(derandomize=True, deadline=None, max_examples=60, database=None)
flip_counts = st.integers(1, 50) | st.integers(1, 10**6) | st.integers(1, 10**12)
count_pairs = flip_counts.flatmap(lambda flips: st.tuples(st.integers(0, flips), st.just(flips)))
# For a multiple of a power of 2, 1 - p is exact.
dyadic_fractions = st.integers(1, 2**20 - 1).map(lambda n: n / 2**20)
shapes = st.floats(0.01, 10) | st.floats(0.01, 1e6)
betas = st.builds(lib.Beta, shapes, shapes)


@deterministic_settings
@given(count_pairs, dyadic_fractions)
def test_pvalue_is_symmetric_in_heads_and_tails(counts, p0):
    heads, flips = counts
    for test in (lib.exact_test, lib.z_test):
        pvalue = test(heads, flips, p0).pvalue
        assert 0 <= pvalue <= 1
        assert pvalue == approx(test(flips - heads, flips, 1 - p0).pvalue, rel=1e-7, abs=1e-290)


@deterministic_settings
@given(count_pairs, count_pairs, betas, dyadic_fractions)
def test_log_bayes_factor_is_additive_over_batches(first_batch, second_batch, prior, p0):
    first_batch, second_batch = np.array(first_batch) // 2, np.array(second_batch) // 2
    first_log_factor = lib.log_bayes_factor(*first_batch, p0, prior)
    second_log_factor = lib.log_bayes_factor(*second_batch, p0, prior.update(*first_batch))
    combined = lib.log_bayes_factor(*(first_batch + second_batch), p0, prior)
    tolerance = 1e-6 * (1 + abs(first_log_factor))
    assert first_log_factor + second_log_factor == approx(combined, abs=tolerance)


@deterministic_settings
@given(count_pairs, betas, st.floats(0.01, 0.9999))
def test_hdi_contains_mode_and_is_shortest(counts, prior, level):
    posterior = prior.update(*counts)
    low, high = posterior.hdi(level)
    credible_low, credible_high = posterior.credible_interval(level)
    assert 0 <= low <= posterior.mode() <= high <= 1
    assert high - low <= credible_high - credible_low + 3e-11 * credible_high


@deterministic_settings
@given(count_pairs, dyadic_fractions, st.sampled_from(["wilson", "wald", "exact"]))
def test_confidence_interval_contains_sample_proportion(counts, level, method):
    low, high = lib.confidence_interval(*counts, level, method)
    assert 0 <= low <= counts[0] / counts[1] <= high <= 1


@deterministic_settings
@given(flip_counts, dyadic_fractions, dyadic_fractions)
def test_exact_methods_control_error_rates(flips, p, level):
    assert level - 1e-9 <= lib.coverage(flips, p, level, "exact") <= 1
    assert 0 <= lib.power(flips, p, p0=p, alpha=1 - level) <= 1 - level + 1e-9


@deterministic_settings
@given(betas, betas)
def test_prob_greater_sums_to_one_with_reflection(beta_x, beta_y):
    reflected = lib.prob_greater(lib.Beta(beta_x.b, beta_x.a), lib.Beta(beta_y.b, beta_y.a))
    assert lib.prob_greater(beta_x, beta_y) + reflected == approx(1, abs=1e-10)
