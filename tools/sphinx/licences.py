"""Write the page of licence notices, after all other files of the site."""

from sphinx.application import Sphinx

from tools.notices import collect_site_notices
from tools.templating import render_template

FILENAME = "licences.html"


def write_notices(app: Sphinx, exception: Exception | None) -> None:
    if app.builder.format == "html" and not exception:
        context = {"title": app.config.html_title, "notices": collect_site_notices(app.outdir)}
        html = render_template("tools/sphinx/licences.html", **context)
        (app.outdir / FILENAME).write_text(html, encoding="utf-8")


def link_to_notices(app: Sphinx, page: str, source: list[str]) -> None:
    """Add the link at build time, because its target does not exist in JupyterLab."""
    if page == "chapters/sources":
        source[0] = source[0].replace(f"`{FILENAME}`", f'<a href="../{FILENAME}">`{FILENAME}`</a>')


def setup(app: Sphinx) -> None:
    app.connect("source-read", link_to_notices)
    app.connect("build-finished", write_notices, priority=900)
