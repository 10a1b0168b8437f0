"""Check chapter 2's practice answers against empiricaldist, SciPy and exact fractions.

A sample has `count` successes in `size` trials.
"""

from empiricaldist import Pmf
from pytest import approx
from scipy import stats

from tests.teaching.practice.expected_answers import list_params_and_answers, to_fraction


def update_pmf(grid, weights, count=0, size=0):
    pmf = Pmf(list(weights) * stats.binom.pmf(count, size, grid), grid)
    pmf.normalize()
    return pmf


def test_normalise_answers_match_empiricaldist():
    for params, answers in list_params_and_answers("2/normalise"):
        pmf = update_pmf(params.grid, params.weights)
        assert answers == approx([pmf[params.grid[1]], pmf.prob_gt(params.grid[1])])


def test_point_estimates_answers_match_empiricaldist():
    for params, answers in list_params_and_answers("2/point-estimates"):
        pmf = Pmf(params.posterior, params.grid)
        assert answers == approx([pmf.mode(), pmf.mean()])


def test_credible_interval_answers_match_scipy():
    for params, answers in list_params_and_answers("2/credible-interval"):
        low, high = stats.rv_discrete(values=(params.grid, params.posterior)).interval(
            params.level / 100
        )
        assert answers == approx(
            [low, high, Pmf(params.posterior, params.grid).loc[low:high].sum()]
        )


def test_next_trial_answers_match_empiricaldist():
    for params, answers in list_params_and_answers("2/next-trial"):
        posterior = update_pmf(params.grid, params.prior, params.count, params.size)
        assert answers == approx([posterior[params.grid[2]], posterior.mean()])


def test_prior_against_data_answers_match_full_updates():
    """The second answer is for `multiple` times as much data, which swamps the prior.

    `prior_ratio` is the prior odds of 0.5 against `p`.
    """
    for params, answers in list_params_and_answers("2/swamping"):
        for multiple, answer in zip([1, params.multiple], answers, strict=True):
            count, size = multiple * params.count, multiple * params.size
            posterior = update_pmf([0.5, params.p], [params.prior_ratio, 1], count, size)
            assert answer == approx(posterior[params.p] / posterior[0.5])


def test_zero_prior_answers_match_full_updates():
    """Ana's prior is zero at one of four values. Ben mixes in a uniform prior, with `weight`."""
    for params, answers in list_params_and_answers("2/zero-prior"):
        weight = to_fraction(params.weight)
        mixture = [(1 - weight) * to_fraction(mass) + weight / 4 for mass in params.prior]
        ana_posterior = update_pmf(params.grid, params.prior, params.count, params.size)
        ben_posterior = update_pmf(params.grid, map(float, mixture), params.count, params.size)
        # The problem says that the modes need no calculation, so they must dominate.
        assert min(ana_posterior.max(), ben_posterior.max()) > 0.99
        assert answers == approx([ana_posterior.mode(), mixture[3], ben_posterior.mode()])
