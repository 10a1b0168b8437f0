"""Write the book's sections and passages (paragraphs and code blocks) for scripts/search.js.

Sphinx's own search indexes only whole pages, splits "e-value" and drops numbers.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, SoupStrainer, Tag
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from tools.javascript import bundle_assets

SCRIPT_PATHS = [Path(__file__).with_name("scripts") / name for name in ("course.js", "search.js")]
# Answers, hidden code, permalinks, and a formula's duplicates (KaTeX's HTML and TeX `annotation`).
EXCLUDED_SELECTOR = (
    "details:is(.solution, .option, .answer, .hide), .headerlink, .katex-html, annotation"
)
ABBREVIATION_PATTERN = re.compile(r"(?<=abbreviated )[A-Z]+\b|\b[A-Z]+(?= for short)")


def add_passage_ids(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Give each paragraph and code block an id that a search result can link to."""
    passages = doctree.findall(lambda node: isinstance(node, nodes.paragraph | nodes.literal_block))
    for number, passage in enumerate(passages, 1):
        if isinstance(passage, nodes.Element) and not passage["ids"]:
            passage["ids"].append(f"passage-{number}")


def get_text(tag: Tag) -> str:
    return " ".join(tag.get_text().split())


def extract_sections(html: str, url: str) -> Iterator[dict[str, Any]]:
    """Yield each section of a page. An API reference entry (`dl.py`) counts as a section."""
    article = BeautifulSoup(html, "html.parser", parse_only=SoupStrainer("article"))
    for element in article.select(EXCLUDED_SELECTOR):
        element.decompose()
    page_title = get_text(article.select("h1")[0])
    passages_by_section = defaultdict(list)
    for passage in article.select("[id^=passage-], dt[id]"):
        passages_by_section[id(passage.css.closest("section, dl.py"))].append(passage)
    for section in article.select("section[id], dl.py"):
        heading = section.select("h1, h2, h3, h4, h5, h6, dt")[0]
        passages = passages_by_section[id(section)]
        if anchor := heading.get("id") or section.get("id"):
            yield {
                "pageTitle": page_title,
                "url": f"{url}#{anchor}",
                "title": anchor if section.name == "dl" else get_text(heading),
                "keywords": extract_keywords(heading, passages),
                "passages": [[tag["id"], get_text(tag)] for tag in passages],
            }


def extract_keywords(heading: Tag, passages: list[Tag]) -> list[str]:
    """Return the terms, abbreviations and question numbers in a section, and "chapter N"."""
    keywords = [
        get_text(bold)
        for passage in passages
        for bold in passage.select("a[href*='glossary.html#'] strong, strong:first-child")
        if bold.find_parent("a") or get_text(bold).startswith("Question ")
    ]
    keywords += ABBREVIATION_PATTERN.findall(" ".join(map(get_text, passages)))
    number, separator, title = get_text(heading).partition(". ")
    return [*keywords, f"chapter {number}", title] if separator and number.isdigit() else keywords


def write_search_text(app: Sphinx, exception: Exception | None) -> None:
    if exception or not isinstance(app.builder, StandaloneHTMLBuilder):
        return
    sections: list[dict[str, Any]] = []
    for url in (f"{page}.html" for page in sorted(app.env.found_docs)):
        sections += extract_sections((app.outdir / url).read_text("utf-8"), url)
    # A script, because a page on file:// cannot fetch JSON.
    sections_json = json.dumps(sections, ensure_ascii=False, separators=(",", ":"))
    script_path = app.outdir / "_static/search-text.js"
    script_path.write_text(f"window.searchSections={sections_json}", "utf-8")


def replace_builtin_search(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False
        bundle_assets(SCRIPT_PATHS, app.outdir / "_static")


def setup(app: Sphinx) -> None:
    app.add_js_file("course.js", loading_method="defer")
    app.connect("builder-inited", replace_builtin_search)
    # A paragraph's first id goes on its tag, so this runs before links.py appends others.
    app.connect("doctree-resolved", add_passage_ids, priority=400)
    app.connect("build-finished", write_search_text)
