"""Find the numbers that a notebook's prose quotes but its cells never produce."""

import re
from decimal import Decimal

from tools.notebooks import get_alt_text, has_tag

NUMBER_PATTERN = re.compile(
    r"(?<![\w.])(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(e[-+]?\d+)?(\\?%)?(?!\w)"
)
EXEMPT_NUMBER_PATTERN = re.compile(
    r"""
    \]\([^)]*\) | ^\#\ \d+\.                                # link targets, the chapter's number
    | (?:exercise|question|solution)s?\ \d+\.\d+
    | chapters?\ \d+(?:(?:,|\ and|\ to|\ or)\ \d+)*
    | (?<![\d.,])(?:1[789]|20)\d\d(?![\d%]|[.,]\d)          # years; counts have a comma
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# Small integers, the book's example of 140 heads in 250, and the usual levels: always allowed.
EXEMPT_NUMBERS = set(map(Decimal, [*range(13), 100, 110, 140, 250, "0.5", "0.05", "0.95"]))


def extract_numbers(text):
    """Yield each number as text and as a Decimal, which preserves its precision."""
    text = re.sub(r"\s*\\times\s*10\^\{?(-?\d+)\}?", r"e\1", text.replace("{,}", ","))
    for match in NUMBER_PATTERN.finditer(text):
        integer_part, fraction_part, exponent, percent = match.groups("")
        value = Decimal(integer_part.replace(",", "") + fraction_part + exponent)
        yield match.group(), value.scaleb(-2) if percent else value


def extract_number_set(text):
    return {value for _, value in extract_numbers(text)}


def get_output_text(cell):
    """Return the cell's text output, unless nbval, which reruns the notebooks, ignores it."""
    if has_tag(cell, "nbval-ignore-output"):
        return ""
    parts = []
    for output in cell.outputs:
        mime_bundle = output.get("data", {})
        if "image/png" not in mime_bundle:
            parts.append(output.get("text") or mime_bundle.get("text/plain", ""))
            parts.append(mime_bundle.get("text/markdown", ""))
    return "\n".join(parts)


def extract_code_literals(source):
    """Return the numeric literals of `source`, excluding comments and strings."""
    code = re.sub(r'(?s:""".*?""")|"[^"\n]*"|#.*', "", source)
    return extract_number_set(re.sub(r"(?<=\d)_(?=\d)", "", code))


def extract_prose(cell):
    """Return the cell's Markdown, or its figure's alt text and title."""
    if cell.cell_type == "markdown":
        return cell.source
    titles = re.findall(r'\bshow\(\s*"([^"]*)"', cell.source)
    return "\n".join([get_alt_text(cell), *titles])


def rounds_to(computed, quoted):
    """Return whether `computed` is within half a unit in the last digit of `quoted`."""
    return abs(computed - quoted) <= Decimal(5).scaleb(quoted.as_tuple().exponent - 1)


def find_unsupported_numbers(notebook):
    """Return the numbers in the prose that have no source in the notebook.

    A source is a literal in the code, an integer in any output, a cell's `given` metadata, or a
    decimal in a nearby output or in one that the prose has already quoted. Distant decimals are
    excluded because almost any short decimal occurs somewhere in a chapter's tables.
    `given` lists the numbers that a cell's prose assumes or cites.
    """
    allowed = set(EXEMPT_NUMBERS)
    values_by_cell = {}
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type == "code":
            allowed.update(extract_code_literals(cell.source))
            if values := extract_number_set(get_output_text(cell)):
                values_by_cell[index] = values
                allowed.update(value for value in values if value == value.to_integral_value())

    already_quoted, unsupported = set(), []
    for cell_index, cell in enumerate(notebook.cells):
        preceding = [values for index, values in values_by_cell.items() if index <= cell_index]
        following = [values for index, values in values_by_cell.items() if index > cell_index]
        nearby_values = already_quoted.union(*preceding[-2:], *following[:1])
        assumed_values = extract_number_set(" ".join(cell.metadata.get("given", [])))
        for text, quoted in extract_numbers(EXEMPT_NUMBER_PATTERN.sub(" ", extract_prose(cell))):
            matches = {computed for computed in nearby_values if rounds_to(computed, quoted)}
            already_quoted |= matches
            if not matches and quoted not in allowed | assumed_values:
                unsupported.append(text)
    return unsupported
