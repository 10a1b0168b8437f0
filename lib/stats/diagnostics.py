"""Test the binomial model, and decide whether a failed test overrides a verdict such as "fair".

Not every test is exact, so ``benchmarks.false_positives`` measures the false-positive rate.
A ``Region`` locates an interval relative to the accepted range of p: the region of practical
equivalence, or the values that meet a limit. A ``Factor`` is a categorical column, with an integer
code for each group. ``rows.group`` is the factor that the input was grouped by, and
``rows.is_grouped_by_row`` means that each row of a table of counts is its own group.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lib.numerics.contingency import compute_log_likelihood_ratio
from lib.stats import serial_tests
from lib.stats.clustering import ClusterModel, CrossTable, deflate_counts, inflate_design_effect
from lib.stats.duplicate_rows import remove_duplicate_blocks
from lib.stats.estimation import AnalysisSpec, Estimate, Region
from lib.stats.group_comparison import run_homogeneity_test
from lib.stats.observations import ColumnType, Factor, Observations
from lib.stats.runs import runs_test
from lib.stats.serial_tests import Cycle, Outcomes, Repeat, Segment
from lib.stats.study_design import StudyDesign, infer_design

# The significance level of each diagnostic. Their sum is under 1 in 500.
ALPHAS = {"groups": 3e-4, "runs": 1e-3, "repeat": 1e-5, "cycle": 1e-4, "drift": 4e-4}
# A significant deviation in the number of runs overrides the verdict from this relative size,
# which changes the confidence interval's width by about the same fraction.
MIN_RUNS_DEVIATION = 0.1
# A sequence with at most this many runs was probably sorted.
MAX_SORTED_RUNS = 8
# A tolerated lag-1 autocorrelation can cause an autocorrelation up to this at lag 2.
MIN_LAG_2_AUTOCORRELATION = 0.02
# If clusters differ at this significance level, runs and cycles are expected and are not tested.
CLUSTER_ALPHA = 0.01
OUTLIER_ALPHA = 0.01
NOMINAL_ALPHA = 0.05
MAX_LISTED_GROUPS = 50
MAX_UNRANKED_GROUPS = 12  # More groups than this are sorted, the most extreme first.


class Status(Enum):
    PASSED = auto()
    TOLERATED = auto()  # The model fails, but not in a way that changes the verdict.
    OVERRIDES = auto()  # The model fails, and the failure is reported instead of the verdict.


@dataclass(frozen=True, eq=False)
class DiagnosticResult:
    status: Status


@dataclass(frozen=True, eq=False)
class CopyResult(DiagnosticResult):
    """The table consists of ``copy_count`` copies of the same rows."""

    copy_count: int


@dataclass(frozen=True, eq=False)
class GroupResult(DiagnosticResult):
    """The test of homogeneity of one factor's groups.

    Attributes:
        pvalue: With a Bonferroni correction for the number of factors.
        counts: ``heads`` and ``flips``, indexed by the factor's codes. If the test fails and
            there are many groups, only the most extreme are listed.
        proportion_extremes: The counts of the groups with the lowest and highest proportion.
        outlier_codes: The codes of the groups that differ from the others, the most extreme first.
        region: The region that contains every group's interval, if there is one.
    """

    factor: Factor
    design_effect: float
    pvalue: float
    group_count: int
    counts: pd.DataFrame
    proportion_extremes: pd.DataFrame
    outlier_codes: tuple[int, ...] = ()
    region: Region | None = None


@dataclass(frozen=True, eq=False)
class RepeatResult(DiagnosticResult):
    """A segment of the sequence is an exact copy of an earlier one."""

    repeat: Repeat


@dataclass(frozen=True, eq=False)
class RunsResult(DiagnosticResult):
    """The runs test. ``adjusted_estimate`` allows for a small but significant autocorrelation."""

    pvalue: float
    runs: int
    expected_runs: float
    is_explained_by_drift: bool = False
    adjusted_estimate: Estimate | None = None


@dataclass(frozen=True, eq=False)
class CycleResult(DiagnosticResult):
    cycle: Cycle


@dataclass(frozen=True, eq=False)
class DriftResult(DiagnosticResult):
    """The test of segments against their complements.

    Attributes:
        segment: The most extreme range of flips.
        region: The region that contains the intervals of the segment and its complement, if any.
        chunks: If the test fails, ``first``, ``last``, ``heads`` and ``flips`` of each eighth
            of the sequence.
        burst_region: The region of a burst: a short chunk whose interval lies outside ``region``.
            The burst is then the last row of ``chunks``.
    """

    segment: Segment
    region: Region | None = None
    chunks: pd.DataFrame | None = None
    burst_region: Region | None = None


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """The estimate, adjusted for any clusters, and the results in order of precedence."""

    estimate: Estimate
    design: StudyDesign
    results: tuple[DiagnosticResult, ...]

    @property
    def overriding_result(self) -> DiagnosticResult | None:
        """The result that replaces ``estimate.verdict``, if any."""
        return next((result for result in self.results if result.status is Status.OVERRIDES), None)


def run_diagnostics(
    estimate: Estimate, outcomes: Outcomes | None, rows: Observations | None
) -> Diagnostics:
    """Test for copies, group differences, dependence and drift, and allow for clusters."""
    design = StudyDesign()
    results: list[DiagnosticResult] = []
    if rows is not None:
        # One proportion is estimated, so the group column is treated as any other factor.
        group_factors = () if rows.group is None or rows.is_grouped_by_row else (rows.group,)
        pooled_rows = replace(rows, group=None, factors=(*group_factors, *rows.factors))
        _, copy_count = remove_duplicate_blocks(pooled_rows)
        if copy_count > 1:
            return Diagnostics(estimate, design, (CopyResult(Status.OVERRIDES, copy_count),))
        design = infer_design(pooled_rows)
        # Derived factors are computed from the counts or follow from the outcome.
        derived = tuple(factor for factor in design.derived_factors if factor is not rows.group)
        design = replace(design, derived_factors=derived)
        if model := design.cluster_model:
            is_two_sided = estimate.spec.limit is None  # A limit is a one-sided bound on p.
            tail_mass = (1 - float(estimate.spec.level)) / (2 if is_two_sided else 1)
            design_effect = model.inflate_design_effects(tail_mass).item()
            estimate = replace(estimate, design_effect=design_effect)
        factors = _select_group_factors(rows, design)
        for factor in factors:
            results.append(_test_groups(estimate.spec, rows, design, factor, len(factors)))
    if outcomes is not None and 0 < estimate.heads < estimate.flips:
        results += _run_serial_tests(estimate, outcomes, design)
    return Diagnostics(estimate, design, tuple(results))


def _compute_design_effect(rows: Observations, design: StudyDesign, factor: Factor) -> float:
    """Return the design effect on the differences between the groups of ``factor``."""
    if design.cluster_factor is None:
        return 1.0
    grouped_rows = replace(rows, group=factor, is_grouped_by_row=False)
    table = CrossTable.from_rows(grouped_rows, design.cluster_factor.cluster_codes)
    if not table.has_multi_level_group:  # No group contains more than one cluster.
        return 1.0
    design_effect, degrees_of_freedom = ClusterModel(table).estimate_contrast_design_effect()
    return float(inflate_design_effect(design_effect, degrees_of_freedom, ALPHAS["groups"] / 2))


def _select_group_factors(rows: Observations, design: StudyDesign) -> list[Factor]:
    """Return the factors to test for homogeneity, without explicit or identifier clusters.

    ``design.repeated_factors`` are those whose values occur in several rows.
    """
    is_random_effect = design.cluster_factor is not None and (
        design.cluster_factor is rows.cluster
        or (
            design.cluster_factor in rows.factors
            and design.cluster_factor.column_type is ColumnType.IDENTIFIERS
        )
    )
    excluded = (rows.group, design.cluster_factor if is_random_effect else None)
    factors = [factor for factor in design.repeated_factors if factor not in excluded]
    if rows.group and not (rows.is_grouped_by_row and is_random_effect):
        factors.insert(0, rows.group)
    return [factor for factor in factors if np.count_nonzero(factor.sum_by_code(rows.flips)) > 1]


def _test_groups(
    spec: AnalysisSpec, rows: Observations, design: StudyDesign, factor: Factor, test_count: int
) -> GroupResult:
    design_effect = _compute_design_effect(rows, design, factor)
    flips_by_code = factor.sum_by_code(rows.flips)
    codes = np.flatnonzero(flips_by_code)
    observed_heads, observed_flips = factor.sum_by_code(rows.heads)[codes], flips_by_code[codes]
    counts = pd.DataFrame({"heads": observed_heads, "flips": observed_flips}, codes, dtype="int64")
    heads, flips = deflate_counts(observed_heads, observed_flips, design_effect)
    pvalue, outlier_pvalues = run_homogeneity_test(heads, flips)
    pvalue = min(pvalue * test_count, 1)
    proportions = observed_heads / observed_flips
    extremes = counts.iloc[[int(proportions.argmin()), int(proportions.argmax())]]
    result = GroupResult(
        Status.PASSED, factor, design_effect, pvalue, len(counts), counts, extremes
    )
    if pvalue > ALPHAS["groups"]:
        return result

    log_ratios = compute_log_likelihood_ratio(heads, flips, heads.sum(), flips.sum())
    ranking = np.argsort(-log_ratios, kind="stable")
    is_outlier = outlier_pvalues[ranking] < OUTLIER_ALPHA
    outlier_codes = tuple(counts.index[ranking[is_outlier]])
    if len(counts) > MAX_UNRANKED_GROUPS:
        counts = counts.iloc[ranking[:MAX_LISTED_GROUPS]]
    region = _find_common_region(spec, heads, flips)
    status = Status.OVERRIDES if region is None else Status.TOLERATED
    return replace(result, status=status, counts=counts, outlier_codes=outlier_codes, region=region)


def _find_common_region(spec: AnalysisSpec, heads: NDArray, flips: NDArray) -> Region | None:
    """Return the region that contains the intervals of all the counts, if there is one."""
    distinct_counts = np.unique([heads, flips], axis=1)
    regions = spec.classify_intervals(*spec.compute_interval(*distinct_counts))
    region = Region(regions[0])
    return region if region is not Region.OVERLAPPING and np.all(regions == region) else None


def _run_serial_tests(
    estimate: Estimate, outcomes: Outcomes, design: StudyDesign
) -> list[DiagnosticResult]:
    drift = _test_drift(estimate, outcomes)
    results: list[DiagnosticResult] = []
    if repeat := serial_tests.find_repeat(outcomes, ALPHAS["repeat"]):
        results.append(RepeatResult(Status.OVERRIDES, repeat))
    if not design.cluster_model or design.cluster_model.table.overdispersion_pvalue > CLUSTER_ALPHA:
        results.append(_test_runs(estimate, outcomes, drift))
        if all(result.status is not Status.OVERRIDES for result in results):
            results.append(_test_cycles(outcomes, has_drift=drift.status is not Status.PASSED))
    return [*results, drift]


def _test_runs(estimate: Estimate, outcomes: Outcomes, drift: DriftResult) -> RunsResult:
    runs, pvalue = runs_test(outcomes)
    expected_runs = serial_tests.compute_expected_runs(outcomes, chunk_count=1)
    result = RunsResult(Status.PASSED, pvalue, runs, expected_runs)
    deviation, min_deviation = abs(runs - expected_runs), MIN_RUNS_DEVIATION * (expected_runs - 1)

    # Drift also removes runs, so a deficit that the chunks' proportions predict is not dependence.
    # Drift that stays inside the accepted range cannot remove MIN_RUNS_DEVIATION of them.
    is_drift_small = drift.status is Status.TOLERATED and estimate.region is Region.INSIDE
    exceeds_drift_effect = runs <= MAX_SORTED_RUNS or (
        is_drift_small and deviation >= min_deviation
    )
    if drift.status is not Status.PASSED and pvalue < NOMINAL_ALPHA and not exceeds_drift_effect:
        expected_with_drift = serial_tests.compute_expected_runs(outcomes)
        if abs(runs - expected_with_drift) < min(deviation / 2, min_deviation, runs / 2):
            return replace(result, status=Status.TOLERATED, is_explained_by_drift=True)
    if pvalue > ALPHAS["runs"]:
        return result
    if deviation >= min_deviation:
        return replace(result, status=Status.OVERRIDES)

    # The design effect of a two-state Markov chain, (1 + r) / (1 - r) for autocorrelation r >= 0.
    markov_design_effect = max((2 * expected_runs - runs - 1) / (runs - 1), 1)
    adjusted = replace(estimate, design_effect=estimate.design_effect * markov_design_effect)
    becomes_undecided = adjusted.verdict == "undecided" and estimate.verdict != "undecided"
    status = Status.OVERRIDES if becomes_undecided else Status.TOLERATED
    return replace(result, status=status, adjusted_estimate=adjusted)


def _test_cycles(outcomes: Outcomes, has_drift: bool) -> CycleResult:
    cycle = serial_tests.find_strongest_cycle(outcomes, should_detrend=has_drift)
    min_autocorrelation = MIN_LAG_2_AUTOCORRELATION if cycle.lag == 2 else 0
    if has_drift:  # Drift causes autocorrelation at every lag, and detrending leaves some.
        # 0.1, or five standard errors in a sequence of under 2,500 flips.
        min_autocorrelation = max(0.1, 5 / len(outcomes) ** 0.5)
    if cycle.pvalue <= ALPHAS["cycle"] and abs(cycle.autocorrelation) >= min_autocorrelation:
        return CycleResult(Status.OVERRIDES, cycle)
    return CycleResult(Status.PASSED, cycle)


def _test_drift(estimate: Estimate, outcomes: Outcomes) -> DriftResult:
    spec, design_effect = estimate.spec, estimate.design_effect

    def is_outside_region(segment: Segment) -> bool:
        heads, flips = np.transpose([segment.inside_counts, segment.outside_counts])
        proportions = heads / flips
        return bool(np.any(spec.classify_intervals(proportions, proportions) != estimate.region))

    segments = serial_tests.compare_segments(outcomes, design_effect)
    significant_segments = [segment for segment in segments if segment.pvalue <= ALPHAS["drift"]]
    if not significant_segments:
        # Rounding keeps machine-dependent floating-point error from breaking ties.
        most_extreme = min(segments, key=lambda segment: round(segment.pvalue, 9))
        return DriftResult(Status.PASSED, most_extreme)
    segment = max(significant_segments, key=is_outside_region)
    coarse_chunks = _tabulate_chunks(outcomes, serial_tests.SEGMENT_GRID_SIZE)
    heads, flips = np.transpose([segment.inside_counts, segment.outside_counts])
    region = _find_common_region(spec, *deflate_counts(heads, flips, design_effect))
    if region is None:
        return DriftResult(Status.OVERRIDES, segment, region=None, chunks=coarse_chunks)

    # A long segment can hide a burst, so short chunks are tested with a Bonferroni correction.
    fine_chunks = _tabulate_chunks(outcomes)
    corrected_spec = replace(spec, level=1 - (1 - spec.level) / len(fine_chunks))
    heads, flips = fine_chunks[["heads", "flips"]].to_numpy().T
    counts = deflate_counts(heads, flips, design_effect)
    regions = spec.classify_intervals(*corrected_spec.compute_interval(*counts))
    burst_indices = np.flatnonzero((regions != region) & (regions != Region.OVERLAPPING))
    if len(burst_indices) == 0:
        return DriftResult(Status.TOLERATED, segment, region, coarse_chunks)
    chunks = pd.concat([coarse_chunks, fine_chunks.iloc[burst_indices[:1]]])
    return DriftResult(Status.OVERRIDES, segment, region, chunks, Region(regions[burst_indices[0]]))


def _tabulate_chunks(outcomes: Outcomes, chunk_count: int | None = None) -> pd.DataFrame:
    """Return each chunk's range and counts. ``chunk_count`` defaults to √len(outcomes)."""
    heads, flips = serial_tests.count_outcomes_by_chunk(outcomes, chunk_count)
    ends = flips.cumsum()
    columns = {"first": ends - flips + 1, "last": ends, "heads": heads, "flips": flips}
    return pd.DataFrame(columns, dtype="int64")
