"""Locate and read the book's source pages."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parents[1]
CHAPTERS_DIRECTORY = ROOT / "chapters"


def list_notebook_paths() -> list[Path]:
    """Return the front page and every chapter, including those that _toc.yml omits."""
    return sorted(CHAPTERS_DIRECTORY.glob("[0-9][0-9]-*.ipynb"))


def list_data_files() -> list[Path]:
    return sorted(CHAPTERS_DIRECTORY.glob("*.csv"))


def list_page_names() -> list[str]:
    """Return the page names in reading order."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    return [Path(page).stem for page in [toc["root"], *_walk_toc_files(toc)]]


def _walk_toc_files(entry: dict[str, Any]) -> Iterator[str]:
    if "file" in entry:
        yield entry["file"]
    for list_name in ("parts", "chapters", "sections"):
        for child in entry.get(list_name) or []:
            yield from _walk_toc_files(child)


def get_included_chapters() -> dict[int, Path]:
    """Return the chapters in _toc.yml, by number. The front page is 0."""
    page_names = list_page_names()
    return {int(path.name[:2]): path for path in list_notebook_paths() if path.stem in page_names}


def read_notebook(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def read_markdown(path: Path) -> str:
    """Return the text of a Markdown page, or the Markdown cells of a notebook."""
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    cells = read_notebook(path).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def list_code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def get_alt_text(cell: NotebookNode) -> str:
    """Return the alt text of the cell's figure, from the metadata that MyST-NB reads."""
    return cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])
