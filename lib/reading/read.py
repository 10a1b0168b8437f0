"""Load a table, resolve its schema (the arguments of ``read_flips``) and count the outcomes."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from lib.reading.ambiguity import (
    AmbiguityError,
    NoFlipsError,
    ReadingQuestion,
    Resolution,
    evaluate_resolutions,
)
from lib.reading.counting import count_flips
from lib.reading.data_region import DataRegion, select_data_region
from lib.reading.flips import Flips
from lib.reading.inference import infer_selections, is_unambiguous, may_be_transposed
from lib.reading.labels import shorten_text
from lib.reading.load import load_tables
from lib.reading.observations import concatenate_sheets
from lib.reading.schema import ColumnName, Label, Schema
from lib.reading.selection import Selection
from lib.reading.table import Table, get_table

TARGET_CANDIDATE_COUNT = 12  # The calls suggested in an error, shared by all column selections.
MIN_CANDIDATES_PER_SELECTION = 2
PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 12


def read_flips(
    path: str | os.PathLike[str] | pd.DataFrame,
    column: ColumnName | Iterable[ColumnName] | None = None,
    heads: Label | Iterable[Label] | None = None,
    tails: Label | Iterable[Label] | None = None,
    skip: Label | Iterable[Label] = (),
    *,
    flips: ColumnName | Iterable[ColumnName] | None = None,
    by: ColumnName | bool | None = None,
    sheet: str | Iterable[str] | None = None,
    header_row: int | None = None,
    last_row: int | None = None,
    flips_per_row: int | None = None,
    transpose: bool = False,
    hidden_rows: str | None = None,
    cluster: ColumnName | None = None,
) -> Flips:
    """Read flips from a text, CSV, TSV or xlsx file, or from a DataFrame.

    The flips may be one sequence, ragged lines, a column among others, a grid, a sequence in each
    row, tick marks under Heads and Tails, or a tally (a table of counts). H/T, heads/tails, 1/0,
    true/false and yes/no are known, in any letter case, and the first of each pair is heads. With
    no arguments, a file is read only if nothing else in it could be the data. Otherwise the error
    gives a call for each interpretation.

    Args:
        path: The file, of at most 1 GB, or a DataFrame.
        column: The column to read, by its heading or its index from 0. A list names several
            columns of outcomes, which become the groups, or the columns of a tally.
        heads: The label, or labels, to count as heads. Without ``tails``, one other label may
            occur. For a tally, the column or columns that count heads.
        tails: The same for tails. ``[""]`` counts empty cells as tails, and empty counts as 0.
        skip: Values to exclude, such as a mark for a dropped coin or the name of a row.
        flips: The column of a tally that counts flips, or a list of columns that add up to them.
        by: The column that names each row's group. False keeps no groups, so a report pools them.
        sheet: The sheet of a workbook, or a list of sheets, which become the groups.
        header_row: The number of the header's row, from 1, or False if there is no header.
        last_row: The number of the last row of data.
        flips_per_row: The number of flips in every row of a tally that has no column for it.
        transpose: Whether the table's rows are to be read as columns.
        hidden_rows: "include" or "exclude", for a workbook's hidden or filtered rows.
        cluster: The column that names each row's cluster, such as a user or a day.

    Returns:
        The counts ``.heads`` and ``.flips``; ``.outcomes``, the flips in order with True for
        heads (None for a tally); and ``.groups``, the counts for a tally's rows or for the values
        of ``by``. Its repr states what was read and what was excluded.

    Raises:
        ReadingQuestion: A ValueError that lists the interpretations in ``.candidates``.
        ValueError: The file contains no flips, contradicts itself or is too large.
        FileNotFoundError: There is no such file.

    Examples:
        >>> import pathlib, tempfile
        >>> directory = tempfile.TemporaryDirectory()
        >>> path = pathlib.Path(directory.name, "flips.csv")
        >>> _ = path.write_text("toss,result\\n1,H\\n2,T\\n3,dropped\\n4,H\\n")
        >>> read_flips(path, skip=["dropped"])
        2 heads in 3 flips, from flips.csv
          Read column 'result', lines 2 to 5.
          Heads is 'H'; tails is 'T'.
          Left out 0 empty cells and 1 skipped value.
        >>> _ = path.write_text("Heads,Tails\\n140,110\\n")
        >>> tally = read_flips(path)
        >>> tally.heads, tally.flips, tally.outcomes
        (140, 250, None)
        >>> directory.cleanup()
    """
    if not isinstance(path, str | os.PathLike | pd.DataFrame):
        raise TypeError(f"path must name a file or be a DataFrame, not a {type(path).__name__}")
    schema = Schema(
        sheet, transpose, header_row, last_row, hidden_rows,
        column, heads, tails, flips, flips_per_row, skip, by, cluster,
    )  # fmt: skip
    if isinstance(path, pd.DataFrame):
        source, path_literal = "the DataFrame", "table"
    else:
        source, path_literal = Path(path).name, repr(str(path))
    try:
        tables = load_tables(path, schema.get_list("sheet"))
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None
    return read_tables(tables, schema, source, path_literal)


def read_tables(tables: list[Table], schema: Schema, source: str, path_literal: str) -> Flips:
    """Return the flips in loaded tables. ``path_literal`` is the path's repr, for messages."""
    read = partial(_read_sheets, tables)
    try:
        return replace(read(schema), source=source)
    except AmbiguityError as ambiguity:
        results = evaluate_resolutions(ambiguity, schema, read, path_literal)
        candidates = list({candidate.call: candidate for candidate in results}.values())
        if not candidates:
            raise ambiguity.error_type(f"{source}: {ambiguity}") from None
        table = get_table(tables, [(candidates[0].arguments or {}).get("sheet")])
        rows = [table.headings or [], *table.get_rows(table.nonempty_row_indices[:PREVIEW_ROWS])]
        rows = list(filter(any, rows))[:PREVIEW_ROWS]
        preview = [[shorten_text(text) for text in row[:PREVIEW_COLUMNS]] for row in rows]
        raise ReadingQuestion(source, str(ambiguity), preview, candidates) from None
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None


