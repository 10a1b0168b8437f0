"""Hypothesis tests of a difference in proportions, one class for each study design.

``counts`` has a row of ``heads`` and ``flips`` for each group, with at least one flip.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc, stdtr, stdtrit

from lib.numerics import contingency
from lib.stats.clustering import ClusterModel
from lib.stats.group_comparison import run_homogeneity_test
from lib.stats.hypothesis_tests import exact_test
from lib.stats.observations import Factor, IntegerArray, Observations
from lib.stats.study_design import MIN_RELIABLE_CLUSTERS, StudyDesign, combine_factors


@dataclass(frozen=True)
class Contrast:
    """The estimate of group B's p minus group A's, and its test.

    Attributes:
        discordant_counts: For paired data, the number of pairs with heads only in A, and only in B.
        odds_ratio: For strata, the Mantel-Haenszel odds ratio of B to A.
    """

    difference: float
    standard_error: float
    pvalue: float
    degrees_of_freedom: float = np.inf
    discordant_counts: tuple[int, int] | None = None
    odds_ratio: float | None = None

    def compute_margin(self, level: float) -> float:
        """Return the half-width of the confidence interval."""
        return float(stdtrit(self.degrees_of_freedom, (1 + level) / 2) * self.standard_error)


def run_t_test(difference: float, variance: float, degrees_of_freedom: float) -> Contrast:
    """Return a two-sided t test's contrast. Infinite degrees of freedom give the z-test."""
    standard_error = float(np.sqrt(variance))
    statistic = difference / standard_error if standard_error else 0.0
    pvalue = float(2 * stdtr(degrees_of_freedom, -abs(statistic)))
    return Contrast(float(difference), standard_error, pvalue, degrees_of_freedom)


class IndependentTest:
    """Fisher's exact test, for independent flips."""

    def __init__(self, counts: pd.DataFrame) -> None:
        self.heads, self.flips = counts[["heads", "flips"]].to_numpy(float).T
        self.proportions = self.heads / self.flips

    def compute_binomial_variance(self, index_a: int, index_b: int) -> float:
        """Return the variance of the difference for independent flips with a common p."""
        heads, flips = self.heads[[index_a, index_b]], self.flips[[index_a, index_b]]
        pooled_proportion = heads.sum() / flips.sum()
        return float(pooled_proportion * (1 - pooled_proportion) * np.sum(1 / flips))

    def compare_pair(self, index_a: int, index_b: int) -> Contrast:
        counts_a = self.heads[index_a], self.flips[index_a]
        counts_b = self.heads[index_b], self.flips[index_b]
        return Contrast(
            difference=float(self.proportions[index_b] - self.proportions[index_a]),
            standard_error=self.compute_binomial_variance(index_a, index_b) ** 0.5,
            pvalue=contingency.compute_fisher_pvalue(*counts_a, *counts_b),
        )

    def compute_overall_pvalue(self) -> float:
        """Return the p-value for "all the groups have the same p"."""
        return run_homogeneity_test(self.heads, self.flips).pvalue


class PairedTest(IndependentTest):
    """The exact McNemar test and Cochran's Q, on the subjects that have a flip in every group."""

    def __init__(self, counts: pd.DataFrame, rows: Observations, subject: Factor) -> None:
        super().__init__(counts)
        subject_codes = subject.cluster_codes
        is_complete = np.bincount(subject_codes, rows.flips) == len(counts)
        is_used = is_complete[subject_codes] & (rows.flips > 0)
        subject_indices = (is_complete.cumsum() - 1)[subject_codes[is_used]]
        self.outcomes = np.zeros((len(counts), is_complete.sum()), bool)
        self.outcomes[rows.group_codes[is_used], subject_indices] = rows.heads[is_used]

    def compare_pair(self, index_a: int, index_b: int) -> Contrast:
        only_a = int(np.sum(self.outcomes[index_a] & ~self.outcomes[index_b]))
        only_b = int(np.sum(self.outcomes[index_b] & ~self.outcomes[index_a]))
        discordant_count, subject_count = only_a + only_b, self.outcomes.shape[1]
        return Contrast(
            difference=(only_b - only_a) / subject_count,
            # Two pseudo-counts keep the interval close to the exact test when counts are small.
            standard_error=(discordant_count + 2) ** 0.5 / subject_count,
            pvalue=float(exact_test(only_b, discordant_count).pvalue) if discordant_count else 1.0,
            discordant_counts=(only_a, only_b),
        )

    def compute_overall_pvalue(self) -> float:
        group_count = len(self.outcomes)
        group_heads, subject_heads = (self.outcomes.sum(axis, dtype=float) for axis in (1, 0))
        discordance = np.sum(subject_heads * (group_count - subject_heads))
        if not discordance:
            return 1.0
        sum_of_squares = np.sum((group_heads - group_heads.mean()) ** 2)
        q_statistic = group_count * (group_count - 1) * sum_of_squares / discordance
        return float(chdtrc(group_count - 1, q_statistic))


