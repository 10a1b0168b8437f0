"""Check chapter 10's practice answers against NumPy and statsmodels."""

import numpy as np
from pytest import approx
from statsmodels.stats.proportion import proportions_ztest

from tests.teaching.practice.expected_answers import list_params_and_answers


def test_probability_greater_matches_convolution():
    for params, answers in list_params_and_answers("10/probability-greater"):
        # `first` and `second` are two posterior PMFs on the same three values of p.
        difference_pmf = np.convolve(params.first, params.second[::-1])
        assert difference_pmf.sum() == approx(1)
        assert answers == approx([difference_pmf[2], difference_pmf[3:].sum()])


def test_two_sample_z_test_matches_statsmodels():
    for params, (*values, decision) in list_params_and_answers("10/two-sample-z-test"):
        counts, sizes = (
            np.array([params.count_a, params.count_b]),
            np.array([params.size_a, params.size_b]),
        )
        z, pvalue = proportions_ztest(counts, sizes)
        p_a, p_b = counts / sizes
        assert values == approx([np.average([p_a, p_b], weights=sizes), (p_a - p_b) / z, z])
        assert decision == ("Reject H₀" if pvalue <= 0.05 else "Fail to reject H₀")


def test_expected_loss_matches_shortfall_from_best_page():
    for params, (*losses, page) in list_params_and_answers("10/expected-loss"):
        # The sales of web pages A and B, relative to B's. `page` is the one to choose.
        sales = np.array([params.differences, [0] * len(params.differences)])
        assert sum(params.probabilities) == approx(1)
        assert losses == approx((sales.max(axis=0) - sales) @ params.probabilities)
        assert page == "AB"[np.argmax(sales @ params.probabilities)]
