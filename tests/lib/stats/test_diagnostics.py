"""The diagnostics of a report: few false positives, and detection of clear violations.

A failed diagnostic either overrides the verdict or is tolerated. A region is below, inside or above
the ROPE (region of practical equivalence).
"""

from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.datasets import build_count_table, build_factor, build_outcome_table
from benchmarks.false_positives import (
    NULL_SCENARIOS,
    count_false_positives,
    has_failed_diagnostic,
    measure_coverage,
)
from lib import read_flips, report
from lib.reading.flips import Flips
from lib.stats import diagnostics
from lib.stats.estimation import Region
from lib.stats.observations import ColumnType
from lib.stats.serial_tests import compare_segments


def simulate_markov_chain(p_repeat, flips, seed=1):
    is_transition = np.random.default_rng(seed).random(flips) > p_repeat
    return np.cumsum(is_transition) % 2


def simulate_bernoulli(probabilities, seed=2):
    return np.random.default_rng(seed).random(len(probabilities)) < probabilities


def simulate_flips(flips, p=0.5, seed=2):
    return simulate_bernoulli(np.full(flips, p), seed)


def copy_segment(flips, start, length, destination):
    outcomes = simulate_flips(flips)
    outcomes[destination : destination + length] = outcomes[start : start + length]
    return outcomes


def get_diagnostic(result, result_type):
    results = result.diagnostics.results
    return next(diagnostic for diagnostic in results if isinstance(diagnostic, result_type))


def test_significance_levels_sum_to_at_most_1_in_500():
    assert sum(diagnostics.ALPHAS.values()) <= 1 / 500


@pytest.mark.parametrize(("heads", "flips"), [(2, 30), (6, 12)])
def test_false_positive_rate_over_all_permutations(heads, flips):
    sequences = (np.isin(range(flips), indices) for indices in combinations(range(flips), heads))
    failure_count = sum(
        has_failed_diagnostic(Flips(heads, flips, outcomes)) for outcomes in sequences
    )
    assert failure_count / comb(flips, heads) <= 1 / 500


def test_false_positive_rate_by_simulation():
    # At a rate of 1 in 500, P(over 4 false positives in these 480 data sets) is under 0.01.
    assert sum(count_false_positives(name, repetitions=40) for name in NULL_SCENARIOS) <= 4


def test_compare_segments_matches_enumeration():
    # All 12 heads in the first half is 1 order in C(24, 12). The test has two sides and weight 1/2.
    segment = compare_segments(np.arange(24) < 12)[0]
    assert segment.pvalue == pytest.approx(4 / comb(24, 12))
    assert (segment.first_flip, segment.last_flip) == (1, 12)
    assert (segment.inside_counts, segment.outside_counts) == ((12, 12), (0, 12))  # (heads, flips)


@pytest.mark.parametrize(
    ("outcomes", "has_too_few_runs"),
    [
        ("H" * 500 + "T" * 500, True),
        (np.sort(simulate_flips(333, p=0.1)), True),
        (("H" * 250 + "T" * 250) * 2, True),
        (simulate_markov_chain(p_repeat=0.7, flips=250), True),
        *(
            (simulate_markov_chain(p_repeat=0.99, flips=2000, seed=seed), True)
            for seed in range(10)
        ),
        ("HT" * 10, False),
        (simulate_markov_chain(p_repeat=0.4, flips=1000), False),
    ],
    ids=lambda value: str(value)[:4],
)
def test_autocorrelation_overrides_verdict(outcomes, has_too_few_runs):
    result = report(outcomes)
    override = result.diagnostics.overriding_result
    assert result.verdict == "not independent"
    assert isinstance(override, diagnostics.RunsResult)
    assert (override.runs < override.expected_runs) == has_too_few_runs


