"""Adjust the `<details>` elements that hold solutions and hidden code."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx


def nest_solution_code(app: Sphinx, doctree: nodes.document) -> None:
    """Move each code cell tagged `solution` into the `<details>` of the preceding Markdown cell."""
    for cell in list(doctree.findall(nodes.container)):
        if "tag_solution" not in cell["classes"]:
            continue
        end_tag = cell.previous_sibling()
        if not (isinstance(end_tag, nodes.raw) and end_tag.astext().strip() == "</details>"):
            raise ValueError(f"{app.env.docname}: a solution's code must follow its </details>")
        cell.parent.remove(end_tag)
        cell.parent.insert(cell.parent.index(cell) + 1, end_tag)
        # Open the output's own <details>, which exists to hide the result in JupyterLab.
        for output in list(cell.findall(nodes.raw)):
            html = output.astext().replace('class="result"', 'class="result" open')
            output.children = [nodes.Text(html)]


def remove_aria_labels(app: Sphinx, page: str, template: str, context: dict, _: Any) -> None:
    """Remove MyST-NB's generic label, so that screen readers announce the visible text."""
    if "body" in context:
        context["body"] = context["body"].replace(' aria-label="Toggle hidden content"', "")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", nest_solution_code)
    app.connect("html-page-context", remove_aria_labels)
