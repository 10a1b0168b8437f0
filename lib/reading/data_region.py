"""Find a table's data region: its rows without the header, titles, footnotes and summary rows."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from lib.reading.cells import Cells
from lib.reading.columns import MAX_LABEL_LENGTH, Column
from lib.reading.header import CellType, DataRowProfile, find_annotation_rows, find_header
from lib.reading.headings import SUMMARY_NAME
from lib.reading.labels import normalize_label, quote_values
from lib.reading.schema import Schema
from lib.reading.table import Table
from lib.stats.observations import IntegerArray

EDGE_ROW_COUNT = 100  # The non-empty rows searched at each end for titles, header and footnotes.
MAX_FULL_SCAN_ROWS = 5_000
MAX_LISTED_ROWS = 20


@dataclass(eq=False)
class DataRegion:
    """The rows of ``table`` that are data under ``schema``.

    Attributes:
        schema: The arguments of ``read_flips``.
        header_index: The index of the header. None if there is none, and for a DataFrame.
        row_indices: The data rows. In a table of one column they include empty rows.
        summary_names: By row index, each name that is 'Total', 'Mean' or a ``skip`` value.
        excluded_indices: The non-empty rows that are neither data nor the header.
        columns: The columns that have a heading or any data.
    """

    table: Table
    schema: Schema
    row_profile: DataRowProfile
    header_index: int | None
    row_indices: IntegerArray
    summary_names: dict[int, str]
    excluded_indices: IntegerArray
    columns: list[Column]

    @property
    def has_header(self) -> bool:
        return self.header_index is not None or self.table.headings is not None

    def get_columns(self, argument: str) -> list[Column]:
        """Return the columns that an argument of the schema names, by heading or by index."""
        columns = []
        for name in self.schema.get_list(argument):
            target = normalize_label(name) if isinstance(name, str) else name
            matches = [
                column for column in self.columns if target in (column.index, column.heading)
            ]
            if len(matches) != 1 or target == "":
                names = quote_values((column.name for column in self.columns), max_count=50)
                raise ValueError(
                    f"{name!r} does not name one column. Counted from 0, they are {names}."
                )
            columns += matches
        return columns

    def get_other_columns(self, *excluded: Column) -> list[Column]:
        return [column for column in self.columns if column not in excluded]

    def get_row_number(self, row_index: int) -> int:
        return int(row_index) + self.table.first_row_number

    def format_row(self, row_index: int) -> str:
        return f"{self.table.row_noun} {self.get_row_number(row_index)}"

    def quote_rows(
        self, rows: Sequence[int] | IntegerArray, max_count: int = MAX_LISTED_ROWS
    ) -> str:
        """Return the number and the text of each of the first ``max_count`` rows."""
        texts = [" ".join(filter(None, cells)) for cells in self.table.get_rows(rows[:max_count])]
        pairs = zip(rows, texts, strict=False)
        quoted = ", ".join(f"{self.format_row(row)} {quote_values([text])}" for row, text in pairs)
        return quoted + (f" and {len(rows) - max_count:,} more" if len(rows) > max_count else "")


def select_data_region(table: Table, schema: Schema) -> DataRegion:
    """Apply the row arguments of ``schema`` to ``table``, and detect those that are not given."""
    table = table.transposed if schema.transpose else table
    stop = table.row_count
    if schema.last_row is not None:
        stop = min(stop, schema.last_row - table.first_row_number + 1)
    header_index = schema.header_row - table.first_row_number if schema.header_row else None
    if header_index is not None and (table.headings is not None or header_index >= stop):
        raise ValueError(f"header_row={schema.header_row} is not a row above the data.")
    lower, upper = table.nonempty_row_indices.searchsorted([header_index or 0, stop])
    nonempty_indices = table.nonempty_row_indices[lower:upper]
    if not len(nonempty_indices):
        raise ValueError("found no flips: it is empty.")
    profile = _profile_edge_rows(table, nonempty_indices, schema)
    is_header_unknown = schema.header_row is None and table.headings is None
    if is_header_unknown:
        header_index = find_header(profile, schema.required_headings)

    is_data = np.full(table.row_count, len(profile.column_indices) == 1)
    is_data[nonempty_indices] = True
    is_data[: nonempty_indices[0] if header_index is None else header_index + 1] = False
    is_data[stop:] = False
    may_have_title = is_header_unknown and header_index is None
    is_data[find_annotation_rows(profile, header_index, may_have_title)] = False
    if schema.hidden_rows == "exclude" and table.hidden_row_mask is not None:
        is_data &= ~table.hidden_row_mask
    summary_names = _find_summary_rows(table, profile, np.flatnonzero(is_data))
    is_data[list(summary_names)] = False
    rows = np.flatnonzero(is_data)
    if not len(rows):
        last_labels = filter(None, profile.labels_by_row[nonempty_indices[-1]])
        raise ValueError(f"found no flips below {quote_values(last_labels)}.")
    excluded = table.nonempty_row_indices[~is_data[table.nonempty_row_indices]]
    excluded = excluded[excluded != header_index]
    headings = table.headings if header_index is None else table.get_row(header_index)
    columns = _build_columns(table, rows, headings or [""] * len(table.columns), schema)
    return DataRegion(table, schema, profile, header_index, rows, summary_names, excluded, columns)


def _get_edge_rows(rows: IntegerArray) -> IntegerArray:
    return np.concatenate([rows[:EDGE_ROW_COUNT], rows[EDGE_ROW_COUNT:][-EDGE_ROW_COUNT:]])


def _profile_edge_rows(table: Table, row_indices: IntegerArray, schema: Schema) -> DataRowProfile:
    edge_rows = _get_edge_rows(row_indices).tolist()
    normalize = cache(lambda text: normalize_label(text[:MAX_LABEL_LENGTH]))
    labels = [tuple(map(normalize, texts)) for texts in table.get_rows(edge_rows)]
    return DataRowProfile(dict(zip(edge_rows, labels, strict=True)), schema.specified_labels)


def _find_summary_rows(table: Table, profile: DataRowProfile, rows: IntegerArray) -> dict[int, str]:
    """Return the rows named in the first two columns as a total, as an average or in ``skip``."""
    skip = set(profile.specified_labels.skip)
    inner_cells = table.columns[0].take_rows(slice(EDGE_ROW_COUNT, -EDGE_ROW_COUNT))
    is_dataframe = table.first_row_number == 0  # Searching a DataFrame's strings is too slow.
    is_long = len(rows) > MAX_FULL_SCAN_ROWS
    # "otal" matches Total, total and Subtotal.
    scans_only_edges = is_long and (is_dataframe or not inner_cells.contains_text("otal"))
    summary_names = {}
    for column_index in profile.column_indices[:2]:
        cell_types = map(profile.get_cell_type, profile.label_counts[column_index].keys() - skip)
        has_data = CellType.OUTCOME in cell_types or column_index in profile.data_column_types
        skipped_names = set() if has_data else skip - {""}
        scanned_rows = _get_edge_rows(rows) if scans_only_edges and not skipped_names else rows
        names = find_summary_names(table.columns[column_index], scanned_rows, skipped_names)
        for row_index, texts in zip(names, table.get_rows(list(names)), strict=True):
            labels = [normalize_label(text) for text in texts]
            is_skipped = labels[column_index] in skipped_names
            if is_skipped or _may_be_summary(labels, column_index, profile):
                summary_names[row_index] = names[row_index]
    return summary_names


def find_summary_names(
    cells: Cells, row_indices: IntegerArray, extra_names: Collection[str] = ()
) -> dict[int, str]:
    """Return, by row index, the cells that name a total or an average or are in ``extra_names``."""
    cells = cells.take_rows(row_indices)
    labels = map(normalize_label, cells.texts)  # The distinct texts, which cells.codes indexes.
    is_name = [label in extra_names or bool(SUMMARY_NAME.fullmatch(label)) for label in labels]
    positions = np.flatnonzero(np.array(is_name, bool)[cells.codes])
    return dict(zip(row_indices[positions].tolist(), cells.take_rows(positions), strict=True))


def _may_be_summary(labels: list[str], name_index: int, profile: DataRowProfile) -> bool:
    """Return False if the row contains an outcome, a row number or a category, as data rows do."""
    for column_index, label in enumerate(labels):
        if label and column_index != name_index:
            cell_type = profile.get_cell_type(label)
            is_category = (
                cell_type == CellType.WORD and profile.label_counts[column_index][label] > 1
            )
            is_category &= "total" not in labels[name_index]  # 'all' or 'mean' may be a category.
            # A summary's numbers are to the right of its name.
            is_data = is_category if column_index > name_index else cell_type == CellType.NUMBER
            if is_data or cell_type == CellType.OUTCOME or profile.has_row_numbers(column_index):
                return False
    return True


def _build_columns(
    table: Table, rows: IntegerArray, headings: list[str], schema: Schema
) -> list[Column]:
    is_contiguous = rows[-1] - rows[0] + 1 == len(rows)
    selector = slice(rows[0], rows[-1] + 1) if is_contiguous else rows
    labels = [normalize_label(heading) for heading in headings]
    label_counts = Counter(labels)
    columns = []
    for index, (heading, label) in enumerate(zip(headings, labels, strict=True)):
        cells = table.columns[index].take_rows(selector)
        if heading or not cells.is_empty.all():
            name = heading if heading and label_counts[label] == 1 else index
            columns.append(Column(cells, index, label, name, schema.specified_labels))
    return columns
