"""Sphinx extension that writes the slide decks if the book includes the teaching guide."""

import shutil
from typing import Any

from sphinx.application import Sphinx
from sphinx.util import logging

from tools.slides.decks import SlideError
from tools.slides.markup import write_decks


def write_site_decks(app: Sphinx, exception: Exception | None) -> None:
    output_directory = app.outdir / "slides"
    if exception or app.builder.format != "html":
        return
    shutil.rmtree(output_directory, ignore_errors=True)
    if "chapters/teaching-guide" in app.env.found_docs:
        try:
            write_decks(output_directory)
        except SlideError as error:
            logging.getLogger(__name__).error(str(error))
            app.statuscode = 1


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("build-finished", write_site_decks)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
