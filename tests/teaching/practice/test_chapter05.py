"""Check chapter 5's practice answers against SciPy, lib and exact fractions.

A sample has `count` successes in `size` trials. The ROPE (region of practical equivalence) is
`p0` plus or minus `margin`.
"""

import numpy as np
from pytest import approx
from scipy.stats import betabinom, binom, binomtest
from statsmodels.stats.proportion import proportion_confint

import lib
from teaching.practice import get_template
from tests.teaching.practice.expected_answers import (
    list_correct_statements,
    list_params_and_answers,
    to_fraction,
)


def test_rope_probability_matches_numerical_integral():
    grid = (np.arange(2000) + 0.5) / 2000
    for params, [probability] in list_params_and_answers("5/rope-probability"):
        likelihoods = binom.pmf(params.count, params.size, grid)
        is_inside = abs(grid - params.p0) < params.margin
        assert probability == approx(np.average(is_inside, weights=likelihoods), abs=1e-4)


def test_bayes_factor_matches_beta_binomial():
    for params, answers in list_params_and_answers("5/bayes-factor"):
        null_likelihood = binom.pmf(params.count, params.size, 0.5)
        marginal_likelihood = betabinom.pmf(params.count, params.size, 1, 1)
        bayes_factor = np.exp(lib.log_bayes_factor(params.count, params.size))
        assert answers == approx([null_likelihood, marginal_likelihood, bayes_factor])


def test_marginal_likelihood_matches_polynomial_expansion():
    for params, answers in list_params_and_answers("5/marginal-likelihood"):
        marginal_likelihood, bayes_factor = answers
        # `grid` is p0 and the alternative's two values of p. `weight` is the lower one's prior.
        polynomials = [np.polynomial.Polynomial([1 - p, p]) ** params.size for p in params.grid]
        likelihoods = [polynomial.coef[params.count] for polynomial in polynomials]
        expected = np.average(likelihoods[1:], weights=[params.weight, 1 - params.weight])
        assert marginal_likelihood == approx(expected, abs=5e-4)
        assert marginal_likelihood / bayes_factor == approx(likelihoods[0], abs=5e-4)


def test_posterior_odds_match_bayes_table():
    for params, answers in list_params_and_answers("5/posterior-odds"):
        h0_weight = to_fraction(params.null_prior)
        bayes_factor = to_fraction(params.factor)
        h1_weight = (1 - h0_weight) * bayes_factor
        assert answers == approx([h1_weight / h0_weight, h1_weight / (h1_weight + h0_weight)])


def test_interpret_bayes_factor_answer_follows_factor():
    for params, statement in list_correct_statements("5/interpret-bayes-factor"):
        order = "$H_1$ as under $H_0$" if params.bayes_factor > 1 else "$H_0$ as under $H_1$"
        ratio = max(params.bayes_factor, 1 / params.bayes_factor)
        assert statement == f"The data are {ratio:g} times as probable under {order}."
    for params, (_, strength) in list_params_and_answers("5/interpret-bayes-factor"):
        assert (strength == "Weak") == (1 / 3 < params.bayes_factor < 3)
        assert (strength == "Strong") == (not 0.1 < params.bayes_factor < 10)


def test_choose_method_answer_matches_question():
    phrases = {
        "A two-sided p-value": "at least as extreme",
        "The posterior probability above p₀": "exceeds",
        "The posterior probability of the ROPE": "too close",
        "A Bayes factor": "predicted",
    }
    for variant in get_template("5/choose-method").variants:
        assert phrases[variant.answers[0].spec.expected] in variant.statement


def test_verdict_matches_lib():
    for params, (margin, verdict) in list_params_and_answers("5/verdict"):
        exact_interval = proportion_confint(params.count, params.size, method="beta")
        assert params.confidence_limits == approx(exact_interval)
        assert margin == approx(0.05 - abs(params.p0 - 0.5) / 10)
        assert verdict == lib.verdict(params.count, params.size, params.p0)


def test_equivalence_test_matches_90_percent_interval():
    for params, (pvalue, conclusion) in list_params_and_answers("5/equivalence-test"):
        lower_test = binomtest(params.count, params.size, params.rope_low, alternative="greater")
        upper_test = binomtest(params.count, params.size, params.rope_high, alternative="less")
        assert pvalue == approx(max(lower_test.pvalue, upper_test.pvalue), abs=5e-4)
        low, high = proportion_confint(params.count, params.size, alpha=0.1, method="beta")
        is_inside = params.rope_low < low and high < params.rope_high
        assert conclusion.endswith("inside the ROPE" if is_inside else "has not been shown")
