"""Count the heads and flips in a tally: a table of counts, or of one-hot marks such as x."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lib.reading.ambiguity import AmbiguityError, Resolution, suggest_last_row, suggest_skip
from lib.reading.columns import Column
from lib.reading.data_region import DataRegion
from lib.reading.flips import RowCounts
from lib.reading.headings import FLIPS_HEADINGS
from lib.reading.labels import normalize_label, parse_count
from lib.reading.outcomes import MAX_INSPECTED_TEXTS, MAX_UNKNOWN_LABELS, count_outcomes
from lib.reading.selection import Selection, is_one_hot_pair, parse_indicator
from lib.stats.observations import IntegerArray

INVALID, EMPTY, SKIPPED = -1, -2, -3  # Sentinels for the cells that have no count.


def count_tally(region: DataRegion, selection: Selection) -> RowCounts:
    """Return the counts in each row of a tally."""
    heads_names = tuple(str(column.name) for column in selection.heads_columns)
    tails_names = tuple(str(column.name) for column in selection.tails_columns)
    side_columns = selection.heads_columns + selection.tails_columns
    if selection.tails_columns and is_one_hot_pair(side_columns):
        heads, tails = map(parse_indicator, side_columns)
        flips = heads + tails
        outcomes: NDArray[np.bool_] | None = heads[flips > 0] > 0
        skipped, is_empty = np.zeros_like(flips), flips == 0
        return RowCounts(heads, flips, skipped, is_empty, outcomes, heads_names, tails_names)
    last_column = region.columns[-1]
    has_extra_cells = selection.heads_columns[0].heading and not last_column.heading
    if has_extra_cells and any(
        re.fullmatch(r"\d{3}", label) for label in last_column.sampled_label_counts
    ):
        raise ValueError(
            "a row has more cells than the header. If a comma splits a number, write it without "
            "the comma. If not, give the last column a heading."
        )
    counts_by_column, is_skipped, is_empty = _parse_counts(region, selection.columns)
    heads, tails, stated_flips = (
        sum(
            (counts_by_column[column] for column in columns),
            np.zeros(len(region.row_indices), np.int64),
        )
        for columns in (selection.heads_columns, selection.tails_columns, selection.flips_columns)
    )
    flips = heads + tails if selection.tails_columns else stated_flips
    if flips_per_row := region.schema.flips_per_row:
        flips = np.where(is_skipped | is_empty, 0, np.int64(flips_per_row))
    if selection.flips_columns and (flips != stated_flips).any():
        options = replace(selection, tails_columns=[]), replace(selection, flips_columns=[])
        invalid_rows = region.quote_rows(region.row_indices[flips != stated_flips])
        raise AmbiguityError(
            f"heads and tails do not add up to column {selection.flips_columns[0]} in "
            f"{invalid_rows}. Which counts are right?",
            *(Resolution(str(option), option.arguments) for option in options),
        )
    if (is_invalid := heads > flips).any():
        invalid_rows = region.quote_rows(region.row_indices[is_invalid])
        raise ValueError(
            f"the counts do not add up in {invalid_rows}, read as {selection}. "
            "If those are the wrong columns, choose others."
        )
    skipped, outcomes = is_skipped.astype(np.int8), None
    return RowCounts(heads, flips, skipped, is_empty, outcomes, heads_names, tails_names)


def count_weighted_outcomes(region: DataRegion, selection: Selection) -> RowCounts:
    """Return the counts in rows such as 'Heads,140', in which each label has a count beside it."""
    assert selection.weight_column
    counts_by_column, _, _ = _parse_counts(region, [selection.weight_column])
    label_column, weights = selection.outcome_columns[0], counts_by_column[selection.weight_column]
    if len(weights) < 2:
        raise ValueError("it counts one side only. Add a row for the other.")
    is_flips_row = label_column.map_labels(FLIPS_HEADINGS.__contains__) > 0
    if len(weights) == 2 and is_flips_row.sum() == 1:  # A row of heads, and a row of flips.
        skip = [
            *region.schema.get_list("skip"),
            *(FLIPS_HEADINGS & set(label_column.sampled_label_counts)),
        ]
        counts = count_outcomes(
            replace(region, schema=replace(region.schema, skip=skip)), [label_column]
        )
        heads = counts.heads * weights
        if not counts.heads.any() or heads.sum() > weights[is_flips_row][0]:
            raise ValueError(
                f"the counts do not add up in {region.quote_rows(region.row_indices)}."
            )
        flips = counts.heads * weights[is_flips_row][0]
        return replace(counts, heads=heads, flips=flips, skipped=0 * flips, outcomes=None)
    counts = count_outcomes(region, [label_column])
    if (is_invalid := (counts.flips + counts.skipped != 1) & (weights > 0)).any():
        invalid_rows = region.quote_rows(region.row_indices[is_invalid])
        raise ValueError(f"{invalid_rows} needs one label beside its count.")
    heads, flips, skipped = (
        values * weights for values in (counts.heads, counts.flips, counts.skipped)
    )
    return replace(counts, heads=heads, flips=flips, skipped=skipped, outcomes=None)


def _parse_counts(
    region: DataRegion, columns: list[Column]
) -> tuple[dict[Column, NDArray[np.int64]], NDArray[np.bool_], NDArray[np.bool_]]:
    """Return each column's counts, and masks of the skipped and the empty rows, which count 0."""
    schema = region.schema

    def parse_cell(label: str) -> int:
        if label in schema.specified_labels.skip:
            return SKIPPED if label else EMPTY
        if (count := parse_count(label)) is not None:
            return count
        return INVALID if label else EMPTY

    values = np.array([column.map_labels(parse_cell) for column in columns])
    is_heading = [column.map_labels(column.heading.__eq__) for column in columns]
    values[:, np.all(is_heading, axis=0)] = EMPTY  # The header is repeated in these rows.
    is_empty = (values == EMPTY).all(axis=0)
    if (
        "" in schema.specified_labels.tails
    ):  # With tails=[""], an empty cell in the heads column is 0.
        values[0, values[0] == EMPTY] = 0
        is_empty &= not schema.flips_per_row
    is_incomplete = (values == EMPTY).any(axis=0) & ~is_empty
    is_skipped = (values == SKIPPED).any(axis=0) | (
        is_incomplete & ("" in schema.specified_labels.skip)
    )
    is_invalid = ((values == INVALID).any(axis=0) | is_incomplete) & ~is_skipped
    if schema.flips_per_row and "" not in schema.specified_labels.skip:
        is_invalid |= is_empty
    if is_invalid.any():
        raise _build_invalid_count_error(region, columns, np.flatnonzero(is_invalid))
    values[:, is_skipped | is_empty] = 0
    return dict(zip(columns, values, strict=True)), is_skipped, is_empty


def _build_invalid_count_error(
    region: DataRegion, columns: list[Column], indices: IntegerArray
) -> AmbiguityError:
    texts = [column.cells.take_rows(indices[:MAX_INSPECTED_TEXTS]).to_list() for column in columns]
    skip = []  # One invalid text from each row, non-empty if possible, is enough to skip it.
    for row in zip(*texts, strict=True):
        invalid_texts = [text for text in row if parse_count(normalize_label(text)) is None]
        skip.append(max(invalid_texts, key=bool))
    invalid_indices = region.row_indices[indices]
    resolutions = suggest_last_row(region, region.row_indices, invalid_indices)
    if "" in texts[0]:
        arguments = {"tails": [*region.schema.get_list("tails"), ""]}
        resolutions.append(Resolution(f"with empty cells in column {columns[0]} as 0", arguments))
    return AmbiguityError(
        f"a count is missing or is not a plain integer in {region.quote_rows(invalid_indices)}. "
        "Correct it, unless the row is to be left out.",
        *resolutions,
        suggest_skip(region.schema, list(dict.fromkeys(skip))[:MAX_UNKNOWN_LABELS]),
    )