def _read_sheets(tables: list[Table], schema: Schema) -> Flips:
    """Return the flips on the sheets that ``schema`` names, or else on any sheet."""
    names = list(dict.fromkeys(schema.get_list("sheet")))
    if len(names) < 2:
        named_tables = [table for table in tables if table.sheet in names]
        return _read_unique_selection(named_tables or tables, schema)
    results = [_read_sheets(tables, replace(schema, sheet=name)) for name in names]
    # `observations` is the counts of each row with its other columns; `outcomes` is each flip.
    observations = filter(None, (result.observations for result in results))
    sequences = [result.outcomes for result in results if result.outcomes is not None]
    return replace(
        results[0],
        heads=sum(result.heads for result in results),
        flips=sum(result.flips for result in results),
        empty=sum(result.empty for result in results),  # The number of empty cells.
        skipped=sum(result.skipped for result in results),
        outcomes=np.concatenate(sequences) if len(sequences) == len(results) else None,
        notes=tuple(note for result in results for note in result.notes),
        arguments=schema.arguments,
        observations=concatenate_sheets(dict(zip(names, observations, strict=True)), schema),
    )


def _read_unique_selection(tables: list[Table], schema: Schema) -> Flips:
    """Count the only possible selection of columns in ``tables``, or raise AmbiguityError."""
    selections: list[tuple[DataRegion, Selection]] = []
    errors: dict[Table, ValueError] = {}
    for table in tables:
        try:
            region = select_data_region(table, schema)
            selections += [(region, selection) for selection in infer_selections(region)]
        except ValueError as error:
            errors[table] = error
    if len(selections) == 1 and is_unambiguous(*selections[0]):
        return count_flips(*selections[0])

    def make_resolution(table: Table, description: str, arguments: dict) -> Resolution:
        if len(tables) > 1:
            description = f"sheet {table.sheet!r}, {description}"
            arguments = {"sheet": table.sheet} | arguments
        return Resolution(description, arguments)

    transposable_tables = [] if schema.transpose else list(filter(may_be_transposed, tables))
    resolutions = [
        make_resolution(table, "with the rows as columns", {"transpose": True})
        for table in transposable_tables
    ]
    if not selections:
        longest_table = max(tables, key=lambda table: table.row_count)
        prefix = f"on sheet {longest_table.sheet!r}, " if len(tables) > 1 else ""
        table_error = errors[longest_table]
        error_type = NoFlipsError if isinstance(table_error, NoFlipsError) else ValueError
        raise AmbiguityError(f"{prefix}{table_error.args[0]}", *resolutions, error_type=error_type)
    max_candidates = max(TARGET_CANDIDATE_COUNT // len(selections), MIN_CANDIDATES_PER_SELECTION)
    for region, selection in selections:
        # Cells of single flips, with no heading or known label to confirm that they are flips.
        is_unconfirmed_grid = selection.needs_confirmation and selection.outcome_columns
        limit = 1 if is_unconfirmed_grid and region.table in transposable_tables else max_candidates
        resolution = make_resolution(region.table, str(selection), selection.arguments)
        resolutions.append(replace(resolution, max_candidates=limit))
    columns = [column for _, selection in selections for column in selection.columns[:3]]
    summary = "; ".join(column.describe_values() for column in dict.fromkeys(columns))
    message = f"the data could be in {summary}. Which reading do you mean?"
    raise AmbiguityError(message, *resolutions)
