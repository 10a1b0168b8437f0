"""Check chapter 7's practice answers against statsmodels and SciPy.

`params.size` is the number of trials. In "7/sample-size", it is the number needed to detect
`old_p`, and the problem asks for the number that has the same power at `new_p`.
"""

import numpy as np
from pytest import approx
from scipy.stats import binom, norm
from statsmodels.stats.proportion import proportion_confint, proportion_effectsize

from tests.teaching.practice.expected_answers import list_params_and_answers


def test_coverage_answer_matches_statsmodels():
    for params, answers in list_params_and_answers("7/coverage"):
        method = {"Wald": "normal", "Wilson": "wilson"}[params.method]
        counts = np.arange(params.size + 1)
        low, high = proportion_confint(counts, params.size, method=method)
        covering_counts = counts[(low <= params.p) & (params.p <= high)]
        assert answers == approx([binom.pmf(covering_counts, params.size, params.p).sum()])


def test_exact_power_answers_match_scipy():
    for params, answers in list_params_and_answers("7/exact-power"):
        assert answers == approx(binom.sf(params.size - 2, params.size, [params.p0, params.p]))


def test_sample_size_answers_match_inverse_square_law():
    for params, answers in list_params_and_answers("7/sample-size"):
        old_distance, new_distance = abs(params.old_p - 0.5), abs(params.new_p - 0.5)
        assert answers == approx([new_distance, params.size * old_distance**2 / new_distance**2])


def test_sample_size_answers_approximate_normal_power_analysis():
    for params, answers in list_params_and_answers("7/sample-size"):
        z_sum = norm.isf(0.025) + norm.ppf(params.power_percent / 100)
        size = (z_sum / proportion_effectsize(params.new_p, 0.5)) ** 2
        # The exact test is conservative, so it needs more trials than the normal approximation.
        assert answers == approx([abs(params.new_p - 0.5), size], rel=0.12)
