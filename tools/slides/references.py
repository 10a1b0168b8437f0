"""Resolve a slide's references, such as `figure: 4/b91ff8af`, to notebook cells.

A `setting` is "figure", "lab" (an interactive chart), "question" or "numbers" (any cited cell).
"""

from functools import cache
from typing import Any

from nbformat import NotebookNode

from lib.course.labs.layout import MIME_TYPE
from tools.concept_questions import parse_question
from tools.notebooks import get_included_chapters, list_notebook_paths, read_notebook
from tools.slides.decks import Slide, SlideError, parse_chapter_number

CHAPTER_PATHS = {int(path.name[:2]): path for path in list_notebook_paths()}
MIME_TYPES = {"figure": "image/png", "lab": MIME_TYPE}


def drop_excluded_slides(slides: list[Slide]) -> list[Slide]:
    """Return `slides` without those that refer to a chapter missing from _toc.yml."""
    excluded_chapters = CHAPTER_PATHS.keys() - get_included_chapters().keys()
    return [slide for slide in slides if not slide.chapter_numbers & excluded_chapters]


def resolve_references(slide: Slide) -> list[NotebookNode]:
    """Return the cell for each reference in `slide`, starting with the embedded cell, if any."""
    if unknown_chapters := slide.chapter_numbers - CHAPTER_PATHS.keys():
        raise SlideError(f"{slide.location}: there is no chapter {min(unknown_chapters)}.")
    resolved_cells = []
    for setting, reference in slide.cell_references:
        chapter = parse_chapter_number(reference)
        cell_by_reference = _index_cells(chapter, setting)
        if reference not in cell_by_reference:
            prefix = f"{slide.location}: {CHAPTER_PATHS[chapter].name} has no"
            if setting == "numbers":
                raise SlideError(f"{prefix} cell {reference}.")
            available = ", ".join(cell_by_reference) or "none"
            raise SlideError(f"{prefix} {setting} {reference}. It has: {available}.")
        resolved_cells.append(cell_by_reference[reference])
    return resolved_cells


def find_stored_output(cell: NotebookNode, setting: str) -> Any:
    """Return the first stored output in `cell` for the `setting` "figure" or "lab", or None."""
    for output in cell.get("outputs", []):
        if content := output.get("data", {}).get(MIME_TYPES[setting]):
            return content
    return None


@cache
def _index_cells(chapter: int, setting: str) -> dict[str, NotebookNode]:
    """Return the cells of `chapter` that `setting` can refer to, keyed by reference."""
    cells = {}
    for cell in read_notebook(CHAPTER_PATHS[chapter]).cells:
        if setting == "question":
            if cell.cell_type == "markdown" and (question := parse_question(cell.source)):
                cells[question.number] = cell
        elif setting == "lab" and find_stored_output(cell, "lab"):
            function_name = cell.source.rpartition("labs.")[2].partition("(")[0]
            cells[f"{chapter}/{function_name}"] = cell
        elif setting == "numbers" or find_stored_output(cell, setting):
            cells[f"{chapter}/{cell.id}"] = cell
    return cells
