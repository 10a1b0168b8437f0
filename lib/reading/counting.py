"""Count the flips in one table: in outcomes (one flip per cell) or a tally (rows of counts)."""

from dataclasses import replace

import numpy as np

from lib.reading import row_checks
from lib.reading.ambiguity import AmbiguityError, Resolution
from lib.reading.columns import Column
from lib.reading.data_region import DataRegion
from lib.reading.flips import Flips, RowCounts, describe_labels, format_count
from lib.reading.labels import KNOWN_LABELS
from lib.reading.observations import build_observations, check_group_labels
from lib.reading.outcomes import count_outcomes
from lib.reading.selection import Selection
from lib.reading.tallies import count_tally, count_weighted_outcomes
from lib.stats.observations import ColumnType


def count_flips(region: DataRegion, selection: Selection) -> Flips:
    """Return the flips in the selected columns. Each ``check_*`` call may raise AmbiguityError."""
    _check_hidden_rows(region)
    outcome_columns = selection.outcome_columns
    if len(selection.columns) == len(outcome_columns) == 1 and region.schema.header_row is None:
        _check_header(region, outcome_columns[0])
    if selection.weight_column:
        counts = count_weighted_outcomes(region, selection)
    elif outcome_columns:
        counts = count_outcomes(region, outcome_columns)
        # Passing one column as a list is how the user confirms that no row is a summary.
        if not isinstance(region.schema.column, list) or len(outcome_columns) > 1:
            row_checks.check_first_and_last_rows(region, selection, counts)
            _check_trailing_empty_rows(region, counts)
    else:
        counts = count_tally(region, selection)
        if counts.outcomes is None:
            region, counts = row_checks.exclude_tally_summaries(region, selection, counts)
    if not counts.flips.any():
        raise ValueError("found no flips: every cell is empty, 0 or skipped.")
    row_checks.check_summary_rows(region, selection, counts)
    observations = build_observations(region, selection, counts)
    check_group_labels(observations, region.schema)
    result = Flips(
        int(counts.heads.sum(dtype=np.int64)),
        int(counts.flips.sum(dtype=np.int64)),
        counts.outcomes,
        empty=int(np.count_nonzero(counts.is_empty)) if counts.outcomes is not None else 0,
        skipped=int(counts.skipped.sum(dtype=np.int64)),
        heads_labels=counts.heads_labels,
        tails_labels=counts.tails_labels,
        arguments=_complete_arguments(region, selection, counts),
        observations=observations,
    )
    return replace(result, notes=(*_build_notes(region, selection, result), *region.table.notes))


def _check_hidden_rows(region: DataRegion) -> None:
    is_hidden = region.table.hidden_row_mask
    if (
        region.schema.hidden_rows is None
        and is_hidden is not None
        and is_hidden[region.row_indices].any()
    ):
        hidden_rows = region.quote_rows(
            region.row_indices[is_hidden[region.row_indices]], max_count=3
        )
        raise AmbiguityError(
            f"{hidden_rows} is hidden or filtered. Do hidden rows count?",
            Resolution("without the hidden rows", {"hidden_rows": "exclude"}),
            Resolution("with the hidden rows", {"hidden_rows": "include"}),
        )


def _check_header(region: DataRegion, column: Column) -> None:
    """Raise AmbiguityError if the first row could be either a header or an outcome.

    ``required_headings`` are the column names passed to ``read_flips``, which imply a header.
    ``row_profile`` describes the table's first and last non-empty rows, and ``top_cell_labels``
    has the labels of a column's first 100 cells.
    """
    if region.table.headings is not None or region.schema.required_headings:
        return
    other_columns = region.get_other_columns(column)
    has_numeric_column = any(other.is_numeric for other in other_columns)
    if (row_index := region.header_index) is not None:
        is_mistyped = region.row_profile.may_be_mistyped_outcome(column.heading, column.index)
        # If every cell below is the heads= label, the supposed heading may be the label for tails.
        is_ambiguous = not has_numeric_column and (is_mistyped or not column.label_set.tails)
    else:
        row_index, top_label = region.row_indices[0], column.top_cell_labels[0]
        is_heading = top_label in KNOWN_LABELS and top_label.isalpha()  # Such as 'No.' or 'y'.
        has_other_heading = any(map(_has_heading_cell, other_columns))
        is_heading &= has_other_heading or _has_distinct_first_spelling(column)
        # pandas writes the header 0 above an unnamed Series, often of a multiple of 10 flips.
        flip_count = int(np.count_nonzero(~column.cells.is_empty)) - 1
        is_multiple_of_10 = flip_count > 0 and flip_count % 10 == 0
        is_series = top_label == "0" and len(region.columns) == 1 and is_multiple_of_10
        is_inferred = region.schema.column is None and column.column_type == ColumnType.OUTCOMES
        is_ambiguous = is_inferred and (is_heading or is_series)
    if is_ambiguous:
        raise AmbiguityError(
            f"{region.quote_rows([row_index])} may be a header or an outcome. Which is it?",
            Resolution("with a header", {"header_row": region.get_row_number(row_index)}),
            Resolution("with no header", {"header_row": False}),
        )


