"""Infer the design of a study from its factors: clusters, pairs and strata.

A factor's ``codes`` give each row's level, or -1 if it is missing. In ``cluster_codes``, each such
row is a level of its own. A ``CrossTable`` has a cell for each group and level that occur together.

``benchmarks.comparison_errors`` measures the error rates of these rules.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from lib.stats.clustering import ClusterModel, CrossTable
from lib.stats.factor_roles import Role, assign_role, is_paired
from lib.stats.observations import ColumnType, Factor, IntegerArray, Observations

# Significance levels: for overdispersion, and for a stratum's relation to group and to outcome.
OVERDISPERSION_ALPHA = 0.1
IMBALANCE_ALPHA = 0.01
ASSOCIATION_ALPHA = 0.15
# With at least this effective number of clusters, a cluster-robust variance loses little power.
MIN_RELIABLE_CLUSTERS = 20
MIN_CLUSTERS_IN_COUNTS = 4  # The minimum in a table whose rows are counts.
# Overlap is 1 if a factor is independent of the group, and 0 if it determines the group. Below
# this, stratifying costs most of the power, so a stratum needs stronger evidence of an effect.
MIN_OVERLAP = 0.25
MAX_STRATUM_COLUMNS = 3

type TablesByFactor = dict[Factor, CrossTable]


@dataclass(frozen=True, eq=False)
class StudyDesign:
    """How the flips depend on each other. With no cluster, pair or strata, they are independent.

    Attributes:
        cluster_factor: The factor whose levels are clusters. It is named "row" if each row is one.
        pair_factor: The factor whose levels have one flip in every group.
        strata: The categories that are related to both group and outcome, the strongest first.
        repeated_factors: The sampling units and categories whose values repeat.
        derived_factors: The factors that are computed from the counts or follow from the outcome.
    """

    cluster_factor: Factor | None = None
    cluster_model: ClusterModel | None = None
    pair_factor: Factor | None = None
    strata: tuple[Factor, ...] = ()
    repeated_factors: tuple[Factor, ...] = ()
    derived_factors: tuple[Factor, ...] = ()


def infer_design(rows: Observations) -> StudyDesign:
    """Return the design. Without ``rows.group``, there can be clusters but no pairs or strata."""
    tables_by_role: dict[Role, TablesByFactor] = {role: {} for role in Role}
    for factor in rows.factors:
        if len(factor.labels) < np.count_nonzero(factor.codes >= 0):
            table = CrossTable.from_rows(rows, factor.codes.astype(np.intp) + 1)
            tables_by_role[assign_role(rows, factor, table)][factor] = table
    sampling_units, categories = tables_by_role[Role.SAMPLING_UNIT], tables_by_role[Role.CATEGORY]
    derived = tuple(tables_by_role[Role.DERIVED])
    design = StudyDesign(repeated_factors=(*categories, *sampling_units), derived_factors=derived)

    if cluster := rows.cluster:
        table = CrossTable.from_rows(rows, cluster.cluster_codes)
        if is_paired(table):
            return replace(design, pair_factor=cluster)
        if not table.has_multi_level_group:
            raise ValueError(
                f"cluster={cluster.name!r} has one value in each group, so the variance "
                "between clusters cannot be estimated"
            )
        design = replace(design, cluster_factor=cluster, cluster_model=ClusterModel(table))
    else:
        pair = next((factor for factor, table in sampling_units.items() if is_paired(table)), None)
        cluster, model = _select_cluster(rows, sampling_units, categories, has_pairs=bool(pair))
        if pair and not cluster:
            return replace(design, pair_factor=pair)
        design = replace(design, cluster_factor=cluster, cluster_model=model)

    confounding = {factor: _measure_confounding(table) for factor, table in categories.items()}
    strata = sorted(filter(confounding.get, categories), key=lambda factor: -confounding[factor])
    return replace(design, strata=tuple(strata[:MAX_STRATUM_COLUMNS]))


def _is_crossed(table: CrossTable) -> bool:
    """Whether most flips are in levels that occur in several groups: the opposite of nested."""
    return table.cross_group_fraction > 0.5


def _list_cluster_candidates(
    rows: Observations, sampling_units: TablesByFactor, categories: TablesByFactor
) -> TablesByFactor:
    """Return the sampling units, categories with many levels, and unmatched rows of counts.

    Rows are matched if the crossed factors identify each row in its group, and are jointly crossed.
    """
    has_count_rows, tables = rows.flips.max() > 1, sampling_units | categories
    min_level_count = MIN_CLUSTERS_IN_COUNTS if has_count_rows else MIN_RELIABLE_CLUSTERS
    factors = list(sampling_units)
    for factor, table in categories.items():
        if table.effective_level_count >= min_level_count - 0.5:  # Rounds to the nearest integer.
            factors.append(factor)
    if has_count_rows:
        crossed_factors = [factor for factor in tables if _is_crossed(tables[factor])]
        combined = CrossTable.from_rows(rows, combine_factors(rows, crossed_factors))
        has_multi_row_cell = len(combined.cell_flips) < np.count_nonzero(rows.flips)
        if has_multi_row_cell or not _is_crossed(combined):
            factors.append(_find_row_factor(rows))
    candidates = {}
    for factor in factors:
        is_tabulated = factor in tables and factor.codes.min() >= 0
        table = tables[factor] if is_tabulated else CrossTable.from_rows(rows, factor.cluster_codes)
        # With no group column, a factor with few levels is tested for homogeneity instead.
        is_identifier = factor in sampling_units and factor.column_type is ColumnType.IDENTIFIERS
        is_eligible = rows.group or is_identifier or table.level_count >= MIN_RELIABLE_CLUSTERS
        if table.has_multi_level_group and is_eligible:
            candidates[factor] = table
    return candidates


def _select_cluster(
    rows: Observations, sampling_units: TablesByFactor, categories: TablesByFactor, has_pairs: bool
) -> tuple[Factor | None, ClusterModel | None]:
    """Of the candidates that show dependence, return the one with the largest design effect."""
    candidates = _list_cluster_candidates(rows, sampling_units, categories)
    # Columns that partition the rows identically, such as date and day number, are one test.
    test_count = len({round(table.overdispersion_pvalue, 9) for table in candidates.values()})
    max_design_effect, best_factor, best_model = 0.0, None, None
    for factor, table in candidates.items():
        is_partly_paired = table.cell_flips.max() == 1 and _is_crossed(table)
        if table.overdispersion_pvalue > OVERDISPERSION_ALPHA / test_count and not is_partly_paired:
            continue
        model = ClusterModel(table)
        if table.group_count == 1:
            design_effect, degrees_of_freedom = model.design_effects[0], model.degrees_of_freedom[0]
        else:
            design_effect, degrees_of_freedom = model.estimate_contrast_design_effect()
        if factor in categories:
            # Categories are clusters only if the difference between groups varies among them.
            pvalue = chdtrc(degrees_of_freedom, degrees_of_freedom * design_effect)
            is_cluster = pvalue < OVERDISPERSION_ALPHA
        elif has_pairs:
            is_cluster = design_effect > 1 and not is_partly_paired
        else:
            is_cluster = design_effect > 1 or table.effective_level_count >= MIN_RELIABLE_CLUSTERS
        if is_cluster and design_effect > max_design_effect:
            max_design_effect, best_factor, best_model = design_effect, factor, model
    return best_factor, best_model


def _find_row_factor(rows: Observations) -> Factor:
    """Return a column that names each row, or else a factor of row numbers."""
    for factor in rows.factors:
        is_name_column = factor.column_type not in (ColumnType.COUNTS, ColumnType.DECIMALS)
        if is_name_column and len(factor.labels) == len(rows.flips):
            return factor
    return Factor("row", ColumnType.IDENTIFIERS, np.arange(len(rows.flips)), [""] * len(rows.flips))


def combine_factors(rows: Observations, factors: Sequence[Factor]) -> IntegerArray:
    """Return a code for each row's combination of the factors. An empty cell is a level."""
    codes = np.zeros(len(rows.flips), np.int64)
    for factor in factors:
        codes = pd.factorize(codes.astype(np.int64) * (len(factor.labels) + 1) + factor.codes)[0]
    return codes


