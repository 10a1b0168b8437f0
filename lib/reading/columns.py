"""Classify each column of a table from a sample of its labels (normalised cell texts)."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lib.reading.cells import SAMPLE_SIZE, Cells
from lib.reading.headings import IDENTIFIER_HEADING, simplify_heading
from lib.reading.labels import (
    GROUPED_DIGITS,
    KNOWN_LABEL_SETS,
    NUMBER_OR_TIME,
    LabelSet,
    normalize_label,
    parse_count,
    quote_values,
)
from lib.reading.schema import ColumnName
from lib.stats.observations import ColumnType

MAX_LABEL_LENGTH = 1000  # Longer cells are truncated for classification only.
MAX_SEQUENCE_SYMBOLS = 3  # Heads, tails and a placeholder for an invalid flip.
MIN_DISTINCT_FRACTION = 0.9
MIN_UNIT_STEP_FRACTION = 0.7  # Row numbers may have gaps, or restart.
WORD = re.compile(r"[^\s,;|]+")
LETTER = re.compile(r"[^\W\d]")
# 10, 126 and 10000 are more likely to be counts than sequences of digits.
LIKELY_COUNT = re.compile(rf"[1-9]\d{{1,3}}|1[01]{{0,2}}0+|{GROUPED_DIGITS.pattern}")
TIME = re.compile(r"\d:\d\d|\d[-/.]\d\d?[-/.]\d|^\d{4}-\d\d$")


@dataclass(eq=False)
class Column:
    """The data cells of one column.

    Attributes:
        cells: The text of each cell, which for row i is ``cells.texts[cells.codes[i]]``.
        index: Its position in the table, from 0.
        heading: The normalised heading, or "".
        name: Its value for ``column=``: its heading if that is unique, or else its index.
        specified_labels: The labels passed to ``read_flips`` as ``heads``, ``tails`` and ``skip``.
    """

    cells: Cells
    index: int
    heading: str
    name: ColumnName
    specified_labels: LabelSet

    def __str__(self) -> str:
        return quote_values([self.name])

    def has_heading(self, headings: Collection[str]) -> bool:
        return self.heading in headings or simplify_heading(self.heading) in headings

    def map_labels(self, function: Callable[[str], int]) -> NDArray[np.int64]:
        """Return ``function`` of each cell's normalised text."""
        values = [function(normalize_label(text)) for text in self.cells.texts]
        return np.array(values, np.int64)[self.cells.codes]

    def describe_values(self) -> str:
        """Return the column's name, with its commonest values and their counts."""
        commonest = self.value_counts.most_common(3)
        values = [f"{quote_values([text])} × {count:,}" for text, count in commonest]
        return f"column {self} ({', '.join(values + ['…'] * (len(self.value_counts) > 3))})"

    @cached_property
    def top_cell_labels(self) -> list[str]:
        """The normalised text of the first 100 cells."""
        return [normalize_label(text[:MAX_LABEL_LENGTH]) for text in self.cells[:100]]

    @cached_property
    def integers(self) -> NDArray[np.int64]:
        """Each cell as a count, or 0 if it is not one."""
        return self.map_labels(lambda label: parse_count(label) or 0)

    @cached_property
    def value_counts(self) -> Counter[str]:
        """The number of cells with each of the 100 commonest texts."""
        return _count_texts(self.cells, max_distinct_texts=100)

    @cached_property
    def sampled_label_counts(self) -> Counter[str]:
        """The label counts in a seeded sample of rows, or in all rows if the sample is constant."""
        cells = self.cells
        if len(cells) > SAMPLE_SIZE:
            rows = np.random.default_rng(0).choice(len(cells), SAMPLE_SIZE, replace=False)
            cells = cells.take_rows(rows)
        texts = _count_texts(cells)
        label_counts: Counter[str] = Counter()
        for text, count in (texts if len(texts) > 1 else self.value_counts).items():
            label_counts[normalize_label(text[:MAX_LABEL_LENGTH])] += count
        del label_counts[""]
        return label_counts

    @cached_property
    def label_set(self) -> LabelSet:
        return select_label_set(self.sampled_label_counts, self.specified_labels)

    @cached_property
    def is_numeric(self) -> bool:
        return compute_fraction(self.sampled_label_counts, NUMBER_OR_TIME.fullmatch) >= 0.5

    @property
    def is_categorical(self) -> bool:
        """Whether the cells are words, or outcomes such as 0 and 1."""
        return not self.is_numeric or self.column_type == ColumnType.OUTCOMES

    @property
    def is_mostly_distinct(self) -> bool:
        label_counts = self.sampled_label_counts
        return len(label_counts) > MIN_DISTINCT_FRACTION * label_counts.total()

    @cached_property
    def is_row_numbers(self) -> bool:
        """Whether the first rows count up or down in ones, or are a permutation of 1 to n."""
        numbers = parse_integers(self.top_cell_labels)
        if len(numbers) < 2 or max(numbers) < 2:
            return False
        steps = Counter(number - previous for previous, number in pairwise(numbers))
        is_consecutive = max(steps[1], steps[-1] - 1) > MIN_UNIT_STEP_FRACTION * steps.total()
        is_shuffled = len(set(numbers)) == len(numbers) > 3 and max(numbers) <= len(numbers)
        return (is_consecutive and (numbers[0] <= 1 or len(numbers) > 4)) or is_shuffled

    @cached_property
    def column_type(self) -> ColumnType:
        label_counts, label_set = self.sampled_label_counts, self.label_set
        if has_sequences(label_counts, label_set):
            return ColumnType.SEQUENCES
        known_labels = label_set.token_by_label.keys()  # Those for heads, tails and skip.
        outcome_fraction = compute_fraction(label_counts, known_labels.__contains__)
        if self.is_numeric and outcome_fraction < 1 and self.is_row_numbers:
            return ColumnType.IDENTIFIERS
        # Small counts include 1s and 0s, so numbers need a higher fraction.
        if outcome_fraction >= (0.75 if self.is_numeric else 0.5):
            return ColumnType.OUTCOMES
        if IDENTIFIER_HEADING.fullmatch(self.heading):
            return ColumnType.IDENTIFIERS
        if compute_fraction(label_counts, lambda label: parse_count(label) is not None) > 0.5:
            # Distinct integers are serial numbers if there are 100 or more, or all have 6+ digits.
            is_serial = len(label_counts) >= 100 or min(map(len, label_counts)) >= 6
            is_serial &= self.is_mostly_distinct
            return ColumnType.IDENTIFIERS if is_serial else ColumnType.COUNTS
        if self.is_numeric:
            is_times = compute_fraction(label_counts, TIME.search) >= 0.5
            return ColumnType.TIMES if is_times else ColumnType.DECIMALS
        if compute_fraction(label_counts, is_prose) >= 0.5:
            return ColumnType.TEXT
        return ColumnType.IDENTIFIERS if self.is_mostly_distinct else ColumnType.LABELS