def _has_distinct_first_spelling(column: Column) -> bool:
    """Return whether the first cell differs from the rest in abbreviation or punctuation.

    Case is ignored, since a phone or a word processor capitalises the first line.
    """
    texts = filter(None, column.cells[: len(column.top_cell_labels)])
    styles = [(len(text) > 1, text.isalpha()) for text in texts]
    return len(styles) > 2 and styles[0] not in styles[1:]


def _has_heading_cell(column: Column) -> bool:
    """Return whether the first cell is a unique word, above numbers or above repeated labels."""
    top_label, *later_labels = column.top_cell_labels
    later_labels = list(filter(None, later_labels))
    is_unique_word = top_label[:1].isalpha() and top_label not in later_labels
    is_repetitive = 0 < 2 * len(set(later_labels)) <= len(later_labels)
    return is_unique_word and (column.is_numeric or is_repetitive)


def _check_trailing_empty_rows(region: DataRegion, counts: RowCounts) -> None:
    """Raise AmbiguityError if ``tails=[""]`` would count empty lines at the end of a text file."""
    is_one_text_column = len(region.columns) == 1 and region.table.row_noun == "line"
    is_last_row_counted = is_one_text_column and region.schema.last_row is None and counts.flips[-1]
    if is_last_row_counted and region.columns[0].cells.is_empty[-1]:
        last_nonempty_index = max(region.row_profile.labels_by_row)
        raise AmbiguityError(
            "it ends in empty lines. Are they flips?",
            Resolution("without them", {"last_row": region.get_row_number(last_nonempty_index)}),
            Resolution("with them", {"last_row": region.get_row_number(region.row_indices[-1])}),
        )


def _complete_arguments(region: DataRegion, selection: Selection, counts: RowCounts) -> dict:
    """Return the arguments passed to ``read_flips``, with those that were inferred."""
    arguments = selection.arguments | region.schema.arguments
    if selection.outcome_columns and not selection.weight_column:
        label_arguments = {"heads": counts.heads_labels, "tails": counts.tails_labels}
        arguments |= {name: list(labels) for name, labels in label_arguments.items() if labels}
    if region.table.sheet is not None:
        arguments["sheet"] = region.table.sheet
    if region.header_index is not None:
        arguments["header_row"] = region.get_row_number(region.header_index)
    elif not region.has_header and not (region.excluded_indices < region.row_indices[0]).any():
        arguments["header_row"] = False
    return arguments


def _build_notes(region: DataRegion, selection: Selection, result: Flips) -> list[str]:
    """Return the sentences that state what was read and what was excluded."""
    last_nonempty_index = min(region.row_indices[-1], max(region.row_profile.labels_by_row))
    start, end = map(region.get_row_number, (region.row_indices[0], last_nonempty_index))
    noun = region.table.row_noun
    span = f"{noun}s {start} to {end}" if start < end else f"{noun} {start}"
    sheet = f"sheet {region.table.sheet!r}, " if region.table.sheet is not None else ""
    columns = f"{selection}, " if len(region.columns) > 1 or region.has_header else ""
    notes = [f"Read {sheet}{columns}{span}."]
    if selection.weight_column:
        notes.append(describe_labels(result.heads_labels, result.tails_labels))
    if result.empty or result.skipped:
        empty = format_count(result.empty, "empty cell")
        notes.append(f"Left out {empty} and {format_count(result.skipped, 'skipped value')}.")
    elif result.outcomes is not None:
        notes.append("No cell was left out as empty or skipped.")
    if len(region.excluded_indices):
        excluded_rows = region.quote_rows(region.excluded_indices, max_count=3)
        notes.append(f"Not read as flips: {excluded_rows}.")
    return notes
