"""Rerun notebooks and store their outputs: `python -m tools.rerun [NOTEBOOK ...]`."""

import argparse
import os
import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from lib.course.solutions import STRICT_SOLUTIONS_ENV_VAR
from tools.notebooks import CHAPTERS_DIRECTORY, has_tag, list_notebook_paths, read_notebook

# No Python version and no timings, so that a rerun changes a file only where a result changed.
NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
DEFAULT_NOTEBOOKS = [*list_notebook_paths(), CHAPTERS_DIRECTORY / "class-flips.ipynb"]


def set_cell_metadata(cell: NotebookNode) -> None:
    """Collapse in JupyterLab the cells that the book collapses, and remove timings."""
    cell.metadata.pop("execution", None)
    cell.metadata.pop("jupyter", None)
    if has_tag(cell, "solution") or has_tag(cell, "hide-input"):
        cell.metadata["jupyter"] = {"source_hidden": True}
    # tools/jupyterlab disables the editor of a read-only cell, which would reveal the answer.
    # The class "option" is one choice of a multiple-choice question, with its feedback.
    if re.search('<details class="(solution|option)">', cell.source):
        cell.metadata["editable"] = False


def rerun_notebook(path: Path) -> None:
    """Execute and save a notebook. If a cell fails, the file is unchanged."""
    notebook = read_notebook(path)
    NotebookClient(
        notebook,
        kernel_name="python3",
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute(
        env=os.environ | {STRICT_SOLUTIONS_ENV_VAR: "1"}
    )  # A failing solution cell then raises.
    notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    for cell in notebook.cells:
        set_cell_metadata(cell)
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, default=DEFAULT_NOTEBOOKS)
    for path in parser.parse_args().notebooks:
        print(f"Running {path.name}", flush=True)
        rerun_notebook(path)


if __name__ == "__main__":
    main()
