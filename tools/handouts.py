"""Write student copies of the notebooks: `python -m tools.handouts [CHAPTER ...]`."""

import argparse
import re
import shutil
from collections.abc import Collection
from pathlib import Path

import nbformat

from tools import notebooks
from tools.concept_questions import parse_question

BUILD_DIRECTORY = notebooks.ROOT / "_build"
SOLUTION_PATTERN = re.compile(r'\s*<details class="(solution|answer)">.*?</details>', re.DOTALL)
# A sentence that refers to a solution, which a handout does not contain.
SOLUTION_REFERENCE_PATTERN = re.compile(
    r"(?:^|(?<=[.?!]) )(?:<span[^>]*>)?"
    r"[^.?!\n<]*(?:worked solution|then open it)[^.\n]*\.(?:</span>)?",
    re.MULTILINE,
)
# An anchor may contain a pair of parentheses, as in "#Exercise-7.5-(harder)".
LOCAL_LINK_PATTERN = re.compile(
    r"\[(?P<text>[^][]*)\]\((?!\w+:|#)(?P<file>[^)#]+)(?:[^()]|\([^()]*\))*\)"
)
DOWNLOAD_LINK_PATTERN = re.compile(r'<a href="[^"]*" download>(.*?)</a>')
LINKED_PAGES = ["glossary.md", "how-to-run.md", "sources.md", "which-method.md"]


def remove_answers(markdown: str) -> str:
    if question := parse_question(markdown):
        options = [f"- {option.letter}. {option.text}" for option in question.options]
        return "\n\n".join([question.stem, *options])
    return SOLUTION_REFERENCE_PATTERN.sub("", SOLUTION_PATTERN.sub("", markdown))


def unlink_missing_files(markdown: str, filenames: Collection[str]) -> str:
    """Replace each link to a local file that is not in `filenames` with the link's text."""
    return LOCAL_LINK_PATTERN.sub(
        lambda link: link[0] if link["file"] in filenames else link["text"], markdown
    )


def write_handouts(output_directory: Path, chapter_paths: Collection[Path]) -> None:
    """Write the chapters without solutions or outputs, and the pages and data that they use."""
    data_paths = notebooks.list_data_files()
    filenames = {*LINKED_PAGES, *(path.name for path in [*chapter_paths, *data_paths])}
    output_directory.mkdir(parents=True, exist_ok=True)
    for path in notebooks.list_notebook_paths():
        (output_directory / path.name).unlink(missing_ok=True)
    for path in chapter_paths:
        handout = notebooks.read_notebook(path)
        cells = [cell for cell in handout.cells if not notebooks.has_tag(cell, "solution")]
        for cell in cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
            else:
                cell.source = unlink_missing_files(remove_answers(cell.source), filenames)
        handout.cells = [cell for cell in cells if cell.source]
        nbformat.write(handout, output_directory / path.name)
    for name in LINKED_PAGES:
        text = unlink_missing_files(
            notebooks.read_markdown(notebooks.CHAPTERS_DIRECTORY / name), filenames
        )
        text = DOWNLOAD_LINK_PATTERN.sub(r"\1 from this page of the book's website", text)
        (output_directory / name).write_text(text, encoding="utf-8")
    for path in data_paths:
        shutil.copy(path, output_directory)


def main() -> None:
    chapters = notebooks.get_included_chapters()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", type=int, metavar="CHAPTER", help="default: all")
    selected_numbers = sorted(set(parser.parse_args().chapters))
    for number in selected_numbers:
        if number not in chapters:
            parser.error(f"_toc.yml lists no chapter {number}. Choose from {list(chapters)}.")
    output_directory = BUILD_DIRECTORY / "-".join(["handouts", *map(str, selected_numbers)])
    chapter_paths = [chapters[number] for number in selected_numbers or chapters]
    write_handouts(output_directory, chapter_paths)
    print(f"The handouts are in {output_directory}")


if __name__ == "__main__":
    main()
