"""Typeset Sphinx's formulas with KaTeX at build time, instead of loading MathJax."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.ext.mathjax import html_visit_displaymath, html_visit_math

from tools.maths import typeset_math, write_katex_style


def typeset_page(app: Sphinx, page: str, template: str, context: dict, _: Any) -> None:
    for variable in ("body", "toc"):
        if 'class="math' in context.get(variable, ""):
            try:
                html = typeset_math(context[variable])
            except ValueError as error:
                raise ValueError(f"{page}: {error}") from None
            # A wide formula scrolls, so the keyboard must be able to reach it.
            context[variable] = html.replace('<div class="math', '<div tabindex="0" class="math')
            app.add_css_file("maths/katex.css")


def write_katex_assets(app: Sphinx) -> None:
    if app.builder.format == "html":
        write_katex_style(app.outdir / "_static" / "maths")


def setup(app: Sphinx) -> None:
    # MathJax's visitors only emit the TeX. Registered under another name, they add no script.
    app.add_html_math_renderer("katex", (html_visit_math, None), (html_visit_displaymath, None))
    app.connect("builder-inited", write_katex_assets)
    app.connect("html-page-context", typeset_page, priority=100)
