"""Read a gradebook's CSV export, and replace cells without changing any other byte."""

import codecs
import csv
import re
from pathlib import Path
from typing import NamedTuple

BYTE_ORDER_MARK = "\ufeff"
UTF16_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
QUOTED_FIELD = r'"(?P<quoted>(?:[^"]|"")*+)"'


class Cell(NamedTuple):
    """A field's value, and its span in the text. `csv.reader` does not give spans."""

    value: str
    start: int
    end: int


class GradebookExport:
    """A table separated by commas, semicolons or tabs. `rows` omits blank lines."""

    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        self.path = path
        self.encoding = UTF16_ENCODINGS.get(content[:2], "utf-8")
        # surrogateescape preserves the bytes of a legacy encoding, such as Windows-1252.
        self.text = content.decode(self.encoding, "surrogateescape")
        header = re.split("[\r\n]", self.text.removeprefix(BYTE_ORDER_MARK), maxsplit=1)[0]
        self.delimiter = max(
            ",;\t", key=lambda delimiter: len(next(csv.reader([header], delimiter=delimiter)))
        )
        self.rows = self.parse_rows()

    def parse_rows(self) -> list[list[Cell]]:
        delimiter = self.delimiter
        regex = rf"(?P<field>{QUOTED_FIELD}|[^{delimiter}\r\n]*)(?P<end>{delimiter}|\r\n?|\n|\Z)"
        rows: list[list[Cell]] = [[]]
        start = 1 if self.text.startswith(BYTE_ORDER_MARK) else 0
        for match in re.compile(regex).finditer(self.text, start):
            quoted = match["quoted"]
            value = match["field"] if quoted is None else quoted.replace('""', '"')
            value = value.encode(errors="replace").decode().strip()
            rows[-1].append(Cell(value, *match.span("field")))
            if match["end"] != delimiter:
                rows.append([])
        return [row for row in rows if any(cell.value for cell in row)]

    def replace_cells(self, values: dict[Cell, str]) -> bytes:
        """Return the file's content with each cell in `values` replaced by its numeric text."""
        parts, position = [], 0
        for cell in sorted(values, key=lambda cell: cell.start):
            value = values[cell]
            is_quoted = self.text.startswith('"', cell.start) or self.delimiter in value
            parts += [self.text[position : cell.start], f'"{value}"' if is_quoted else value]
            position = cell.end
        return "".join([*parts, self.text[position:]]).encode(self.encoding, "surrogateescape")
