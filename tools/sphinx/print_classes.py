"""Add the CSS classes that control printing: `on-screen` (hidden) and `lead-in` (no break after).

Chapters put `<span class="on-screen">` around a sentence. This extends the class to a paragraph
or list item that would be left empty, and to each "Try this." list of tasks for a chart.
"""

from docutils import nodes
from sphinx.application import Sphinx


def is_screen_only(text: str) -> bool:
    has_span = text.startswith('<span class="on-screen">')
    return has_span and not text.partition("</span>")[2].strip()


def add_print_classes(app: Sphinx, doctree: nodes.document) -> None:
    for paragraph in doctree.findall(nodes.paragraph):
        text, parent = paragraph.astext(), paragraph.parent
        if text.startswith("Try this."):
            paragraph["classes"].append("on-screen")
            sibling = paragraph.next_node(descend=False, siblings=True)
            if isinstance(sibling, nodes.bullet_list):
                sibling["classes"].append("on-screen")
        elif is_screen_only(text):
            is_whole_item = isinstance(parent, nodes.list_item) and len(parent) == 1
            (parent if is_whole_item else paragraph)["classes"].append("on-screen")
        is_bold = any(bold.astext() == text for bold in paragraph.findall(nodes.strong))
        if is_bold or text.endswith(":"):
            paragraph["classes"].append("lead-in")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_print_classes)
