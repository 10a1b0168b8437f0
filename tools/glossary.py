"""Sort the glossary and regenerate its anchors and links: `python -m tools.glossary`.

Each entry links to the first section of chapters 1 to 12 that links to the entry.
"""

import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from myst_parser.mdit_to_docutils.base import default_slugify

from tools.notebooks import CHAPTERS_DIRECTORY, list_notebook_paths, read_markdown

GLOSSARY_PATH = CHAPTERS_DIRECTORY / "glossary.md"
ENTRY_PATTERN = re.compile(
    r'(?:<a id="[^"]*"></a>)?(?P<term>.+)\s+(?P<definition>(?s:.+?))'
    r"(?P<link> \[Chapter \d+\]\(\S+\)\.)?\s*"
)


def extract_links_by_section(path: Path) -> dict[str, list[str]]:
    """Map each heading's JupyterLab anchor to the URLs of the links under that heading."""
    anchor = ""
    links: dict[str, list[str]] = {}
    for previous_token, token in pairwise(MarkdownIt().enable("table").parse(read_markdown(path))):
        children = token.children or []
        if previous_token.type == "heading_open":
            texts = [child.content for child in children if child.type in ("text", "code_inline")]
            anchor = "".join(texts).replace(" ", "-")
        urls = [str(child.attrs["href"]) for child in children if child.type == "link_open"]
        links.setdefault(anchor, []).extend(urls)
    return links


def find_definition_links() -> dict[str, str]:
    """Map each term's anchor to a Markdown link to the section that defines the term."""
    links: dict[str, str] = {}
    for path in list_notebook_paths()[1:]:  # Skip the front page.
        for section_anchor, urls in extract_links_by_section(path).items():
            for url in urls:
                page, _, term_anchor = url.partition("#")
                if page == GLOSSARY_PATH.name and term_anchor:
                    link = f"[Chapter {int(path.name[:2])}]({path.name}#{section_anchor})"
                    links.setdefault(term_anchor, link)
    return links


def format_glossary(markdown: str) -> str:
    preamble, *entry_sources = markdown.split("\n## ")
    links = find_definition_links()
    entries = {}
    for entry in filter(None, map(ENTRY_PATTERN.fullmatch, entry_sources)):
        term, anchor = entry["term"], default_slugify(entry["term"])
        suffix = f" {links[anchor]}." if anchor in links else entry["link"] or ""
        entries[term.lower()] = f'<a id="{anchor}"></a>{term}\n\n{entry["definition"]}{suffix}\n'
    if len(entries) < len(entry_sources):
        raise SystemExit(f"{GLOSSARY_PATH.name} has an empty or duplicate entry.")
    return "\n## ".join([preamble, *(entries[term] for term in sorted(entries))])


if __name__ == "__main__":
    GLOSSARY_PATH.write_text(format_glossary(read_markdown(GLOSSARY_PATH)), "utf-8", newline="\n")
