"""Write HTML pages from the Jinja2 templates in teaching/templates."""

from pathlib import Path
from textwrap import dedent
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup

from tools.templating import render_template


def render_markdown(source: str) -> Markup:
    return Markup(MarkdownIt().render(dedent(source)))


def write_page(path: Path, template_name: str, **context: Any) -> None:
    template_path = f"teaching/templates/{template_name}"
    html = render_template(template_path, render_markdown=render_markdown, **context)
    path.write_text(html, encoding="utf-8", errors="replace")
