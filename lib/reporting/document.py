"""Render a report or a comparison as plain text, as HTML in a notebook, and as an HTML page.

Styles are inline, so that a notebook and the saved page look the same.
"""

import os
from abc import ABC, abstractmethod
from html import escape
from pathlib import Path
from string import Template
from textwrap import fill, indent
from typing import NamedTuple

import pandas as pd

from lib.reporting.formatting import OutcomeNames, format_interval, format_proportion

TEXT_WIDTH = 72


class ReportSection(NamedTuple):
    """A labelled paragraph of a result's details, and the chapter that explains it."""

    label: str
    text: str
    chapter: int


class Document(ABC):
    """The base class of a result. Subclasses compute each property on first use.

    Attributes:
        title: The user's heading, or None.
    """

    def __init__(self, title: str | None) -> None:
        if not isinstance(title, str | None):
            raise TypeError(f"title must be text, not {title!r}")
        self.title = title

    @property
    @abstractmethod
    def headline(self) -> str:
        """The result, in one line."""

    @property
    @abstractmethod
    def explanation(self) -> str:
        """What the headline means."""

    @property
    @abstractmethod
    def python_advice(self) -> tuple[str, ...]:
        """Suggested Python calls, kept separate so that the upload page can omit them."""

    @property
    @abstractmethod
    def figures(self) -> tuple[str, ...]:
        """Inline SVG."""

    @property
    @abstractmethod
    def paragraph(self) -> str:
        """A self-contained description of the data, the method and the result."""

    @property
    @abstractmethod
    def tables(self) -> tuple[pd.DataFrame, ...]:
        """Tables of formatted text."""

    @property
    @abstractmethod
    def findings(self) -> tuple[ReportSection, ...]:
        """The detailed sections, which the HTML puts in a closed ``<details>`` element."""

    @property
    def summary(self) -> str:
        """The explanation, followed by the Python advice."""
        return " ".join([self.explanation, *self.python_advice])

    def __repr__(self) -> str:
        header_parts = filter(None, (self.title, self.headline, self.summary))
        header = "\n".join(fill(text, TEXT_WIDTH) for text in header_parts)
        tables = [table.to_string(index=False, max_rows=60) for table in self.tables]
        findings = [
            f"{label} (chapter {chapter})\n{indent(fill(text, TEXT_WIDTH - 2), '  ')}"
            for label, text, chapter in self.findings
        ]
        return "\n\n".join([header, fill(self.paragraph, TEXT_WIDTH), *tables, *findings])

    def _repr_html_(self) -> str:
        return self.render_html()

    def render_html(self, *, python_advice: bool = True) -> str:
        """Return an HTML fragment. ``python_advice=False`` omits advice that needs Python."""
        return _render_template(
            "report.html",
            title=escape(self.title or ""),
            headline=escape(self.headline),
            summary=escape(self.summary if python_advice else self.explanation),
            figures="\n".join(self.figures),
            paragraph=escape(self.paragraph),
            tables="\n".join(map(_render_table, self.tables)),
            findings="\n".join(map(_render_section, self.findings)),
        )

    def page(self, *, python_advice: bool = True) -> str:
        """Return a complete HTML page, which needs no other file and no network."""
        body = self.render_html(python_advice=python_advice)
        return _render_template("page.html", title=escape(self.title or self.headline), report=body)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the HTML page to a file.

        Args:
            path: The output file, which is replaced if it exists. Its name must end in .html or
                .htm, so that a data file cannot be overwritten by mistake.

        Examples:
            >>> import pathlib, tempfile
            >>> from lib import report
            >>> with tempfile.TemporaryDirectory() as directory:
            ...     path = pathlib.Path(directory, "euro.html")
            ...     report(heads=140, flips=250).save(path)
            ...     "Verdict: undecided" in path.read_text(encoding="utf-8")
            True
        """
        output_path = Path(path).expanduser()
        if output_path.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"path must end in .html, not be {output_path.name!r}")
        output_path.write_bytes(self.page().encode(errors="replace"))


def build_group_table(groups: pd.DataFrame, names: OutcomeNames) -> pd.DataFrame:
    """Format the columns ``heads``, ``flips``, ``low`` and ``high`` of each group."""
    rows = []
    for label, heads, flips, low, high in groups[["heads", "flips", "low", "high"]].itertuples():
        proportion, interval = format_proportion(heads, flips), format_interval(low, high)
        rows.append((str(label), f"{heads:,}", f"{flips:,}", proportion, interval))
    label_column = str(groups.index.name or "group")
    columns = [label_column, names.heads, names.flips, "proportion", "interval"]
    return pd.DataFrame(rows, columns=columns)


def _render_section(section: ReportSection) -> str:
    return (
        '<dt style="float:none;width:auto;margin:0.7em 0 0;padding:0;font-weight:bold">'
        f'{escape(section.label)} <span style="font-weight:normal;font-size:0.85em">'
        f"(chapter {section.chapter})</span></dt>\n"
        f'<dd style="float:none;width:auto;margin:0;padding:0">{escape(section.text)}</dd>'
    )


def _render_table(table: pd.DataFrame) -> str:
    """Return a table that scrolls horizontally on a phone, where numbers must not wrap."""

    def render_cell(tag: str, text: str, style: str) -> str:
        return f'<{tag} style="padding:0.15em 0.5em;{style}">{escape(text)}</{tag}>'

    def render_row(tag: str, label: str, *values: str) -> str:
        wrap_style = "white-space:nowrap" if tag == "td" else "overflow-wrap:normal"
        label_width_em = min(len(label) * 0.7, 11)  # A character is about 0.7 em wide.
        cells = [render_cell(tag, label, f"text-align:left;min-width:{label_width_em:.0f}em")]
        cells += [render_cell(tag, value, f"text-align:right;{wrap_style}") for value in values]
        return f"<tr>{''.join(cells)}</tr>"

    rows = [render_row("th", *table.columns), *(render_row("td", *row) for row in table.to_numpy())]
    return (
        '<div tabindex="0" style="overflow-x:auto;margin-top:0.7em">'
        f'<table style="margin:0;font-size:0.9em;table-layout:auto">{"".join(rows)}</table></div>'
    )


def _render_template(file_name: str, **fields: str) -> str:
    text = Path(__file__).with_name(file_name).read_text(encoding="utf-8")
    return Template(text).substitute(fields)
