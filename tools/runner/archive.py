"""The downloadable zip of the course: the files needed to install it and run its notebooks."""

from collections.abc import Iterable
from pathlib import Path

from sphinx.application import Sphinx

from tools.notebooks import ROOT, list_data_files
from tools.runner.runtime import build_zip, list_source_files

ARCHIVE_NAME = "is-this-coin-fair"
INSTALL_FILES = ["pyproject.toml", "constraints.txt", "LICENSE", "tools/jupyterlab/**/*.*"]
README_PATH = Path(__file__).with_name("archive-readme.md")


def build_archive(page_paths: Iterable[Path]) -> bytes:
    """Zip an allowlist of files, so that no homework or quiz answer can be included."""
    paths = [*page_paths, *list_data_files(), *list_source_files(ROOT / "lib")]
    paths += [path for pattern in INSTALL_FILES for path in ROOT.glob(pattern)]
    files = {f"{ARCHIVE_NAME}/{path.relative_to(ROOT).as_posix()}": path for path in paths}
    return build_zip(files | {f"{ARCHIVE_NAME}/README.md": README_PATH})


def write_archive(app: Sphinx, error: Exception | None) -> None:
    if app.builder.format == "html" and not error:
        page_paths = [Path(app.env.doc2path(page)).resolve() for page in app.env.found_docs]
        Path(app.outdir, f"{ARCHIVE_NAME}.zip").write_bytes(build_archive(page_paths))
