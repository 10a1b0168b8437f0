"""Check chapter 9's practice answers against lib, statsmodels and a covariance sum.

`letters` are the symbols for a success and a failure, and `repeat` is the probability that an
outcome equals the previous one.
"""

import numpy as np
from pytest import approx
from statsmodels.sandbox.stats.runs import TotalRunsProb

import lib
from tests.teaching.practice.expected_answers import list_params_and_answers


def test_count_runs_matches_runs_distribution():
    for params, (run_count, mean_run_count, autocorrelation_sign) in list_params_and_answers(
        "9/count-runs"
    ):
        outcomes = [int(letter == params.letters[0]) for letter in params.sequence]
        distribution = TotalRunsProb(sum(outcomes), len(outcomes) - sum(outcomes))
        possible_counts = np.arange(2, len(outcomes) + 1)
        mean = possible_counts @ distribution.pdf(possible_counts)
        assert run_count == 1 + np.count_nonzero(np.diff(outcomes))
        assert mean_run_count == approx(mean)
        autocorrelation = np.corrcoef(outcomes[1:], outcomes[:-1])[0, 1]
        assert (autocorrelation_sign == "Positive") == (autocorrelation > 0)


def test_runs_test_matches_lib():
    for params, (pvalue, decision) in list_params_and_answers("9/runs-test"):
        # Alternate the outcomes, then extend the first two runs to reach the counts.
        first_outcome = int(params.success_count >= params.failure_count)
        outcome_counts = sorted([params.success_count, params.failure_count], reverse=True)
        lengths = [1] * params.run_count
        lengths[0] += outcome_counts[0] - (params.run_count + 1) // 2
        lengths[1] += outcome_counts[1] - params.run_count // 2
        run_outcomes = (np.arange(params.run_count) + first_outcome) % 2
        runs_result = lib.runs_test(np.repeat(run_outcomes, lengths))
        assert (runs_result.runs, runs_result.pvalue) == (params.run_count, approx(pvalue))
        assert decision == ("Reject the model" if pvalue <= 0.05 else "Fail to reject it")


def test_effective_sample_size_matches_autocorrelation_sum():
    for params, (std_ratio, effective_size, interval_description) in list_params_and_answers(
        "9/effective-sample-size"
    ):
        variance_ratio = np.sum((2 * params.repeat - 1) ** abs(np.arange(-200, 201)))
        expected = [variance_ratio, params.size / variance_ratio]
        assert [std_ratio**2, effective_size] == approx(expected)
        assert interval_description == ("Too narrow" if variance_ratio > 1 else "Too wide")