class ClusteredTest(IndependentTest):
    """A t test with a cluster-robust variance, and Rao and Scott's F test."""

    def __init__(self, counts: pd.DataFrame, model: ClusterModel) -> None:
        super().__init__(counts)
        self.model = model

    def _estimate_design_effect(self, *group_indices: int) -> tuple[float, float]:
        design_effect, degrees_of_freedom = self.model.estimate_contrast_design_effect(
            group_indices
        )
        # A few clusters are too little evidence of a variance below the binomial one.
        effective_cluster_count = self.model.table.effective_level_count
        if effective_cluster_count < MIN_RELIABLE_CLUSTERS:
            design_effect = max(design_effect, 1)
        return design_effect, degrees_of_freedom

    def compare_pair(self, index_a: int, index_b: int) -> Contrast:
        design_effect, degrees_of_freedom = self._estimate_design_effect(index_a, index_b)
        variance = design_effect * self.compute_binomial_variance(index_a, index_b)
        difference = self.proportions[index_b] - self.proportions[index_a]
        return run_t_test(difference, variance, degrees_of_freedom)

    def compute_overall_pvalue(self) -> float:
        design_effect, degrees_of_freedom = self._estimate_design_effect()
        pooled_p, contrast_count = self.heads.sum() / self.flips.sum(), len(self.flips) - 1
        if not (sum_of_squares := np.sum(self.flips * (self.proportions - pooled_p) ** 2)):
            return 1
        expected_sum = design_effect * contrast_count * pooled_p * (1 - pooled_p)
        return float(fdtrc(contrast_count, degrees_of_freedom, sum_of_squares / expected_sum))


class StratifiedTest(IndependentTest):
    """The Mantel-Haenszel difference and test, with a cluster-robust variance if clustered."""

    def __init__(self, counts: pd.DataFrame, rows: Observations, design: StudyDesign) -> None:
        super().__init__(counts)
        self.rows, self.group_codes, self.model = rows, rows.group_codes, design.cluster_model
        self.stratum_codes = combine_factors(rows, design.strata)
        self.cluster_codes = design.cluster_factor.cluster_codes if design.cluster_factor else None

    @cached_property
    def _indices_by_group(self) -> list[IntegerArray]:
        indices = np.flatnonzero(self.rows.flips)
        group_codes = self.group_codes[indices]
        sorted_indices = indices[np.argsort(group_codes, kind="stable")]
        return np.split(sorted_indices, np.bincount(group_codes).cumsum())

    def compare_pair(self, index_a: int, index_b: int) -> Contrast:
        indices = np.concatenate([self._indices_by_group[index_a], self._indices_by_group[index_b]])
        heads, flips = np.array([self.rows.heads[indices], self.rows.flips[indices]], float)
        stratum_codes = pd.factorize(self.stratum_codes[indices])[0]
        is_b = self.group_codes[indices] == index_b
        sum_by_stratum = partial(np.bincount, stratum_codes)
        totals, heads_b = sum_by_stratum(flips), sum_by_stratum(heads * is_b)
        pooled_p = sum_by_stratum(heads) / totals
        fraction_b = sum_by_stratum(flips * is_b) / totals
        weights = totals * fraction_b * (1 - fraction_b)
        if not weights.any():  # The two groups share no stratum.
            return Contrast(difference=0.0, standard_error=np.inf, pvalue=1.0)
        difference = np.sum(heads_b - totals * fraction_b * pooled_p) / weights.sum()
        variance = np.sum(weights * pooled_p * (1 - pooled_p) * totals / np.maximum(totals - 1, 1))

        degrees_of_freedom = np.inf
        if self.model is not None and self.cluster_codes is not None:
            # The estimate is a least-squares slope within strata, so this is its sandwich variance.
            centered_b = is_b - fraction_b[stratum_codes]
            residuals = heads - flips * (pooled_p[stratum_codes] + difference * centered_b)
            cluster_codes = pd.factorize(self.cluster_codes[indices])[0]
            leverages = np.bincount(cluster_codes, flips * centered_b**2) / weights.sum()
            scores = np.bincount(cluster_codes, centered_b * residuals)
            variance = max(variance, np.sum(scores**2 / np.maximum(1 - leverages, 1e-9)))
            _, degrees_of_freedom = self.model.estimate_contrast_design_effect([index_a, index_b])

        heads_a = sum_by_stratum(heads * ~is_b)
        numerator = np.sum(heads_b * sum_by_stratum((flips - heads) * ~is_b) / totals)
        denominator = np.sum(heads_a * sum_by_stratum((flips - heads) * is_b) / totals)
        odds_ratio = float(numerator / denominator) if numerator and denominator else None
        contrast = run_t_test(difference, variance / weights.sum() ** 2, degrees_of_freedom)
        return replace(contrast, odds_ratio=odds_ratio)

    def compute_overall_pvalue(self) -> float:
        """Test both extreme groups against the others, with Bonferroni's factor for all pairs."""
        group_count = len(self.flips)
        extreme_indices = np.argsort(self.proportions)[[0, -1]]
        pairs = [(a, b) for a in extreme_indices for b in range(group_count) if a != b]
        min_pvalue = min(self.compare_pair(*pair).pvalue for pair in pairs)
        return min(min_pvalue * group_count * (group_count - 1) / 2, 1.0)


def select_test(counts: pd.DataFrame, rows: Observations, design: StudyDesign) -> IndependentTest:
    if design.pair_factor:
        return PairedTest(counts, rows, design.pair_factor)
    if design.strata:
        return StratifiedTest(counts, rows, design)
    if design.cluster_model:
        return ClusteredTest(counts, design.cluster_model)
    return IndependentTest(counts)
