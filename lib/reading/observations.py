"""Build the ``Observations`` for the diagnostics: the counts by row, with the other columns.

Each other column becomes a ``Factor``: a categorical variable, as in R. ``schema.by`` is the
argument of ``read_flips`` that names the column of groups.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lib.reading.ambiguity import AmbiguityError, Resolution, suggest_skip
from lib.reading.columns import Column
from lib.reading.data_region import DataRegion
from lib.reading.flips import RowCounts
from lib.reading.labels import normalize_label
from lib.reading.schema import Schema
from lib.reading.selection import Selection
from lib.stats.observations import ColumnType, Factor, IntegerArray, Observations

MAX_NORMALIZED_LABELS = 1000  # For speed, a column with more distinct texts is compared verbatim.
MAX_PIVOT_LABEL_FRACTION = 0.75  # A pivot table labels only the first row of each group.


def build_observations(region: DataRegion, selection: Selection, counts: RowCounts) -> Observations:
    """Return one observation for each row, or for each cell of several columns of outcomes."""
    cells_per_row = max(len(selection.outcome_columns), 1)
    missing = counts.skipped + counts.is_empty
    is_skipped = missing > 0 if selection.outcome_columns else counts.skipped > 0
    is_used = (counts.flips > 0) | is_skipped
    indices = slice(None) if is_used.all() else np.flatnonzero(is_used)
    row_indices = indices if cells_per_row == 1 else np.flatnonzero(is_used) // cells_per_row
    by, cluster = region.get_columns("by"), region.get_columns("cluster")
    is_pooled = region.schema.by is False
    other_columns = [] if is_pooled else region.get_other_columns(*selection.columns, *by, *cluster)
    design_columns = [column for column in other_columns if _may_be_factor(column, cells_per_row)]
    factors = [_make_factor(column, row_indices) for column in design_columns]
    factors = [factor for factor in factors if len(factor.labels) > 1]
    group = _make_factor(by[0], row_indices) if by else None
    if cells_per_row > 1 and region.has_header and not is_pooled:
        names = np.array([str(column.name) for column in selection.outcome_columns], object)
        column_factor = _factorize_labels("column", names[np.flatnonzero(is_used) % cells_per_row])
        if not by:
            group = column_factor
        elif len(column_factor.labels) > 1:
            factors.insert(0, column_factor)
    is_grouped_by_row = counts.outcomes is None and not (selection.weight_column or by or is_pooled)
    if is_grouped_by_row:
        group = _make_row_factor(region, other_columns, row_indices)
        factors = [factor for factor in factors if factor.name != group.name]
    observations = Observations(
        counts.heads[indices],
        counts.flips[indices],
        missing[indices],
        group=group,
        is_grouped_by_row=is_grouped_by_row,
        cluster=_make_factor(cluster[0], row_indices) if cluster else None,
        factors=tuple(factors),
    )
    return _merge_outcome_rows(observations) if selection.weight_column else observations


def check_group_labels(observations: Observations, schema: Schema) -> None:
    """Raise AmbiguityError if empty cells of ``by`` could repeat the label above them."""
    group = observations.group
    if (
        not group
        or "" in schema.specified_labels.skip
        or group.codes[0] < 0
        or group.codes.min() >= 0
    ):
        return
    is_labelled = group.codes >= 0
    has_repeats = (np.diff(group.codes)[is_labelled[1:]] == 0).any()
    has_inner_gap = not is_labelled[: np.flatnonzero(is_labelled)[-1]].all()
    if has_inner_gap and not has_repeats and is_labelled.mean() <= MAX_PIVOT_LABEL_FRACTION:
        forward_filled_codes = group.codes[is_labelled][np.cumsum(is_labelled) - 1]
        table = observations.count_by(replace(group, codes=forward_filled_codes))
        counts = {str(name): (heads, flips) for name, heads, flips in table.itertuples()}
        skip_arguments = suggest_skip(schema, [""]).arguments
        raise AmbiguityError(
            f"column {group.name!r} has empty cells. Do they continue the label above?",
            Resolution("with the label above", counts=counts),
            Resolution("with no group for those rows", skip_arguments),
        )


def concatenate_sheets(by_sheet: dict[str, Observations], schema: Schema) -> Observations:
    """Return the observations of several sheets, with the factors that they all have."""
    sheets = list(by_sheet.values())
    named_factors = []
    for sheet in sheets:
        row_factor = sheet.group if sheet.is_grouped_by_row else None
        sheet_factors = filter(None, (*sheet.factors, row_factor))
        named_factors.append({factor.name: factor for factor in sheet_factors})
    factors = [
        _concatenate_factors([by_name.get(name) for by_name in named_factors])
        for name in named_factors[0]
        if name != "row"
    ]
    sheet_names = np.repeat(list(by_sheet), [len(sheet.flips) for sheet in sheets])
    group: Factor | None = _factorize_labels("sheet", sheet_names)
    if schema.get_list("by"):
        factors.append(group)
        group = _concatenate_factors([sheet.group for sheet in sheets])
    return Observations(
        np.concatenate([sheet.heads for sheet in sheets]),
        np.concatenate([sheet.flips for sheet in sheets]),
        np.concatenate([sheet.missing for sheet in sheets]),
        group=None if schema.by is False else group,
        cluster=_concatenate_factors([sheet.cluster for sheet in sheets]),
        factors=tuple(filter(None, factors)),
    )


def _concatenate_factors(factors: Sequence[Factor | None]) -> Factor | None:
    """Return the factors joined end to end, or None if any is None."""
    non_null = list(filter(None, factors))
    if len(non_null) < len(factors):
        return None
    labels = [np.array([*factor.labels, None], object)[factor.codes] for factor in non_null]
    return _factorize_labels(non_null[0].name, np.concatenate(labels), non_null[0].column_type)


def _factorize_labels(
    name: str, labels: np.ndarray, column_type: ColumnType = ColumnType.LABELS
) -> Factor:
    codes, distinct_labels = pd.factorize(labels)
    return Factor(name, column_type, codes, distinct_labels.tolist())


def _may_be_factor(column: Column, cells_per_row: int) -> bool:
    """Return whether a column could be a group, a stratum, a cluster or a pair's identifier."""
    if column.column_type == ColumnType.IDENTIFIERS and cells_per_row == 1:
        first_id, last_id = column.cells[0], column.cells[-1]
        if first_id.isdecimal() and last_id.isdecimal() and column.is_row_numbers:
            return abs(int(last_id) - int(first_id)) != len(column.cells) - 1  # Ids may repeat.
    if column.column_type in (ColumnType.TIMES, ColumnType.DECIMALS, ColumnType.TEXT):
        return not column.is_mostly_distinct
    return column.column_type != ColumnType.SEQUENCES  # Several outcomes per cell, such as HTTH.


