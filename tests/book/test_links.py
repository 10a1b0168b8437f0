"""Links between the pages, as JupyterLab follows them. The build checks them for the book."""

import re
from functools import cache

import pytest

from tools.glossary import extract_links_by_section
from tools.notebooks import CHAPTERS_DIRECTORY, read_markdown

PAGE_PATHS = sorted(
    path for path in CHAPTERS_DIRECTORY.iterdir() if path.suffix in {".ipynb", ".md"}
)


@cache
def list_anchors(path):
    explicit_anchors = re.findall(r'<a id="([^"]+)">', read_markdown(path))
    heading_anchors = extract_links_by_section(path).keys()
    return {*heading_anchors, *explicit_anchors}


def is_valid_link(link, page_path):
    filename, _, anchor = link.partition("#")
    target = page_path.parent / filename if filename else page_path
    # JupyterLab does not percent-decode anchors, so only an escaped % sign is decoded here.
    anchor = anchor.replace("%25", "%")
    # It parses an anchor that contains "=" as key=value, and not as a heading.
    return target.exists() and (
        not anchor or ("=" not in anchor and anchor in list_anchors(target))
    )


@pytest.mark.parametrize("page_path", PAGE_PATHS, ids=lambda path: path.stem)
def test_internal_links_resolve(page_path):
    sections = extract_links_by_section(page_path).values()
    links = [link for section in sections for link in section if "://" not in link]
    assert [link for link in links if not is_valid_link(link, page_path)] == []


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("02-pmf.ipynb#Summary", True),
        ("02-pmf.ipynb#summary", False),
        ("glossary.md#likelihood", True),
        ("glossary.md#missing", False),
        ("missing.ipynb", False),
    ],
)
def test_is_valid_link_checks_file_and_anchor(link, expected):
    assert is_valid_link(link, PAGE_PATHS[0]) == expected
