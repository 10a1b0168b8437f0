"""Load a table from delimited text."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice, zip_longest

import numpy as np
import pandas as pd

from lib.reading.cells import UINT64_BYTES, Cells
from lib.reading.flips import format_count
from lib.reading.table import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, Table, validate_cell_count

SAMPLE_CHARACTERS = 30_000
SAMPLE_LINES = 100
SAMPLE_ROWS = 1000
MAX_FIXED_WIDTH = 64  # In bytes. Longer cells are stored as Python strings.
MAX_PADDING_RATIO = 10  # The cell count after padding short rows, divided by the count before.
ALLOWED_PADDING_CELLS = 1_000_000
# Latin-1 accepts any byte, so bs4 never consults charset-normalizer, which the browser lacks.
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
SEPARATOR_DECLARATION = re.compile(r'"?sep=([,;|\t ])"?[,;\t]*(?=\n)', re.IGNORECASE)
SPACE_SEPARATED_LINE = re.compile(r'\d|: |" "|(^| )([ht]|heads?|tails?)( |$)', re.IGNORECASE)
NON_SPACE_SEPARATOR = re.compile(r"[\t;|]|(?<!\d),|,(?!\d{3}\b)")  # Not a thousands separator.


def load_text_table(content: bytes) -> Table:
    """Return the table in the bytes of a text file."""
    text = _decode_text(content)
    if re.search(r"^ *\[1\] +\S", text[:SAMPLE_CHARACTERS], re.MULTILINE):
        text = re.sub(r"(?m)^ *\[\d+\] +", "", text)  # R prints an index before each line.
    if declaration := SEPARATOR_DECLARATION.match(text):
        separator, text = declaration[1], text[declaration.end() :]
    else:
        separator = _detect_separator(text[:SAMPLE_CHARACTERS])
    if separator != ";" and ";" in text:
        text = text.replace(";\n", "\n")
    if _has_unnamed_row_names(text[:SAMPLE_CHARACTERS], separator):
        text = f'""{separator}{text}'

    if len(text) > MAX_CELLS and text.count(separator) + text.count("\n") > MAX_CELLS:
        raise ValueError(f"the file exceeds the limit of {MAX_CELLS:,} cells.")

    if len(text) > SAMPLE_CHARACTERS and (columns := _parse_with_pandas(text, separator)):
        table = Table(columns, row_noun="line")
    else:
        table = _parse_with_csv(text, separator)
    if '"' in text and (joined_line_count := text.count("\n") - table.row_count):
        table.row_noun = "row"
        lines = format_count(joined_line_count, "line")
        table.notes.append(f"Line breaks inside quotes join {lines} to the row above.")
    return table


def _decode_text(content: bytes) -> str:
    """Return the text with every line ended by a line feed."""
    from bs4 import UnicodeDammit  # Imported here so that lib imports without bs4.

    text = UnicodeDammit(content or b"\n", user_encodings=ENCODINGS).unicode_markup or ""
    if "\0" in text or text.startswith(("%PDF", "{")):
        raise ValueError(
            "the file is neither delimited text nor an .xlsx workbook. Save it as CSV UTF-8, "
            "or read it with pandas and pass the DataFrame."
        )
    if "\r" in text:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return text if text.endswith("\n") else text + "\n"


def _detect_separator(sample: str) -> str:
    """Return the separator on the most lines. A line that only ends with it has half weight."""
    unquoted_lines = re.sub(r'"[^"]*"', '""', sample).split("\n", SAMPLE_LINES)[:SAMPLE_LINES]
    lines = [line.strip(" ") for line in unquoted_lines if line]
    # In a tie, max() returns the separator that is first in this string.
    matches = {separator: [line for line in lines if separator in line] for separator in "\t; ,|"}
    # A space may be part of a label, so it counts only on a line with no other separator.
    matches[" "] = [
        line
        for line in matches[" "]
        if SPACE_SEPARATED_LINE.search(line) and not NON_SPACE_SEPARATOR.search(line)
    ]
    if 2 * len(matches[" "]) < len(lines):
        del matches[" "]

    def score_separator(separator: str) -> int:
        return sum(2 if separator in line.rstrip(separator) else 1 for line in matches[separator])

    return max(matches, key=score_separator)


def _has_unnamed_row_names(sample: str, separator: str) -> bool:
    """Detect R's write.table, which writes a name before each row and no heading above them."""
    complete_lines = sample.split("\n", SAMPLE_LINES)[:-1]
    reader = csv.reader(complete_lines, delimiter=separator, skipinitialspace=True)
    header, rows = next(reader, []), [row for row in islice(reader, SAMPLE_LINES) if row]
    if not header or {len(row) for row in rows} != {len(header) + 1}:
        return False
    names = [row[0] for row in rows]
    is_numbered = len(names) > 1 and names == [str(index + 1) for index in range(len(names))]
    return is_numbered or (f'\n"{names[0]}"' in sample and len(set(names)) == len(names))


