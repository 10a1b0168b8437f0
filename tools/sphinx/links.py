"""Translate JupyterLab's anchors (`#Better-intervals`) to Sphinx's (`#better-intervals`).

A heading's explicit `<a id>`, which only JupyterLab needs, is removed. A glossary entry links to a
section in JupyterLab, and to the term's own paragraph in the book.
"""

import re
from typing import Any
from urllib.parse import unquote, urldefrag

from docutils import nodes
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

ANCHOR_PATTERN = re.compile(r'(?<=^## )<a id="[\w-]+"></a>', re.MULTILINE)


def remove_explicit_anchors(app: Sphinx, page: str, source: list[str]) -> None:
    source[0] = ANCHOR_PATTERN.sub("", source[0])


class TranslateAnchors(SphinxTransform):
    default_priority = 500  # before MyST resolves the links within a page, at 879

    def apply(self, **kwargs: Any) -> None:
        for link in self.document.findall(nodes.Element):
            if link.get("reftargetid"):  # to another page
                link["reftargetid"] = default_slugify(unquote(link["reftargetid"]))
            elif link.get("id_link"):  # to the same page
                link["refuri"] = "#" + default_slugify(unquote(link["refuri"]))


def link_terms_to_paragraphs(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Give a page's first link to each term an anchor, and link the glossary's entry to it."""
    if page == "chapters/glossary":
        for entry in doctree.findall(nodes.section):
            for link in entry[-1].findall(nodes.reference):
                if re.fullmatch(r"Chapter \d+", link.astext()) and link.parent.parent is entry:
                    link["refuri"] = f"{urldefrag(link['refuri']).url}#term-{entry['ids'][0]}"
        return
    linked_terms = set()
    for paragraph in doctree.findall(nodes.paragraph):
        for link in paragraph.findall(nodes.reference):
            url, term = urldefrag(link.get("refuri", ""))
            if url == "glossary.html" and term and term not in linked_terms:
                linked_terms.add(term)
                paragraph["ids"].append(f"term-{term}")


def setup(app: Sphinx) -> None:
    app.connect("source-read", remove_explicit_anchors)
    app.connect("doctree-resolved", link_terms_to_paragraphs)
    app.add_transform(TranslateAnchors)
