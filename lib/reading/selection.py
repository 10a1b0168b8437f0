"""Select the columns that hold the data: outcomes (one flip per cell) or a tally (counts).

``TAILS_BY_HEADS`` maps each standard heading of a heads column to that of its tails column.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

import numpy as np

from lib.reading.columns import Column, compute_fraction
from lib.reading.data_region import DataRegion
from lib.reading.headings import FLIPS_HEADINGS, TAILS_BY_HEADS, WEIGHT_HEADINGS, simplify_heading
from lib.reading.labels import GROUPED_DIGITS, parse_count, quote_values
from lib.reading.schema import Schema
from lib.stats.observations import ColumnType, IntegerArray

FALSE_LABELS = {"", "0", "false", "no"}


@dataclass(frozen=True)
class Selection:
    """Columns of outcomes, or else of a tally's counts. Several columns of one count are summed.

    Attributes:
        weight_column: The frequency of the outcome in each row.
        needs_confirmation: Whether no heading or known label supports this selection.
        ignores_weights: Whether a column beside the outcomes could have been their frequencies.
    """

    outcome_columns: list[Column] = field(default_factory=list)
    weight_column: Column | None = None
    heads_columns: list[Column] = field(default_factory=list)
    tails_columns: list[Column] = field(default_factory=list)
    flips_columns: list[Column] = field(default_factory=list)
    needs_confirmation: bool = field(default=False, compare=False)
    ignores_weights: bool = False

    @cached_property
    def columns(self) -> list[Column]:
        count_columns = [*self.heads_columns, *self.tails_columns, *self.flips_columns]
        columns = [*self.outcome_columns, self.weight_column, *count_columns]
        return list(dict.fromkeys(filter(None, columns)))

    @property
    def arguments(self) -> dict[str, object]:
        """The arguments of ``read_flips`` that select these columns."""
        if self.ignores_weights:  # A list disables the inference of a weight column.
            return {"column": [self.outcome_columns[0].name]}
        if self.outcome_columns:
            return {"column": _get_names(self.columns)}
        heads, tails = self.heads_columns, self.tails_columns
        # heads= and tails= cannot be column indices without flips=: integers would be labels.
        if tails and all(isinstance(column.name, str) for column in self.columns):
            return {"heads": _get_names(heads), "tails": _get_names(tails)}
        flips = heads + tails if tails else self.flips_columns
        return {"heads": _get_names(heads)} | ({"flips": _get_names(flips)} if flips else {})

    def __str__(self) -> str:
        if self.weight_column:
            column = self.outcome_columns[0]
            return f"a tally of the labels in column {column}, with counts in {self.weight_column}"
        if self.outcome_columns:
            return _format_columns(self.outcome_columns)
        description = f"a tally of heads in {_format_columns(self.heads_columns)}"
        name = "tails" if self.tails_columns else "flips"
        columns = self.tails_columns or self.flips_columns
        return f"{description} and {name} in {_format_columns(columns)}" if columns else description


def select_columns(region: DataRegion) -> Selection | None:
    """Return the columns that ``read_flips`` was told to read, or None if they must be inferred."""
    schema, named_columns = region.schema, region.get_columns("column")
    if schema.has_flip_counts:  # flips= or flips_per_row= was passed.
        heads = region.get_columns("heads") or named_columns
        heads = heads or [column for column in region.columns if column.has_heading(TAILS_BY_HEADS)]
        if not heads or (schema.heads is None and len(heads) > 1):
            raise ValueError("pass heads= the column that counts heads.")
        return Selection(heads_columns=heads, flips_columns=region.get_columns("flips"))
    if named_columns or any(schema.specified_labels.heads):
        tallies = find_tallies_by_heading(named_columns or region.columns, schema)
        if len(tallies) == 1:
            return tallies[0]
    column_pairs = permutations(named_columns) if len(named_columns) == 2 else ()
    for label_column, weight_column in column_pairs:
        if not weight_column.is_categorical and (
            label_column.is_categorical or weight_column.has_heading(WEIGHT_HEADINGS)
        ):
            return Selection([label_column], weight_column)
    return Selection(named_columns) if named_columns else None


def find_tallies_by_heading(
    columns: list[Column], schema: Schema, require_counts: bool = True
) -> list[Selection]:
    """Return the tallies whose headings are standard, or are named by ``heads`` and ``tails``."""

    def find_columns(headings: set[str], *excluded: Column) -> list[Column]:
        matches = [column for column in columns if column.has_heading(headings)]
        return [column for column in matches if column not in excluded]

    def has_counts(column: Column) -> bool:
        return not require_counts or compute_fraction(column.sampled_label_counts, _is_count) >= 0.5

    # An integer in heads= or tails= is a cell value, such as a die's 6, and never a heading.
    named_heads, named_tails = (
        {label for label in labels if label and not label.isdecimal()}
        for labels in (schema.specified_labels.heads, schema.specified_labels.tails)
    )
    if named_heads and named_tails:  # An exact heading takes precedence: 'heads' over 'heads 2'.
        heads_columns, tails = (
            [column for column in columns if column.heading in names] or find_columns(names)
            for names in (named_heads, named_tails)
        )
        is_complete = (len(heads_columns), len(tails)) == (len(named_heads), len(named_tails))
        return [Selection(heads_columns=heads_columns, tails_columns=tails)] if is_complete else []
    tallies = []
    for heads in find_columns(
        named_heads if schema.specified_labels.heads else set(TAILS_BY_HEADS)
    ):
        has_row_per_flip = heads.column_type == ColumnType.OUTCOMES
        tails_heading = TAILS_BY_HEADS.get(simplify_heading(heads.heading), "tails")
        excluded = [heads, *filter(_is_index_column, columns)] if has_row_per_flip else [heads]
        tails = find_columns(named_tails or {tails_heading}, *excluded)
        flips = list(filter(has_counts, find_columns(FLIPS_HEADINGS, *excluded)))
        # The heading 'n' often numbers the rows, so another heading is preferred.
        ambiguous = find_columns({"n"}) + list(filter(_is_index_column, flips))
        unambiguous = [column for column in flips if column not in ambiguous]
        for column in tails:
            if is_one_hot_pair([heads, column]):
                tallies.append(Selection(heads_columns=[heads], tails_columns=[column]))
            elif has_counts(heads) and has_counts(column):
                totals = unambiguous or [total for total in flips if _may_be_total(total, heads)]
                tallies.append(_select_two_sided_tally(heads, column, totals))
        if has_counts(heads) and not any(heads in tally.heads_columns for tally in tallies):
            tallies += [
                Selection(heads_columns=[heads], flips_columns=[column])
                for column in unambiguous or flips
            ]
    return tallies


def is_one_hot_pair(columns: list[Column]) -> bool:
    """Return whether two columns each have one true label, and each non-empty row has one."""
    true_labels = [set(column.sampled_label_counts) - FALSE_LABELS for column in columns]
    if len(columns) != 2 or max(map(len, true_labels)) > 1:
        return False
    if any((parse_count(label) or 0) > 1 for label in true_labels[0] | true_labels[1]):
        return False
    is_nonempty = ~(columns[0].cells.is_empty & columns[1].cells.is_empty)
    return np.array_equal(parse_indicator(columns[0]) + parse_indicator(columns[1]), is_nonempty)


def parse_indicator(column: Column) -> IntegerArray:
    """Return 0 for each cell that is empty or false, and 1 for any other, such as an x."""
    return column.map_labels(lambda label: label not in FALSE_LABELS)


def _may_be_total(column: Column, heads: Column) -> bool:
    return not column.is_row_numbers and bool((column.integers >= heads.integers).all())


def _select_two_sided_tally(heads: Column, tails: Column, totals: list[Column]) -> Selection:
    """Return the tally, to be checked against the total that equals heads + tails most often."""
    flips = heads.integers + tails.integers
    ranked = sorted(totals, key=lambda total: np.count_nonzero(total.integers != flips))
    return Selection(heads_columns=[heads], tails_columns=[tails], flips_columns=ranked[:1])


def _is_count(label: str) -> bool:
    return bool(GROUPED_DIGITS.fullmatch(label)) or parse_count(label) is not None


def _is_index_column(column: Column) -> bool:
    """Return whether a column holds row numbers, with a 0 or a 1 among its first cells."""
    return (
        column.is_numeric and column.is_row_numbers and bool({"0", "1"} & {*column.top_cell_labels})
    )


def _get_names(columns: list[Column]) -> object:
    return columns[0].name if len(columns) == 1 else [column.name for column in columns]


def _format_columns(columns: list[Column]) -> str:
    names = quote_values(column.name for column in columns)
    return f"column {names}" if len(columns) == 1 else f"columns {names}"