def compute_fraction(label_counts: Counter[str], predicate: Callable[[str], object]) -> float:
    """Return the fraction of the sampled cells that satisfy ``predicate``."""
    match_count = sum(count for label, count in label_counts.items() if predicate(label))
    return match_count / (label_counts.total() or 1)


def parse_integers(labels: Iterable[str]) -> list[int]:
    """Return the labels that are unsigned integers of under 20 digits, as integers."""
    return [int(label) for label in labels if label.isdecimal() and len(label) < 20]


def is_prose(label: str) -> bool:
    return label.count(" ") >= 3 or label.startswith(("# ", "note:", "notes:", "```"))


def count_symbols(label_counts: Counter[str]) -> Counter[str]:
    """Count the words or letters in cells like 'KZZKZ', or none if they are not such sequences."""
    is_varied = len(label_counts) > 2 or label_counts.total() == len(label_counts)
    if is_varied and compute_fraction(label_counts, NUMBER_OR_TIME.fullmatch) < 0.5:
        for pattern, min_symbols_per_cell in ((WORD, 3), (LETTER, 5)):
            symbols = Counter(pattern.findall(" ".join(label_counts)))
            is_long = symbols.total() >= min_symbols_per_cell * len(label_counts)
            # The commonest symbols must make up 90% of the text, and must repeat.
            commonest_count = sum(count for _, count in symbols.most_common(MAX_SEQUENCE_SYMBOLS))
            if is_long and commonest_count >= max(0.9 * symbols.total(), 2 * len(symbols)):
                return symbols
    return Counter()


def has_sequences(label_counts: Counter[str], label_set: LabelSet) -> bool:
    """Return whether at least a third of the cells contain several outcomes each."""
    commonest = Counter(dict(label_counts.most_common(100)))
    sequences = set(filter(label_set.is_match, commonest.keys() - label_set.token_by_label))
    if compute_fraction(commonest, sequences.__contains__) >= 1 / 3:
        return not all(map(LIKELY_COUNT.fullmatch, sequences))
    return bool(count_symbols(commonest))


def select_label_set(label_counts: Counter[str], specified_labels: LabelSet) -> LabelSet:
    """Return the label set that matches the most cells and agrees with ``specified_labels``."""
    commonest = Counter(dict(label_counts.most_common(20)))
    specified_heads, specified_tails = specified_labels.heads, specified_labels.tails
    skip = specified_labels.skip
    assigned = {*specified_heads, *specified_tails, *skip}

    def compute_match_fraction(label_set: LabelSet) -> float:
        return compute_fraction(commonest, label_set.is_match)

    def add_synonyms(labels: tuple[str, ...]) -> tuple[str, ...]:
        groups = [group for known in KNOWN_LABEL_SETS for group in (known.heads, known.tails)]
        synonyms = [label for group in groups if set(group) & set(labels) for label in group]
        return labels + tuple(label for label in synonyms if label not in {*assigned, *labels})

    # any() is false if the only label is "" (an empty cell).
    if any(specified_heads) and specified_tails:
        return LabelSet(add_synonyms(specified_heads), add_synonyms(specified_tails), skip)
    if not assigned:
        return max(KNOWN_LABEL_SETS, key=compute_match_fraction)
    options = []
    for known in KNOWN_LABEL_SETS:
        heads, tails = known.heads, known.tails
        if set(specified_heads) & set(tails) or set(specified_tails) & set(heads):
            heads, tails = tails, heads
        if not any(specified_heads) or set(specified_heads) & set(heads):
            heads = tuple(label for label in heads if label not in assigned)
            tails = tuple(label for label in tails if label not in assigned)
            options.append(LabelSet(heads + specified_heads, tails + specified_tails, skip))
    if any(specified_heads):  # With no tails= argument, the commonest other label is tails.
        heads = add_synonyms(specified_heads)
        symbols = (count_symbols(commonest) or commonest).most_common()
        others = tuple(label for label, _ in symbols if label not in {*assigned, *heads})
        options.append(LabelSet(heads, add_synonyms(others[:1]), skip))
    return max(options, key=compute_match_fraction)


def _count_texts(cells: Cells, max_distinct_texts: int | None = None) -> Counter[str]:
    """Count the cells with each non-empty text, commonest first."""
    counts = np.bincount(cells.codes)
    texts: Counter[str] = Counter()
    for code in np.argsort(-counts, kind="stable")[:max_distinct_texts].tolist():
        texts[cells.texts[code]] += int(counts[code])
    del texts[""]
    return texts
