"""Check chapter 8's practice answers against enumeration, simulation and SciPy.

A sample has `params.count` successes in `params.size` trials. With two looks (interim analyses),
`first_size` trials precede the first look and `extra_size` trials follow it.
"""

import numpy as np
from pytest import approx
from scipy.stats import binom

from tests.teaching.practice.expected_answers import list_params_and_answers

# The chapter's table of critical values, by the number of the interim analysis (look).
OBRIEN_FLEMING_BOUNDARY = {1: 4.562, 2: 3.226, 3: 2.634, 4: 2.281, 5: 2.040}


def test_two_looks_answers_match_joint_distribution():
    for params, answers in list_params_and_answers("8/two-looks"):
        first_counts, later_counts = np.indices((params.first_size + 1, params.extra_size + 1))
        first_pmf = binom.pmf(first_counts, params.first_size, params.p0)
        joint_pmf = first_pmf * binom.pmf(later_counts, params.extra_size, params.p0)
        is_rejected_early = first_counts == params.first_size
        is_rejected_at_end = first_counts + later_counts >= params.size - 1
        overall_rate = joint_pmf[is_rejected_early | is_rejected_at_end].sum()
        assert answers == approx([joint_pmf[is_rejected_early].sum(), overall_rate])


def test_stopping_boundary_answers_match_table():
    for params, answers in list_params_and_answers("8/stopping-boundary"):
        critical_value = OBRIEN_FLEMING_BOUNDARY[params.look]
        decision = "Stop and reject" if abs(params.z) >= critical_value else "Continue"
        assert answers == approx([critical_value, decision], abs=0.001)


def test_stopping_boundary_answers_give_five_percent_level():
    boundary = dict.fromkeys(range(1, 5)) | {5: OBRIEN_FLEMING_BOUNDARY[5]}
    for params, (critical_value, _) in list_params_and_answers("8/stopping-boundary"):
        boundary[params.look] = critical_value
    cumulative_sums = np.random.default_rng(1).normal(size=(200_000, 5)).cumsum(axis=1)
    is_rejected = abs(cumulative_sums) / np.sqrt(list(boundary)) >= list(boundary.values())
    assert is_rejected.any(axis=1).mean() == approx(0.05, abs=0.002)


def test_e_value_answers_match_likelihood_ratio():
    for params, answers in list_params_and_answers("8/e-value"):
        # `params.prediction` is the probability of a success under the alternative hypothesis.
        numerator, denominator = binom.pmf(
            params.count, params.size, [params.prediction, params.p0]
        )
        decision = "Reject" if denominator / numerator <= params.alpha else "Do not reject"
        assert answers == approx([numerator / denominator, 1 / params.alpha, decision])
