"""Handle a submission of the upload form: read the data and run the analysis.

The schema is the arguments of `read_flips`, which the form shows as menus.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from lib.reading import Flips, ReadingQuestion
from lib.reading.ambiguity import NoFlipsError
from lib.reading.labels import COIN_LABELS, KNOWN_LABELS, normalize_label
from lib.reading.load import load_tables
from lib.reading.read import read_tables
from lib.reading.schema import Schema
from lib.reading.table import Table
from lib.reading.text import load_text_table
from lib.reporting.formatting import DEFAULT_NAMES, OutcomeNames

from . import analysis, counts, schema_view
from .schema_view import to_list

type Form = dict[str, Any]
type Reply = dict[str, Any]
type NamedTables = tuple[str, tuple[Table, ...]]  # With the name of their file.
type NamedFlips = tuple[Flips, tuple[str, str]]  # With the plural nouns for heads and flips.

PASTED_TEXT_NAME = "your pasted text"
MAX_BASELINE_OPTIONS = 200  # In the menu of the group that the others are compared with.
MENU_PROMPT = "Choose what to count, under “How to read it”."
NO_FLIPS_PROMPT = (
    f"No outcomes or counts were recognised. {MENU_PROMPT} Or paste counts such as “140 of 250”."
)
# The user must choose, because the rows of a table of counts may be days and not groups.
GROUP_PROMPT = (
    "Which groups should be compared? Choose the “Column of groups” of a table, or give counts "
    "for two or more groups."
)


def handle_form(form: Form) -> Reply:
    """Return a dict with a `report`, `prompt` or `error`, and any `schema` and `data_summary`."""
    reply: Reply = {}
    try:
        if named_flips := read_submitted_data(form, reply):
            add_report(*named_flips, form, reply)
    except ValueError as error:
        reply["error"] = str(error)
    except MemoryError:
        reply["error"] = "The data do not fit in this page's memory. Try a smaller file."
    return reply


def add_report(sample: Flips, default_names: tuple[str, str], form: Form, reply: Reply) -> None:
    default_heads_name, default_flips_name = default_names
    outcome_names = OutcomeNames(
        form["heads_name"].strip() or default_heads_name,
        form["flips_name"].strip() or default_flips_name,
    )
    default_analysis_type = analysis.get_default_analysis_type(sample, default_names)
    analysis_type = form["analysis_type"] or default_analysis_type
    groups = analysis.get_group_names(sample)
    summary = outcome_names.format_counts(sample.heads, sample.flips)
    reply["data_summary"] = {
        "text": f"{summary}, from {sample.source}" if sample.source else summary,
        "notes": sample.notes,
        "default_names": default_names,
        "groups": groups[:MAX_BASELINE_OPTIONS],
        "analysis_type": analysis_type,
    }
    if analysis_type == "compare" and not groups:
        reply["prompt"] = GROUP_PROMPT
        return
    document = analysis.run_analysis(sample, outcome_names, analysis_type, form)
    # `python_advice` is the advice to call Python functions, which this page cannot run.
    reply["report"] = {
        "headline": document.headline,
        "html": document.render_html(python_advice=False),
        "standalone_html": document.page(python_advice=False),
    }


def read_submitted_data(form: Form, reply: Reply) -> NamedFlips | None:
    """Return the flips and their default names, or None if the user must complete the schema."""
    if form["source_type"] == "counts":
        return counts.parse_count_rows(form["count_rows"]), DEFAULT_NAMES
    if form["source_type"] == "file":
        named_tables = load_named_tables(form["file"], form["data_revision"])
    elif named_flips := counts.parse_count_lines(form["pasted_text"]):
        return named_flips
    else:
        text = counts.convert_two_counts_to_csv(form["pasted_text"])
        named_tables = load_named_tables(PASTED_TEXT_NAME, form["data_revision"], text)
    return read_with_menu_edits(named_tables, form, reply)


def read_with_menu_edits(named_tables: NamedTables, form: Form, reply: Reply) -> NamedFlips | None:
    """Apply the menu edits and read the flips. Add the `schema` and any `prompt` to `reply`."""
    _, tables = named_tables
    arguments = form["read_arguments"]
    for menu_name, values in form["menu_edits"]:
        arguments = schema_view.apply_edit(arguments, menu_name, values)
    flips_or_error = None
    if schema_view.is_complete(arguments):
        # "cell_content" (outcomes or counts) is a menu, but not a `read_flips` argument.
        keywords = {name: value for name, value in arguments.items() if name != "cell_content"}
        flips_or_error = read_cached_flips(named_tables, json.dumps(keywords))
    if isinstance(flips_or_error, Flips):
        arguments = dict(flips_or_error.arguments) or arguments
    ambiguity = schema_view.serialize_ambiguity(flips_or_error, arguments)
    reply["schema"] = schema_view.build_view(tables, arguments) | ambiguity
    match flips_or_error:
        case Flips():
            return flips_or_error, infer_outcome_names(flips_or_error)
        case ReadingQuestion():
            reply["prompt"] = "Under “How to read it”, pick a reading or fill in the menus."
        case NoFlipsError():
            reply["prompt"] = NO_FLIPS_PROMPT
        case None:
            reply["prompt"] = MENU_PROMPT
        case _:
            raise flips_or_error
    return None


# `data_revision` is only a cache key, which the page increments whenever the data change.
@lru_cache(maxsize=1)
def load_named_tables(path: str, data_revision: int, text: str | None = None) -> NamedTables:
    """Load pasted `text` or, if it is None, the file at `path`."""
    name = Path(path).name
    try:
        if text is None:
            return name, tuple(load_tables(path))
        return name, (load_text_table(text.encode(errors="replace")),)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from error


@lru_cache(maxsize=1)
def read_cached_flips(named_tables: NamedTables, arguments_json: str) -> Flips | ValueError:
    arguments = json.loads(arguments_json)
    if "group_counts" in arguments:  # An answer to a `ReadingQuestion` that has no `Schema`.
        return counts.build_flips(arguments["group_counts"], str(arguments.get("by", "group")))
    name, tables = named_tables
    try:
        return read_tables(list(tables), Schema(**arguments), name, path_literal=repr(name))
    except ValueError as error:
        return error


def infer_outcome_names(sample: Flips) -> tuple[str, str]:
    """Return nouns for heads and flips, from the labels and headings in the file."""
    labels = sample.heads_labels
    if not labels:
        return "successes", "trials"
    normalized_labels = {normalize_label(label) for label in labels}
    if normalized_labels <= set(COIN_LABELS.heads):
        return DEFAULT_NAMES
    if normalized_labels <= set(COIN_LABELS.tails):
        return "tails", "flips"
    columns = to_list(sample.arguments.get("column"))
    if not columns:
        flips_columns = to_list(sample.arguments.get("flips"))
        flips_headings = [column for column in flips_columns if isinstance(column, str)]
        return format_headings(labels), format_headings(flips_headings) or "trials"
    text = " or ".join(label or "(empty)" for label in labels)
    is_generic = all(label in KNOWN_LABELS or not label.isalpha() for label in normalized_labels)
    if is_generic and len(columns) == 1 and isinstance(columns[0], str):
        text = f"{columns[0]} = {text}"
    return f"“{text}”", "trials"


def format_headings(headings: Sequence[str]) -> str:
    return " and ".join(text if text.isalpha() else f"“{text}”" for text in headings)
