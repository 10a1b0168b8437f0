"""Detect a table that consists of several copies of the same rows, as after a repeated paste."""

import numpy as np

from lib.numerics.likelihood import binomial_logpmf
from lib.stats.observations import IntegerArray, Observations

MAX_COPIES = 10
# A repeated block of rows is a copy if the binomial probability of its counts is under this.
REPEATED_COUNTS_ALPHA = 0.001
# The threshold for rows of one flip each, where a short repeated block is often a periodic pattern.
REPEATED_SEQUENCE_ALPHA = 1e-9


def remove_duplicate_blocks(rows: Observations) -> tuple[Observations, int]:
    """Return the first copy of the rows, and the number of copies.

    Every group's rows must repeat in every column, as a block too long to recur by chance. Over
    ``MAX_COPIES`` repeats are a periodic pattern, and the rows are returned unchanged.
    """
    block, copy_count = rows, 1
    for divisor in (2, 3, 5, 7):  # The primes up to MAX_COPIES.
        while (indices := _find_first_copy(block, divisor)) is not None:
            block, copy_count = block.select_rows(indices), copy_count * divisor
    if not 1 < copy_count <= MAX_COPIES or not block.flips.any():
        return rows, 1
    heads, tails = block.heads.astype(float), block.flips.astype(float) - block.heads
    pooled_proportion = heads.sum() / (heads + tails).sum()
    log_probability = np.sum(binomial_logpmf(heads, tails, pooled_proportion))
    alpha = REPEATED_COUNTS_ALPHA if block.flips.max() > 1 else REPEATED_SEQUENCE_ALPHA
    return (block, copy_count) if log_probability < np.log(alpha) else (rows, 1)


def _find_first_copy(rows: Observations, copy_count: int) -> IntegerArray | None:
    """Return the indices of the first copy if each group has ``copy_count`` equal blocks."""
    group_codes = rows.group_codes + 1  # An empty cell has the code -1, which bincount rejects.
    group_sizes = np.bincount(group_codes)
    if len(group_codes) == 0 or np.any(group_sizes % copy_count):
        return None
    sorted_indices = np.argsort(group_codes, kind="stable")
    group_starts = np.repeat(group_sizes.cumsum() - group_sizes, group_sizes)
    offsets = np.arange(len(sorted_indices)) - group_starts
    block_sizes = np.repeat(group_sizes // copy_count, group_sizes)
    original_indices = sorted_indices[group_starts + offsets % block_sizes]
    # A factor is a categorical column other than the group, with an integer code for each row.
    factors = [*rows.factors, *filter(None, [rows.cluster])]
    columns = [rows.heads, rows.flips, *(factor.codes for factor in factors)]
    if all(np.array_equal(column[sorted_indices], column[original_indices]) for column in columns):
        return np.unique(original_indices)
    return None
