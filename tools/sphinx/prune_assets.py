"""Remove the Jupyter Book assets that this book does not use. See also templates/layout.html."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

# Matches an unused asset's path, or the text of an inline script that configures one.
UNUSED_ASSET_PATTERN = re.compile(
    r"thebe|togglebutton|toggleHint|toggleOpen|design-tabs|sphinx-design|doctools|sphinx_highlight"
    r"|searchtools|language_data|copybutton_funcs|webpack-macros|scripts/fontawesome|fa-brands"
    r"|^locales/|\.map$|\.ttf$"
)


def remove_unused_tags(app: Sphinx, page: str, template: str, context: dict, _: Any) -> None:
    for assets in (context["script_files"], context["css_files"]):
        for asset in list(assets):
            path_or_code = str(asset.filename or asset.attributes.get("body", ""))
            if UNUSED_ASSET_PATTERN.search(path_or_code):
                assets.remove(asset)


def delete_unused_files(app: Sphinx, exception: Exception | None) -> None:
    static_directory = app.outdir / "_static"
    for pattern in ("*", "scripts/*", "styles/*", "locales/**/*", "vendor/**/*"):
        for path in list(filter(Path.is_file, static_directory.glob(pattern))):
            if UNUSED_ASSET_PATTERN.search(path.relative_to(static_directory).as_posix()):
                path.unlink()


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", remove_unused_tags, priority=900)
    app.connect("build-finished", delete_unused_files, priority=800)
