"""Pages that _toc.yml omits, in a book of three small pages."""

from io import StringIO

import pytest
from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from tools import notebooks

CONF_SOURCE = """
extensions = ["myst_parser", "sphinx_external_toc", "tools.sphinx.excluded_pages"]
external_toc_exclude_missing = True
myst_heading_anchors = 2
html_theme = "basic"
"""
FRONT_PAGE = """# Front

See [the *first*](one.md#part) and [the second](two.md#part).

| Chapter | See also |
|---|---|
| [One](one.md) | [Two](two.md) |
| [Two](two.md) | nothing |
"""


@pytest.fixture
def srcdir(tmp_path):
    (tmp_path / "conf.py").write_text(CONF_SOURCE)
    (tmp_path / "front.md").write_text(FRONT_PAGE)
    for name in ("one", "two"):
        (tmp_path / f"{name}.md").write_text(f"# Page {name}\n\n## Part\n")
    return tmp_path


def build_book(srcdir, *pages):
    """Build with these pages in the contents. Return the warnings and the front page's section."""
    entries = "".join(f"- file: {page}\n" for page in pages)
    (srcdir / "_toc.yml").write_text(f"format: jb-book\nroot: front\nchapters:\n{entries}")
    warnings = StringIO()
    outdir = srcdir / "_build"
    with docutils_namespace():
        Sphinx(
            srcdir,
            confdir=srcdir,
            outdir=outdir,
            doctreedir=outdir / "doctrees",
            buildername="html",
            status=None,
            warning=warnings,
        ).build()
    page = BeautifulSoup((outdir / "front.html").read_text(encoding="utf-8"), "html.parser")
    return warnings.getvalue(), page.select_one("section")


def list_links(page):
    return [link["href"] for link in page.select("p a")]


def test_build_unlinks_excluded_page_and_relinks_restored_page(srcdir):
    _, full_page = build_book(srcdir, "one", "two")
    assert "two.html#part" in list_links(full_page)

    warnings, page = build_book(srcdir, "one")
    assert warnings == ""
    assert list_links(page) == ["one.html#part", "one.html"]
    assert page.p.get_text() == "See the first and the second."
    assert [cell.get_text() for cell in page.select("td")] == ["One", "Two"]
    assert not (srcdir / "_build" / "two.html").exists()

    warnings, page = build_book(srcdir, "one", "two")
    assert (warnings, list_links(page)) == ("", list_links(full_page))


@pytest.mark.parametrize("target", ["three.md", "one.md#nowhere"])
def test_build_warns_about_broken_link(srcdir, target):
    (srcdir / "front.md").write_text(f"{FRONT_PAGE}\n[Broken]({target})\n")
    warnings, _ = build_book(srcdir, "one")
    assert warnings.count("WARNING") == 1
    assert target.split("#")[-1] in warnings


def test_list_page_names_follows_toc(monkeypatch, tmp_path):
    (tmp_path / "_toc.yml").write_text(
        "root: chapters/00-start-here\n"
        "parts:\n"
        "- chapters:\n"
        "  - file: chapters/05-is-it-fair\n"
        "  - url: https://example.org\n"
        "  - file: chapters/teaching-guide\n"
        "    sections: [{file: chapters/class-flips}]\n"
    )
    monkeypatch.setattr(notebooks, "ROOT", tmp_path)
    assert notebooks.list_page_names()[1:] == ["05-is-it-fair", "teaching-guide", "class-flips"]
    assert list(notebooks.get_included_chapters()) == [0, 5]
