"""Overdispersion, design effects and cluster-robust variances of sample proportions.

A design effect is a variance divided by the variance for independent flips.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import chdtrc, ndtri, stdtrit

from lib.stats.observations import IntegerArray, Observations

type FloatArray = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class CrossTable:
    """A sparse table of the compared groups by a factor's levels. Empty cells are omitted."""

    cell_groups: IntegerArray
    cell_levels: IntegerArray
    cell_heads: FloatArray
    cell_flips: FloatArray

    @classmethod
    def from_rows(cls, rows: Observations, levels: IntegerArray) -> "CrossTable":
        """Sum the rows that have flips and a group, by group and by ``levels``, which are >= 0."""
        groups, heads, flips = rows.group_codes, rows.heads.astype(float), rows.flips.astype(float)
        if not (is_used := (flips > 0) & (groups >= 0)).all():
            groups, levels = groups[is_used], levels[is_used]
            heads, flips = heads[is_used], flips[is_used]
        consecutive_codes = (np.bincount(groups) > 0).cumsum() - 1
        level_count = int(levels.max()) + 1
        flat_indices = consecutive_codes[groups].astype(np.int64) * level_count + levels
        cell_codes, unique_indices = pd.factorize(flat_indices)
        cell_groups, cell_levels = np.array(np.divmod(unique_indices, level_count), dtype=np.intp)
        cell_heads, cell_flips = np.bincount(cell_codes, heads), np.bincount(cell_codes, flips)
        return cls(cell_groups, cell_levels, cell_heads, cell_flips)

    @property
    def group_count(self) -> int:
        return len(self.group_flips)

    @cached_property
    def group_flips(self) -> FloatArray:
        return np.bincount(self.cell_groups, self.cell_flips)

    @cached_property
    def group_proportions(self) -> FloatArray:
        return np.bincount(self.cell_groups, self.cell_heads) / self.group_flips

    @cached_property
    def level_flips(self) -> FloatArray:
        return np.bincount(self.cell_levels, self.cell_flips)

    @property
    def level_count(self) -> int:
        return int(np.count_nonzero(self.level_flips))

    @property
    def has_multi_level_group(self) -> bool:
        return len(self.cell_flips) > self.group_count

    @cached_property
    def cell_weights(self) -> FloatArray:
        """Each cell's fraction of its group's flips."""
        return self.cell_flips / self.group_flips[self.cell_groups]

    @cached_property
    def cell_residuals(self) -> FloatArray:
        """Each cell's heads, minus the number expected from its group's sample proportion."""
        return self.cell_heads - self.cell_flips * self.group_proportions[self.cell_groups]

    @cached_property
    def cross_group_fraction(self) -> float:
        """The fraction of flips whose level occurs in more than one group."""
        is_cross_group = np.bincount(self.cell_levels) > 1
        return float(self.level_flips[is_cross_group].sum() / self.cell_flips.sum())

    @cached_property
    def effective_level_count(self) -> float:
        """The number of equal-sized levels that would give the same precision (Kish's formula)."""
        return float(self.cell_flips.sum() ** 2 / np.sum(self.level_flips**2))

    @cached_property
    def overdispersion_pvalue(self) -> float:
        """The p-value for "within each group, the cells vary as a binomial allows".

        The statistic is the sum of squared residuals, referred to a chi-squared distribution
        that is scaled to its mean and variance. For equal cells this is Pearson's test.
        """
        flip_variances = (self.group_proportions * (1 - self.group_proportions))[self.cell_groups]
        has_variance = flip_variances > 0
        flips = self.cell_flips[has_variance]
        weight_complements = 1 - self.cell_weights[has_variance]
        half_variance = np.sum(flips * (flips - 1) * weight_complements)
        if half_variance == 0:
            return 1.0
        squared_residuals = self.cell_residuals[has_variance] ** 2 / flip_variances[has_variance]
        excess = np.sum(squared_residuals - flips * weight_complements)
        degrees_of_freedom = max(np.sum((flips - 1) * weight_complements) ** 2 / half_variance, 1)
        statistic = degrees_of_freedom + excess * np.sqrt(degrees_of_freedom / half_variance)
        return float(chdtrc(degrees_of_freedom, max(statistic, 0)))