def _make_factor(column: Column, indices: slice | IntegerArray) -> Factor:
    """Return a column as a factor. 'Dime' and 'dime' are one label, spelled as it first occurs."""
    cells = column.cells if isinstance(indices, slice) else column.cells.take_rows(indices)
    name = column.name if isinstance(column.name, str) else f"column {column.index}"
    is_identifier = column.column_type == ColumnType.IDENTIFIERS
    if (is_identifier or len(cells.texts) > MAX_NORMALIZED_LABELS) and not cells.is_empty.any():
        return Factor(name, column.column_type, cells.codes, cells.texts)
    spellings: dict[str, str] = {}
    labels = [spellings.setdefault(normalize_label(text), text) or None for text in cells.texts]
    factor = _factorize_labels(name, np.array(labels, object), column.column_type)
    is_unchanged = len(factor.labels) == len(labels)
    return replace(factor, codes=cells.codes if is_unchanged else factor.codes[cells.codes])


def _make_row_factor(
    region: DataRegion, columns: list[Column], indices: slice | IntegerArray
) -> Factor:
    """Return the first column that has a different name in each row, or else the row numbers."""
    for column in sorted(columns, key=lambda column: column.is_numeric):
        factor = _make_factor(column, indices)
        if len(factor.labels) == len(factor.codes):
            return factor
    row_names = [region.format_row(row) for row in region.row_indices[indices]]
    return _factorize_labels("row", np.array(row_names, object))


def _merge_outcome_rows(observations: Observations) -> Observations:
    """Sum the rows with equal factor values, such as 'A,yes,3' and 'A,no,7', into one row."""
    factors = tuple(
        factor
        for factor in observations.factors
        if 2 * len(factor.labels) <= len(factor.codes) + 1  # Each label needs about two rows.
        and factor.column_type not in (ColumnType.COUNTS, ColumnType.DECIMALS)
    )
    key_factors = filter(None, (observations.group, observations.cluster, *factors))
    constant_key = np.zeros_like(observations.flips)  # There may be no key factors.
    keys = np.column_stack([constant_key, *(factor.codes for factor in key_factors)])
    _, first_rows, key_codes = np.unique(keys, return_index=True, return_inverse=True, axis=0)
    order = np.argsort(first_rows)
    heads, flips, missing = (
        np.bincount(key_codes, values).astype(np.int64)[order]
        for values in (observations.heads, observations.flips, observations.missing)
    )
    merged = replace(observations, factors=factors).select_rows(first_rows[order])
    return replace(merged, heads=heads, flips=flips, missing=missing)
