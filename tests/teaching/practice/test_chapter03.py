"""Check chapter 3's practice answers against SciPy and updates on a fine grid.

A sample has `count` successes in `size` trials.
"""

import numpy as np
from pytest import approx
from scipy import stats

from tests.teaching.practice.expected_answers import list_params_and_answers

GRID = np.linspace(0, 1, 10_001)
GRID_STEP = GRID[1]


def compute_grid_posterior(a, b, count=0, size=0):
    prior = GRID ** (a - 1) * (1 - GRID) ** (b - 1)
    products = prior * GRID**count * (1 - GRID) ** (size - count)
    return products / products.sum()


def test_density_answers_match_exact_area():
    for params, answers in list_params_and_answers("3/density"):
        interval = [params.p - params.width / 2, params.p + params.width / 2]
        cdf = stats.beta.cdf(interval, params.a, params.b)
        assert answers == approx([cdf[1] - cdf[0], 0], abs=0.001)


def test_beta_update_answers_match_grid_moments():
    for params, answers in list_params_and_answers("3/beta-update"):
        posterior = compute_grid_posterior(params.a, params.b, params.count, params.size)
        mean = np.average(GRID, weights=posterior)
        variance = np.average((GRID - mean) ** 2, weights=posterior)
        concentration = mean * (1 - mean) / variance - 1
        assert answers == approx([mean * concentration, (1 - mean) * concentration])


def test_beta_summaries_answers_match_grid():
    for params, answers in list_params_and_answers("3/beta-summaries"):
        posterior = compute_grid_posterior(params.a, params.b)
        mean = np.average(GRID, weights=posterior)
        variance = np.average((GRID - mean) ** 2, weights=posterior)
        assert answers == approx([mean, GRID[posterior.argmax()], variance**0.5], abs=1e-4)


def test_approximate_interval_answers_match_scipy_moments():
    for params, answers in list_params_and_answers("3/approximate-interval"):
        mean, variance = stats.beta.stats(params.a, params.b)
        assert answers == approx(mean + np.array([-2, 2]) * variance**0.5)


def test_approximate_interval_margin_includes_exact_interval():
    for params, answers in list_params_and_answers("3/approximate-interval"):
        assert answers == approx(stats.beta.interval(0.95, params.a, params.b), abs=0.0065)


def test_prior_weight_answers_match_grid():
    for params, answers in list_params_and_answers("3/prior-weight"):
        a = params.prior_mean * params.concentration
        posterior = compute_grid_posterior(a, params.concentration - a, params.count, params.size)
        mean, proportion = np.average(GRID, weights=posterior), params.count / params.size
        prior_weight = (mean - proportion) / (params.prior_mean - proportion)
        assert answers == approx([a, prior_weight, mean], abs=1e-5)


def test_equal_tails_answers_match_grid():
    for params, answers in list_params_and_answers("3/equal-tails"):
        posterior = compute_grid_posterior(params.a, params.b)
        tail_mass = (1 - params.level / 100) / 2
        low, high = GRID[np.searchsorted(posterior.cumsum(), [tail_mass, 1 - tail_mass])]
        hdi_row_count = np.searchsorted(np.sort(posterior)[::-1].cumsum(), params.level / 100) + 1
        is_hdi_shorter = hdi_row_count * GRID_STEP < high - low
        assert answers == approx(
            [low, high, "Shorter" if is_hdi_shorter else "The same"], abs=0.0006
        )


def test_rule_of_succession_answers_match_beta_binomial():
    for params, answers in list_params_and_answers("3/rule-of-succession"):
        a, b = 1 + params.count, 1 + params.size - params.count
        assert answers == approx(stats.betabinom.pmf([1, 2], [1, 2], a, b))
