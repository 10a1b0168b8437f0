"""Check chapter 1's practice answers against counting, exact fractions and SciPy.

A sample has `count` successes in `size` trials.
"""

from itertools import product
from math import prod

import numpy as np
from pytest import approx
from scipy.stats import binom

from tests.teaching.practice.expected_answers import list_params_and_answers, to_fraction


def compute_posterior_from_odds(prior, likelihood_ratio):
    odds = prior / (1 - prior) * likelihood_ratio
    return odds / (1 + odds)


def test_bayes_table_answers_match_coin_counts():
    # `grid` is the candidate values of p, and `row` is the index of the one in the question.
    for params, answers in list_params_and_answers("1/bayes-table"):
        matching_counts = []
        for p, prior in zip(params.grid, params.priors, strict=True):
            coin_count = 1000 * to_fraction(prior)
            head_count = coin_count * to_fraction(p)
            matching_counts.append(
                head_count if params.side == "heads" else coin_count - head_count
            )
        row_coin_count, total = matching_counts[params.row], sum(matching_counts)
        likelihood = row_coin_count / (1000 * params.priors[params.row])
        assert answers == approx([likelihood, total / 1000, row_coin_count / total])


def test_conditional_probability_answers_match_filtered_parts():
    # The parts are from two machines, an old one and a new one.
    for params, answers in list_params_and_answers("1/conditional-probability"):
        is_old = np.repeat([True, False], [params.old_size, params.new_size])
        serial_numbers = np.r_[: params.old_size, : params.new_size]
        is_defective = serial_numbers < np.where(is_old, params.old_defects, params.new_defects)
        assert answers == approx([is_defective[is_old].mean(), is_old[is_defective].mean()])


def test_screening_test_answers_match_odds_form():
    for params, answers in list_params_and_answers("1/screening-test"):
        positive_rates = [params.sensitivity, params.false_positive_rate]
        total = np.average(positive_rates, weights=[params.prior, 1 - params.prior])
        likelihood_ratio = params.sensitivity / params.false_positive_rate
        assert answers == approx(
            [total, compute_posterior_from_odds(params.prior, likelihood_ratio)]
        )


def test_two_updates_answers_match_single_update():
    # `fresh_p` and `old_p` are the germination probabilities of a fresh and an old seed packet.
    for params, answers in list_params_and_answers("1/two-updates"):
        ratios = binom.pmf(1, [1, 2], params.fresh_p) / binom.pmf(1, [1, 2], params.old_p)
        assert answers == approx(compute_posterior_from_odds(params.prior, ratios))


def test_binomial_probability_answers_match_enumeration():
    for params, answers in list_params_and_answers("1/binomial-probability"):
        p = to_fraction(params.p)
        probabilities = [
            prod(p if is_success else 1 - p for is_success in sequence)
            for sequence in product([True, False], repeat=params.size)
            if sum(sequence) == params.count
        ]
        assert answers == approx([probabilities[0], sum(probabilities)])


def test_count_update_answer_matches_scipy():
    # `worn_p` and `normal_p` are the defect probabilities of a worn and a normal machine.
    for params, answers in list_params_and_answers("1/count-update"):
        numerator, denominator = binom.pmf(
            params.count, params.size, [params.worn_p, params.normal_p]
        )
        assert answers == approx(
            [compute_posterior_from_odds(params.prior, numerator / denominator)]
        )


def test_likelihood_function_answers_match_grid_search():
    point_count = 2520  # A multiple of every sample size up to 10.

    for params, answers in list_params_and_answers("1/likelihood-function"):
        likelihoods = binom.pmf(params.count, params.size, np.arange(point_count) / point_count)
        numerator, denominator = binom.pmf(params.count, params.size, [params.p, 0.5])
        assert answers == approx([likelihoods.argmax() / point_count, numerator / denominator])