def _parse_with_pandas(text: str, separator: str) -> list[Cells] | None:
    """Return the columns of a long table, or None if its first rows do not give the column count.

    Parsing to fixed-width bytes is three times as fast as creating a Python string for each cell.
    """
    sample = io.StringIO(text[:SAMPLE_CHARACTERS])
    rows = list(islice(csv.reader(sample, delimiter=separator, skipinitialspace=True), SAMPLE_ROWS))
    sampled_columns = list(zip_longest(*rows, fillvalue=""))
    is_ragged = len(rows) * len(sampled_columns) > MAX_PADDING_RATIO * sum(map(len, rows))
    if len(rows) < 3 or is_ragged or not 0 < len(sampled_columns) <= MAX_COLUMNS:
        return None
    if len(text) * len(sampled_columns) > MAX_CELLS:  # Only then can there be too many rows.
        validate_cell_count(text.count("\n"), len(sampled_columns))
    dtypes = {}
    for index, texts in enumerate(sampled_columns):
        max_length = max(len(text.encode()) for text in texts) + 1  # Later cells may be longer.
        # Cells factorizes byte strings as 64-bit words, so the width is a whole number of them.
        width = (max_length // UINT64_BYTES + 1) * UINT64_BYTES
        dtypes[index] = f"S{width}" if width <= MAX_FIXED_WIDTH else "object"
    with suppress(pd.errors.ParserError):  # A later row is longer, or a quote is never closed.
        while True:
            frame = pd.read_csv(
                io.BytesIO(text.encode()),
                sep=separator,
                names=list(dtypes),
                dtype=dtypes,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
            arrays = [np.ascontiguousarray(frame[index]) for index in dtypes]
            truncated_columns = [index for index in dtypes if _may_be_truncated(arrays[index])]
            if not truncated_columns:
                return list(map(Cells, arrays))
            dtypes |= dict.fromkeys(truncated_columns, "object")
    return None


def _may_be_truncated(values: np.ndarray) -> bool:
    """Return whether any byte string fills its fixed width."""
    return values.dtype.kind == "S" and bool(values[:, None].view(np.uint8)[:, -1].any())


def _parse_with_csv(text: str, separator: str) -> Table:
    """Return a table of any shape, padding short rows with empty cells."""
    csv.field_size_limit(MAX_BYTES)
    # The appended empty line parses as an empty row, unless a quote is still open.
    rows = list(csv.reader(io.StringIO(text + "\n"), delimiter=separator, skipinitialspace=True))
    if rows.pop():
        raise ValueError(f"a quotation mark in row {len(rows) + 1} is never closed.")
    column_count = max(map(len, rows))
    max_cell_count = MAX_PADDING_RATIO * (sum(map(len, rows)) + len(rows)) + ALLOWED_PADDING_CELLS
    if column_count > MAX_COLUMNS or len(rows) * column_count > max_cell_count:
        note = f"Read each line as one cell: the longest has {column_count:,} fields."
        lines = Cells(np.array(text.split("\n")[:-1], object))
        return Table([lines], row_noun="line", notes=[note])
    validate_cell_count(len(rows), column_count)
    columns = list(zip_longest(*rows, fillvalue="")) or [("",) * len(rows)]
    return Table([Cells(np.array(texts, object)) for texts in columns], row_noun="line")