@pytest.mark.parametrize(
    ("outcomes", "lag"),
    [
        pytest.param("HHTT" * 500, 4, id="cycle"),
        pytest.param("HHTT" * 10, 2, id="short cycle"),
        pytest.param(simulate_flips(3000, p=5 / 12) | (np.arange(3000) % 7 == 0), 7, id="noisy"),
        pytest.param(np.tile(simulate_flips(600), 2), 600, id="twice"),
        pytest.param(np.tile(simulate_flips(500, p=0.02), 2), 500, id="rare and twice"),
        pytest.param(
            copy_segment(5000, start=700, length=100, destination=4100), 3400, id="short copy"
        ),
        pytest.param(
            copy_segment(2 * 10**6, start=10**5, length=5000, destination=10**6), 900_000, id="long"
        ),
    ],
)
def test_periodicity_overrides_verdict(outcomes, lag):
    result = report(outcomes)
    override = result.diagnostics.overriding_result
    assert result.verdict == "not independent"
    detected = override.repeat if isinstance(override, diagnostics.RepeatResult) else override.cycle
    assert detected.lag % lag == 0
    assert f"{detected.lag:,} positions" in result.paragraph


@pytest.mark.parametrize("seed", range(12))
def test_sixteen_copies_override_verdict(seed):
    assert report(np.tile(simulate_flips(100, seed=seed), 16)).verdict == "not independent"


def test_cycle_diagnostic_detects_weak_cycle_and_ignores_markov_lag_2():
    extra_heads = simulate_flips(260_000, p=0.33, seed=3) & (np.arange(260_000) % 5 == 0)
    result = report(simulate_flips(260_000) | extra_heads)
    assert result.verdict == "not independent"
    assert isinstance(result.diagnostics.overriding_result, diagnostics.CycleResult)
    assert report(simulate_markov_chain(p_repeat=0.548, flips=260_000)).verdict == "fair"


@pytest.mark.parametrize(
    ("probabilities", "options"),
    [
        pytest.param(np.linspace(0.5, 0.585, 100_000), {}, id="leaves the ROPE"),
        pytest.param(np.linspace(0.5, 0.565, 400_000), {}, id="leaves at the end"),
        pytest.param(np.linspace(0.4, 0.6, 5000), {}, id="linear"),
        pytest.param(np.repeat([0.45, 0.55, 0.55, 0.45], 1500), {}, id="peak"),
        pytest.param(np.repeat([0.2, 0.8], [900, 1100]), {}, id="removes runs"),
        pytest.param(np.repeat([0, 0.5], 1000), {}, id="starts at 0"),
        pytest.param(np.repeat([0, 0.3], [7000, 1000]), {"at_most": 0.05}, id="late step"),
        pytest.param(np.repeat([0.05, 0.95], [860, 1140]), {}, id="step within an eighth"),
        pytest.param(np.repeat([0.02, 0.3], [9400, 600]), {"at_most": 0.05}, id="final burst"),
        pytest.param(
            np.repeat([0.01, 0.5, 0.01], [3000, 200, 2000]), {"at_most": 0.25}, id="burst"
        ),
        pytest.param(np.repeat([0.01, 0.03], 10_000), {"p0": 0.02}, id="rare"),
        pytest.param(np.repeat([0.005, 0.025], 10_000), {"at_most": 0.02}, id="crosses a limit"),
    ],
)
def test_drift_overrides_verdict(probabilities, options):
    result = report(simulate_bernoulli(probabilities), **options)
    assert result.verdict == "not steady"
    assert result.tables[0].iloc[0, 0].startswith("1 to ")


@pytest.mark.parametrize(
    ("probabilities", "options", "verdict"),
    [
        (np.repeat([0.8, 0.9], 1000), {}, "biased"),
        (np.repeat([0.7, 0.95], 20_000), {}, "biased"),
        (np.repeat([0.02, 0.3], [9400, 600]), {}, "biased"),
        (np.repeat([0.49, 0.51], 100_000), {}, "fair"),
        (np.repeat([0.002, 0.01], 20_000), {"at_most": 0.02}, "meets"),
    ],
)
def test_drift_within_one_region_is_tolerated(probabilities, options, verdict):
    result = report(simulate_bernoulli(probabilities), **options)
    assert result.verdict == verdict
    assert get_diagnostic(result, diagnostics.DriftResult).status is diagnostics.Status.TOLERATED
    assert "That is drift" in result.paragraph


