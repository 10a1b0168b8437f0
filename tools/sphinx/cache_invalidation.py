"""Execute a notebook only if it or its environment has changed since its last execution.

The tests execute the notebooks with nbval, a pytest plugin, and save the outputs.
"""

import nbformat
from sphinx.application import Sphinx

from tools.executed_notebooks import hash_environment, hash_inputs, load_executed_notebook


def reuse_nbval_outputs(app: Sphinx, page: str, source: list[str]) -> None:
    path = app.srcdir / app.env.doc2path(page)
    if path.suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    input_hash = hash_inputs(notebook, app.config.environment_hash)
    if executed_notebook := load_executed_notebook(path.name, input_hash):
        executed_notebook.metadata.setdefault("mystnb", {})["execution_mode"] = "off"
        source[0] = nbformat.writes(executed_notebook)


def setup(app: Sphinx) -> None:
    # Sphinx rereads every page when a value with rebuild="env" changes.
    app.add_config_value("environment_hash", hash_environment(), rebuild="env")
    app.connect("source-read", reuse_nbval_outputs, priority=100)  # before any edit of the source
