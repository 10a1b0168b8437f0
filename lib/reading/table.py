"""A rectangular grid of cells, independent of the source format."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lib.reading.cells import Cells
from lib.stats.observations import IntegerArray

MAX_BYTES = 1_000_000_000
MAX_CELLS = 250_000_000
MAX_COLUMNS = 2_000


class LoadError(ValueError):
    """The source is unsupported or too large, and the message already names the cause."""


@dataclass(eq=False)
class Table:
    """Columns of equal length."""

    columns: list[Cells]
    sheet: str | None = None  # The worksheet's name, if the source is a workbook.
    headings: list[str] | None = None  # A DataFrame's column names, which are not a row.
    row_noun: str = "row"  # What messages call a row: "row", "line" or, if transposed, "column".
    first_row_number: int = 1  # The number that messages give to the row at index 0.
    hidden_row_mask: NDArray[np.bool_] | None = None  # None if no workbook row is hidden.
    notes: list[str] = field(default_factory=list)  # Sentences for the user about the loading.

    @property
    def row_count(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @cached_property
    def nonempty_row_indices(self) -> IntegerArray:
        """The indices of the rows that have a non-empty cell."""
        is_empty = np.ones(self.row_count, bool)
        for cells in reversed(self.columns):  # Only the rows that are still empty are examined.
            if is_empty.all():
                is_empty &= cells.is_empty
            elif is_empty.any():
                is_empty[is_empty] = cells.take_rows(np.flatnonzero(is_empty)).is_empty
        return np.flatnonzero(~is_empty)

    def get_row(self, index: int) -> list[str]:
        return self.get_rows([index])[0]

    def get_rows(self, indices: Sequence[int] | IntegerArray) -> list[list[str]]:
        index_array = np.asarray(indices, np.intp)
        column_texts = [column.take_rows(index_array).to_list() for column in self.columns]
        return list(map(list, zip(*column_texts, strict=True)))

    @cached_property
    def transposed(self) -> "Table":
        """The table with its rows as columns. ``headings`` become the first column."""
        if self.row_count > MAX_COLUMNS:
            raise ValueError(
                f"cannot transpose {self.row_count:,} rows: the limit is {MAX_COLUMNS:,} columns."
            )
        values = np.array([column.values.astype(object) for column in self.columns], object)
        columns = list(map(Cells, values.T))
        if self.headings is not None:
            columns.insert(0, Cells(np.array(self.headings, object)))
        notes = list(self.notes)
        if self.hidden_row_mask is not None:
            notes.append("The transposed table includes the sheet's hidden rows as columns.")
        return Table(
            columns,
            self.sheet,
            row_noun="column",
            first_row_number=self.first_row_number,
            notes=notes,
        )


def get_table(tables: Sequence[Table], sheet_names: Sequence[object]) -> Table:
    """Return the first table that is on one of the sheets, or else the first table."""
    return next((table for table in tables if table.sheet in sheet_names), tables[0])


def validate_cell_count(row_count: int, column_count: int, error_prefix: str = "") -> None:
    if row_count * column_count > MAX_CELLS:
        raise LoadError(
            f"{error_prefix}{row_count:,} rows by {column_count:,} columns exceed the limit of "
            f"{MAX_CELLS:,} cells."
        )
