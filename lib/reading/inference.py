"""List every selection of columns that could be the data, without scoring or ranking them.

The data are outcomes (one flip per cell), sequences (HTTH in a cell) or a tally (counts per row). A
grid is several columns that are all outcomes. A column's ``specified_labels`` are those passed to
``read_flips``, and its ``label_set`` is the encoding selected for it, such as H/T or 1/0.
"""

import re
from functools import partial
from itertools import pairwise

import numpy as np

from lib.reading.ambiguity import NoFlipsError
from lib.reading.columns import Column, compute_fraction
from lib.reading.data_region import DataRegion
from lib.reading.headings import FLIPS_HEADINGS, OUTCOME_HEADING, WEIGHT_HEADINGS
from lib.reading.labels import parse_count, quote_values
from lib.reading.selection import Selection, find_tallies_by_heading, select_columns
from lib.reading.table import Table
from lib.stats.observations import ColumnType

MAX_CONTINGENCY_TABLE_ROWS = 1000
MAX_TRANSPOSED_ROWS = 20
MAX_UNKNOWN_VALUES = 6  # A column with more distinct, unrecognised values is not outcomes.
MAX_UNNAMED_COLUMNS = 12  # More columns without headings are selected only together, as a grid.
MAX_PAIRED_COLUMNS = 3  # With more columns of counts, each is heads in only one selection.
MIN_BINARY_FRACTION = 0.8  # A column is binary if two values fill more than this much of it.
MIN_GRID_FRACTION = 0.7  # A headerless table is a grid if this much of it is outcomes.
TRIALS_HEADING = re.compile(r"size|sampl|test|attempt|tried|shots|sent|parts|views")


def infer_selections(region: DataRegion) -> list[Selection]:
    """Return the selection that the schema states, or else every selection that it allows."""
    schema = region.schema
    if selection := select_columns(region):
        is_one_column = selection.outcome_columns and not isinstance(schema.column, list)
        if is_one_column and _has_distinct_rows(region):
            return _list_column_selections(region, selection.outcome_columns[0])
        return [selection]
    grouping_columns = region.get_columns(argument="by") + region.get_columns(argument="cluster")
    columns = region.get_other_columns(*grouping_columns)
    # The fallback is a tally with invalid counts, so that the error can name their rows.
    selections = _list_selections(region, columns) or [
        tally
        for tally in find_tallies_by_heading(columns, schema, require_counts=False)
        if any(column.sampled_label_counts for column in tally.columns)
    ]
    if not selections:
        named_heads = quote_values(filter(None, schema.specified_labels.heads))
        detail = f"no cell is {named_heads}. " if named_heads else ""
        first_and_last_row_indices = list(region.row_profile.labels_by_row)
        first_rows = region.quote_rows(first_and_last_row_indices, max_count=3)
        raise NoFlipsError(
            f"found no flips in {first_rows}: "
            f"{detail}Flips are H/T, heads/tails, 1/0, true/false or yes/no."
        )
    return selections


def is_unambiguous(region: DataRegion, selection: Selection) -> bool:
    """Return whether a table's only selection can be counted without asking the user."""
    if region.schema.column is not None or selection.weight_column or not selection.outcome_columns:
        return not selection.needs_confirmation
    outcome_columns = selection.outcome_columns
    if not all(map(_has_outcomes, outcome_columns)):  # count_flips rejects unknown labels.
        return not may_be_transposed(region.table)
    # 'Heads' and 'Tails' may be headings if they are few, or name the rows of a transposed table.
    cell_count = len(region.row_indices) * len(outcome_columns) + region.has_header
    has_row_names = outcome_columns == region.columns[:1] and may_be_transposed(region.table)
    is_single_flips = outcome_columns[0].column_type == ColumnType.OUTCOMES
    may_be_headings = is_single_flips and (cell_count <= 2 or has_row_names)
    return not selection.needs_confirmation and not (may_be_headings and len(region.columns) > 1)


def may_be_transposed(table: Table) -> bool:
    """Return whether a table is a few long rows that each start with a different word."""
    if len(table.columns) < 3 or table.row_count > MAX_TRANSPOSED_ROWS:
        return False
    names, first_values = (list(filter(None, cells)) for cells in table.columns[:2])
    has_distinct_names = len({name for name in names if name[0].isalpha()}) == len(names)
    is_wide = len(table.columns) >= len(names)
    return has_distinct_names and is_wide and 2 * len(first_values) > len(names)


