"""Load the tables in a file or a DataFrame, without interpreting their cells."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lib.reading.cells import Cells
from lib.reading.table import MAX_BYTES, Table, validate_cell_count
from lib.reading.text import load_text_table
from lib.reading.workbook import CONVERSION_ADVICE, load_workbook_tables

ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # The container of .xls and encrypted .xlsx.


def load_tables(
    source: str | os.PathLike[str] | pd.DataFrame, sheet_names: Sequence[str] = ()
) -> list[Table]:
    """Return one table for a text file or a DataFrame, and one per worksheet for a workbook.

    ``sheet_names`` selects and orders the worksheets. The default is all, hidden ones included.
    """
    content = b"" if isinstance(source, pd.DataFrame) else _read_file(Path(source).expanduser())
    if content.startswith(ZIP_SIGNATURE):
        return load_workbook_tables(content, sheet_names)
    if content.startswith(OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise ValueError("an encrypted workbook is not supported. Save it with no password.")
        raise ValueError(f"an Excel 97-2003 (.xls) file is not supported. {CONVERSION_ADVICE}")
    if sheet_names:
        raise ValueError(f"sheet={sheet_names[0]!r} was given, but the source is not a workbook.")
    return [_load_frame(source) if isinstance(source, pd.DataFrame) else load_text_table(content)]


def _read_file(path: Path) -> bytes:
    size = path.stat().st_size
    if not path.is_file():
        raise ValueError("the path is a directory or a device, not a file.")
    if size > MAX_BYTES:
        raise ValueError(f"the file size of {size:,} bytes exceeds the limit of {MAX_BYTES:,}.")
    return path.read_bytes()


def _load_frame(frame: pd.DataFrame) -> Table:
    """Return the table in ``frame``. A named or non-integer index becomes its first columns."""
    validate_cell_count(*frame.shape)
    has_headings = list(frame.columns) != list(range(frame.shape[1]))
    has_row_numbers = not any(frame.index.names) and pd.api.types.is_integer_dtype(frame.index)
    frame = frame.reset_index(drop=has_row_numbers, allow_duplicates=True)
    return Table(
        [_convert_series(series) for _, series in frame.items()],
        headings=[str(name).strip() for name in frame.columns] if has_headings else None,
        first_row_number=0,
    )


def _convert_series(series: pd.Series) -> Cells:
    is_numpy_backed = isinstance(series.array, pd.arrays.NumpyExtensionArray)
    return Cells(np.asarray(series.array) if is_numpy_backed else series.array)
