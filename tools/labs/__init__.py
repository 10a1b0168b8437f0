"""Sphinx extension that renders labs: the interactive charts of `lib.course.labs`."""

from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from myst_nb.core.render import MimeData, NbElementRenderer, load_mime_renders
from sphinx.application import Sphinx

from lib.course.labs.layout import MIME_TYPE
from tools.javascript import bundle_assets
from tools.labs.markup import render_lab

ASSETS_DIRECTORY = Path(__file__).with_name("assets")


class LabRenderer:
    """MyST-NB renderer plugin for the labs' MIME type."""

    mime_priority_overrides: ClassVar = [("html", MIME_TYPE, 1)]  # (builder, MIME type, priority)

    @staticmethod
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        if data.mime_type != MIME_TYPE:
            return None
        spec: Any = data.content
        return [nodes.raw("", render_lab(spec), format="html", is_lab=True)]


def add_assets_to_page(
    app: Sphinx, page_name: str, template: str, context: object, doctree: nodes.document | None
) -> None:
    """Load Vega only on pages that have a lab."""
    if doctree and any(node.get("is_lab") for node in doctree.findall(nodes.raw)):
        app.add_css_file("labs/labs.css")
        app.add_js_file("labs/labs.js", loading_method="defer")


def write_assets(output_directory: Path) -> None:
    bundle_assets([ASSETS_DIRECTORY / "labs.js", ASSETS_DIRECTORY / "labs.css"], output_directory)


def write_site_assets(app: Sphinx) -> None:
    if app.builder.format == "html":
        write_assets(app.outdir / "_static" / "labs")


def setup(app: Sphinx) -> dict[str, Any]:
    # An entry point would ship in the wheel, which has no `tools`, so register directly.
    renderers: list[Any] = load_mime_renders()
    if LabRenderer not in renderers:
        renderers.append(LabRenderer)
    app.connect("builder-inited", write_site_assets)
    app.connect("html-page-context", add_assets_to_page)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
