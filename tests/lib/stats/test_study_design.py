"""The roles of columns, and the test for each design against statsmodels and SciPy.

A shared cluster, such as a day or a user, occurs in every group. A nested one occurs in only one.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable, cochrans_q, mcnemar

from benchmarks import comparison_errors as simulation
from benchmarks.datasets import build_dataset, build_rows
from lib import compare, read_flips, report
from lib.stats.duplicate_rows import remove_duplicate_blocks
from lib.stats.study_design import infer_design


def compare_rows(group, heads, flips=1, **columns):
    return compare(build_dataset(build_rows(group, heads, flips, **columns)))


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.mark.parametrize("group_count", [2, 4])
def test_paired_test_matches_statsmodels(rng, group_count):
    item_effects, noise = rng.random((60, 1)), rng.random((60, group_count))
    outcomes = item_effects + noise < np.linspace(1, 1.2, group_count)
    item, group = np.indices(outcomes.shape).reshape(2, -1)
    comparison = compare_rows(group, outcomes.ravel(), item=item)
    pair_table = stats.contingency.crosstab(outcomes[:, 0], outcomes[:, 1]).count
    expected = mcnemar(pair_table, exact=True).pvalue
    assert comparison.analysis.compare_pair(0, 1).pvalue == approx(expected)
    assert comparison.pvalue == approx(
        expected if group_count == 2 else cochrans_q(outcomes).pvalue
    )


def test_stratified_test_matches_statsmodels():
    heads = np.array([[30, 50, 9], [12, 70, 160]])
    flips = np.array([[300, 200, 20], [90, 210, 330]])
    group, device = np.indices(heads.shape).reshape(2, -1)
    comparison = compare_rows(group, heads.ravel(), flips.ravel(), device=device)
    expected = StratifiedTable(np.stack([heads, flips - heads], axis=1)[::-1].astype(float))
    assert comparison.pvalue == approx(expected.test_null_odds(correction=False).pvalue)
    assert comparison.analysis.compare_pair(0, 1).odds_ratio == approx(expected.oddsratio_pooled)


@pytest.mark.parametrize("is_shared", [True, False])
def test_clustered_test_matches_t_test_for_equal_clusters(rng, is_shared):
    heads = rng.integers(100, 500, (2, 6))
    group, day = np.indices(heads.shape).reshape(2, -1)
    day = day if is_shared else day + 6 * group
    comparison = compare_rows(group, heads.ravel(), flips=1000, day=day)
    expected = (stats.ttest_rel if is_shared else stats.ttest_ind)(*heads[::-1] / 1000)
    assert comparison.pvalue == approx(expected.pvalue)
    interval = comparison.table[["difference_low", "difference_high"]].iloc[1].tolist()
    assert interval == approx(list(expected.confidence_interval()))


def test_clustered_test_matches_anova_for_three_groups(rng):
    heads = rng.integers(100, 500, (3, 6))
    comparison = compare_rows(np.repeat([0, 1, 2], 6), heads.ravel(), flips=1000)
    assert comparison.pvalue == approx(stats.f_oneway(*heads).pvalue)


@pytest.mark.parametrize("is_shared", [True, False])
@pytest.mark.parametrize("is_stratified", [True, False])
def test_cluster_variance_matches_statsmodels(rng, is_shared, is_stratified):
    user = rng.integers(400, size=8000)
    group = rng.integers(2, size=8000) if is_shared else user % 2
    device = (rng.random(8000) < 0.3 + 0.4 * group) * 1
    heads = rng.random(8000) < rng.beta(1, 2, (2, 400))[group, user] + 0.1 * device
    columns = {"device": device} if is_stratified else {}
    contrast = compare_rows(group, heads, user=user, **columns).analysis.compare_pair(0, 1)
    regressors = sm.add_constant(np.column_stack([group, *columns.values()]))
    fit = sm.OLS(heads * 1.0, regressors).fit(cov_type="cluster", cov_kwds={"groups": user})
    assert abs(contrast.difference) == approx(abs(fit.params[1]))
    # statsmodels has a simpler small-sample correction, which converges to ours for many clusters.
    assert contrast.standard_error == approx(fit.bse[1], rel=0.01)


def test_explicit_cluster_is_used_without_overdispersion():
    rows = build_rows(np.repeat([0, 1], 3), [50, 50, 50, 63, 63, 63], flips=200, store=np.arange(6))
    assert compare(build_dataset(rows)).winner == "1"
    clustered_rows = replace(rows, cluster=rows.factors[0], factors=())
    assert compare(build_dataset(clustered_rows)).winner is None
    with pytest.raises(ValueError, match="one value in each group"):
        compare(build_dataset(replace(rows, cluster=rows.group)))


@pytest.mark.parametrize("placeholder", ["none", None])
@pytest.mark.parametrize("name", ["plan", "day"])
def test_infer_design_ignores_column_derived_from_outcome(rng, placeholder, name):
    group = np.repeat([0, 1], 2000)
    heads = rng.random(4000) < 0.1 + 0.05 * group
    column = np.where(heads, rng.choice(list("abcde"), 4000), placeholder)
    comparison = compare_rows(group, heads, **{name: column})
    assert comparison.analysis.is_independent
    assert comparison.winner == "1"


def test_infer_design_ignores_percentage_column(rng):
    heads = rng.binomial(20, np.repeat([0.6, 0.8], 40))
    design = infer_design(build_rows(np.repeat([0, 1], 40), heads, flips=20, percent=5 * heads))
    assert [factor.name for factor in design.derived_factors] == [
        "percent"
    ]  # Computed from the counts.
    assert not design.strata and not design.cluster_factor


def test_infer_design_keeps_users_with_constant_outcomes(rng):
    user = np.repeat(np.arange(30), 40)
    assert (
        infer_design(build_rows(user % 2, user % 3 == 0, user=user)).cluster_factor.name == "user"
    )


def test_infer_design_does_not_stratify_by_nearly_nested_users(rng):
    user = np.repeat(np.arange(300), 10)
    group = (user + (rng.random(3000) < 0.005)) % 2
    design = infer_design(build_rows(group, rng.random(3000) < rng.random(300)[user], user=user))
    assert design.cluster_factor.name == "user"
    assert not design.strata


def test_infer_design_prefers_day_to_row_identifier(rng):
    rows = simulation.simulate_days(
        rng, difference=0, day_count=30, design_effect=20, is_shared=True
    )
    row_id_factors = build_rows(np.zeros(60), rows.heads, user=np.arange(60)).factors
    design = infer_design(replace(rows, factors=row_id_factors + rows.factors))
    assert design.cluster_factor.name == "day"


@pytest.mark.parametrize("value_type", ["count", "decimal", "time of day", "text"])
def test_infer_design_ignores_measurement(rng, value_type):
    group = rng.integers(2, size=3000)
    amounts = rng.geometric(0.03 - 0.01 * group)
    formats = {
        "count": str,
        "decimal": lambda amount: f"{amount}.5",
        "time of day": lambda amount: f"{amount // 60}:{amount % 60:02}",
        "text": lambda amount: f"played for {amount} rounds in all",
    }
    sides = np.where(rng.random(3000) < amounts / 100, "H", "T")
    frame = pd.DataFrame(
        {"page": group, "side": sides, "played": map(formats[value_type], amounts)}
    )
    comparison = compare(read_flips(frame, column="side", by="page"))
    assert comparison.pvalue == approx(stats.fisher_exact(pd.crosstab(group, sides)).pvalue)
    diagnostics = report(read_flips(frame.drop(columns="page"), column="side")).diagnostics
    assert diagnostics.overriding_result is None  # No failed diagnostic replaces the verdict.
    assert diagnostics.design.cluster_factor is None


@pytest.mark.parametrize(
    ("heading", "first_code", "is_nested"),  # "Nutzer" is a heading that lib does not know.
    [("User", 1000, False), ("Nutzer", 1, False), ("Nutzer", 1000, True)],
)
def test_infer_design_clusters_by_integer_codes(rng, heading, first_code, is_nested):
    user = rng.integers(60, size=3000)
    group = user % 2 if is_nested else rng.integers(2, size=3000)
    sides = np.where(rng.random(3000) < rng.random((2, 60))[group, user], "H", "T")
    frame = pd.DataFrame({"page": group, "side": sides, heading: user + first_code})
    design = compare(read_flips(frame, column="side", by="page")).analysis.design
    assert design.cluster_factor.name == heading


def test_infer_design_stratifies_by_integer_codes():
    columns = {"page": list("AAABBB"), "ward": [2, 5, 9] * 2, "heads": [80, 30, 50, 9, 28, 390]}
    frame = pd.DataFrame(columns | {"flips": [800, 100, 100, 100, 100, 800]})
    comparison = compare(read_flips(frame, heads="heads", flips="flips", by="page"))
    assert [factor.name for factor in comparison.analysis.design.strata] == ["ward"]
    assert comparison.winner is None


def test_infer_design_ignores_unbalanced_factor_without_effect():
    group, heads, flips = [0, 0, 1, 1], [160, 40, 50, 200], [800, 200, 200, 800]
    rows = build_rows(group, heads, flips, device=[0, 1, 0, 1])
    assert infer_design(rows).strata == ()


@pytest.mark.parametrize("copy_count", [1, 2, 3, 4, 6])
@pytest.mark.parametrize("is_sorted", [True, False])
def test_remove_duplicate_blocks_counts_repeats(rng, copy_count, is_sorted):
    rows = build_rows(np.arange(120) % 2, rng.random(120) < 0.3)
    indices = np.tile(np.arange(120), copy_count)
    if is_sorted:
        indices = indices[np.argsort(indices % 2, kind="stable")]
    first_copy, detected_count = remove_duplicate_blocks(rows.select_rows(indices))
    assert detected_count == copy_count
    assert first_copy.count_by(first_copy.group).equals(rows.count_by(rows.group))


@pytest.mark.parametrize("heads", [[0] * 400, [1, 0, 0, 0, 0] * 80, [1, 0] * 4])
def test_remove_duplicate_blocks_keeps_patterns_and_coincidences(heads):
    _, copy_count = remove_duplicate_blocks(build_rows(np.repeat([0, 1], len(heads) // 2), heads))
    assert copy_count == 1


@pytest.mark.parametrize(
    "scenario",
    ["7 days, unshared, variance x20", "12 users, in both groups", "Simpson", "pasted twice"],
)
def test_compare_controls_type_i_error(scenario):
    # The groups have equal p, but the rows are clustered, confounded (Simpson) or duplicated.
    simulate = simulation.NULL_SCENARIOS[scenario]
    adjusted_rate, pooled_rate = simulation.measure_winner_rates(
        simulate, difference=0, repetitions=100
    )
    assert adjusted_rate <= 0.1 < pooled_rate


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 4), st.sampled_from([1, 1, 30, 10**9]))
def test_compare_table_agrees_with_winner(seed, group_count, max_flips):
    rng = np.random.default_rng(seed)
    row_count = rng.choice([6, 12, 40, 300])
    group = np.arange(row_count) % group_count
    flips = rng.integers(np.arange(row_count) < group_count, max_flips + 1)
    candidates = {
        "day": rng.integers(rng.integers(1, 9), size=row_count),
        "user": np.arange(row_count) // group_count,
        "device": np.where(
            rng.random(row_count) < 0.1, None, group + rng.integers(2, size=row_count)
        ),
    }
    columns = {name: values for name, values in candidates.items() if rng.random() < 0.6}
    group_p, day_multipliers = rng.choice([0, 0.1, 0.5, 1], group_count), rng.random(9) ** 0.3
    p = group_p[group] * day_multipliers[candidates["day"]]
    comparison = compare_rows(group, rng.binomial(flips, p), flips, **columns)
    report_html = comparison.page()
    assert "nan" not in report_html
    assert 0 <= comparison.pvalue <= 1
    assert comparison.table.prob_best.sum() == approx(1)
    if comparison.winner is not None and group_count == 2:
        assert (
            comparison.table.difference_low.iloc[1] * comparison.table.difference_high.iloc[1] > 0
        )
