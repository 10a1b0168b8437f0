"""Classify each factor (a column other than the outcomes and the groups) by its design role.

A level is one value of a factor. A ``CrossTable``'s ``cell_*`` arrays have one element for each
non-empty (group, level) pair. ``ColumnType.COUNTS`` is any column of non-negative integers.
"""

import re
from enum import Enum, auto

import numpy as np
import pandas as pd

from lib.stats.clustering import CrossTable
from lib.stats.observations import ColumnType, Factor, Observations

SAMPLING_UNIT_HEADING = re.compile(
    r"(user|visitor|customer|account|person|subject|participant|patient|individual|player|student"
    r"|session|task|item|batch|lot|day|week)[ _-]?(number|no\.?)?",
    re.IGNORECASE,
)
TIME_OF_DAY = re.compile(r"\d+:\d\d.*")
# Repeated integers or text are categories if they have few levels, or levels of similar size.
MAX_CATEGORY_COUNT = 10
MIN_EVENNESS = 0.8  # The effective number of levels, divided by the actual number.
MIN_PAIRS = 5
MIN_PAIRED_FRACTION = 0.9
PURE_LEVEL_ALPHA = 0.01
OVERDISPERSION_ALPHA = 0.001
MIN_PLACEHOLDER_FRACTION = 0.9


class Role(Enum):
    SAMPLING_UNIT = auto()  # Such as users or days, which may be clusters or pairs.
    CATEGORY = auto()  # Such as device types, which may be strata or groups.
    DERIVED = auto()  # A function of the outcomes.
    MEASUREMENT = auto()  # Amounts, times of day and free text, which are ignored.


def assign_role(rows: Observations, factor: Factor, table: CrossTable) -> Role:
    """Return the role of ``factor``, whose counts by group and level are ``table``."""
    role = _infer_role_from_values(rows, factor, table)
    if role is Role.MEASUREMENT:
        return role
    if rows.flips.max() > 1:
        is_derived = _is_computed_from_counts(rows, factor)
    else:
        # A user whose rows all have one outcome is still a cluster.
        is_derived = (role is Role.CATEGORY or _has_placeholder_level(table)) and (
            _is_determined_by_outcome(table) or _is_cumulative_count(rows, factor)
        )
    return Role.DERIVED if is_derived else role


def _infer_role_from_values(rows: Observations, factor: Factor, table: CrossTable) -> Role:
    column_type, level_count = factor.column_type, table.level_count
    if column_type in (ColumnType.DECIMALS, ColumnType.SEQUENCES):
        return Role.MEASUREMENT
    has_repeats = 2 * level_count <= np.count_nonzero(rows.flips)
    is_each_level_in_one_group = table.cross_group_fraction == 0
    is_nested = has_repeats and table.group_count > 1 and is_each_level_in_one_group
    is_date = column_type is ColumnType.TIMES and not TIME_OF_DAY.fullmatch(factor.labels[0])
    has_unit_heading = SAMPLING_UNIT_HEADING.fullmatch(str(factor.name))
    is_identifier = column_type is ColumnType.IDENTIFIERS or has_unit_heading
    if is_identifier or is_date or is_nested or is_paired(table):
        return Role.SAMPLING_UNIT
    if column_type in (ColumnType.LABELS, ColumnType.OUTCOMES):
        return Role.CATEGORY
    # Equally frequent integers are category codes, 1 to n, only if they include 1.
    is_balanced = has_repeats and table.effective_level_count >= MIN_EVENNESS * level_count
    is_enumeration = is_balanced and (column_type is not ColumnType.COUNTS or "1" in factor.labels)
    is_categorical = is_enumeration or (has_repeats and level_count <= MAX_CATEGORY_COUNT)
    return Role.CATEGORY if is_categorical else Role.MEASUREMENT


def is_paired(table: CrossTable) -> bool:
    """Whether nearly all the flips are in levels that have one flip in every group."""
    complete_level_count = np.sum(table.level_flips == table.group_count)
    return bool(
        table.group_count > 1
        and table.cell_flips.max() == 1
        and complete_level_count >= MIN_PAIRS
        and complete_level_count * table.group_count >= MIN_PAIRED_FRACTION * table.cell_flips.sum()
    )


def _is_computed_from_counts(rows: Observations, factor: Factor) -> bool:
    """Whether the levels are disjoint ranges of the rows' counts, as percentages and grades are.

    Real groups can be disjoint too. So each level must also be a number that corresponds to one
    count or proportion, or else the rows must show no overdispersion.
    """
    is_used = rows.flips > 0
    heads, flips, codes = rows.heads[is_used], rows.flips[is_used], factor.codes[is_used]
    statistics = pd.DataFrame({"proportion": heads / flips, "heads": heads, "tails": flips - heads})
    by_level = statistics.groupby(codes)
    minima, maxima = np.sort(by_level.min(), axis=0), np.sort(by_level.max(), axis=0)
    is_disjoint = (minima[1:] > maxima[:-1]).all(axis=0)
    if not (1 < len(minima) < len(codes) / 2 and is_disjoint.any()):
        return False
    is_one_to_one = is_disjoint & (minima == maxima).all(axis=0)
    if factor.column_type is ColumnType.COUNTS and is_one_to_one.any():
        return True
    table_by_row = CrossTable.from_rows(rows, np.arange(len(rows.flips)))
    return table_by_row.overdispersion_pvalue > OVERDISPERSION_ALPHA


def _is_cumulative_count(rows: Observations, factor: Factor) -> bool:
    """Whether a numeric column changes at every occurrence of one outcome, and nowhere else."""
    is_change, is_heads = factor.codes[1:] != factor.codes[:-1], rows.heads[1:] == 1
    return factor.column_type is ColumnType.COUNTS and len(np.unique(is_change == is_heads)) == 1


def _is_determined_by_outcome(table: CrossTable) -> bool:
    """Whether most of the heads, or of the tails, are in pure levels, as for a failure's reason.

    A level is pure if it has only one outcome, and too many flips for that to be chance. The test
    uses the lowest nonzero proportion, so that one extreme level cannot make others appear pure.
    """
    heads, flips = np.bincount(table.cell_levels, table.cell_heads), table.level_flips
    for outcome_counts in (heads, flips - heads):
        has_outcome = outcome_counts > 0
        min_proportion = np.min(outcome_counts[has_outcome] / flips[has_outcome], initial=1)
        is_pure = ~has_outcome & ((1 - min_proportion) ** flips < PURE_LEVEL_ALPHA)
        if has_outcome.any() and 2 * flips[is_pure].sum() > np.sum(flips - outcome_counts):
            return True
    return False


def _has_placeholder_level(table: CrossTable) -> bool:
    """Whether one level, such as "none", is in all groups and has nearly all heads or tails."""
    for outcome_counts in (table.cell_heads, table.cell_flips - table.cell_heads):
        level_totals = np.bincount(table.cell_levels, outcome_counts)
        is_dominant = level_totals.max() > MIN_PLACEHOLDER_FRACTION * outcome_counts.sum()
        group_count = np.count_nonzero(table.cell_levels == level_totals.argmax())
        if is_dominant and group_count == table.group_count:
            return True
    return False
