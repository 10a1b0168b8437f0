"""Turn links to pages that _toc.yml omits into text. A link to a missing file still fails."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform


class UnlinkExcludedPages(SphinxPostTransform):
    default_priority = 5  # before MyST resolves its links, at 9

    def run(self, **kwargs: Any) -> None:
        for link in list(self.document.findall(addnodes.pending_xref)):
            # MyST gives the domain "doc" only to a link whose file it has found.
            file_exists = (link["reftype"], link["refdomain"]) == ("myst", "doc")
            if file_exists and link["reftarget"] not in self.env.found_docs:
                if table_row := find_row_with_header_link(link):
                    table_row.parent.remove(table_row)
                else:
                    link.replace_self(link[0].children)


def find_row_with_header_link(link: nodes.Element) -> nodes.row | None:
    """Return the table row whose first cell contains only `link`, as on the front page."""
    cell = link.parent.parent
    if isinstance(cell, nodes.entry) and cell is cell.parent[0] and cell.astext() == link.astext():
        return cell.parent
    return None


def store_toc_text(app: Sphinx, config: Config) -> None:
    config["toc_text"] = (app.srcdir / "_toc.yml").read_text(encoding="utf-8")


def delete_removed_pages(
    app: Sphinx, env: Any, added: set, changed: set, removed: set
) -> list[str]:
    """Delete the output of removed pages, which Sphinx would keep from an earlier build."""
    for page in removed:
        for filename in [f"{page}.html", f"_sources/{page}.ipynb", f"_sources/{page}.md"]:
            (app.outdir / filename).unlink(missing_ok=True)
    return []


def setup(app: Sphinx) -> None:
    # Any page may link to an added or removed page; rebuild="html" rewrites every page.
    app.add_config_value("toc_text", default="", rebuild="html")
    app.connect("config-inited", store_toc_text)
    app.connect("env-get-outdated", delete_removed_pages)
    app.add_post_transform(UnlinkExcludedPages)
