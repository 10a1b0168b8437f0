"""Add the scripts, settings and usage note of the in-browser code runner to each page."""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from tools.notebooks import read_notebook
from tools.runner.cells import describe_cells, describe_chapters, list_imported_modules, needs_pymc
from tools.runner.runtime import DOWNLOAD_MEGABYTES, UPLOAD_PAGE_DIRECTORY
from tools.templating import load_macros

ASSET_DIRECTORY = "python"
HELP_PAGE = "chapters/how-to-run"
FORM_PLACEHOLDER = '<div data-form="upload-form"></div>'
JINJA_MACROS = load_macros("tools/runner/page.html")


def add_cell_classes(app: Sphinx, doctree: nodes.document) -> None:
    for cell in doctree.findall(nodes.container):
        if cell.get("nb_element") == "cell_code":
            cell["classes"].append(f"cell-{cell['cell_index']}")


def extend_page(
    app: Sphinx,
    page_name: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    if doctree is None:
        return
    embed_json(context, "book-chapters", describe_chapters())
    app.add_css_file(f"{ASSET_DIRECTORY}/python.css")
    app.add_js_file("sidebar.js", loading_method="defer")
    source_path = Path(app.env.doc2path(page_name))
    if source_path.suffix == ".ipynb":
        extend_notebook(app, page_name, source_path, context)
    elif FORM_PLACEHOLDER in context["body"]:
        form = (UPLOAD_PAGE_DIRECTORY / "upload_form.html").read_text(encoding="utf-8")
        context["body"] = context["body"].replace(FORM_PLACEHOLDER, form)
        add_script(app, context, "upload_form")
        app.add_css_file(f"{ASSET_DIRECTORY}/upload_form.css")


def extend_notebook(
    app: Sphinx, page_name: str, source_path: Path, context: dict[str, Any]
) -> None:
    notebook = read_notebook(source_path)
    is_runnable = not needs_pymc(notebook)
    help_url = context["pathto"](HELP_PAGE) if HELP_PAGE in app.env.found_docs else None
    note = JINJA_MACROS.render_note(is_runnable, help_url)
    context["body"] = context["body"].replace("</h1>", f"</h1>\n{note}", 1)

    # The notebook is a script, since a file:// page can neither fetch nor download a file.
    script_path = Path(app.outdir, "_static", ASSET_DIRECTORY, "notebooks", f"{page_name}.js")
    script_path.parent.mkdir(parents=True, exist_ok=True)
    string_literal = json.dumps(source_path.read_text(encoding="utf-8"))
    script_path.write_text(f"window.courseNotebook = {string_literal};", encoding="utf-8")

    cells = describe_cells(notebook) if is_runnable else []
    modules = list_imported_modules(notebook)
    add_script(app, context, "chapter", page=page_name, cells=cells, preloadModules=modules)


def add_script(app: Sphinx, context: dict[str, Any], name: str, **settings: object) -> None:
    settings |= {"downloadMegabytes": DOWNLOAD_MEGABYTES, "assetHash": app.config.runner_asset_hash}
    embed_json(context, "python-settings", settings)
    app.add_js_file(f"{ASSET_DIRECTORY}/{name}.js", loading_method="defer")


def embed_json(context: dict[str, Any], element_id: str, value: object) -> None:
    # Adding a Markup object, rather than a str, would escape the body.
    context["body"] += str(JINJA_MACROS.render_json(element_id, value))