def _list_selections(region: DataRegion, columns: list[Column]) -> list[Selection]:
    """Return the possible selections: those with known labels or headings first, in file order."""
    if _is_grid(region, columns):
        return [Selection(columns)]
    is_unnamed = not any(column.heading[:1].isalpha() for column in columns[1:])
    is_transposed = len(columns) > max(2 * len(region.row_indices), 4) and may_be_transposed(
        region.table
    )
    if is_unnamed and (len(columns) > MAX_UNNAMED_COLUMNS or is_transposed):
        grids = (columns[1:], columns)  # The first column may name the rows.
        return [Selection(grid, needs_confirmation=True) for grid in grids]
    outcomes = [column for column in columns if _has_outcomes(column)]
    sequences = [column for column in columns if column.column_type == ColumnType.SEQUENCES]
    coin_outcomes = [column for column in outcomes if column.label_set.has_h_and_t]

    tallies = find_tallies_by_heading(columns, region.schema)
    if (
        outcomes and len(region.row_indices) > 3
    ):  # Row numbers are not counts, whatever their heading.
        ids = [column for column in columns if column.column_type == ColumnType.IDENTIFIERS]
        row_numbers = [column for column in ids if column.is_row_numbers]
        tallies = [tally for tally in tallies if tally.heads_columns[0] not in row_numbers]
    if tallies and not any(map(_may_be_outcomes, tallies)):
        # Beside a tally's standard headings, other labels and integers are only covariates.
        others, tally_columns = dict.fromkeys(coin_outcomes + sequences), tallies[0].columns
        return tallies + [Selection([column]) for column in others if column not in tally_columns]

    selections = list(tallies)
    for column in dict.fromkeys(sequences + outcomes):
        selections += _list_column_selections(region, column)
    encodings = {column: (column.label_set, column.column_type) for column in outcomes}
    same_encoding = [column for column in outcomes if encodings[column] == encodings[outcomes[-1]]]
    if len(same_encoding) > 1:
        selections.append(Selection(same_encoding))
    has_coin_flips = any(
        len(column.sampled_label_counts) > 1 or column in sequences for column in coin_outcomes
    )
    if has_coin_flips or any(region.schema.specified_labels.heads):
        return selections  # Beside H and T, or the heads= labels, other columns are covariates.

    for weight in filter(None, (selection.weight_column for selection in selections)):
        if weight.has_heading(WEIGHT_HEADINGS - FLIPS_HEADINGS):  # It cannot be heads or flips.
            columns = [column for column in columns if column is not weight]
    guessed_tallies = [tally for tally in _guess_tallies(columns) if tally not in tallies]
    used_columns = {*outcomes, *(column for tally in guessed_tallies for column in tally.columns)}
    for column in (column for column in columns if column not in used_columns):
        if _may_have_unknown_labels(region, column, outcomes):
            selections += _list_column_selections(region, column)
        elif column.column_type == ColumnType.COUNTS and outcomes:
            # The user must add flips_per_row= to count this column as heads.
            guessed_tallies.append(Selection(heads_columns=[column], needs_confirmation=True))
    return selections + guessed_tallies


def _list_column_selections(region: DataRegion, column: Column) -> list[Selection]:
    """Return the selections of a column of labels: one flip per row, or weighted by a count."""
    if column.column_type == ColumnType.SEQUENCES:
        return [Selection([column])]
    others = region.get_other_columns(column)
    has_row_per_label = is_contingency_table = len(column.sampled_label_counts) == len(column.cells)
    if not has_row_per_label and _has_distinct_rows(region):
        combination_count = _count_combinations([other for other in others if not other.is_numeric])
        is_contingency_table = combination_count * len(column.sampled_label_counts) == len(
            region.row_indices
        )
    needs_weights = is_contingency_table and len(column.sampled_label_counts) > 1
    weights = [
        other
        for other in others
        if (other.column_type == ColumnType.COUNTS or _is_pair_of_counts(other, column))
        and (other.has_heading(WEIGHT_HEADINGS) or needs_weights)
    ]
    weighted = [Selection([column], weight) for weight in weights]
    has_weight_headings = all(weight.has_heading(WEIGHT_HEADINGS) for weight in weights)
    if weights and has_row_per_label and (has_weight_headings or not region.has_header):
        return weighted
    return [*weighted, Selection([column], ignores_weights=bool(weights))]


def _has_outcomes(column: Column) -> bool:
    """Return whether a column has known labels, or has the label that ``heads`` names."""
    if column.column_type in (ColumnType.OUTCOMES, ColumnType.SEQUENCES):
        if any(column.specified_labels.heads) and not column.specified_labels.tails:
            return any(
                "H" in column.label_set.tokenize_sequence(label)
                for label in column.sampled_label_counts
            )
        return any(map(column.label_set.is_match, column.sampled_label_counts))
    is_numeric_id = column.is_numeric and column.column_type == ColumnType.IDENTIFIERS
    return not is_numeric_id and bool(
        set(column.specified_labels.heads) & set(column.sampled_label_counts)
    )


