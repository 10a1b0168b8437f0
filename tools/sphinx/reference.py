"""Fill the reference page from the docstrings, and link each `lib.name` in the prose to it.

The page's source is a plain list of names, which JupyterLab can render.
"""

import inspect
import re
from pkgutil import resolve_name

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

ENTRY_PATTERN = re.compile(r"^- `(lib[\w.]*)`: .+$", re.MULTILINE)
API_NAME_PATTERN = re.compile(r"lib(\.\w+)+")


def format_directive(entry: re.Match[str]) -> str:
    name = entry[1]
    target = resolve_name(name)
    directive = "autofunction" if callable(target) else "automodule"
    if inspect.isclass(target):
        directive = "autoclass"
    members_option = "" if directive == "autofunction" or name == "lib" else "\n   :members:"
    return f"```{{eval-rst}}\n.. {directive}:: {name}{members_option}\n```"


def expand_entries(app: Sphinx, page: str, source: list[str]) -> None:
    if page == "chapters/reference":
        source[0] = ENTRY_PATTERN.sub(format_directive, source[0])


def link_api_names(app: Sphinx, doctree: nodes.document) -> None:
    """Link inline code to the reference. An unresolved name stays plain code."""
    for code in list(doctree.findall(nodes.literal)):
        match = API_NAME_PATTERN.search(code.astext())
        if match and isinstance(code.parent, nodes.paragraph):
            link = pending_xref("", refdomain="py", reftype="obj", reftarget=match[0])
            link += code.deepcopy()
            code.parent.replace(code, link)


def setup(app: Sphinx) -> None:
    app.connect("source-read", expand_entries)
    app.connect("doctree-read", link_api_names)
