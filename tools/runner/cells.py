"""Extract the metadata of cells and chapters that the in-browser code runner needs."""

import ast
import re
from functools import cache
from typing import Any

from nbformat import NotebookNode

from teaching.practice import list_template_ids
from tools.notebooks import get_included_chapters, has_tag, read_notebook

CHECK_CALL_PATTERN = re.compile(r'^check\("(\d+\.\d+)"', re.MULTILINE)
TITLE_PATTERN = re.compile(r"^# (.+)", re.MULTILINE)
CHART_CALL_PATTERN = re.compile(r"\blabs\.\w+\(")
CATEGORY_BY_TAG = {"starter": "exercise", "solution": "solution", "fill-in": "user-input"}


def get_category(cell: NotebookNode) -> str:
    for tag, category in CATEGORY_BY_TAG.items():
        if has_tag(cell, tag):
            return category
    return "chart" if CHART_CALL_PATTERN.search(cell.source) else "code"


def describe_cells(notebook: NotebookNode) -> list[dict[str, Any]]:
    cells = []
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type != "code" or has_tag(cell, "remove-cell"):
            continue
        category = get_category(cell)
        entry = {"id": cell.id, "index": index, "category": category, "originalSource": cell.source}
        if category == "exercise" and (match := CHECK_CALL_PATTERN.search(cell.source)):
            entry["exerciseNumber"] = match[1]
            # `answer_id` changes with the expected answer, which resets the solved status.
            entry["answerVersion"] = cell.metadata.get("answer_id", match[1])
        cells.append(entry)
    return cells


@cache
def describe_chapters() -> list[dict[str, Any]]:
    """Return each chapter's problem templates, and the exercises that the browser can grade."""
    template_ids = list_template_ids()
    chapters = []
    for number, path in get_included_chapters().items():
        if number == 0:  # the front page
            continue
        notebook = read_notebook(path)
        cells = [] if needs_pymc(notebook) else describe_cells(notebook)
        exercises = [cell for cell in cells if "exerciseNumber" in cell]
        answer_versions = {cell["exerciseNumber"]: cell["answerVersion"] for cell in exercises}
        chapters.append(
            {
                "number": number,
                "page": f"chapters/{path.stem}",
                "title": TITLE_PATTERN.findall(notebook.cells[0].source)[0],
                "answerVersions": answer_versions,
                "templateIds": template_ids.get(number, []),
            }
        )
    return chapters


def list_imported_modules(notebook: NotebookNode) -> list[str]:
    """Return the modules that the cells import at top level, in order."""
    modules = []
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        for statement in ast.parse(cell.source).body:
            if isinstance(statement, ast.Import):
                modules += [alias.name for alias in statement.names]
            elif isinstance(statement, ast.ImportFrom) and statement.module:
                modules.append(statement.module)
    return list(dict.fromkeys(modules))


def needs_pymc(notebook: NotebookNode) -> bool:
    return "pymc" in list_imported_modules(notebook)
