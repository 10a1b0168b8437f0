"""Load a table from each worksheet of an .xlsx workbook.

openpyxl's read-only mode exposes neither merged ranges nor hidden rows, and its normal mode creates
an object for every cell. This module therefore calls the streaming parser that both modes use.
calamine is faster, but allocates a sheet's bounding rectangle, so one distant cell can use 3 GB.
"""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from zipfile import ZipFile

import numpy as np

from lib.reading.cells import Cells
from lib.reading.table import MAX_BYTES, LoadError, Table, validate_cell_count

CONVERSION_ADVICE = "Save it as an .xlsx workbook or as CSV UTF-8, or pass a DataFrame."


def load_workbook_tables(content: bytes, sheet_names: Sequence[str]) -> list[Table]:
    """Return the tables on the worksheets in ``sheet_names``, or on all if it is empty."""
    from openpyxl.reader.excel import ExcelReader  # Imported here so that lib imports without it.
    from openpyxl.styles.stylesheet import apply_stylesheet

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # openpyxl warns about unknown styles.
            reader = ExcelReader(io.BytesIO(content), keep_links=False)
            _validate_archive(reader.archive)
            reader.read_manifest()
            reader.read_strings()
            reader.read_workbook()
            apply_stylesheet(reader.archive, reader.wb)  # Styles distinguish dates from numbers.
            part_names = {  # A part is a file in the workbook's zip archive.
                sheet.name: relationship.target
                for sheet, relationship in reader.parser.find_sheets()
                if relationship.Type.endswith("/worksheet")
            }
            if not part_names:
                raise LoadError("the workbook has no worksheet.")
            for name in sheet_names:
                if name not in part_names:
                    known = ", ".join(map(repr, part_names))
                    raise LoadError(f"there is no sheet {name!r}. The worksheets are {known}.")
            selected_names = sheet_names or part_names
            return [_load_sheet(reader, name, part_names[name]) for name in selected_names]
    except LoadError:
        raise
    except Exception as error:  # A damaged workbook fails in openpyxl, zlib or the XML parser.
        raise ValueError(f"cannot read the file as an .xlsx workbook: {error}") from error


def _validate_archive(archive: ZipFile) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_BYTES:
        raise LoadError(
            f"the uncompressed size of {size:,} bytes exceeds the limit of {MAX_BYTES:,}."
        )
    names = set(archive.namelist())
    if {"mimetype", "content.xml"} <= names:
        file_format = "an OpenDocument (.ods) file"
    elif "xl/workbook.bin" in names:
        file_format = "a binary (.xlsb) workbook"
    elif "_rels/.rels" not in names:
        file_format = "a zip archive that is not a workbook"
    elif b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
        file_format = "a Strict Open XML workbook"
    else:
        return
    raise LoadError(f"{file_format} is not supported. {CONVERSION_ADVICE}")


def _create_parser(reader: Any, part_name: str) -> Any:
    """Return a worksheet parser that gives an uncalculated formula the data type "f"."""
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    # Libraries that write workbooks store nothing or 0 as a formula's result, and set this flag.
    workbook_xml = reader.archive.read(reader.parser.workbook_part_name)
    has_stale_results = re.search(rb'fullCalcOnLoad="(1|true)"', workbook_xml)

    class FormulaCheckingParser(WorkSheetParser):
        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            formula = element.find(FORMULA_TAG)
            # The data type "str" with no value is a formula whose result is the empty string.
            has_result = cell["value"] is not None or cell["data_type"] == "str"
            if formula is not None and (has_stale_results or not has_result):
                cell.update(value=f"={formula.text or ''}", data_type="f")
            return cell

    return FormulaCheckingParser(
        reader.archive.open(part_name),
        reader.shared_strings,
        data_only=True,
        epoch=reader.wb.epoch,
        date_formats=reader.wb._date_formats,
        timedelta_formats=reader.wb._timedelta_formats,
    )


def _load_sheet(reader: Any, sheet_name: str, part_name: str) -> Table:
    parser = _create_parser(reader, part_name)
    columns: defaultdict[int, dict[int, object]] = defaultdict(dict)  # Values by column and row.
    uncalculated_columns = set()
    row_count = 0
    for row_number, cells in parser.parse():
        for cell in cells:
            if cell["value"] is not None:
                columns[cell["column"] - 1][row_number - 1] = cell["value"]
                row_count = max(row_count, row_number)
            if cell["data_type"] == "f":
                uncalculated_columns.add(cell["column"] - 1)
    column_count = max(columns, default=-1) + 1
    validate_cell_count(row_count, column_count, error_prefix=f"on sheet {sheet_name!r}, ")
    # A formula that is alone in its column is a side calculation, not data.
    if any(len(columns[index]) > 1 for index in uncalculated_columns):
        raise LoadError(
            f"the formulas on sheet {sheet_name!r} were never calculated. Open the workbook in a "
            "spreadsheet program, recalculate it and save it."
        )

    grid = np.full((column_count, row_count), "", object)
    for index, values in columns.items():
        grid[index, list(values)] = np.array(list(values.values()), object)
    for merged_range in parser.merged_cells.mergeCell if parser.merged_cells else ():
        merged_rows = slice(merged_range.min_row - 1, merged_range.max_row)
        first_column = grid[merged_range.min_col - 1 : merged_range.min_col, merged_rows]
        first_column[:] = first_column[:, :1]  # Each row of the range gets the value.
    is_hidden = np.zeros(row_count, bool)
    for row_number, attributes in parser.row_dimensions.items():
        if attributes.get("hidden") in ("1", "true") and int(row_number) <= row_count:
            is_hidden[int(row_number) - 1] = True
    hidden_row_mask = is_hidden if is_hidden.any() else None
    return Table(list(map(Cells, grid)), sheet=sheet_name, hidden_row_mask=hidden_row_mask)
