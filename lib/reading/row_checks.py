"""Detect by arithmetic the rows that summarise other rows, so that no flip is counted twice.

A tally is a table with counts of heads and flips in each row. Each ``check`` function raises
AmbiguityError if a row could be either data or a summary. A ``weight_column`` has the frequency
of each row's outcome. A Resolution's ``counts`` are keyed by group, or by "" if there are none.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lib.reading.ambiguity import AmbiguityError, Resolution, suggest_last_row, suggest_skip
from lib.reading.columns import Column
from lib.reading.data_region import DataRegion, find_summary_names
from lib.reading.flips import RowCounts
from lib.reading.headings import EXACT_TOTAL_NAME, STATISTIC_NAME, TOTAL_NAME
from lib.reading.labels import NUMBER_OR_TIME, normalize_label, parse_count
from lib.reading.selection import Selection
from lib.stats.observations import IntegerArray

type Mask = NDArray[np.bool_]

ROUNDING_TOLERANCE = 0.5  # A mean or a percentage may be rounded to an integer.
SIMILAR_SIZE_RATIO = 1.5  # Of the flips in two rows.


def check_summary_rows(region: DataRegion, selection: Selection, counts: RowCounts) -> None:
    """Check that each row that is named as a total or an average has that value."""
    if not region.summary_names or len(selection.outcome_columns) > 1:
        return
    columns = selection.heads_columns or selection.columns[-1:]
    values = counts.flips + counts.skipped if selection.weight_column else counts.heads
    prefix_sums = np.append(0, np.cumsum(values, dtype=np.int64))
    group_sums: set[float] = set()
    for label_column in _find_group_columns(region, selection):
        group_sums.update(np.bincount(label_column.cells.codes, values).tolist())
    mismatches = {}
    for row_index, name in region.summary_names.items():
        texts, label = region.table.get_row(row_index), normalize_label(name)
        row_values = [parse_count(normalize_label(texts[column.index])) for column in columns]
        if None in row_values or label in region.schema.specified_labels.skip:
            continue  # It could not be counted as data.
        stated_count = sum(filter(None, row_values))
        position = np.searchsorted(region.row_indices, row_index)
        if TOTAL_NAME.fullmatch(label):
            adjacent_sums = np.abs(prefix_sums - prefix_sums[position])
            is_match = stated_count in group_sums or stated_count in adjacent_sums
            is_match |= bool(selection.weight_column) and stated_count == counts.flips.sum()
        else:
            mean = prefix_sums[-1] / np.count_nonzero(counts.flips)
            percentage = 100 * prefix_sums[-1] / counts.flips.sum()
            deviation = min(abs(stated_count - mean), abs(stated_count - percentage))
            is_match = not counts.flips[position:].any() and deviation <= ROUNDING_TOLERANCE
        # In an unweighted column of outcomes, only 0 or 1 could be data.
        is_count = selection.heads_columns or selection.weight_column
        if not is_match and (is_count or stated_count <= 1):
            mismatches[row_index] = name
    if mismatches:
        raise AmbiguityError(
            f"{region.quote_rows(sorted(mismatches))} is named as a summary, but does not agree "
            "with the other rows. Correct it, rename it, or leave it out.",
            suggest_skip(region.schema, list(dict.fromkeys(mismatches.values()))),
        )


def exclude_tally_summaries(
    region: DataRegion, selection: Selection, counts: RowCounts
) -> tuple[DataRegion, RowCounts]:
    """Exclude the summary rows that any column names, if one is a sum, and check the other rows."""
    names: dict[int, str] = {}
    counted_rows = region.row_indices[counts.flips > 0]
    for column in region.get_other_columns(*selection.columns):
        column_names = find_summary_names(region.table.columns[column.index], counted_rows)
        labels = map(normalize_label, column_names.values())
        # Unlike TOTAL_NAME, EXACT_TOTAL_NAME does not match "all" or "total washout".
        if len(column_names) < len(counted_rows) and any(map(EXACT_TOTAL_NAME.fullmatch, labels)):
            names |= column_names
    is_named = np.isin(region.row_indices, list(names))
    groupings = [column.cells.codes for column in _find_group_columns(region, selection)]
    is_sum = _find_sum_rows(counts, (counts.flips > 0) & ~is_named, groupings)
    if is_sum[is_named].any():
        excluded = np.union1d(region.excluded_indices, list(names))
        names |= region.summary_names
        region = replace(region, summary_names=names, excluded_indices=excluded)
        counts = replace(counts, heads=counts.heads * ~is_named, flips=counts.flips * ~is_named)
    if not isinstance(region.schema.column, list):  # A list states that no other row is a summary.
        _check_tally_rows(region, selection, counts, is_sum, is_named)
    return region, counts


def _check_tally_rows(
    region: DataRegion, selection: Selection, counts: RowCounts, is_sum: Mask, is_named: Mask
) -> None:
    """Check for running totals, sums, a mean, percentages and named totals that are wrong."""
    indices = np.flatnonzero(counts.flips)
    heads, flips = counts.heads[indices], counts.flips[indices]
    by = region.get_columns("by")  # The grouping column, from read_flips(by=...).
    name_columns = [column for column in region.columns[:2] if column not in selection.columns + by]
    selected_names = [column.name for column in selection.columns]
    keep_all = Resolution("with every row", {"column": selected_names})
    is_summary, description = is_sum[indices], "is the sum of other rows"
    if is_named[indices].any():
        is_summary, description = is_named[indices], "is named as a total"

    has_total = region.summary_names or 2 * flips[is_summary].sum() == flips.sum()
    has_names = any(not column.is_numeric for column in name_columns)
    # The scope None is the whole table.
    scopes: list[Column | None] = [*by] or [None, *_find_group_columns(region, selection)]
    for column in () if has_total else scopes:
        codes = column.cells.codes[indices] if column else np.zeros(len(indices), np.intp)
        if _is_cumulative(heads, flips, codes, has_names):
            max_indices = pd.Series(flips).groupby(codes).idxmax().to_numpy()
            labels = column.cells.take_rows(indices[max_indices]).to_list() if column else [""]
            pairs = zip(heads[max_indices].tolist(), flips[max_indices].tolist(), strict=True)
            totals = dict(zip(labels, pairs, strict=True))
            scope = f" within each group of column {column}" if column else ""
            raise AmbiguityError(
                f"the counts only rise or only fall{scope}. Are they running totals?",
                Resolution("with the largest counts alone", counts=totals),
                keep_all,
            )

    if not is_summary.any() and len(indices) > 2 and _is_mean_or_percentage(heads, flips):
        last_name = name_columns[0].cells[indices[-1]] if name_columns else ""
        is_summary[-1] = not any(map(str.isdecimal, last_name))  # An id or a date is data.
        description = "equals the mean or the percentages of the other rows"
    for column in () if is_summary.any() else name_columns:
        is_statistic = column.map_labels(lambda label: bool(STATISTIC_NAME.fullmatch(label))) > 0
        if column.value_counts["Max"] < is_statistic.sum() < len(indices):  # Max may be a person.
            is_summary, description = is_statistic[indices], "is named as a statistic or an example"
    if is_summary.any():
        rows = region.row_indices[indices[is_summary]]
        total = int(heads[~is_summary].sum()), int(flips[~is_summary].sum())
        exclusions = suggest_last_row(region, region.row_indices[indices], rows)
        for column in name_columns:
            if names := _get_exclusive_names(column, indices[is_summary]):
                exclusions.append(suggest_skip(region.schema, names))
        exclusions.append(Resolution("without those rows", counts={"": total}))
        message = f"{region.quote_rows(rows)} {description}. Is it a summary, or data?"
        raise AmbiguityError(message, exclusions[0], keep_all)


def check_first_and_last_rows(region: DataRegion, selection: Selection, counts: RowCounts) -> None:
    """Check for a header or a final sum: a row whose first cell differs in type from all others."""
    first_column, rows, schema = region.columns[0], region.row_indices, region.schema
    if first_column in selection.columns or len(rows) < 3:
        return
    names = [*first_column.top_cell_labels, first_column.cells[-1]][: len(rows)]
    name_types = [(bool(name), bool(NUMBER_OR_TIME.fullmatch(name))) for name in names]
    is_sum = selection.outcome_columns[0].is_numeric and counts.heads[:-1].sum() == counts.heads[-1]
    may_be_sum = is_sum and counts.flips[-1] and name_types[-1] not in name_types[:-1]
    may_be_header = not may_be_sum and counts.flips[0] and name_types[0] not in name_types[1:]
    if may_be_sum and schema.last_row is None:
        raise AmbiguityError(
            f"{region.quote_rows(rows[-1:])} may be the sum of the other rows. Is it?",
            Resolution("without it", {"last_row": region.get_row_number(rows[-2])}),
            Resolution("with every row", {"last_row": region.get_row_number(rows[-1])}),
        )
    if may_be_header and not region.has_header and schema.header_row is not False:
        raise AmbiguityError(
            f"{region.quote_rows(rows[:1])} may be a header. Is it?",
            Resolution("without it", {"header_row": region.get_row_number(rows[0])}),
            Resolution("with every row", {"header_row": False}),
        )


def _find_sum_rows(counts: RowCounts, is_addend: Mask, groupings: list[IntegerArray]) -> Mask:
    """Return a mask of rows that sum two or more addends: adjacent ones, or all in their group."""
    heads, flips = counts.heads, counts.flips
    addends = np.array([heads, flips, np.ones_like(flips)]) * is_addend  # The 1s count the addends.

    def equals_sum(heads_sum: IntegerArray, flips_sum: IntegerArray, size: IntegerArray) -> Mask:
        return (heads_sum == heads) & (flips_sum == flips) & (size >= 2)

    is_sum = np.zeros(len(flips), bool)
    for direction in (slice(None), slice(None, None, -1)):
        prefix_sums = np.cumsum(addends[:, direction], axis=1) - addends[:, direction]
        starts = np.searchsorted(prefix_sums[1], prefix_sums[1] - flips[direction])
        is_sum |= equals_sum(*(prefix_sums - prefix_sums[:, starts])[:, direction])
    for codes in groupings:
        is_sum |= equals_sum(*(np.bincount(codes, values)[codes] - values for values in addends))
    # Small counts can match by chance, so sums must be 25% of the flips or exceed all other rows.
    is_large = flips > flips[is_addend & ~is_sum].max(initial=0)
    is_frequent = 4 * flips[is_addend & is_sum].sum() >= flips[is_addend].sum()
    return is_sum & (is_large | is_frequent | ~is_addend)


def _is_mean_or_percentage(heads: IntegerArray, flips: IntegerArray) -> bool:
    """Return whether the last row is the mean of the other rows, or their percentage of heads."""
    # If all rows have equal flips, a rounded mean often matches by chance, so it must be exact.
    tolerance = ROUNDING_TOLERANCE if np.ptp(flips[:-1]) else 0
    is_mean = max(abs(values[-1] - values[:-1].mean()) for values in (heads, flips)) <= tolerance
    percentage = 100 * heads[:-1].sum() / flips[:-1].sum()
    is_out_of_100 = flips[-1] == 100 and 100 not in flips[:-1]
    is_percentage = is_out_of_100 and abs(heads[-1] - percentage) <= ROUNDING_TOLERANCE
    return bool(is_percentage or (is_mean and np.ptp(heads[:-1])))


def _is_cumulative(
    heads: IntegerArray, flips: IntegerArray, codes: IntegerArray, has_names: bool
) -> bool:
    """Return whether the counts only rise in every group of ``codes``, or only fall."""
    order = np.argsort(codes, kind="stable")
    is_same_group = np.diff(codes[order]) == 0
    steps = np.diff([heads[order], (flips - heads)[order]])[:, is_same_group]
    is_rising = bool((steps >= 0).all() and (steps.sum(axis=0) > 0).all())
    is_falling = (steps <= 0).all() and (steps.sum(axis=0) < 0).all()
    if len(flips) == 2 and is_same_group.all():  # Two named rows of similar size are two groups.
        return is_rising and not (has_names and flips[1] < SIMILAR_SIZE_RATIO * flips[0])
    return bool(np.bincount(codes).max(initial=0) > 2 and (is_rising or is_falling))


def _find_group_columns(region: DataRegion, selection: Selection) -> list[Column]:
    """Return the ``by`` column, and the other non-numeric columns in which a value repeats."""
    others = region.get_other_columns(*selection.columns)
    non_numeric = [column for column in others if not column.is_numeric]
    repetitive = [
        column
        for column in non_numeric
        if len(column.sampled_label_counts) < column.sampled_label_counts.total()
    ]
    return region.get_columns("by") + repetitive


def _get_exclusive_names(column: Column, indices: IntegerArray) -> list[str]:
    """Return the cells at ``indices``, or [] if one is empty or also occurs in another row."""
    names = list(dict.fromkeys(column.cells.take_rows(indices)))
    match_count = np.isin(column.cells.codes, column.cells.codes[indices]).sum()
    return names if all(names) and match_count == len(indices) else []
