"""Find a table's header row, and its annotation rows: titles, captions and footnotes."""

import re
from collections import Counter
from difflib import get_close_matches
from enum import Enum, auto
from functools import cache, partial
from itertools import takewhile

import numpy as np

from lib.reading.columns import compute_fraction, count_symbols, is_prose, parse_integers
from lib.reading.headings import FLIPS_HEADINGS, OUTCOME_HEADING
from lib.reading.labels import KNOWN_LABEL_SETS, MAX_NON_SEQUENCE_LENGTH, NUMBER_OR_TIME, LabelSet

MISSING_VALUE = re.compile(r"n/?a|nan|null|none|inf|#\S+")  # Excel's errors start with #.
MIN_DATA_ROWS = 3  # A summary is sought only below this many rows.
MAX_COUNT_ROWS = 3  # A summary has rows for heads, tails and their total.


class CellType(Enum):
    NUMBER = auto()
    OUTCOME = auto()  # A label for heads or tails, or a sequence of them.
    WORD = auto()


class DataRowProfile:
    """The cell types and values of a typical data row, estimated from both ends of a table.

    Attributes:
        labels_by_row: The normalised cell texts of the first and last non-empty rows, by index.
        specified_labels: The labels passed to ``read_flips`` as ``heads``, ``tails`` and ``skip``.
        column_indices: The non-empty columns.
        data_column_types: The commonest type in each column that tells data from a header: the
            columns of numbers and of outcomes or, if there are none, those of words that repeat.
    """

    def __init__(self, rows: dict[int, tuple[str, ...]], specified_labels: LabelSet) -> None:
        self.labels_by_row, self.specified_labels = rows, specified_labels
        self.label_sets = (specified_labels, *KNOWN_LABEL_SETS)
        self.get_cell_type = cache(self._classify_cell)
        self.get_data_columns = cache(self._find_data_columns)
        counts = [Counter(filter(None, cells)) for cells in zip(*rows.values(), strict=True)]
        self.label_counts = counts
        self.column_indices = [index for index in range(len(counts)) if counts[index]]
        types = {}
        for index in self.column_indices:
            type_counts: Counter[CellType] = Counter()
            for label, count in reversed(counts[index].items()):  # Later rows break ties.
                if label not in specified_labels.skip:
                    type_counts[self.get_cell_type(label)] += count
            if type_counts:
                types[index] = type_counts.most_common(1)[0][0]
        non_word = [index for index in types if types[index] != CellType.WORD]
        dense = [index for index in non_word if counts[index].total() >= min(len(rows), 3)]
        repeating = [index for index in types if max(counts[index].values()) > 1]
        self.data_column_types = {index: types[index] for index in dense or non_word or repeating}

    def _classify_cell(self, label: str) -> CellType:
        if NUMBER_OR_TIME.fullmatch(label):
            return CellType.NUMBER
        is_outcome = any(label_set.is_match(label) for label_set in self.label_sets)
        words = label.split()
        is_word_sequence = len(words) > 2 and set(words) & set(self.specified_labels.heads)
        # count_symbols is empty unless the label is a sequence of flips, such as HTTH.
        is_long_sequence = len(label) > MAX_NON_SEQUENCE_LENGTH and count_symbols(Counter([label]))
        is_outcome |= bool(is_word_sequence or is_long_sequence)
        return CellType.OUTCOME if is_outcome else CellType.WORD

    def _find_data_columns(self, labels: tuple[str, ...]) -> set[int]:
        """Return the columns in which a row's cell resembles the column's other cells."""
        return {index for index in self.data_column_types if self._is_data(labels[index], index)}

    def _is_data(self, label: str, column_index: int) -> bool:
        if not label or label in self.specified_labels.skip:
            return bool(label)
        if self.data_column_types[column_index] == CellType.NUMBER:
            return self.get_cell_type(label) == CellType.NUMBER
        is_repeated = self.label_counts[column_index][label] > 1
        is_repeated &= not OUTCOME_HEADING.search(label)
        return is_repeated or self.get_cell_type(label) == CellType.OUTCOME

    def has_row_numbers(self, column_index: int) -> bool:
        """Return whether a column's integers are consecutive, and there are at least four."""
        numbers = parse_integers(self.label_counts[column_index].elements())
        return len(numbers) >= 4 and set(np.diff(numbers)) == {1}

    def may_be_mistyped_outcome(self, label: str, column_index: int) -> bool:
        """Return whether an unknown label may be an error in a column of outcomes."""
        counts = self.label_counts[column_index]
        label_set = max(self.label_sets, key=lambda known: sum(map(known.is_match, counts)))
        if compute_fraction(counts, label_set.is_match) < 0.5:
            return False
        if len(label) == 1:  # Above 1s and 0s, 'x' is a heading, but 'o' or 'l' is a typo.
            known_labels = label_set.token_by_label.keys()  # The labels of heads, tails and skip.
            has_digit_labels = "1" in known_labels
            return label in "oil?-" or not has_digit_labels
        matches = get_close_matches(label[:50], label_set.heads + label_set.tails, cutoff=0.75)
        return bool(MISSING_VALUE.fullmatch(label) or (matches and not re.search("[?/]", label)))


