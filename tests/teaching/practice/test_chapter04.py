"""Check chapter 4's practice answers against SciPy, statsmodels and simulation.

A sample has `count` successes in `size` trials.
"""

import numpy as np
from pytest import approx
from scipy.stats import binom, binomtest, norm
from statsmodels.stats.proportion import proportion_confint, proportions_ztest

from tests.teaching.practice.expected_answers import (
    list_correct_statements,
    list_params_and_answers,
    to_fraction,
)

STATSMODELS_ALTERNATIVES = {"p > p₀": "larger", "p < p₀": "smaller", "p ≠ p₀": "two-sided"}
HYPOTHESES = {"greater": "p > p₀", "less": "p < p₀", "two-sided": "p ≠ p₀"}


def get_decision(pvalue, alpha):
    return "Reject H₀" if pvalue <= alpha else "Fail to reject H₀"


def test_hypotheses_follow_question():
    for params, answers in list_params_and_answers("4/hypotheses"):
        assert answers == [params.p0, HYPOTHESES[params.alternative]]


def test_conditions_match_exact_fractions():
    for params, (min_count, violation) in list_params_and_answers("4/conditions"):
        expected_successes = params.size * to_fraction(params.p0)
        assert min_count == approx(float(min(expected_successes, params.size - expected_successes)))
        assert (violation == "Random") == (not params.is_random)
        assert (violation == "Independent") == (10 * params.size > params.population_size)
        assert (violation == "Large counts") == (not 10 <= expected_successes <= params.size - 10)


def test_z_statistic_matches_statsmodels():
    for params, answers in list_params_and_answers("4/z-statistic"):
        z, _ = proportions_ztest(params.count, params.size, params.p0, prop_var=params.p0)
        assert answers == approx([binom.std(params.size, params.p0) / params.size, z])


def test_pvalue_matches_scipy():
    for params, answers in list_params_and_answers("4/p-value"):
        tails = {"greater": norm.sf(params.z), "less": norm.cdf(params.z)}
        pvalue = tails.get(params.alternative, 2 * min(tails.values()))
        assert answers == [approx(pvalue), get_decision(pvalue, params.alpha)]


def test_z_test_matches_statsmodels():
    for params, answers in list_params_and_answers("4/z-test"):
        alternative, expected_successes, *z_and_pvalue, decision = answers
        assert alternative == HYPOTHESES[params.alternative]
        direction = STATSMODELS_ALTERNATIVES[alternative]
        z, pvalue = proportions_ztest(
            params.count, params.size, params.p0, direction, prop_var=params.p0
        )
        assert expected_successes == approx(binom.mean(params.size, params.p0))
        assert z_and_pvalue == approx([z, pvalue])
        assert decision == get_decision(pvalue, params.alpha)
        assert 10 <= expected_successes <= params.size - 10


def test_z_interval_matches_statsmodels():
    for params, answers in list_params_and_answers("4/z-interval"):
        low, high = proportion_confint(params.count, params.size, 1 - params.level, method="normal")
        assert answers == approx([(high - low) / 2, low, high], abs=2e-5)


def test_sample_size_is_smallest_within_margin():
    for params, [size] in list_params_and_answers("4/sample-size"):
        p = params.p0 if params.has_estimate else 0.5
        sizes = np.array([size - 1, size])
        low, high = proportion_confint(p * sizes, sizes, 1 - params.level, method="normal")
        margins = (high - low) / 2
        assert margins[1] <= params.margin < margins[0]


def test_error_types_match_decision_table():
    errors = {(True, 1): "A type I error", (False, 0): "A type II error"}
    for params, (error, error_rate) in list_params_and_answers("4/error-types"):
        assert error == errors.get((params.pvalue <= params.alpha, params.is_null_true), "No error")
        rejection_rate = error_rate if params.is_null_true else 1 - error_rate
        assert rejection_rate == approx(params.alpha if params.is_null_true else params.power)


def test_power_matches_simulation():
    rng = np.random.default_rng(4)
    for params, (threshold, power, type_2_rate) in list_params_and_answers("4/power"):
        _, pvalue = proportions_ztest(
            threshold * params.size, params.size, params.p0, "larger", prop_var=params.p0
        )
        assert pvalue == approx(0.05, abs=1e-4)
        # Uniform noise makes the counts continuous, as the normal approximation assumes.
        counts = rng.binomial(params.size, params.true_p, 40_000) + rng.uniform(-0.5, 0.5, 40_000)
        simulated_power = np.mean(counts / params.size >= threshold)
        assert [power, type_2_rate] == approx([simulated_power, 1 - simulated_power], abs=0.03)


def test_exact_test_matches_scipy():
    for params, answers in list_params_and_answers("4/exact-test"):
        pvalue = binomtest(params.count, params.size, alternative=params.alternative).pvalue
        assert answers == [approx(pvalue), get_decision(pvalue, 0.05)]


def test_interpret_pvalue_answer_is_definition():
    for params, statement in list_correct_statements("4/interpret-p-value"):
        assert statement.startswith(f"If $p = {params.p0}$")
        assert "at least this extreme" in statement
    for params, (_, decision) in list_params_and_answers("4/interpret-p-value"):
        assert decision == get_decision(params.pvalue, 0.05)


def test_interpret_interval_answer_describes_coverage():
    for _, statement in list_correct_statements("4/interpret-interval"):
        assert statement.endswith("contain the true $p$.")
