"""Locate the homework notebooks, and load the sheets (problem sets) that define them."""

from pathlib import Path
from typing import Any

import nbformat

from teaching.bank import CHAPTERS_DIRECTORY, find_content_files, is_private, load_content
from teaching.homework.problem import Sheet

DEFAULT_SEED_WORD = "euro"


def get_sheet_path(sheet_number: int, directory: Path = CHAPTERS_DIRECTORY) -> Path:
    return directory / f"homework-{sheet_number}.ipynb"


def read_sheet_settings(sheet_number: int, directory: Path = CHAPTERS_DIRECTORY) -> dict[str, Any]:
    """Return a notebook's `homework` metadata, whose "word" seeds the students' parameters."""
    path = get_sheet_path(sheet_number, directory)
    if not path.exists():
        return {"word": DEFAULT_SEED_WORD}
    return nbformat.read(path, as_version=4).metadata.homework


def load_sheet(
    sheet_number: int, private_directory: Path, notebook_directory: Path
) -> tuple[Sheet, bool]:
    """Return a sheet and whether it is private: the instructor's own, from `private_directory`."""
    path = find_content_files("sheet", private_directory).get(sheet_number)
    was_private = read_sheet_settings(sheet_number, notebook_directory).get("private")
    if was_private and not (path and is_private(path)):
        notebook_path = get_sheet_path(sheet_number, notebook_directory)
        raise SystemExit(
            f"Homework {sheet_number} was generated from private problems, but {private_directory} "
            f"has no sheet{sheet_number}.py. Set PRIVATE= to their directory. To use the public "
            f"problems, delete {notebook_path} and run make homework."
        )
    if path is None:
        raise SystemExit(f"There is no homework {sheet_number}.")
    return load_content(path, "SHEET"), is_private(path)
