import re

from tools.notebooks import CHAPTERS_DIRECTORY, list_notebook_paths, list_page_names

PAGE_PATHS = sorted(
    path for path in CHAPTERS_DIRECTORY.iterdir() if path.suffix in {".ipynb", ".md"}
)


def test_toc_lists_required_pages_once():
    # An instructor may leave out a numbered chapter or a homework sheet.
    required = {path.stem for path in PAGE_PATHS if not re.search(r"\d", path.stem)}
    assert len(set(list_page_names())) == len(list_page_names())
    assert required <= set(list_page_names())


def test_chapters_are_ordered_and_complete():
    numbers = [int(name[:2]) for name in list_page_names() if name[0].isdigit()]
    assert numbers == sorted(numbers)
    assert [int(path.name[:2]) for path in list_notebook_paths()] == list(range(13))


def test_book_has_at_least_fifty_exercises():
    text = "".join(path.read_text(encoding="utf-8") for path in CHAPTERS_DIRECTORY.glob("*.ipynb"))
    assert len(set(re.findall(r"### Exercise (\d+\.\d+)", text))) >= 50