def test_small_drift_does_not_explain_large_oscillation():
    probabilities = np.tile(np.repeat([0.32, 0.68], 100), 50) + np.repeat([-0.025, 0.025], 5000)
    assert report(simulate_bernoulli(probabilities)).verdict in ("not steady", "not independent")


def test_small_autocorrelation_overrides_only_borderline_verdict():
    outcomes = simulate_markov_chain(p_repeat=0.54, flips=10_000)
    result = report(outcomes)
    assert result.verdict in ("fair", "slightly biased")
    assert "too small to change the verdict" in result.paragraph
    # The interval fits in this ROPE only until the autocorrelation widens it.
    tolerance = max(abs(bound - 0.5) for bound in result.interval) + 1e-4
    assert report(heads=outcomes.sum(), flips=10_000, tolerance=tolerance).verdict != "undecided"
    assert report(outcomes, tolerance=tolerance).verdict == "not independent"


@pytest.mark.parametrize("outcomes", ["H", "HT", "HHT", "TTTTT", "HTTHTHH", "HTTHTHHT"])
def test_diagnostics_accept_short_sequences(outcomes):
    assert report(outcomes).verdict == "undecided"


@pytest.mark.parametrize(
    "counts", [[(800, 1000), (200, 1000)], [(19, 50), (31, 50)] * 20], ids=["two", "overdispersed"]
)
def test_group_difference_overrides_verdict(counts):
    result = report(build_count_table(*np.transpose(counts)))
    assert result.verdict == "groups differ"
    labels = {finding.label for finding in result.findings}
    assert not labels & {"Estimate", "P-values", "Bayes factor", "Optional stopping"}


def test_group_difference_within_one_region_is_tolerated():
    result = report(build_count_table(np.array([800, 900]), np.full(2, 1000)))
    assert result.verdict == "biased"
    assert get_diagnostic(result, diagnostics.GroupResult).region is Region.ABOVE
    assert "'2' has 900" in result.paragraph
    assert "Checks on groups" not in result.paragraph
    assert len(result.figures) == 2


def test_unselected_label_column_is_tested():
    coins = np.random.default_rng(4).choice(["old", "new"], 2000)
    outcomes = simulate_bernoulli(np.where(coins == "old", 0.34, 0.64))
    frame = pd.DataFrame({"side": np.where(outcomes, "H", "T"), "coin": coins})
    assert report(read_flips(frame)).diagnostics.overriding_result.factor.name == "coin"
    assert report(read_flips(frame, by=False)).verdict == "fair"
    # Groups take precedence over the autocorrelation and drift that sorting by coin causes.
    assert report(read_flips(frame.sort_values("coin", kind="stable"))).verdict == "groups differ"


@pytest.mark.parametrize("person_count", [50, 51, 400])
def test_column_with_many_labels_is_tested(person_count):
    people = np.random.default_rng(4).integers(person_count, size=100 * person_count)
    outcomes = simulate_bernoulli(np.where(people % 2, 0.3, 0.7))
    assert (
        report(build_outcome_table(outcomes, build_factor("person", people))).verdict
        == "groups differ"
    )


def test_column_derived_from_outcome_is_tolerated():
    outcomes = simulate_flips(5000, p=0.01)
    defect_types = np.resize(["dent", "crack"], 5000)
    reasons = build_factor("reason", np.where(outcomes, defect_types, "none"))
    result = report(build_outcome_table(outcomes, reasons), at_most=0.02)
    assert result.verdict == "meets"
    assert "may follow from the outcome" in result.paragraph
    assert (
        report(build_outcome_table(outcomes, group=reasons), at_most=0.02).verdict
        == "groups differ"
    )