def _measure_confounding(table: CrossTable) -> float:
    """Return how far a factor could bias a pooled difference, or 0 if it is not a stratum."""
    contrast_count, level_count = table.group_count - 1, table.level_count
    if table.cross_group_fraction == 0 or level_count < 2:
        return 0.0
    # Pearson's test of the independence of level and group. A cell's weight is its fraction of
    # its group's flips.
    level_totals = table.level_flips[table.cell_levels]
    imbalance = max(np.sum(table.cell_weights * table.cell_flips / level_totals) - 1, 0)
    pearson_statistic = table.cell_flips.sum() * imbalance
    imbalance_pvalue = chdtrc((level_count - 1) * contrast_count, pearson_statistic)
    # The score statistic for the effect of the levels on the outcome, within the groups.
    proportions = table.group_proportions[table.cell_groups]
    cell_variances = table.cell_flips * (1 - table.cell_weights) * proportions * (1 - proportions)
    scores = np.bincount(table.cell_levels, table.cell_residuals)
    variances = np.bincount(table.cell_levels, cell_variances)
    association = np.sum(scores**2 / np.maximum(variances, 1e-9)) * (1 - 1 / level_count)
    has_overlap = 1 - imbalance / contrast_count >= MIN_OVERLAP
    alpha = ASSOCIATION_ALPHA if has_overlap else IMBALANCE_ALPHA
    is_stratum = imbalance_pvalue < IMBALANCE_ALPHA and chdtrc(level_count - 1, association) < alpha
    return float(imbalance * association / (level_count - 1)) if is_stratum else 0.0
