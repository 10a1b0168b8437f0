"""Count the heads and flips in columns of outcomes (H) or of sequences of outcomes (HTTH)."""

import re
from collections import Counter
from itertools import compress, starmap

import numpy as np

from lib.reading.ambiguity import AmbiguityError, Resolution, suggest_last_row, suggest_skip
from lib.reading.columns import LIKELY_COUNT, WORD, Column, has_sequences, select_label_set
from lib.reading.data_region import DataRegion
from lib.reading.flips import RowCounts
from lib.reading.labels import SEPARATORS, LabelSet, has_only_tokens, normalize_label, quote_values
from lib.reading.schema import Schema
from lib.reading.sequences import decode_outcomes, find_used_labels
from lib.stats.observations import ColumnType, IntegerArray

type Labels = tuple[str, ...]

MAX_UNKNOWN_LABELS = 20
MAX_HEADS_OPTIONS = 6  # Enough for the faces of a die.
MAX_INSPECTED_TEXTS = 1000
# A legend in a title or a footnote that codes heads as 0, or tails as 1.
REVERSED_LEGEND = re.compile(r"\b(0 ?[=:] ?h|1 ?[=:] ?t|heads? ?[=:(] ?0\b|tails? ?[=:(] ?1\b)")


class TokenizedCells:
    """Cells in row-major order. ``tokens[codes[i]]`` has H, T or S (skipped) for each flip."""

    def __init__(self, columns: list[Column], specified_labels: LabelSet) -> None:
        self.texts = [text for column in columns for text in column.cells.texts]
        self.codes = columns[0].cells.codes
        if len(columns) > 1:
            offsets = np.cumsum([0, *(len(column.cells.texts) for column in columns[:-1])])
            code_matrix = np.column_stack([column.cells.codes for column in columns])
            self.codes = (code_matrix + offsets).ravel()
        label_counts = sum((column.sampled_label_counts for column in columns), Counter())
        self.label_set = select_label_set(label_counts, specified_labels)
        self.is_sequences = has_sequences(label_counts, self.label_set)
        self.tokens = [self._tokenize_cell(normalize_label(text)) for text in self.texts]

    def count_token(self, token: str) -> IntegerArray:
        """Return how often ``token`` is in each cell, in a dtype wide enough for heads + tails."""
        counts = [tokens.count(token) for tokens in self.tokens]
        signed_dtype = np.min_scalar_type(-2 * max(map(len, self.tokens)) - 1)
        return np.array(counts, signed_dtype)[self.codes]

    def _tokenize_cell(self, label: str) -> str:
        """Return a cell's tokens. In a column of single flips, 'HH' is a typo but 'H H' is not."""
        tokens = self.label_set.tokenize_sequence(label)
        # LIKELY_COUNT matches integers such as '1,000', whose comma does not separate flips.
        is_separated = label.translate(SEPARATORS) != label and not LIKELY_COUNT.fullmatch(label)
        return tokens if len(tokens) <= 1 or self.is_sequences or is_separated else label