@pytest.mark.parametrize("defect_free_count", [20, 300])
def test_group_without_heads_does_not_hide_difference(defect_free_count):
    # 300 parts with no defect are improbable at the pooled proportion, but not at machine a's.
    machines = np.repeat(["a", "b", "c"], [2000, 2000, defect_free_count])
    outcomes = np.r_[np.arange(2000) < 4, np.arange(2000) < 100, np.zeros(defect_free_count, bool)]
    order = np.random.default_rng(1).permutation(len(machines))
    dataset = build_outcome_table(outcomes[order], build_factor("machine", machines[order]))
    assert report(dataset, at_most=0.035).verdict == "groups differ"


@pytest.mark.parametrize("p", [0.5, 0.02, 0.003])
def test_running_statistics_are_not_groups(p):
    outcomes = simulate_flips(2000, p)
    totals = build_factor("total", outcomes.cumsum(), ColumnType.COUNTS)
    percentages = np.round(100 * outcomes.cumsum() / np.arange(1, 2001), 1)
    dataset = build_outcome_table(
        outcomes, totals, build_factor("percent", percentages, ColumnType.DECIMALS)
    )
    result = report(dataset)
    assert result.diagnostics.design.cluster_factor is None
    assert diagnostics.GroupResult not in map(type, result.diagnostics.results)


def test_row_clusters_do_not_mask_group_difference():
    machines = np.repeat(["a", "b", "c"], 7)
    probabilities = np.repeat([0.44, 0.5, 0.56], 7)
    heads = np.random.default_rng(1).binomial(1000, probabilities)
    table = pd.DataFrame({"machine": machines, "heads": heads, "flips": 1000})
    assert report(read_flips(table, by="machine")).verdict == "groups differ"


def test_rows_without_label_are_not_a_group():
    coins = np.random.default_rng(4).choice(np.array(["a", "b", None]), 3000)
    result = report(build_outcome_table(simulate_flips(3000), group=build_factor("coin", coins)))
    assert get_diagnostic(result, diagnostics.GroupResult).group_count == 2
    assert f"without {pd.isna(coins).sum():,} of the flips" in " ".join(str(result).split())


def test_copied_table_overrides_verdict():
    heads = np.random.default_rng(1).binomial(50, 0.5, 12)
    assert report(build_count_table(heads, np.full(12, 50))).diagnostics.overriding_result is None
    result = report(build_count_table(np.tile(heads, 2), np.full(24, 50)))
    assert result.verdict == "not independent"
    assert isinstance(result.diagnostics.overriding_result, diagnostics.CopyResult)
    assert "2 copies" in result.paragraph


def test_declared_clusters_give_t_interval_of_cluster_means():
    rng = np.random.default_rng(3)
    outcomes = rng.random((12, 2000)) < rng.normal(0.5, 0.05, (12, 1))
    users = build_factor("user", np.repeat(np.arange(12), 2000))
    result = report(build_outcome_table(outcomes.ravel(), cluster=users))
    expected = stats.ttest_1samp(outcomes.mean(axis=1), 0.5).confidence_interval()
    assert result.diagnostics.overriding_result is None
    assert result.interval[0] <= expected.low < expected.high <= result.interval[1]
    assert result.interval == pytest.approx(tuple(expected), abs=0.002)


def test_repeated_identifiers_count_once_if_outcomes_agree():
    outcomes = simulate_flips(200)
    users = build_factor("user", np.repeat(np.arange(200), 10))
    result = report(build_outcome_table(np.repeat(outcomes, 10), users))
    expected = stats.binomtest(int(outcomes.sum()), 200).proportion_ci()
    assert result.verdict == "undecided"
    assert result.interval == pytest.approx(tuple(expected), abs=0.006)


def test_clusters_do_not_cause_group_differences():
    rng = np.random.default_rng(5)
    users = np.repeat(np.arange(100), 100)
    for _ in range(20):
        outcomes = rng.random(10_000) < rng.beta(2, 2, 100)[users]
        devices = build_factor("device", rng.integers(3, size=100)[users])
        dataset = build_outcome_table(outcomes, devices, cluster=build_factor("user", users))
        assert not has_failed_diagnostic(dataset)


def test_cluster_interval_has_nominal_coverage():
    assert measure_coverage("40 users of 25 flips, inferred", repetitions=200) >= 0.92
