"""Record each code line's indentation in a CSS variable, for a hanging indent when it wraps."""

import re
from collections.abc import Iterable, Iterator
from typing import override

from pygments.formatters.html import HtmlFormatter
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

# Pygments yields (1, a line of code) and (0, surrounding markup).
Chunk = tuple[int, str]


class IndentFormatter(HtmlFormatter):
    @override
    def wrap(self, source: Iterable[Chunk]) -> Iterator[Chunk]:
        lines = ((is_code, wrap_in_span(line) if is_code else line) for is_code, line in source)
        return super().wrap(lines)


def wrap_in_span(line: str) -> str:
    text = re.sub("<[^>]+>", "", line)
    if not text.strip():
        return line
    indent = len(text) - len(text.lstrip(" "))
    style = f' style="--indent:{indent}"' if indent else ""
    return f'<span class="code-line"{style}>{line.removesuffix("\n")}</span>\n'


def install_formatter(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.highlighter.formatter = IndentFormatter


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", install_formatter)
