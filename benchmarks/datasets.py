"""Build synthetic data sets of the type that ``read_flips`` returns, for simulations and tests."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.reading.flips import Flips
from lib.stats.observations import ColumnType, Factor, Observations

# COUNTS is the type of any column of non-negative integers, including item numbers.
COLUMN_TYPES = {"day": ColumnType.TIMES, "user": ColumnType.IDENTIFIERS, "item": ColumnType.COUNTS}


def build_factor(name: str, values: ArrayLike, column_type: ColumnType | None = None) -> Factor:
    """Return a categorical column. The default type is ``COLUMN_TYPES[name]``, or ``LABELS``."""
    codes, labels = pd.factorize(np.asarray(values))
    column_type = column_type or COLUMN_TYPES.get(name, ColumnType.LABELS)
    return Factor(name, column_type, codes, list(map(str, labels)))


def build_rows(
    group: np.ndarray, heads: np.ndarray, flips: np.ndarray | int = 1, **columns: np.ndarray
) -> Observations:
    """Return grouped rows, with a factor for each of ``columns``."""
    heads, zeros = np.asarray(heads, np.int64), np.zeros(len(heads), np.int64)
    factors = tuple(build_factor(name, values) for name, values in columns.items())
    group_factor = build_factor("group", group)
    return Observations(heads, zeros + flips, missing=zeros, group=group_factor, factors=factors)


def build_dataset(rows: Observations, outcomes: np.ndarray | None = None) -> Flips:
    return Flips(int(rows.heads.sum()), int(rows.flips.sum()), outcomes, observations=rows)


def build_outcome_table(
    outcomes: np.ndarray,
    *factors: Factor,
    group: Factor | None = None,
    cluster: Factor | None = None,
) -> Flips:
    """Return a data set with one flip per row."""
    heads = outcomes.astype(int)
    flips, missing_counts = np.ones_like(heads), np.zeros_like(heads)
    rows = Observations(heads, flips, missing_counts, group, cluster=cluster, factors=factors)
    return build_dataset(rows, outcomes)


def build_count_table(heads: np.ndarray, flips: np.ndarray, *factors: Factor) -> Flips:
    group, missing_counts = build_factor("row", np.arange(len(flips)) + 1), np.zeros_like(flips)
    rows = Observations(
        heads, flips, missing_counts, group, is_grouped_by_row=True, factors=factors
    )
    return build_dataset(rows)