def count_outcomes(region: DataRegion, columns: list[Column]) -> RowCounts:
    """Return the counts in each cell, row by row. Every cell must be outcomes, skipped or empty."""
    schema = region.schema
    cells = TokenizedCells(columns, schema.specified_labels)
    if not all(map(has_only_tokens, cells.tokens)):
        raise _build_unknown_label_error(region, columns, cells)
    heads_labels, tails_labels = find_used_labels(cells.label_set, cells.texts)
    if cells.is_sequences:
        _check_leading_zeros(columns, cells.texts)
    heads, tails, skipped = map(cells.count_token, "HTS")
    is_empty = np.array([not tokens for tokens in cells.tokens])[cells.codes]
    if is_empty.any() and len(region.columns) == len(columns):
        # Empty cells at the end of the only column, or of each row of several, are padding.
        is_nonempty = ~is_empty.reshape(1 if len(columns) == 1 else len(region.row_indices), -1)
        is_empty &= np.logical_or.accumulate(is_nonempty[:, ::-1], axis=1)[:, ::-1].ravel()
    has_h_and_t = cells.label_set.has_h_and_t
    if not has_h_and_t and not schema.specified_labels.heads and not schema.specified_labels.tails:
        _check_reversed_coding(region, columns[0], heads_labels, tails_labels)
    # An empty line between 'H's is only a gap, but between 'yes's it may mean 'no'.
    may_be_outcome = not has_h_and_t or len(region.columns) > 1
    if may_be_outcome and is_empty.any() and not (heads.any() and tails.any()):
        outcome = "tails" if heads.any() else "heads"
        row_name = region.format_row(region.row_indices[is_empty.argmax() // len(columns)])
        raise AmbiguityError(
            f"{row_name} is empty, and there is only one label. Does that mean {outcome}?",
            Resolution(f"with empty cells as {outcome}", {outcome: [""]}),
            suggest_skip(schema, [""]),
        )
    outcomes = decode_outcomes(cells.tokens, cells.codes)
    return RowCounts(heads, heads + tails, skipped, is_empty, outcomes, heads_labels, tails_labels)


def _check_leading_zeros(columns: list[Column], texts: list[str]) -> None:
    numeric_texts = [text for text in texts if text[1:].isdecimal()]
    if numeric_texts and any(column.cells.has_numbers() for column in columns):
        raise ValueError(
            f"a cell holds the number {numeric_texts[0]}, which has lost any leading 0s. Store "
            "sequences of 1s and 0s as text."
        )


def _check_reversed_coding(
    region: DataRegion, column: Column, heads: Labels, tails: Labels
) -> None:
    """Raise AmbiguityError if the heading, a title or a footnote suggests that 1 means tails."""
    labels_by_row = region.row_profile.labels_by_row  # The first and last non-empty rows only.
    annotation_rows = np.intersect1d(region.excluded_indices, list(labels_by_row)).tolist()
    annotations = " ".join(label for row in annotation_rows for label in labels_by_row[row])
    if column.has_heading({"tails", "tail", "t"}) or REVERSED_LEGEND.search(annotations):
        raise AmbiguityError(
            f"in column {column}, does {quote_values(heads)} mean tails?",
            _make_labels_resolution(tails, heads),
            _make_labels_resolution(heads, tails),
        )


def _build_unknown_label_error(
    region: DataRegion, columns: list[Column], cells: TokenizedCells
) -> AmbiguityError:
    """Return the error that lists the unknown cells, with each way to count or skip them."""
    is_unknown = np.array([not has_only_tokens(tokens) for tokens in cells.tokens])
    schema, cell_counts = region.schema, np.bincount(cells.codes)
    symbol_counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for code in np.flatnonzero(is_unknown)[:MAX_INSPECTED_TEXTS].tolist():
        text = cells.texts[code]
        symbols = _find_unknown_symbols(text, cells.label_set) if cells.is_sequences else [text]
        for symbol in symbols:
            spelling = spellings.setdefault(normalize_label(symbol), symbol)
            symbol_counts[spelling] += cell_counts[code]
    unknown = tuple(symbol for symbol, _ in symbol_counts.most_common())

    unknown_indices = np.flatnonzero(is_unknown[cells.codes])
    invalid_indices = np.unique(region.row_indices[unknown_indices // len(columns)])
    resolutions = suggest_last_row(region, region.row_indices, invalid_indices)
    if len(unknown) <= MAX_UNKNOWN_LABELS:
        is_valid = ~is_unknown | cells.is_sequences
        valid_tokens = "".join(compress(cells.tokens, is_valid))
        heads, tails = find_used_labels(cells.label_set, cells.texts)
        heads = heads if "H" in valid_tokens or schema.specified_labels.heads else ()
        tails = tails if "T" in valid_tokens else ()
        if columns[0].column_type == ColumnType.COUNTS and not schema.specified_labels.tails:
            # Among other integers, such as a die's faces, 1 and 0 do not mean heads and tails.
            unknown = tails + unknown if schema.specified_labels.heads else heads + tails + unknown
            heads, tails = heads if schema.specified_labels.heads else (), ()
        resolutions = _list_label_resolutions(schema, heads, tails, unknown) + resolutions
    subject = f"column {columns[0]}" if len(columns) == 1 < len(region.columns) else "it"
    return AmbiguityError(
        f"{subject} holds {quote_values(unknown, MAX_UNKNOWN_LABELS)}, not known as heads or "
        f"tails, in {region.quote_rows(invalid_indices)}. How should that be read?",
        *resolutions,
    )


def _find_unknown_symbols(text: str, label_set: LabelSet) -> list[str]:
    """Return the unknown symbols in a sequence: 'lost' in 'H T lost', or 'x' in 'HTxH'."""
    symbols: list[str] = []
    for word in WORD.findall(text):
        tokens = label_set.tokenize_sequence(normalize_label(word))
        letters = re.sub("[HTS]", "", tokens)
        is_letter_sequence = len(word) > 4 and len(set(letters)) <= 3  # Such as 'KZZKZ'.
        if is_letter_sequence or 2 * len(letters) < len(tokens):
            symbols += [letter for letter in word if letter.casefold() in letters]
        else:
            symbols.append(word)
    return symbols


def _list_label_resolutions(
    schema: Schema, heads: Labels, tails: Labels, unknown: Labels
) -> list[Resolution]:
    """Return the ways to assign ``unknown`` labels, commonest first, to heads, tails or skip."""

    def assign_labels(heads: Labels, tails: Labels) -> Resolution:
        resolution = _make_labels_resolution(heads, tails)
        if not (unassigned := [label for label in unknown if label not in heads + tails]):
            return resolution
        skip = suggest_skip(schema, unassigned)
        description = f"{resolution.description}, {skip.description}"
        return Resolution(description, {**resolution.arguments, **skip.arguments})

    skip_all = suggest_skip(schema, list(unknown))
    commonest, second_commonest = unknown[:1], unknown[1:2]
    if heads and tails:
        as_heads = [] if schema.specified_labels.heads else [assign_labels(heads + unknown, tails)]
        return [skip_all, assign_labels(heads, tails + unknown), *as_heads]
    if heads or tails:
        options = dict.fromkeys([unknown, commonest])
        pairs = [(heads or labels, tails or labels) for labels in options]
        if not schema.specified_labels.heads:  # The known label may have the opposite meaning.
            pairs.append((tails or commonest, heads or commonest))
        return [*starmap(assign_labels, pairs), skip_all]
    has_rare_word = len(unknown) > 2 and not unknown[0].isdecimal()  # Such as 'dropped'.
    pairs = [(commonest, second_commonest), (second_commonest, commonest)] if has_rare_word else []
    for index, label in enumerate(unknown[:MAX_HEADS_OPTIONS]):
        pairs.append(((label,), unknown[:index] + unknown[index + 1 :]))
    return list(starmap(assign_labels, pairs))


def _make_labels_resolution(heads: Labels, tails: Labels) -> Resolution:
    roles = {name: labels for name, labels in (("heads", heads), ("tails", tails)) if labels}
    phrases = [f"{quote_values(labels)} as {name}" for name, labels in roles.items()]
    arguments = {name: list(labels) if labels[1:] else labels[0] for name, labels in roles.items()}
    return Resolution(f"with {' and '.join(phrases)}", arguments)
