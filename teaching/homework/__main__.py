"""Validate the homework sheets (problem sets), and write their blank and solved notebooks."""

import re
from argparse import ArgumentParser
from pathlib import Path

import nbformat

from teaching.bank import CHAPTERS_DIRECTORY, PRIVATE_DIRECTORY, ROOT, find_content_files
from teaching.homework.notebook import build_notebook
from teaching.homework.problem import Problem
from teaching.homework.sheet_files import get_sheet_path, load_sheet, read_sheet_settings


def write_sheets(
    sheet_numbers: list[int],
    seed_word: str,
    private_directory: Path,
    output_directory: Path = CHAPTERS_DIRECTORY,
    solved_directory: Path = ROOT / "_build" / "homework-solved",
) -> None:
    """Write the notebooks. If `seed_word` is empty, each keeps the one that it has."""
    if not re.fullmatch(r"[\w -]*", seed_word):
        raise SystemExit(f"WORD may have only letters, digits, spaces and hyphens: {seed_word!r}")
    sheets = {
        number: load_sheet(number, private_directory, output_directory) for number in sheet_numbers
    }
    errors = [
        f"Homework {number}, problem {problem_number}: {error}."
        for number, (sheet, _) in sheets.items()
        for problem_number, problem in sheet.get_problems_by_number(Problem).items()
        for error in problem.find_errors()
    ]
    if errors:
        raise SystemExit("\n".join([*errors, "No sheet was written. Change the numbers above."]))

    solved_directory.mkdir(parents=True, exist_ok=True)
    for number, (sheet, is_private) in sheets.items():
        old_seed_word = read_sheet_settings(number, output_directory)["word"]
        new_seed_word = seed_word or old_seed_word
        for directory, with_solutions in [(output_directory, False), (solved_directory, True)]:
            notebook = build_notebook(sheet, number, new_seed_word, with_solutions)
            notebook.metadata.homework["private"] = is_private
            nbformat.write(notebook, get_sheet_path(number, directory))
        change_note = f" (it was {old_seed_word!r})" if new_seed_word != old_seed_word else ""
        visibility = "private" if is_private else "public"
        print(
            f"homework-{number}.ipynb: {visibility} problems, word {new_seed_word!r}{change_note}"
        )
    print(f"Commit the sheets in {output_directory}.\nThe solved copies are in {solved_directory}.")


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m teaching.homework", description=__doc__)
    parser.add_argument("--word", default="", help="seed for every student's numbers")
    parser.add_argument("--sheet", type=int, help="generate only this sheet")
    parser.add_argument("--private", default=PRIVATE_DIRECTORY, help="directory of sheetN.py")
    args = parser.parse_args()
    private_directory = Path(args.private).expanduser()
    sheet_numbers = [args.sheet] if args.sheet else find_content_files("sheet", private_directory)
    write_sheets(list(sheet_numbers), args.word, private_directory)