def find_header(profile: DataRowProfile, headings: set[str]) -> int | None:
    """Return the index of the first row with ``headings``, or else of the row above the data."""
    labels_by_row = profile.labels_by_row
    for row_index, labels in labels_by_row.items():
        if headings and headings <= set(labels):
            return row_index
    if _starts_with_header(profile):
        return min(labels_by_row)
    if not (possible_headers := _list_possible_headers(profile)):
        return None
    row_index = possible_headers[-1] if profile.data_column_types else possible_headers[0]
    # If the row above could also be the header and is no title, this row is data with a typo.
    has_outcome_heading = any(map(OUTCOME_HEADING.search, labels_by_row[row_index]))
    if row_index - 1 in possible_headers and not has_outcome_heading:
        upper, lower = labels_by_row[row_index - 1], labels_by_row[row_index]
        is_title = any(label.count(" ") > 1 for label in upper)
        if upper.count("") <= lower.count("") and not (is_title or profile.get_data_columns(lower)):
            return row_index - 1
    return row_index


def _starts_with_header(profile: DataRowProfile) -> bool:
    """Return whether the first row is like 'heads,tails', or is empty above a pandas or R index."""
    first_row_labels, *later_rows = profile.labels_by_row.values()
    texts = set(first_row_labels) - {""}
    has_count_headings = "heads" in texts and texts & {"tails", *FLIPS_HEADINGS}
    is_unique = all(sum(counts[label] for counts in profile.label_counts) == 1 for label in texts)
    first_column = [labels[0] for labels in later_rows[:19]]
    is_index = any(
        first_column == list(map(str, range(start, start + len(first_column)))) for start in (0, 1)
    )
    has_empty_corner = is_index and not first_row_labels[0]
    return bool(later_rows and ((has_count_headings and is_unique) or has_empty_corner))


def _list_possible_headers(profile: DataRowProfile) -> list[int]:
    """Return the rows, down to the first data row, that are mostly non-empty and unlike data."""
    rows, types = profile.labels_by_row, profile.data_column_types
    leftmost = {profile.column_indices[0]}
    data_columns = {row: profile.get_data_columns(labels) for row, labels in rows.items()}
    min_count = min(max(map(len, data_columns.values())), 2) or 1
    first_data_row = next((row for row in rows if len(data_columns[row]) >= min_count), max(rows))
    # 'Heads' is both a heading and an outcome, so the columns of numbers decide if there are any.
    number_columns = {index for index in types if types[index] == CellType.NUMBER}
    required_columns = data_columns[first_data_row] - leftmost or leftmost
    includes_first_data_row = bool(number_columns) and first_data_row < max(rows)
    return [
        row
        for row in rows
        if row < first_data_row + includes_first_data_row
        and not data_columns[row] & (number_columns or set(types))
        and all(profile.label_counts[index][rows[row][index]] == 1 for index in data_columns[row])
        and 2 * sum(bool(rows[row][index]) for index in required_columns) > len(required_columns)
    ]


def find_annotation_rows(
    profile: DataRowProfile, header_index: int | None, allow_titles: bool
) -> list[int]:
    """Return the indices of titles (if allowed), captions, footnotes and trailing count rows."""
    labels_by_row = profile.labels_by_row
    row_indices = [index for index in labels_by_row if header_index is None or index > header_index]
    annotation_rows = _find_trailing_count_rows(profile, row_indices)
    row_indices = row_indices[: len(row_indices) - len(annotation_rows)]
    data_rows = [index for index in row_indices if profile.get_data_columns(labels_by_row[index])]
    for row_index in set(row_indices) - set(data_rows) if data_rows else ():
        cells = {index: label for index, label in enumerate(labels_by_row[row_index]) if label}
        typed_columns = cells.keys() & profile.data_column_types
        if any(profile.may_be_mistyped_outcome(cells[index], index) for index in typed_columns):
            continue
        is_title = allow_titles and row_index < data_rows[0]
        is_after_gap = any(gap not in labels_by_row for gap in range(data_rows[-1], row_index))
        is_footnote = row_index > data_rows[-1] and any(map(is_prose, cells.values()))
        is_caption = list(cells) == [0] and profile.data_column_types.get(0) == CellType.NUMBER
        if is_title or is_after_gap or is_footnote or (is_caption and profile.column_indices[1:]):
            annotation_rows.append(row_index)
    return annotation_rows


def _find_trailing_count_rows(profile: DataRowProfile, row_indices: list[int]) -> list[int]:
    """Return the last rows if they are a summary such as 'Heads, 140' and 'Tails, 110'."""
    is_count_row = partial(_is_count_row, profile)
    count_rows = list(takewhile(is_count_row, reversed(row_indices[MIN_DATA_ROWS:])))
    if not 0 < len(count_rows) <= MAX_COUNT_ROWS or is_count_row(row_indices[0]):
        return []
    # In a log, 'heads, 7' is one flip and its row number or measurement, as in the rows above it.
    last_labels = profile.labels_by_row[count_rows[0]]
    name_index, count_index, *_ = [index for index, label in enumerate(last_labels) if label]
    for row_index in row_indices[: -len(count_rows)]:
        labels = profile.labels_by_row[row_index]
        if labels[name_index] in ("heads", "tails") and labels[count_index].isdecimal():
            return []
    return count_rows


def _is_count_row(profile: DataRowProfile, row_index: int) -> bool:
    """Return whether a row is like 'Heads, 140', or is like 'Total, 250' below such a row."""
    name, count, *_ = [*filter(None, profile.labels_by_row[row_index]), "", ""]
    may_be_total = name == "total" and row_index - 1 in profile.labels_by_row
    is_total = may_be_total and _is_count_row(profile, row_index - 1)
    return (name in ("heads", "tails") or is_total) and count.isdecimal()