class ClusterModel:
    """The cluster-robust covariance of the groups' sample proportions, with levels as clusters.

    Residuals have the bias-reduced linearization (CR2) correction. A group with one cluster takes
    its variance between clusters from the other groups, so at least one group must have several.

    Attributes:
        degrees_of_freedom: For each group, the effective number of clusters minus 1.
        design_effects: For each group, the design effect on its sample proportion, at least 1.
    """

    def __init__(self, table: CrossTable) -> None:
        self.table = table
        leverages = table.cell_weights
        scores = table.cell_residuals / np.sqrt(np.where(leverages < 1, 1 - leverages, np.inf))
        self._scores = sparse.csr_array((scores, (table.cell_groups, table.cell_levels)))
        self._squared_weight_sums = np.bincount(table.cell_groups, table.cell_weights**2)
        proportions, flips = table.group_proportions, table.group_flips
        binomial_variances = proportions * (1 - proportions) / flips
        variances = np.bincount(table.cell_groups, scores**2) / flips**2
        degrees_of_freedom = 1 / self._squared_weight_sums - 1

        has_one_cluster = np.bincount(table.cell_groups) == 1
        excess_variances = (variances - binomial_variances) / self._squared_weight_sums
        cluster_variance = max(excess_variances[~has_one_cluster].mean(), 0)
        variances = np.where(has_one_cluster, binomial_variances + cluster_variance, variances)
        degrees_of_freedom[has_one_cluster] = degrees_of_freedom.sum()
        self._variances, self.degrees_of_freedom = variances, np.maximum(degrees_of_freedom, 1)
        ratios = np.ones(len(flips))
        np.divide(variances, binomial_variances, out=ratios, where=binomial_variances > 0)
        self.design_effects = np.maximum(ratios, 1)

    def inflate_design_effects(self, tail_mass: float) -> FloatArray:
        return inflate_design_effect(self.design_effects, self.degrees_of_freedom, tail_mass)

    def estimate_contrast_design_effect(self, subset: Sequence[int] = ()) -> tuple[float, float]:
        """Return the design effect on differences among groups, and its degrees of freedom.

        This is Rao and Scott's first-order correction: the expected value of Pearson's statistic,
        divided by its degrees of freedom. Clusters that the groups share can make it less than 1.
        """
        indices = np.array(subset or range(self.table.group_count))
        flips = self.table.group_flips[indices]
        pooled_proportion = np.average(self.table.group_proportions[indices], weights=flips)
        flip_variance = pooled_proportion * (1 - pooled_proportion)
        # A group with no heads has no residuals, so the binomial variance is a lower bound.
        variances = np.maximum(self._variances[indices], flip_variance / flips)
        coefficients = flips * (1 - flips / flips.sum())
        scores = self._scores[indices]
        covariance = np.sum(scores.sum(axis=0) ** 2) - np.sum(scores.data**2)
        expected_sum = np.sum(coefficients * variances) - covariance / flips.sum()
        design_effect = expected_sum / (flip_variance * (len(indices) - 1)) if flip_variance else 1

        # Satterthwaite's formula, reduced by up to one group's share if the groups share clusters.
        terms = coefficients * self._squared_weight_sums[indices]
        degrees_of_freedom = terms.sum() ** 2 / np.sum(terms**2 / self.degrees_of_freedom[indices])
        degrees_of_freedom *= 1 - self.table.cross_group_fraction / len(indices)
        return max(float(design_effect), 1e-9), max(float(degrees_of_freedom), 1.0)


def inflate_design_effect(
    design_effect: FloatArray | float, degrees_of_freedom: FloatArray | float, tail_mass: float
) -> FloatArray:
    """Allow for few clusters: multiply by the squared ratio of the t and normal quantiles."""
    quantile_ratio = stdtrit(degrees_of_freedom, tail_mass) / ndtri(tail_mass)
    return np.asarray(np.maximum(design_effect, 1) * quantile_ratio**2)


def deflate_counts(heads: NDArray, flips: NDArray, design_effect: float) -> tuple[NDArray, NDArray]:
    """Return the nearest integers to the counts divided by ``design_effect``."""
    effective_flips = np.maximum(np.round(flips / design_effect), 1)
    return np.round(heads * (effective_flips / flips)), effective_flips