def _is_grid(region: DataRegion, columns: list[Column]) -> bool:
    """Return whether a headerless table is all outcomes, in one row or at least 3 columns."""
    if region.has_header or len(columns) < (3 if len(region.row_indices) > 1 else 2):
        return False
    is_outcome = columns[0].label_set.is_match
    fractions = {
        column: compute_fraction(column.sampled_label_counts, is_outcome) for column in columns
    }
    if any(
        fractions[column] < 0.5 and column.sampled_label_counts.total() >= 3 for column in columns
    ):
        return False
    return _has_outcomes(columns[0]) and sum(fractions.values()) >= MIN_GRID_FRACTION * len(columns)


def _may_be_outcomes(tally: Selection) -> bool:
    """Return whether a tally's heads are 0s and 1s that could be flips beside unrelated numbers."""
    is_binary = tally.heads_columns[0].column_type == ColumnType.OUTCOMES
    return (
        is_binary
        and not tally.tails_columns
        and len(tally.flips_columns[0].sampled_label_counts) > 1
    )


def _may_have_unknown_labels(region: DataRegion, column: Column, outcomes: list[Column]) -> bool:
    """Return whether a column could be outcomes whose labels, such as won and lost, are unknown."""
    label_counts = column.sampled_label_counts
    if len(label_counts) == len(
        column.cells
    ):  # All distinct: a tally such as 'won,3' and 'lost,4'.
        has_counts = any(other.is_numeric for other in region.columns)
        return len(label_counts) == 2 and has_counts and not outcomes and not column.is_numeric
    if not label_counts or column.column_type not in (ColumnType.LABELS, ColumnType.COUNTS):
        return False
    if len(label_counts) == 1:
        return bool(column.cells.is_empty.any())
    if (
        sum(count for _, count in label_counts.most_common(2))
        > MIN_BINARY_FRACTION * label_counts.total()
    ):
        return True
    has_complete_outcomes = any(not other.cells.is_empty.any() for other in outcomes)
    is_likely = bool(OUTCOME_HEADING.search(column.heading)) or not has_complete_outcomes
    return is_likely and len(label_counts) <= MAX_UNKNOWN_VALUES


def _is_pair_of_counts(column: Column, label_column: Column) -> bool:
    """Return whether ``column`` is two integers, right of a ``label_column`` with two labels."""
    is_pair = (
        len(column.cells) == len(label_column.sampled_label_counts) == 2
        and column.index > label_column.index
    )
    return is_pair and all(parse_count(label) is not None for label in column.top_cell_labels)


def _has_distinct_rows(region: DataRegion) -> bool:
    """Return whether a short table has each combination of categorical values at most once."""
    if len(region.row_indices) > MAX_CONTINGENCY_TABLE_ROWS:
        return False
    categorical = [column for column in region.columns if column.is_categorical]
    return not categorical or _count_combinations(categorical) == len(region.row_indices)


def _count_combinations(columns: list[Column]) -> int:
    return len(set(zip(*(column.cells.codes.tolist() for column in columns), strict=True)))


def _guess_tallies(columns: list[Column]) -> list[Selection]:
    """Pair each column of counts with a larger one as its flips, or with the next as its tails."""
    count_columns = [column for column in columns if column.column_type == ColumnType.COUNTS]
    binary_columns = [column for column in columns if column.is_numeric and column.is_categorical]
    heads_columns = count_columns + binary_columns
    has_few_columns = len(count_columns) <= MAX_PAIRED_COLUMNS

    def may_be_flips(flips: Column, heads: Column) -> bool:
        # 0s and 1s beside a count of 1 are more likely to be outcomes.
        if flips is heads or (heads in binary_columns and 1 in flips.integers):
            return False
        return bool(np.all(heads.integers <= flips.integers, where=flips.integers > 0))

    def has_flips_heading(column: Column) -> bool:
        return column.has_heading(FLIPS_HEADINGS) or bool(TRIALS_HEADING.search(column.heading))

    make_tally = partial(Selection, needs_confirmation=True)
    tallies = []
    for heads in heads_columns:
        nearest = [flips for flips in count_columns if may_be_flips(flips, heads)]
        nearest.sort(key=lambda flips: abs(flips.index - heads.index))
        likeliest = list(dict.fromkeys([*filter(has_flips_heading, nearest), *nearest[:2]]))
        for flips in likeliest if has_few_columns else likeliest[:1]:
            tallies.append(make_tally(heads_columns=[heads], flips_columns=[flips]))
    paired_heads = [tally.heads_columns[0] for tally in tallies]
    for heads, tails in pairwise(count_columns):
        if has_few_columns or heads not in paired_heads:
            tallies.append(make_tally(heads_columns=[heads], tails_columns=[tails]))
    return tallies
