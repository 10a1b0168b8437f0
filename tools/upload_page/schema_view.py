"""Present the arguments of `read_flips` as a table preview and menus, and apply edits to them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from lib.reading import ReadingQuestion
from lib.reading.columns import Column, count_symbols
from lib.reading.data_region import DataRegion, select_data_region
from lib.reading.labels import normalize_label, shorten_text
from lib.reading.schema import Schema
from lib.reading.table import Table, get_table
from lib.stats.observations import ColumnType

from .counts import parse_integer

type Arguments = dict[str, Any]
type Options = list[tuple[object, str]]  # (value, display text)

# Form state that is stored with the arguments of `read_flips`, but is not passed to it.
# `group_counts` is each group's (heads, flips), for a candidate that no arguments can select.
FORM_ONLY_ARGUMENTS = {"cell_content", "group_counts"}
TABLE_ARGUMENTS = ("sheet", "transpose", "hidden_rows", "header_row", "last_row")
LABEL_ARGUMENTS = ("heads", "tails", "skip")
OUTCOME_ARGUMENTS = ("column", *LABEL_ARGUMENTS, "flips", "flips_per_row")
COLUMN_ARGUMENTS = ("cell_content", *OUTCOME_ARGUMENTS, "by", "cluster")
# The arguments that an edit to each menu invalidates.
DEPENDENT_ARGUMENTS = {
    "sheet": (*TABLE_ARGUMENTS, *COLUMN_ARGUMENTS),
    "transpose": ("header_row", "last_row", *COLUMN_ARGUMENTS),
    "header_row": COLUMN_ARGUMENTS,
    "cell_content": OUTCOME_ARGUMENTS,
    "column": OUTCOME_ARGUMENTS,
    "flips": ("tails", "flips_per_row"),
    "flips_per_row": ("tails", "flips"),
}
MAX_HEADER_ROW = 20
MAX_LABELS = 50
MAX_PREVIEW_COLUMNS = 50


@dataclass
class Menu:
    """The control for one argument. With no `options`, it is a number field."""

    name: str
    label: str
    options: Options | None = None
    placeholder: str = "Choose…"
    is_multiple: bool = False


def to_list(value: object) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def get_cell_content(arguments: Arguments) -> str | None:
    """Return "outcomes" or "counts", or None if the arguments do not determine it."""
    if "cell_content" in arguments:
        return arguments["cell_content"]
    if "column" in arguments:
        return "outcomes"
    return "counts" if arguments.keys() & {"heads", "tails", "flips"} else None


def is_complete(arguments: Arguments) -> bool:
    """Return False if the user set `cell_content` but no columns, so that none are inferred."""
    if arguments.get("cell_content") == "counts":
        return "heads" in arguments and bool(arguments.keys() & {"tails", "flips", "flips_per_row"})
    return "cell_content" not in arguments or "column" in arguments


def apply_edit(arguments: Arguments, name: str, values: list[Any]) -> Arguments:
    """Return `arguments` with `name` set to `values`, and without those that it invalidates."""
    if name in ("last_row", "flips_per_row"):
        values = [parse_integer(text) for text in values if text.strip()]
    cell_content = get_cell_content(arguments)
    invalidated = {name, "group_counts", *DEPENDENT_ARGUMENTS.get(name, ())}
    if name == "tails" and cell_content == "counts":
        invalidated |= {"flips", "flips_per_row"}
    edited = {"cell_content": cell_content} | arguments if cell_content else dict(arguments)
    edited = {key: value for key, value in edited.items() if key not in invalidated}
    if name in LABEL_ARGUMENTS:
        # A label is in only one of heads, tails and skip. If heads or tails empties, they swap.
        for other_name in edited.keys() & LABEL_ARGUMENTS:
            remaining = [label for label in to_list(edited.pop(other_name)) if label not in values]
            if not remaining and {name, other_name} == {"heads", "tails"}:
                remaining = [label for label in to_list(arguments.get(name)) if label not in values]
            if remaining:
                edited[other_name] = remaining
    if values:
        edited[name] = values if len(values) > 1 else values[0]
    return edited


def build_view(tables: Sequence[Table], arguments: Arguments) -> dict[str, Any]:
    """Return the preview and the menus. Menus that depend on an unknown choice are omitted."""
    table = get_table(tables, to_list(arguments.get("sheet")))
    region = None
    if len(tables) == 1 or "sheet" in arguments:
        with suppress(ValueError):  # read_flips reports the same error.
            keywords = {name: arguments[name] for name in arguments.keys() - FORM_ONLY_ARGUMENTS}
            region = select_data_region(table, Schema(**keywords))
            table = region.table
    menus = []
    if len(tables) > 1:
        options: Options = [(table.sheet, str(table.sheet)) for table in tables]
        menus.append(Menu("sheet", "Sheet", options, is_multiple=True))
    if region:
        menus += build_column_menus(region, arguments)
    menus += build_table_menus(tables, table)
    return {
        "arguments": arguments,
        "preview": build_preview(table, region),
        "menus": [serialize_menu(menu, arguments) for menu in menus],
    }


def serialize_ambiguity(error: object, arguments: Arguments) -> dict[str, Any]:
    if not isinstance(error, ReadingQuestion):
        return {"ambiguity": "", "candidates": []}
    candidates = [
        {
            "description": candidate.description,
            "counts": f"{candidate.heads:,} out of {candidate.flips:,}",
            "arguments": candidate.arguments or arguments | {"group_counts": candidate.counts},
        }
        for candidate in error.candidates
    ]
    message = error.question[0].upper() + error.question[1:]
    return {"ambiguity": message, "candidates": candidates}


def build_preview(table: Table, region: DataRegion | None) -> list[dict[str, Any]]:
    """Return the rows around the start of the data, and the last rows of the data and the table."""
    first_index, last_index = (
        (int(region.row_indices[0]), int(region.row_indices[-1])) if region else (0, 0)
    )
    row_indices = {0, *range(first_index - 2, first_index + 4)}
    row_indices |= {last_index, last_index + 1, table.row_count - 1}
    indices = sorted(index for index in row_indices if 0 <= index < table.row_count)
    preview = []
    for index, cells in zip(indices, table.get_rows(indices), strict=True):
        role = "data" if region is None or index in region.row_indices else "excluded"
        if region and index == region.header_index:
            role = "header"
        texts = [shorten_text(text) for text in cells[:MAX_PREVIEW_COLUMNS]]
        preview.append({"row_number": index + 1, "cells": texts, "role": role})
    return preview


def build_table_menus(tables: Sequence[Table], table: Table) -> list[Menu]:
    row_numbers = range(1, min(table.row_count, MAX_HEADER_ROW) + 1)
    header_options: Options = [(False, "No headings")]
    header_options += [(number, f"Row {number}") for number in row_numbers]
    menus = [
        Menu("header_row", "Headings", header_options, "Detect them"),
        Menu("last_row", "Last row of data", placeholder="the last one"),
        Menu("transpose", "The data run", [(True, "Across the table")], "Down the table"),
    ]
    if any(table.hidden_row_mask is not None for table in tables):
        hidden_options: Options = [("include", "Count them"), ("exclude", "Leave them out")]
        menus.append(Menu("hidden_rows", "Hidden rows", hidden_options))
    return menus


def build_column_menus(region: DataRegion, arguments: Arguments) -> list[Menu]:
    content_options: Options = [("outcomes", "Outcomes, such as H or yes"), ("counts", "Counts")]
    menus = [Menu("cell_content", "The cells hold", content_options)]
    columns: Options = [(column.name, format_column(column)) for column in region.columns]
    if get_cell_content(arguments) == "counts":
        menus += [
            Menu("heads", "Column to count", columns, is_multiple=True),
            Menu("flips", "Out of the total in", columns, "No column"),
            Menu("tails", "Or: the rest are counted in", columns, "No column", is_multiple=True),
            Menu("flips_per_row", "Or: every row is out of", placeholder=""),
        ]
    elif get_cell_content(arguments) == "outcomes":
        menus.append(Menu("column", "Column of outcomes", columns, is_multiple=True))
        if "column" in arguments:
            label_options = list_label_options(region, arguments)
            menus += [
                Menu("heads", "Outcome to count", label_options, is_multiple=True),
                Menu("tails", "The other outcome", label_options, is_multiple=True),
                Menu("skip", "Values to leave out", label_options, "None", is_multiple=True),
            ]
    return [
        *menus,
        Menu("by", "Column of groups", columns, "None chosen"),
        Menu("cluster", "Repeated users or items", columns, "Detect it"),
    ]


def format_column(column: Column) -> str:
    name = column.name if isinstance(column.name, str) else f"Column {column.index + 1}"
    return shorten_text(name)


def list_label_options(region: DataRegion, arguments: Arguments) -> Options:
    """Return one spelling of each selected label, and of the commonest in the outcome columns."""
    outcome_columns = to_list(arguments.get("column"))
    labels = [label for name in LABEL_ARGUMENTS for label in to_list(arguments.get(name))]
    for column in region.columns:
        if column.name in outcome_columns or column.index in outcome_columns:
            # A cell such as "HTTH" has several labels, which are counted in a sample of the rows.
            is_sequence = column.column_type is ColumnType.SEQUENCES
            label_counts = (
                count_symbols(column.sampled_label_counts) if is_sequence else column.value_counts
            )
            labels += [text for text, _ in label_counts.most_common(MAX_LABELS)]
    spellings: dict[str, str] = {}
    for label in [*labels, ""]:
        spellings.setdefault(normalize_label(label), label)
    return [(label, shorten_text(label) or "(empty)") for _, label in sorted(spellings.items())]


def serialize_menu(menu: Menu, arguments: Arguments) -> dict[str, Any]:
    """Return `menu` with its selection. A selected value is always among the options."""
    is_content_menu = menu.name == "cell_content"
    selected = to_list(get_cell_content(arguments) if is_content_menu else arguments.get(menu.name))
    options = menu.options
    if options is not None:
        option_values = [value for value, _ in options]
        unlisted = [(value, str(value)) for value in selected if value not in option_values]
        options = options + unlisted
    return asdict(menu) | {"selected": selected, "options": options}
