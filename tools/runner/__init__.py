"""Sphinx extension that runs the book's code in the browser. See docs/development/runner.md."""

import hashlib
import os
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from tools.javascript import PACKAGE_DIRECTORY, bundle_assets
from tools.notebooks import CHAPTERS_DIRECTORY
from tools.runner import archive, pages
from tools.runner.runtime import UPLOAD_PAGE_DIRECTORY, list_source_files, write_runtime

SCRIPT_DIRECTORY = Path(__file__).with_name("scripts")


def compute_asset_hash() -> str:
    """Return the cache-busting hash for the URLs of assets that a page loads on demand."""
    # PACKAGE_DIRECTORY has the npm lock file, so a dependency update changes the hash.
    sources = list_source_files(
        SCRIPT_DIRECTORY, UPLOAD_PAGE_DIRECTORY, CHAPTERS_DIRECTORY, PACKAGE_DIRECTORY
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def write_assets(app: Sphinx) -> None:
    if app.builder.format != "html":
        return
    output_directory = Path(app.outdir, "_static", pages.ASSET_DIRECTORY)
    sources = [SCRIPT_DIRECTORY / name for name in ("chapter.js", "editor.js", "python.css")]
    sources += [UPLOAD_PAGE_DIRECTORY / "upload_form.js", UPLOAD_PAGE_DIRECTORY / "upload_form.css"]
    bundle_assets(sources, output_directory)
    bundle_assets([SCRIPT_DIRECTORY / "sidebar.js"], output_directory.parent)
    bundle_assets([SCRIPT_DIRECTORY / "worker.js"], output_directory, "--format=esm")
    release_path = os.getenv("PYODIDE_FOLDER")
    write_runtime(output_directory, Path(release_path).expanduser() if release_path else None)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("runner_asset_hash", compute_asset_hash(), rebuild="html")
    app.connect("builder-inited", write_assets)
    app.connect("doctree-read", pages.add_cell_classes)
    app.connect("html-page-context", pages.extend_page)
    app.connect("build-finished", archive.write_archive)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
