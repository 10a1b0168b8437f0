"""Convert each form of the ``groups`` argument of ``compare`` to ``Observations``."""

import re
import reprlib
from collections.abc import Hashable, Mapping
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from lib import validation
from lib.numerics.arrays import Floats
from lib.reading.flips import Flips
from lib.stats.group_analysis import MAX_GROUPS
from lib.stats.observations import ColumnType, Factor, Observations

TOTAL_LABEL_PATTERN = re.compile(r"\b(totals?|all|overall|sum)\b", re.IGNORECASE)


def convert_groups(groups: object) -> Observations:
    """Return the observations, with ``group`` set, or raise TypeError or ValueError."""
    if isinstance(groups, Flips):
        return _select_group_column(groups)
    if isinstance(groups, pd.DataFrame):
        if not {"heads", "flips"} <= set(groups.columns):
            raise ValueError(
                "groups must have the columns heads and flips. For any other table, pass "
                "read_flips(table, by=...)"
            )
        group_inputs = list(zip(groups["heads"], groups["flips"], strict=True))
        labels = _get_row_labels(groups)
    elif isinstance(groups, Mapping):
        if {"heads", "flips"} <= groups.keys():
            raise TypeError("groups holds columns, not groups, so pass pandas.DataFrame(groups)")
        group_inputs, labels = list(groups.values()), pd.Index(list(groups), tupleize_cols=False)
    else:
        raise TypeError(
            "groups must be the result of read_flips, a DataFrame, or a mapping such as "
            f"{{'A': (49, 3060), 'B': (31, 3112)}}, not {reprlib.repr(groups)}"
        )
    if labels.has_duplicates:
        raise ValueError(f"two groups are named '{labels[labels.duplicated()][0]}'")
    if not 2 <= len(labels) <= MAX_GROUPS:
        raise ValueError(f"compare needs 2 to {MAX_GROUPS:,} groups, not {len(labels):,}")

    observations = _concatenate_groups(labels, list(map(_convert_group, labels, group_inputs)))
    has_total_label = len(labels) > 2 and TOTAL_LABEL_PATTERN.search(str(labels[-1]))
    count_columns = observations.heads, observations.flips
    if has_total_label and all(counts[-1] == counts[:-1].sum() for counts in count_columns):
        raise ValueError(f"group '{labels[-1]}' is the sum of the others, so leave it out")
    return observations


def _select_group_column(dataset: Flips) -> Observations:
    """Return the data set's rows, grouped by ``by=`` or else by its only categorical column."""
    observations = dataset.observations
    if observations and observations.group:
        return observations
    column_names = list(dataset.groupings)  # The categorical columns.
    if observations is None or len(column_names) != 1:
        choices = " or ".join(f"by={name!r}" for name in column_names) or "by= and their column"
        raise ValueError(f"compare needs to know the groups: call read_flips with {choices}")
    group = next(factor for factor in observations.factors if factor.name == column_names[0])
    other_factors = tuple(factor for factor in observations.factors if factor is not group)
    return replace(observations, group=group, factors=other_factors)


def _convert_group(label: Hashable, group: object) -> Observations:
    if isinstance(group, Flips):
        if group.observations:
            return group.observations
        return _build_single_row(group.heads, group.flips, missing_count=group.empty)
    counts = np.asarray(group, dtype=object)
    if counts.shape != (2,):
        raise TypeError(
            f"group '{label}' must be (heads, flips) or the result of read_flips, "
            f"not {reprlib.repr(group)}"
        )
    try:
        heads, flips = validation.validate_counts(*counts)
    except (TypeError, ValueError) as error:
        raise type(error)(f"in group '{label}', {error}") from None
    return _build_single_row(heads, flips, missing_count=0)


def _build_single_row(heads: Floats, flips: Floats, missing_count: int) -> Observations:
    return Observations(*np.array([[heads], [flips], [missing_count]], np.int64))


def _concatenate_groups(labels: pd.Index, parts: list[Observations]) -> Observations:
    """Make each part one group. Categorical columns (factors) with the same name are merged."""
    row_counts = [len(part.flips) for part in parts]
    factors_by_part = []
    for part in parts:
        # A part's own groups become a factor, unless they are just its rows.
        subgroup = None if part.is_grouped_by_row else part.group
        part_factors = filter(None, (*part.factors, subgroup, part.cluster))
        factors_by_part.append({factor.name: factor for factor in part_factors})
    factors = {
        name: _merge_factors([by_name.get(name) for by_name in factors_by_part], row_counts)
        for name in dict.fromkeys(chain.from_iterable(factors_by_part))
    }
    cluster_name = next((part.cluster.name for part in parts if part.cluster), None)
    cluster = None if cluster_name is None else factors.pop(cluster_name)
    codes = np.repeat(np.arange(len(parts)), row_counts)
    return Observations(
        heads=np.concatenate([part.heads for part in parts]),
        flips=np.concatenate([part.flips for part in parts]),
        missing=np.concatenate([part.missing for part in parts]),
        group=Factor(labels.name, ColumnType.LABELS, codes, labels),  # type: ignore[arg-type]
        is_grouped_by_row=max(row_counts) == 1,
        cluster=cluster,
        factors=tuple(factors.values()),
    )


def _merge_factors(factors: list[Factor | None], row_counts: list[int]) -> Factor:
    """Concatenate one column of each part. A part that lacks the column gets missing values."""
    columns = [  # The code of a missing value, -1, selects the appended None.
        np.array([*factor.labels, None], object)[factor.codes] if factor else np.full(count, None)
        for factor, count in zip(factors, row_counts, strict=True)
    ]
    codes, labels = pd.factorize(np.concatenate(columns))
    return replace(next(filter(None, factors)), codes=codes, labels=labels.tolist())


def _get_row_labels(table: pd.DataFrame) -> pd.Index:
    """Return the index or, if it is an unnamed integer index, the values of the label columns."""
    index = table.index
    if index.name is None and index.dtype.kind == "i":
        # Text and date columns (dtype kinds O, U and M) are labels. Integer and boolean columns
        # (i, u and b) are labels only if they precede the counts, where reset_index puts them.
        other_columns = table.drop(columns=["heads", "tails", "flips"], errors="ignore")
        first_count_index = table.columns.isin(["heads", "flips"]).argmax()
        leading_names = table.columns[:first_count_index]
        label_names = [
            name
            for name, column in other_columns.items()
            if column.dtype.kind in "OUM" or (column.dtype.kind in "iub" and name in leading_names)
        ]
        if label_names:
            is_first_unique = table[label_names[0]].is_unique
            index = table.set_index(label_names[:1] if is_first_unique else label_names).index
    if index.nlevels > 1:
        return pd.Index([", ".join(row) for row in index.to_frame().astype(str).to_numpy(str)])
    return index.astype(str) if index.dtype.kind == "M" else index
